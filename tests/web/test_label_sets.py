"""The page of a multi-label project, in real Chromium. Every answer here is scripted."""

from alkit._learning.explanation import Span
from alkit._project.labels.classes import Classes
from alkit._project.store import suspects
from tests.samples import TOPICS, tagged
from tests.web.steps import between, expect, press, progress, queue_up, read, ready, refused


def set_id(workspace, names):
    with workspace.store.write() as db:
        classes = Classes(db)
        return classes.codes.stored(classes.code_for(names))


def ticked(page, names):
    expect(page.locator("#ticked button")).to_have_text(names)
    expect(page.locator('#classes [aria-pressed="true"] bdi')).to_have_text(names)


def test_classes_are_ticked_and_confirmed_and_none_is_no_skip(new_app, visit):
    text, markup = "😀 Two pizzas. And a box. Thanks.", "<img src=x>"
    pool = [text, "two", "three", "four", "five"]
    app, workspace = new_app(pool, task="multi_label", classes=["food", markup, "keys"])
    spans = {1: [Span(0, 13, 1, True)], 2: [Span(14, 24, 1, True)]}
    queue_up(workspace, (1, set_id(workspace, ["food", markup]), spans), (2,), (3,), (4,), (5,))
    page = ready(visit(app))
    ticked(page, ["food", markup])
    tags = "marks => marks.map(mark => [mark.textContent, mark.dataset.classes])"
    marks = page.locator("#text mark").evaluate_all(tags)
    assert marks == [["😀 Two pizzas.", "food"], ["And a box.", markup]]
    page.keyboard.type("23")
    ticked(page, ["food", "keys"])
    press(page, "Enter", then="Item 2")
    refused(page, "1")
    read(page)
    refused(page, "Enter", "Nothing is ticked")
    press(page, "-", then="Item 3")
    press(page, "ArrowRight", then="Item 4")
    assert workspace.desk.labels() == {1: ["food", "keys"], 2: []}
    expect(page.locator("#history .badge")).to_have_text(["None of the classes", "food", "keys"])

    read(page)
    page.locator("#classes button").nth(1).click()
    page.locator("#history button").last.click()
    ticked(page, ["food", "keys"])
    press(page, "Escape", then="Item 4")
    ticked(page, [markup])
    press(page, "Enter", then="Item 5")
    press(page, "ArrowLeft", then="Item 4")
    ticked(page, [markup])
    assert 4 not in workspace.desk.labels()
    assert page.locator("main img").count() == 0


