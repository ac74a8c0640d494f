"""How texts and figures are drawn. Every answer here is scripted."""

import alkit
from alkit._project import NoLabel
from tests.web.steps import between, expect, press, progress, queue_up, ready


def test_keywords_are_whole_words_and_split_no_letter(new_app, visit):
    marks = {
        "किताब कम कमी कमरा क": ["कम", "क"],
        "cat category bobcat Cat's cat5 (CAT)": ["cat", "Cat", "CAT"],
        "من منزل ثمن": ["من"],
        "我的信用卡丢了": ["用卡"],
        "cafe\u0301 cafe cafés": ["cafe\u0301"],
    }
    app, workspace = new_app(list(marks))
    workspace.desk.set_keywords(["क", "कम", "cat", "من", "用卡", "café"])
    queue_up(workspace, *[(text_id,) for text_id in range(1, 6)])
    page = visit(app)
    for text, expected in marks.items():
        expect(page.locator("#text")).to_have_text(text)
        assert page.locator("#text mark").all_text_contents() == expected
        press(page, "1", then="")


def test_a_text_runs_the_way_of_its_words_and_not_of_a_mention(new_app, visit):
    ways = {"@support_team أين طلبي https://example.test/a/b": "rtl", "שלום is a greeting": "ltr"}
    app, workspace = new_app(list(ways))
    queue_up(workspace, (1,), (2,))
    page = visit(app)
    for text, way in ways.items():
        box = page.locator("#text")
        expect(box).to_have_text(text)
        gap = box.evaluate(
            """box => {
                const words = new Range();
                words.selectNodeContents(box);
                return words.getBoundingClientRect().left - box.getBoundingClientRect().left;
            }"""
        )
        assert (gap > 50) == (way == "rtl")
        press(page, "1", then="")
        expect(page.locator("#history .excerpt").first).to_have_attribute("dir", way)


def test_on_a_phone_the_next_text_is_on_the_screen(new_app, visit):
    app, workspace = new_app(classes=[f"class {letter}" for letter in "abcdefghijkl"])
    queue_up(workspace, (1, 1), (2,))
    page = ready(visit(app, viewport={"width": 360, "height": 400}, has_touch=True))
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.locator("#classes button").last.scroll_into_view_if_needed()
    expect(page.locator("#context")).not_to_be_in_viewport()
    page.locator("#classes button").last.tap()
    expect(page.locator("#context")).to_have_text("Item 2")
    expect(page.locator("#text")).to_be_in_viewport(ratio=1)


def audited(new_app, *, skip_every=0, classes=("food", "parcel")):
    """A tenth of the pizzas are labelled parcel, so that there is a confusion."""
    pool = [f"{thing} for flat {n}" for n in range(200) for thing in ("pizza", "box")]
    app, workspace = new_app(pool, audit=0.5, classes=classes)
    for _ in range(3):
        for at, item in enumerate(workspace.desk.take(None, 60)):
            label = "food" if "pizza" in item.text and item.id % 20 != 1 else "parcel"
            skip = skip_every and at % skip_every == 0
            answer = NoLabel.SKIP if skip else NoLabel.NO_CLASS_FITS if at == 1 else label
            workspace.desk.answer(item.id, answer, None)
        workspace.trainer.evaluate()
    return app, workspace.desk.status()


def test_progress_shows_the_figures_in_words_with_macro_f1_and_confusions(new_app, visit):
    app, status = audited(new_app)
    accuracy, tiles = status["accuracy"], progress(page := visit(app))
    assert tiles["Accuracy"] == f"{accuracy['estimate']:.0%}"
    assert tiles["Macro-F1"] == f"{accuracy['macro_f1']['estimate']:.0%}"
    confusion = accuracy["confusions"][0]
    said = [status["accuracy_in_words"], between(accuracy["macro_f1"]), confusion["text"]]
    said.append(status["automation_in_words"])
    for words in [*said, "parcel taken for food", "No class fits 3 others."]:
        expect(page.locator("#progress-view")).to_contain_text(words)
    expect(page.locator(".chart polyline")).to_have_count(1)


def test_with_many_audit_texts_unanswered_only_ranges_are_shown(new_app, visit):
    app, status = audited(new_app, skip_every=3)
    accuracy, tiles = status["accuracy"], progress(page := visit(app))
    assert tiles["Accuracy"] == between(accuracy)
    assert tiles["Macro-F1"] == between(accuracy["macro_f1"])
    expect(page.locator(".chart polygon")).to_have_count(1)
    expect(page.locator(".chart polyline, .chart circle")).to_have_count(0)
    expect(page.locator("#progress-view table")).not_to_contain_text("(")
    page.get_by_role("button", name="Show my skipped texts").click()
    expect(page.locator("#search-summary")).to_contain_text("of 60 skipped texts")


def test_old_rounds_unseen_classes_and_a_rule_alone_mislead_nobody(new_app, visit):
    app, status = audited(new_app, classes=("food", "parcel", "rare"))
    status["history"][0]["scope"] = "rest"
    status["accuracy"]["earlier"] = status["accuracy"] | {"estimate": 0.25}
    status["stopping"] = [{"rule": "any", "stop": True, "reason": ""}]
    page = visit(app)
    page.route("**/api/status", lambda route: route.fulfill(json=status))
    tiles = progress(page)
    assert tiles["Macro-F1"] == between(status["accuracy"]["macro_f1"])
    assert tiles["Accuracy on the earlier texts"] == "25%"
    assert len(page.locator(".chart polyline").get_attribute("points").split()) == 2
    expect(page.locator("#can-stop")).to_be_hidden()
    status["advice"] = "You can stop. The budget is spent."
    page.locator("#to-progress").click()
    expect(page.locator("#can-stop")).to_be_visible()


def test_a_labelers_accuracy_stands_beside_the_models(new_app, visit, tmp_path):
    app, _ = audited(new_app)
    with alkit.Project(tmp_path / "orders.alkit") as project:
        rows = [{"text": row["text"], "label": "food"} for row in project.records()]
        project.add(rows, machine="<b>rules</b>")
        status = project.status()
    [labeler], tiles = status["labelers"], progress(page := visit(app))
    assert tiles["Accuracy: labeler <b>rules</b>"] == f"{labeler['accuracy']['estimate']:.0%}"
    assert tiles["Accuracy"] == f"{status['accuracy']['estimate']:.0%}"
    card = page.locator("#progress-view > .card", has_text=labeler["in_words"])
    expect(card.locator("li")).to_contain_text("parcel taken for food")


def test_review_shows_where_a_long_text_has_changed(new_app, tmp_path):
    app, _ = new_app(["a box"])
    with alkit.Project(tmp_path / "orders.alkit") as project:
        project.add([{"id": 7, "text": "hay " * 200 + "pizza", "label": "food"}], id="id")
        project.add([{"id": 7, "text": "hay " * 200 + "parcel", "label": "food"}], id="id")
    [row] = app.test_client().get("/api/review").json["rows"]
    assert (row["text"][-10:], row["was"][-9:]) == ("hay parcel", "hay pizza")
