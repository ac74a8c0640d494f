from tests.web.steps import expect, press, ready


def test_a_description_is_edited_in_progress_and_reaches_everyone_as_text(new_app, visit):
    app, workspace = new_app(classes={"food": "A meal", "parcel": None})
    mine, theirs = ready(visit(app)), ready(visit(app))
    expect(mine.locator("#classes small")).to_have_text(["A meal"])
    mine.locator("#to-progress").click()
    mine.get_by_role("button", name="Describe parcel").click()
    mine.locator("#question textarea").fill(said := "<b>Boxes</b> & 快递")
    mine.keyboard.press("Control+Enter")
    expect(mine.locator("td small")).to_have_text(["A meal", said])
    assert workspace.desk.descriptions()["parcel"] == said
    expect(theirs.locator("#classes small")).to_have_text(["A meal", said])
    press(theirs, "2", then="Item")
    expect(theirs.locator("#history")).to_contain_text("parcel")
