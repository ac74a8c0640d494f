"""Search, skipped texts, and "no class fits". Every answer here is scripted."""

import pytest

from alkit._project import NoLabel
from alkit._project.store import texts
from tests.web.steps import expect, press, queue_up, read, ready


def test_search_has_a_total_and_pages_and_ignores_accents(new_app, visit):
    page = ready(visit(new_app([f"Café {n}" for n in range(120)] + ["tea"])[0]))
    page.keyboard.type("/cafe\n")
    summary = page.locator("#search-summary")
    expect(summary).to_contain_text("1 to 50 of 120")
    expect(page.locator("#found mark").first).to_have_text("Café")
    for shown in ("51 to 100 of 120", "101 to 120 of 120"):
        page.locator("#next-page").click()
        expect(summary).to_contain_text(shown)
    expect(page.locator("#next-page")).to_be_disabled()
    press(page, "Enter", then="From your search")
    expect(page.locator("#text")).to_have_text("Café 100")
    read(page)
    page.keyboard.press("-")
    expect(page.locator("#found .badge")).to_have_text("No class fits")
    expect(summary).to_contain_text("101 to 120 of 120")


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("CAFÉ", ["cafe", "cafe\u0301"]),
        ("lodz", ["Łódź"]),
        ("istanbul", ["İstanbul"]),
        ("كتب", ["كَتَبَ"]),
        ("कम", ["कम"]),
        ("कुल", ["कुल"]),
        ("하", ["하나"]),
        ("か", ["かき"]),
        ("\u0301", []),
    ],
)
def test_search_drops_accents_and_keeps_vowel_signs(new_app, words, found):
    pool = ["cafe", "cafe\u0301", "Łódź", "İstanbul", "كَتَبَ", "कम", "काम", "कुल", "कल"]
    client = new_app([*pool, "하나", "한국", "かき", "がき"])[0].test_client()
    reply = client.post("/api/search", json={"words": words}).json
    assert [row["text"] for row in reply["rows"]] == found
    assert client.post("/api/matches", json={"words": words}).json == {"total": len(found)}


def test_an_excerpt_holds_the_match_where_folding_changes_lengths(new_app):
    client = new_app(["e\u0301 " * 900 + "Café" + " hay" * 200])[0].test_client()
    assert "Café" in client.post("/api/search", json={"words": "cafe"}).json["rows"][0]["text"]


def test_any_offset_gets_a_page_or_a_message(new_app):
    client = new_app()[0].test_client()
    for route in ("/api/search", "/api/skipped"):
        replies = [client.post(route, json={"words": "a", "offset": n}) for n in (-1, 2**63 - 1)]
        assert [reply.status_code for reply in replies] == [400, 200]


def test_skipped_texts_are_listed_audit_first_and_open_with_no_suggestion(new_app, visit):
    app, workspace = new_app([f"order {n}" for n in range(1, 71)])
    queue_up(workspace, (52, 1))
    for item in range(1, 54):
        workspace.desk.answer(item, NoLabel.SKIP, None)
    workspace.desk.answer(53, "food", "script b")
    workspace.desk.answer(60, NoLabel.SKIP, "script b")
    with workspace.store.write() as db:
        texts.set_role(db, [52], "audit")
    page = ready(visit(app))
    page.keyboard.press("/")
    expect(page.locator("#search-summary")).to_contain_text("1 to 50 of 52 skipped texts")
    page.locator("#found button").first.click()
    ready(page, "You skipped this")
    expect(page.locator("#text")).to_have_text("order 52")
    expect(page.locator("#suggestion")).to_be_hidden()
    page.keyboard.press("1")
    page.locator("#next-page").click()
    expect(page.locator("#found .excerpt")).to_have_text(["order 51"])
    press(page, "Enter", then="You skipped this")
    expect(page.locator("#text")).to_have_text("order 51")
    read(page)
    page.keyboard.press("1")
    expect(page.locator("#search-summary")).to_contain_text("1 to 50 of 50")


def test_no_class_fits_a_text_from_the_queue_the_history_or_review(new_app, visit):
    app, workspace = new_app()
    queue_up(workspace, (1,), (2,), (3,))
    page = ready(visit(app))
    page.locator("#no-class").click()
    expect(page.locator("#history button")).to_have_text("pizza for flat 0No class fits")
    press(page, "1", then="Item 3")
    page.locator("#history button").first.click()
    ready(page, "Correct your answer")
    press(page, "Delete", then="Item 3")
    workspace.desk.answer(9, NoLabel.NO_CLASS_FITS, "script a")
    workspace.desk.answer(9, "food", "script b")
    page.locator("#to-review").click()
    page.locator("#doubts button").click()
    ready(page, "script a: No class fits, script b: food").keyboard.press("-")
    expect(page.locator("#review-summary")).to_contain_text("Nothing to review")
    status = workspace.desk.status()
    assert (status["no_class"], status["labeled"], status["skipped"]) == (3, 0, 0)
