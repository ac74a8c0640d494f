"""How soon are a first text and the model's first pick served, and how fast are labels answered?

The texts are Banking77's, made distinct by a reference number. The cache starts empty, and the
model must have been downloaded. A project starts twice, the second time held to AVX2. After that
one's first pick, three scripted annotators give the published labels while the model retrains.
"""

import json
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np

import alkit
from alkit._io import write
from alkit._project.store import queue
from alkit._project.store.file import Store
from benchmarks.shared.claim import Claim, parser_for, table
from benchmarks.shared.laptop import held_to_avx2
from benchmarks.shared.serving import command, model_options, served

CLAIM = Claim(__file__)
ANNOTATORS = ["script 1", "script 2", "script 3"]
PAUSE_SECONDS, POLL_SECONDS = 0.5, 0.1
MOST_SECONDS = 240


def post(connection, route, **body):
    headers = {"Content-Type": "application/json"}
    connection.request("POST", f"/api/{route}", json.dumps(body).encode(), headers)
    reply = json.load(response := connection.getresponse())
    if response.status != 200:
        raise SystemExit(reply["error"])
    if reply["training_error"]:
        raise SystemExit(f"Training failed: {reply['training_error']}")
    return reply


def annotate(address, annotator, truth, labels):
    """For each label, its milliseconds and whether a round was under way."""
    connection, deadline = HTTPConnection(address, timeout=60), time.monotonic() + MOST_SECONDS
    turn, timings = post(connection, "next", annotator=annotator), []
    while (item := turn["item"]) and len(timings) < labels and time.monotonic() < deadline:
        time.sleep(PAUSE_SECONDS)
        answer = {"id": item["id"], "label": truth[item["text"]], "annotator": annotator}
        start = time.perf_counter()
        turn = post(connection, "answer", **answer)
        timings.append((1000 * (time.perf_counter() - start), turn["training"]))
    return timings


def summary(milliseconds):
    if not milliseconds:
        return None
    figures = np.percentile(milliseconds, [50, 95, 100]).round(1).tolist()
    return {"labels": len(milliseconds)} | dict(
        zip(["median_ms", "p95_ms", "max_ms"], figures, strict=True)
    )


@contextmanager
def new_project(texts, classes, model):
    """Gives the page's address, and the seconds to its first text and to the model's first pick."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ALKIT_CACHE"] = str(Path(folder, "cache"))
        project, file = Path(folder, "speed.alkit"), Path(folder, "texts.csv")
        write(file, [{"text": text} for text in texts])
        start = time.perf_counter()
        command("init", project, file, "--classes", ",".join(classes), *model_options(model))
        with served(project) as url, Store(project) as store:
            connection = HTTPConnection(address := urlsplit(url).netloc, timeout=60)
            if not post(connection, "next", annotator=ANNOTATORS[0])["item"]:
                raise SystemExit("No text was served.")
            seconds = {"first_text": time.perf_counter() - start}
            take_first_pick(connection, store)
            seconds["first_pick"] = time.perf_counter() - start
            yield address, {name: round(value, 1) for name, value in seconds.items()}


def take_first_pick(connection, store):
    """The page does not say which texts the model picked, so the project's queue is watched."""
    deadline = time.monotonic() + MOST_SECONDS
    while time.monotonic() < deadline:
        with store.read() as db:
            pick = queue.first_waiting(db)
        if pick is not None:
            if post(connection, "next", annotator=ANNOTATORS[1])["item"]["id"] != pick:
                raise SystemExit("The model's first pick was not the next text served.")
            return
        time.sleep(POLL_SECONDS)
    post(connection, "next", annotator=ANNOTATORS[0])  # Says so if training failed.
    raise SystemExit(f"The model picked nothing in {MOST_SECONDS} s.")


def measure(options):
    rows = zip(range(options.texts), cycle(alkit.make("dataset", "banking77").load().train))
    truth = {f"{' '.join(row['text'].split())} (ref {n})": row["label"] for n, row in rows}
    given, starts = (truth, sorted(set(truth.values())), options.model), {}
    with new_project(*given) as (_, seconds):
        starts["As it is"] = seconds
    with held_to_avx2(), new_project(*given) as (address, seconds):
        starts["Held to AVX2"] = seconds
        with ThreadPoolExecutor(len(ANNOTATORS)) as threads:
            runs = threads.map(lambda a: annotate(address, a, truth, options.labels), ANNOTATORS)
            timings = [timing for run in runs for timing in run]
        (connection := HTTPConnection(address, timeout=60)).request("GET", "/api/status")
        status = json.load(connection.getresponse())
    CLAIM.record(
        texts=status["texts"],
        model=status["model"],
        strategy=status["strategy"],
        seconds_from_init=starts,
        all_answers=summary([ms for ms, _ in timings]),
        while_training=summary([ms for ms, training in timings if training]),
        rounds_with_an_audit=len(status["history"]),
    )


def tables():
    figures, rows = CLAIM.figures(), []
    titles = {"while_training": "The {} given while a round was under way", "all_answers": "All {}"}
    for part, title in titles.items():
        if answers := figures[part]:
            times = (f"{answers[name]:.0f} ms" for name in ("median_ms", "p95_ms", "max_ms"))
            rows.append([title.format(answers["labels"]), *times])
    text = table(["Labels", "Median answer", "95% within", "Slowest"], rows)
    if starts := figures.get("seconds_from_init"):
        header = ["Processor", "From `alkit init` to the first text", "To the model's first pick"]
        rows = [[name, *(f"{s:.1f} s" for s in each.values())] for name, each in starts.items()]
        text = f"{table(header, rows)}\n{text}"
    return {"table": text}


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--model")
    parser.add_argument("--texts", type=int, default=50_000)
    parser.add_argument("--labels", type=int, default=200, help="for each annotator")
    CLAIM.main(parser, measure, tables)
