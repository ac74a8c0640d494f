"""The page of a review, in real Chromium. The records are model-written, the decisions scripted."""

import pytest

from tests.samples import review
from tests.web.steps import expect, press, progress, queue_up, read, ready, refused

WALKS = {
    "title": "Evening <b>walks</b> and sleep in shift workers",
    "abstract": "Workers slept better than mice. <script>alert(1)</script>",
    "authors": "Ames, A.; <img src=x>",
    "year": "2019",
    "doi": "10.5555/a<b>#1?x=%41",
}
BARE = {"title": "Naps at noon", "abstract": "", "doi": "javascript:alert(1)"}


@pytest.fixture
def new_review(new_app):
    def new(records, **choices):
        defaults = dict.fromkeys(["classes", "model", "strategy", "audit"])
        app, workspace = new_app(records, task="screening", **defaults, **choices)
        size = workspace.desk.overview()["texts"]
        queue_up(workspace, *[(text_id,) for text_id in range(1, size + 1)])
        return app, workspace.desk

    return new


def test_records_are_read_marked_noted_and_decided_by_key(new_review, visit):
    app, desk = new_review([WALKS, BARE, *review(2, 1)])
    page = ready(visit(app), "Record 1")
    expect(page.locator("#text h2")).to_have_text(WALKS["title"])
    expect(page.locator(".abstract")).to_have_text(WALKS["abstract"])
    expect(page.locator(".byline")).to_have_text(f"{WALKS['authors']} · 2019 · {WALKS['doi']}")
    link = page.locator("#text a").get_attribute("href")
    assert link == "https://doi.org/10.5555/a%3Cb%3E%231%3Fx=%2541"
    assert page.locator("main img, main b, main script").count() == 0
    for keys, word, kind in (
        (",shift-work*\n[\n*", "shift workers", "for"),
        ("<mice", "mice", "against"),
    ):
        page.keyboard.type(keys)
        page.keyboard.press("Control+Enter")
        expect(page.locator(f"#text mark.{kind}")).to_have_text(word)
    page.get_by_role("button", name="Describe the review").click()
    page.keyboard.type("Trials on sleep")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#about-review")).to_have_text("Trials on sleep")

    read(page)
    page.route("**/api/note", lambda route: route.abort())
    page.keyboard.type("nri 1/2, [a]?\n-")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Escape")
    refused(page, "r", "note on record 1 is not saved")
    assert not desk.history(None, seat=page.evaluate("localStorage['alkit.browser']"))
    page.unroute("**/api/note")
    press(page, "r", then="Record 2")
    assert desk.screening.details(1, None)["note"] == "ri 1/2, [a]?\n-"
    expect(page.locator("#note")).to_be_empty()
    expect(page.locator("#text")).to_contain_text("No abstract")
    expect(page.locator("#text a")).to_have_count(0)
    read(page)
    page.keyboard.type("trial")  # Meant for the note's box.
    press(page, "i", then="Record 3")
    assert desk.labels() == {1: "relevant", 2: "irrelevant"}
    expect(page.locator("#finds")).to_have_text("Relevant so far: 1. Read since the last one: 1.")
    expect(page.locator("#verdict")).to_have_text(desk.status()["advice"])
    page.reload()
    page.locator("#history button").last.click()
    expect(page.locator("#note")).to_have_value("ri 1/2, [a]?\n-")


def test_two_screeners_work_blind_and_settle_their_conflict(new_review, visit):
    app, desk = new_review([WALKS, BARE], overlap=1)
    desk.take("script a")
    desk.screening.set_note(1, "A small trial", "script a")
    desk.answer(1, "relevant", "script a")
    page = ready(visit(app, viewport={"width": 360, "height": 700}), "Record 2")
    expect(page.locator("#needs-name")).to_be_visible()
    page.locator("#who").click()
    page.keyboard.type("script b\n")
    expect(page.locator("#context")).to_have_text("Record 1")
    expect(page.locator("#blind")).to_be_visible()
    for given_away in ("A small trial", "Relevant so far"):
        assert given_away not in page.locator("main").inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert progress(page, "Record 1")["Relevant"] == "0"
    expect(page.locator(".chart")).to_have_count(0)
    page.keyboard.press("/")
    page.keyboard.type("walks\n")
    expect(page.locator("#found .hint")).to_have_text("Unlabelled")
    press(page, "Escape", then="Record 1")
    press(page, "ArrowRight", then="Record 2")
    page.locator("#history button").click()
    expect(page.locator("#context")).to_have_text("Correct your answer")
    expect(page.locator("#blind")).to_be_visible()
    read(page)
    page.locator("#note").fill("Mice only")
    page.get_by_role("button", name="Irrelevant").click()
    expect(page.locator("#verdict")).to_contain_text("Conflicts to settle")
    page.locator("#to-review").click()
    expect(page.locator("#doubts button")).to_be_visible()
    expect(page.locator("#doubts .badge")).to_have_count(0)
    page.locator("#doubts button").click()
    expect(page.locator("#context")).to_contain_text("script a: relevant, script b: irrelevant")
    expect(page.locator("#decisions .current, #decisions .primary")).to_have_count(0)
    expect(page.locator("#others-notes")).to_have_text("script a: A small trial")
    expect(page.locator("#note")).to_have_value("Mice only")
    read(page)
    page.keyboard.press("r")
    expect(page.locator("#review-summary")).to_contain_text("No conflicts")
    assert desk.labels() == {1: "relevant"}


def test_progress_draws_the_finds_and_a_duplicate_is_parted(new_review, visit):
    records = review(8, 2)
    app, desk = new_review([*records, records[7] | {"doi": ""}])
    for place in range(1, 9):
        desk.answer(desk.take(None)[0].id, "relevant" if place in (1, 3) else "irrelevant", None)
    page = visit(app)
    expect(page.locator("#can-stop")).to_contain_text("You can stop")
    tiles = progress(page, "Finished")
    assert tiles == {"Screened": "8", "Relevant": "2", "Since the last find": "5"}
    corners = page.locator(".chart polyline").get_attribute("points").split()
    xs, ys = zip(*(map(float, corner.split(",")) for corner in corners), strict=True)
    assert [8 * (x - xs[0]) / (xs[-1] - xs[0]) for x in xs] == pytest.approx([0, 1, 1, 3, 3, 8])
    assert [2 * (y - ys[0]) / (ys[-1] - ys[0]) for y in ys] == pytest.approx([0, 0, 1, 1, 2, 2])
    page.keyboard.press("[")
    expect(page.locator("#pairs h3")).to_have_text([records[7]["title"]] * 2)
    page.get_by_role("button", name="These are different papers").click()
    page.get_by_role("button", name="Part", exact=True).click()
    expect(page.locator("#duplicates-summary")).to_contain_text("No two records")
    expect(page.locator("#can-stop")).to_be_hidden()
    press(page, "Escape", then="Record 9")


def test_a_reviews_routes_check_what_is_sent(new_review):
    client = new_review([WALKS])[0].test_client()
    for route, body, words in [
        ("note", {"id": 1, "note": "x" * 10_001}, "Shorten it"),
        ("note", {"id": 1}, "no valid note"),
        ("part", {"id": 1}, "has no duplicate"),
        ("duplicates", {"offset": -1}, "no valid offset"),
    ]:
        reply = client.post(f"/api/{route}", json=body)
        assert (reply.status_code, words in reply.json["error"]) == (400, True)
