"""How soon is the first text served, and how fast are labels answered while the model retrains?

The texts are Banking77's, made distinct by a reference number. The cache starts empty, and the
model must have been downloaded. Three scripted annotators give the published labels.
"""

import json
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np

import alkit
from alkit._io import write
from benchmarks.shared.claim import Claim, parser_for, table
from benchmarks.shared.serving import command, model_options, served

CLAIM = Claim(__file__)
ANNOTATORS = ["script 1", "script 2", "script 3"]
PAUSE_SECONDS = 0.5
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


def measure(options):
    rows = zip(range(options.texts), cycle(alkit.make("dataset", "banking77").load().train))
    truth = {f"{' '.join(row['text'].split())} (ref {n})": row["label"] for n, row in rows}
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ALKIT_CACHE"] = str(Path(folder, "cache"))
        project, file = Path(folder, "speed.alkit"), Path(folder, "texts.csv")
        write(file, [{"text": text} for text in truth])
        classes = ",".join(sorted(set(truth.values())))
        start = time.perf_counter()
        command("init", project, file, "--classes", classes, *model_options(options.model))
        with served(project) as url, ThreadPoolExecutor(len(ANNOTATORS)) as threads:
            address = urlsplit(url).netloc
            connection = HTTPConnection(address, timeout=60)
            if not post(connection, "next", annotator=ANNOTATORS[0])["item"]:
                raise SystemExit("No text was served.")
            first_text = time.perf_counter() - start
            runs = threads.map(lambda a: annotate(address, a, truth, options.labels), ANNOTATORS)
            timings = [timing for run in runs for timing in run]
            (connection := HTTPConnection(address, timeout=60)).request("GET", "/api/status")
            status = json.load(connection.getresponse())
    CLAIM.record(
        texts=status["texts"],
        model=status["model"],
        strategy=status["strategy"],
        first_text_seconds=round(first_text, 1),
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
    return {"table": table(["Labels", "Median answer", "95% within", "Slowest"], rows)}


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--model")
    parser.add_argument("--texts", type=int, default=50_000)
    parser.add_argument("--labels", type=int, default=200, help="for each annotator")
    CLAIM.main(parser, measure, tables)
