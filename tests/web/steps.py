"""What the browser tests do again and again. The page's clock moves only in `read`."""

import pytest

from alkit._project.store import events, queue

expect = pytest.importorskip("playwright.sync_api").expect


def queue_up(workspace, *picks):
    with workspace.store.write() as db:
        queue.replace(db, [queue.Pick(*pick) for pick in picks])


def answers(workspace, annotator=""):
    """From every browser, oldest first."""
    names = dict(enumerate(workspace.desk.classes(), 1))
    with workspace.store.read() as db:
        return [
            (item_id, names.get(event.class_id))
            for item_id, _, _, undone, event in events.stream(db)
            if event.annotator == annotator and not undone
        ]


def read(page, milliseconds=2000):
    page.evaluate("passed => { window.clock += passed; }", milliseconds)


def press(page, key, *, then):
    read(page)
    page.keyboard.press(key)
    # A hidden view still says what it last showed.
    expect(page.locator("#context:visible")).to_contain_text(then)


def refused(page, key, why="Too soon"):
    page.evaluate("document.getElementById('message').textContent = ''")
    page.keyboard.press(key)
    expect(page.locator("#message")).to_contain_text(why)


def ready(page, context="Item"):
    expect(page.locator("#context")).to_contain_text(context)
    if page.locator("#question").is_visible():
        page.keyboard.press("Escape")
        page.evaluate("new Promise(requestAnimationFrame)")
    read(page)
    return page


def progress(page, context="Item"):
    ready(page, context).keyboard.press("[")
    expect(page.locator(".tiles")).to_be_visible()
    cards = page.locator(".tiles .card").all()
    return {c.locator("h2").text_content(): c.locator("strong").text_content() for c in cards}


def between(share):
    return f"{share['low']:.0%} to {share['high']:.0%}"
