"""A new user's afternoon, from a messy spreadsheet to a classifier whose accuracy is known.

A script types Banking77's published labels into the real page, in Chromium. Halfway, the server is
killed and started again. One run is one draw: a 95% interval should miss one time in twenty.
"""

import csv
import json
import random
import shutil
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

import alkit
from benchmarks.shared.claim import Claim, parser_for
from benchmarks.shared.serving import command, model_options, served

CLAIM = Claim(__file__)
QUIET = ["background-networking", "component-update", "sync", "quic"]
PAUSE_SECONDS = 1.1  # The page refuses an answer that comes too soon to have been read.


def plain(text):
    return " ".join(text.split())


def write_dirty(path, texts):
    """As Excel might save it: UTF-16, semicolons, a title, blanks, copies and line breaks."""
    rng = random.Random(0)
    with path.open("w", encoding="utf-16", newline="") as file:
        writer = csv.writer(file, delimiter=";")
        writer.writerows([["Support inbox export"], [], ["Ticket", "Channel", "Message"]])
        for number, text in enumerate(texts):
            dirt = [[f"  {text} "], [text.replace(" ", "\n", 1)], [text, text], [text, ""]]
            for cell in rng.choice(dirt) if rng.random() < 0.1 else [text]:
                writer.writerow([f"{number:06}", rng.choice(["chat", "email"]), cell])
            if rng.random() < 0.01:
                writer.writerow([])


def type_labels(page, truth, given, until):
    while len(given) < until:
        time.sleep(PAUSE_SECONDS)
        text = plain(page.locator("#text").text_content())
        page.keyboard.press(truth[text][0])
        page.keyboard.insert_text(truth[text][1:])
        page.keyboard.press("Enter")
        given[text] = truth[text]
        expect(page.locator("#count")).to_contain_text(f"{len(given):,} of")


def label_through_the_page(project, truth, labels):
    given = {}
    expect.set_options(timeout=60_000)
    with sync_playwright() as driver:
        flags = [f"--disable-{name}" for name in QUIET]
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page()
        with served(project) as url:
            page.goto(url)
            expect(page.locator("#count")).to_contain_text("0 of")
            type_labels(page, truth, given, labels // 2)
        with served(project, urlsplit(url).port):  # The open page carries on, with no reload.
            type_labels(page, truth, given, labels)
        browser.close()
    return given


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--model")
    parser.add_argument("--rows", type=int, help="use a sample of the training split")
    parser.add_argument("--labels", type=int, default=300)
    options = parser.parse_args()
    data = alkit.make("dataset", f"banking77(train={options.rows}, test=1000)").load()
    truth = {plain(row["text"]): row["label"] for row in data.train}
    with tempfile.TemporaryDirectory() as folder:
        names = ("inbox.alkit", "inbox.csv", "labelled.jsonl", "classifier")
        project, file, exported, model = (Path(folder, name) for name in names)
        write_dirty(file, truth)
        classes = ",".join(sorted(set(truth.values())))
        command("init", project, file, "--classes", classes, *model_options(options.model))
        given = label_through_the_page(project, truth, options.labels)
        status = json.loads(command("status", project, "--json"))
        command("export", project, "--out", exported, "--model", model)
        stored = {plain(row.text): row.label for row in alkit.read(exported)}
        new, labels = ([row[key] for row in data.test] for key in ("text", "label"))
        true_accuracy = alkit.Classifier.load(model).score(new, labels)
    accuracy = status["accuracy"]
    CLAIM.record(
        texts=status["texts"],
        model=status["model"],
        strategy=status["strategy"],
        scripted_labels=len(given),
        lost=sum(stored[text] != label for text, label in given.items()),
        audit={key: accuracy[key] for key in ("size", "estimate", "low", "high")},
        new_texts=len(new),
        true_accuracy=true_accuracy,
        covered=bool(accuracy["low"] <= true_accuracy <= accuracy["high"]),
    )


if __name__ == "__main__":
    main()