def test_a_new_class_among_ninety_gets_a_second_look_on_a_phone(new_app, visit):
    classes = [f"a_rather_long_topic_name_{n}" for n in range(88)] + ["card_lost", "Café bill"]
    app, workspace = new_app(task="multi_label", classes=classes)
    for item_id in (1, 2):
        workspace.desk.answer(item_id, ["card_lost"], None)
    queue_up(workspace, (3,), (4,))
    page = ready(visit(app, viewport={"width": 360, "height": 700}))
    expect(page.locator("#second-look")).to_be_hidden()
    page.keyboard.type("cafe\nlost ca\n+fraud\n")
    ticked(page, ["card_lost", "Café bill", "fraud"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.locator("#confirm")).to_be_in_viewport()
    press(page, "Enter", then="Item 4")
    expect(page.locator("#second-look")).to_contain_text("2 texts")

    press(page, "=", then="also belong to fraud?")
    ticked(page, ["card_lost"])
    first = int(page.locator("#context").text_content().split()[1].rstrip("."))
    read(page)
    page.keyboard.press("1")
    press(page, "Enter", then=f"Item {3 - first}.")
    press(page, "-", then="Item 4")
    expect(page.locator("#second-look")).to_be_hidden()
    labels = workspace.desk.labels()
    assert (labels[first], labels[3 - first]) == (["card_lost", "fraud"], ["card_lost"])
    page.locator("#history button").first.click()
    ticked(page, ["card_lost"])


def test_a_second_look_has_a_plain_yes_and_no_and_survives_undo_and_skip(new_app, visit):
    app, workspace = new_app(task="multi_label", classes=["food", "keys"])
    for item_id in (1, 2):
        workspace.desk.answer(item_id, ["food"], None)
    workspace.desk.add_class("card")
    queue_up(workspace, (3,), (4,))
    page = ready(visit(app))
    press(page, "=", then="also belong to card?")
    first = int(page.locator("#context").text_content().split()[1].rstrip("."))
    expect(page.locator("#confirm-words")).to_have_text("Yes, also card")
    expect(page.locator("#none-words")).to_have_text("No, not card")
    read(page)
    refused(page, "Enter", "For yes, tick card")
    press(page, "-", then=f"Item {3 - first}.")
    press(page, "ArrowLeft", then=f"Item {first}.")
    read(page)
    page.locator("#confirm").click()
    expect(page.locator("#context")).to_contain_text(f"Item {3 - first}.")
    press(page, "ArrowRight", then="Item 3")
    press(page, "=", then=f"Item {3 - first}.")
    press(page, "-", then="Item 3")
    press(page, "ArrowLeft", then=f"Item {3 - first}.")
    expect(page.locator("#second-look")).to_contain_text("1 to go")
    assert workspace.desk.labels() == {first: ["food", "card"], 3 - first: ["food"]}


def test_review_names_the_classes_in_doubt_and_search_opens_with_ticks(new_app, visit):
    app, workspace = new_app(task="multi_label", classes=["food", 7])
    desk = workspace.desk
    queue_up(workspace, (1,), (2,))
    desk.take("script a", 2)
    desk.answer(1, ["food", 7], "script a")
    desk.answer(1, ["food"], "script b")
    desk.answer(2, ["food"], "script a")
    suspect = 2, set_id(workspace, ["food"]), 2, 1.0
    with workspace.store.write() as db:
        suspects.replace(db, [suspect])
    page = ready(visit(app))
    page.locator("#to-review").click()
    doubts = ["They differ on 7 (ticked by script a)", "The model would add 7"]
    expect(page.locator("#doubts .hint")).to_have_text(doubts)
    press(page, "Enter", then=doubts[0])
    expect(page.locator("#classes .asked")).to_have_text("7")
    read(page)
    page.keyboard.type("7\n\n")
    expect(page.locator("#doubts .hint")).to_have_text(doubts[1:])
    assert desk.labels()[1] == ["food", 7]
    page.keyboard.press("/")
    page.keyboard.type("pizza flat 0\n")
    expect(page.locator("#found button").first).to_be_focused()
    press(page, "Enter", then="From your search")
    ticked(page, ["food", "7"])
    page.locator("#to-progress").click()
    expect(page.locator("#progress-view")).to_contain_text("They differ most on 7 (1 of 1).")


def test_progress_leads_with_micro_f1(new_app, visit):
    texts, labels = tagged(300)
    app, workspace = new_app(texts, task="multi_label", classes=list(TOPICS), audit=0.5)
    for _ in range(2):
        for item in workspace.desk.take(None, 50):
            slipped = [] if item.id % 5 == 0 else labels[item.id - 1]
            workspace.desk.answer(item.id, slipped, None)
        workspace.trainer.evaluate()
    status = workspace.desk.status()
    accuracy, tiles = status["accuracy"], progress(page := visit(app))
    figures = accuracy["micro_f1"], accuracy["macro_f1"], accuracy
    shown = [tiles[name] for name in ("Micro-F1", "Macro-F1", "All classes right")]
    assert shown == [f"{figure['estimate']:.0%}" for figure in figures]
    assert shown[0] != shown[2]
    for words in (between(figures[0]), status["automation_in_words"], "given wrongly"):
        expect(page.locator("#progress-view")).to_contain_text(words)
    assert page.locator(".chart").get_attribute("aria-label").endswith(f"to {shown[0]}.")
