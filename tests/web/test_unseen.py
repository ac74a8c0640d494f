"""No key answers a text that the person has not seen. Every answer here is scripted."""

import pytest

from alkit._project.store import suspects
from tests.web.steps import answers, expect, press, queue_up, read, ready, refused


def start(new_app, visit, **choices):
    app, workspace = new_app(**choices)
    queue_up(workspace, *[(text_id, 1) for text_id in range(1, 9)])
    return ready(visit(app)), workspace


def test_a_new_class_inside_an_old_name_is_added_by_enter_twice(new_app, visit):
    page, workspace = start(new_app, visit, classes=["unhappy", "calm"])
    page.keyboard.type("happy\n\n")
    expect(page.locator("#context")).to_have_text("Item 2")
    read(page)
    page.keyboard.type("calm\n")
    expect(page.locator("#context")).to_have_text("Item 3")
    read(page, 800)
    refused(page, "Enter")
    assert answers(workspace) == [(1, "happy"), (2, "calm")]


def test_any_name_can_be_added(new_app, visit):
    page, workspace = start(new_app, visit, classes=["card_lost", "other"])
    page.keyboard.type("+card\n")
    ready(page, "Item 2").locator("#filter").click()
    page.keyboard.type("2fa\n\n")
    ready(page, "Item 3").keyboard.type("+-1\n")
    ready(page, "Item 4").keyboard.type("-1\n")
    expect(page.locator("#context")).to_have_text("Item 5")
    assert answers(workspace) == [(1, "card"), (2, "2fa"), (3, "-1"), (4, "-1")]


def test_the_rest_of_a_name_after_a_number_key_reaches_no_other_text(new_app, visit):
    page, workspace = start(new_app, visit)
    press(page, "2", then="Item 2")
    for letter in "fa":
        read(page, 200)
        refused(page, letter, "press + first")
    for _ in range(2):
        read(page, 200)
        refused(page, "Enter")
    assert answers(workspace) == [(1, "parcel")]


@pytest.mark.parametrize("key", ["Enter", "1", "ArrowRight", "-"])
def test_a_double_press_or_a_held_key_answers_once(new_app, visit, key):
    page, workspace = start(new_app, visit)
    press(page, key, then="Item 2")
    read(page, 400)
    refused(page, key)
    read(page)
    page.keyboard.down(key)
    ready(page, "Item 3").keyboard.down(key)
    page.keyboard.up(key)
    press(page, "2", then="Item 4")
    assert [item for item, _ in answers(workspace)] == [1, 2, 3]
    assert answers(workspace)[-1] == (3, "parcel")


def test_a_key_that_is_tapped_again_and_again_is_not_refused_for_ever(new_app, visit):
    page, workspace = start(new_app, visit)
    press(page, "1", then="Item 2")
    for _ in range(2):
        read(page, 300)
        refused(page, "1")
    read(page, 300)
    page.keyboard.press("1")
    expect(page.locator("#context")).to_have_text("Item 3")
    assert answers(workspace) == [(1, "food"), (2, "food")]


def test_by_the_real_clock_a_key_works_after_a_look(new_app, visit):
    app, workspace = new_app()
    queue_up(workspace, (1,), (2,), (3,))
    page = visit(app, real_clock=True)
    for item in (1, 2):
        expect(page.locator("#context")).to_have_text(f"Item {item}")
        page.wait_for_timeout(700)
        page.keyboard.press("1")
    expect(page.locator("#context")).to_have_text("Item 3")


def test_a_slow_save_is_shown_and_keys_are_refused_aloud(new_app, visit):
    page, workspace = start(new_app, visit)
    held = []
    page.route("**/api/answer", lambda route: held.append(route))
    page.keyboard.press("1")
    expect(page.locator("#saving")).to_be_visible()
    read(page)
    refused(page, "2", "Still saving")
    refused(page, "ArrowLeft", "Still saving")
    held[0].continue_()
    expect(page.locator("#context")).to_have_text("Item 2")
    expect(page.locator("#saving")).to_be_hidden()
    read(page, 400)
    refused(page, "2")
    assert answers(workspace) == [(1, "food")]


def test_enter_twice_in_review_settles_nothing(new_app, visit):
    page, workspace = start(new_app, visit)
    workspace.desk.answer(20, "food", None)
    with workspace.store.write() as db:
        suspects.replace(db, [(20, 1, 2, 0.9)])
    page.locator("#to-review").click()
    page.locator("#doubts button").focus()
    press(page, "Enter", then="The model says parcel")
    read(page, 800)
    refused(page, "Enter")
    assert workspace.desk.labels() == {20: "food"}
    read(page)
    page.keyboard.press("Enter")
    expect(page.locator("#review-summary")).to_contain_text("Nothing to review")
    assert workspace.desk.labels() == {20: "parcel"}


def test_a_key_twice_does_not_pass_from_a_list_or_a_dialog_to_the_next_text(new_app, visit):
    page, workspace = start(new_app, visit)
    press(page, "1", then="Item 2")
    page.locator("#history button").focus()
    press(page, "Enter", then="Correct your answer")
    refused(page, "2")
    press(page, "2", then="Item 2")
    read(page, 400)
    refused(page, "2")
    page.keyboard.type("/box 14\n")
    expect(page.locator("#found button")).to_be_focused()
    press(page, "Enter", then="From your search")
    refused(page, "1")
    page.locator("#who").click()
    page.keyboard.type("script a")
    read(page)
    with page.expect_response("**/api/next"):
        page.keyboard.press("Enter")
    expect(page.locator("#who")).to_have_text("script a")
    refused(page, "1")
    assert answers(workspace) == [(1, "food"), (1, "parcel")]
    assert answers(workspace, "script a") == []


def test_undo_names_its_text(new_app, visit):
    page, _ = start(new_app, visit)
    press(page, "2", then="Item 2")
    press(page, "ArrowLeft", then="Item 1")
    expect(page.locator("#message")).to_have_text("Took back parcel for item 1: “pizza for flat 0”")
