"""The pages in real Chromium. Every answer here is scripted."""

import shutil
from pathlib import Path

from alkit._frontends.web.study import study_app
from alkit._learning.explanation import Span
from alkit._study.file import Study
from alkit._study.sitting import Sitting
from tests.web.steps import answers, expect, press, queue_up, read, refused


def test_a_lone_user_labels_skips_undoes_and_corrects_by_keyboard(new_app, visit):
    app, workspace = new_app(token="a-token-for-this-test")
    queue_up(workspace, (1,), (2, 2), (3,), (4,), (5,))
    page = visit(app, "?token=a-token-for-this-test")
    expect(page.locator("#text")).to_have_text("pizza for flat 0")
    assert "token" not in page.url
    press(page, "1", then="Item 2")
    press(page, "Enter", then="Item 3")
    press(page, "ArrowRight", then="Item 4")
    assert answers(workspace) == [(1, "food"), (2, "parcel"), (3, None)]
    press(page, "ArrowLeft", then="Item 3")
    page.locator("#history button").last.press("Enter")
    expect(page.locator("#text")).to_have_text("pizza for flat 0")
    press(page, "2", then="Item 3")
    assert answers(workspace) == [(1, "food"), (2, "parcel"), (1, "parcel")]

    page.route("**/api/answer", lambda route: route.abort())
    read(page)
    page.keyboard.press("1")
    expect(page.locator("#message")).to_contain_text("not answering")
    page.unroute("**/api/answer")
    page.keyboard.down("1")
    expect(page.locator("#context")).to_have_text("Item 4")
    read(page)
    page.keyboard.down("1")  # Held down, so it repeats.
    press(page, "ArrowRight", then="Item 5")
    assert answers(workspace)[3:] == [(3, "food"), (4, None)]


def test_highlights_count_code_points_and_markup_stays_text(new_app, visit):
    sentence, name = "<b>Send</b> the 𝒷ox 😀 now.", "<img src=x>"
    text = f"😀😀 שלום. {sentence} <script>alert(1)</script> resend"
    app, workspace = new_app([text], classes=[name, "other"])
    start = text.index(sentence)
    queue_up(workspace, (1, 1, [Span(start, start + len(sentence), 1, True)]))
    page = visit(app)
    expect(page.locator("mark.salient")).to_have_text(sentence)
    page.keyboard.press(",")
    page.keyboard.type("SEND\n(1)")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#text mark.keyword")).to_have_text(["Send", "(1)"])
    assert page.locator("#text").text_content() == text
    page.keyboard.press(".")
    expect(page.locator("#text mark")).to_have_count(0)
    press(page, "Enter", then="Finished")
    expect(page.locator("#text")).to_contain_text("Every text has an answer.")
    page.keyboard.press("[")
    expect(page.locator("#progress-view td").first).to_have_text(name)
    assert page.locator("main img, main b, main script").count() == 0


def test_many_classes_are_found_by_typing_on_a_phone(new_app, visit):
    classes = [f"a_rather_long_topic_name_{n}" for n in range(148)] + ["card_lost", "Café bill"]
    app, workspace = new_app(classes=classes)
    queue_up(workspace, (1,), (2,), (3,), (4,))
    page = visit(app, viewport={"width": 360, "height": 700})
    expect(page.locator("#classes button")).to_have_count(150)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for item, typed in enumerate(["lost ca", "cafe"], 2):
        read(page)
        page.keyboard.type(typed)
        press(page, "Enter", then=f"Item {item}")
    read(page)
    page.keyboard.type("refund\n")
    assert "refund" not in workspace.desk.classes()
    press(page, "Enter", then="Item 4")
    assert answers(workspace) == [(1, "card_lost"), (2, "Café bill"), (3, "refund")]


def test_searching_reviewing_and_merging(new_app, visit):
    app, workspace = new_app()
    workspace.desk.answer(1, "food", "script a")
    workspace.desk.answer(1, "parcel", "script b")
    page = visit(app)
    page.get_by_role("textbox", name="What is your name?").fill("script c")
    page.keyboard.press("Enter")
    expect(page.locator("#who")).to_have_text("script c")
    page.keyboard.press("/")
    page.keyboard.type("BOX 14\n")
    expect(page.locator("#found button")).to_be_focused()
    press(page, "Enter", then="From your search")
    read(page)
    page.keyboard.press("2")
    expect(page.locator("#found .badge")).to_have_text("parcel")
    page.keyboard.press("]")
    expect(page.locator("#doubts button")).to_be_focused()
    press(page, "Enter", then="script a: food, script b: parcel")
    read(page)
    page.keyboard.press("1")
    expect(page.locator("#review-summary")).to_contain_text("Nothing to review")
    assert answers(workspace, "script c") == [(30, "parcel"), (1, "food")]
    page.keyboard.press("]")
    page.get_by_role("button", name="Rename parcel").click()
    page.keyboard.type("food\n")
    page.get_by_role("button", name="Merge").click()
    expect(page.get_by_role("button", name="Rename parcel")).to_have_count(0)
    assert workspace.desk.status()["classes"] == [{"name": "food", "count": 2}]


def test_a_search_shows_the_part_of_a_long_text_that_matched(new_app):
    client = new_app([text := f"{'hay ' * 500}Needle{' hay' * 500}"])[0].test_client()
    [row] = client.post("/api/search", json={"words": "needle"}).json["rows"]
    assert "Needle" in row["text"][:100]
    assert client.post("/api/text", json={"id": row["id"]}).json == {"text": text}


def test_a_second_browser_means_that_names_are_needed(new_app):
    client = new_app()[0].test_client()
    turns = [client.post("/api/next", json={"browser": browser}).json for browser in "aaba"]
    assert [turn["shared"] for turn in turns] == [False, False, True, True]


def test_a_participant_resumes_after_a_reload_and_finishes(tmp_path, visit):
    path = Path(shutil.copy(Path(__file__).parents[1] / "study" / "version1.jsonl", tmp_path))
    page = visit(study_app(Sitting(Study.read(path)), None))
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#context")).to_have_text("Document 1 of 2")
    press(page, "1", then="Document 2 of 2")
    refused(page, "1")
    page.reload()
    expect(page.locator("#context")).to_have_text("Document 2 of 2")
    marks = page.locator("mark").count()
    read(page)
    page.get_by_role("button", name="good").click()
    expect(page.locator("#thanks")).to_be_visible()
    *_, last = Study.read(path).participants.values()
    assert [answer.label for answer in last.answers] == ["bad", "good"]
    assert marks == last.joined.highlights
