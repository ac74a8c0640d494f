"""Several open pages on one project. Every answer here is scripted."""

from tests.web.steps import expect, press, queue_up, read, ready, refused


def test_two_browsers_with_no_names_have_their_own_text_history_and_undo(new_app, visit):
    app, workspace = new_app()
    queue_up(workspace, *[(text_id,) for text_id in range(1, 9)])
    one, two = ready(visit(app), "Item 1"), ready(visit(app), "Item 2")
    press(one, "1", then="Item 3")
    press(two, "2", then="Item 4")
    expect(one.locator("#history .badge")).to_have_text(["food"])
    expect(two.locator("#history .badge")).to_have_text(["parcel"])
    press(one, "ArrowLeft", then="Item 1")
    assert workspace.desk.labels() == {2: "parcel"}
    two.locator("#who").click()
    two.keyboard.type("script b\n")
    expect(two.locator("#who")).to_have_text("script b")
    expect(two.locator("#context")).to_have_text("Item 4")  # It was released, and taken again.


def test_the_name_dialog_does_not_open_on_someone_at_work(new_app, visit):
    app, workspace = new_app()
    queue_up(workspace, (1,), (2,), (3,))
    page = ready(visit(app))
    workspace.desk.answer(20, "food", "script a")
    press(page, "1", then="Item 2")
    expect(page.locator("#name-hint")).to_be_visible()
    expect(page.locator("#question")).to_be_hidden()
    page.locator("#name-hint").click()
    expect(page.locator("#question")).to_be_visible()


def test_a_rename_and_a_merge_reach_an_open_page(new_app, visit):
    app, workspace = new_app(classes=["food", "parcel", "other"])
    queue_up(workspace, (1,), (2, 1), (3,))
    page = ready(visit(app))
    press(page, "1", then="Item 2")
    workspace.desk.rename_class("food", "meal")
    expect(page.locator("#suggested")).to_have_text("meal")
    expect(page.locator("#history .badge")).to_have_text("meal")
    read(page)
    workspace.desk.merge_classes("meal", "parcel")
    expect(page.locator("#classes bdi")).to_have_text(["parcel", "other"])
    refused(page, "2")  # It meant parcel a moment ago.


def test_two_edits_of_the_keywords_merge(new_app, visit):
    app, workspace = new_app()
    workspace.desk.set_keywords(["flat", "old", "older"])
    one, two = ready(visit(app)), ready(visit(app))
    for page, words in [(one, "flat\nolder\npizza"), (two, "flat\nold\nbox")]:
        page.keyboard.press(",")
        page.get_by_role("textbox", name="Keywords").fill(words)
    for page in (one, two):
        with page.expect_response("**/api/keywords"):
            page.keyboard.press("Control+Enter")
    assert sorted(workspace.desk.keywords()) == ["box", "flat", "pizza"]
    workspace.desk.set_keywords(["for"])
    expect(one.locator("#text mark")).to_have_text(["for"])


def test_review_and_its_badge_follow_other_people(new_app, visit):
    app, workspace = new_app()
    page = ready(visit(app))
    for item in (1, 2):
        workspace.desk.answer(item, "food", "script a")
        workspace.desk.answer(item, "parcel", "script b")
    expect(page.locator("#to-review-count")).to_have_text("2")
    page.locator("#to-review").click()
    expect(page.locator("#doubts li")).to_have_count(2)
    page.locator("#doubts button").last.focus()
    workspace.desk.answer(1, "food", "script a", settle=True)
    expect(page.locator("#doubts li")).to_have_count(1)
    expect(page.locator("#doubts button")).to_be_focused()
    expect(page.locator("#to-review-count")).to_have_text("1")
