"""How soon is the first text served, and how fast are labels answered while the model retrains?

    python benchmarks/page_speed.py [--model SPEC] [--texts 50000] [--labels 200]

The texts are Banking77's, made distinct by a reference number. The cache starts empty, and the
model must have been downloaded. Three scripted annotators give the published labels.
"""

import argparse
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
from recording import record
from serving import command, model_options, served

import alkit
from alkit._io import write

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


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model")
    parser.add_argument("--texts", type=int, default=50_000)
    parser.add_argument("--labels", type=int, default=200, help="for each annotator")
    options = parser.parse_args()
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
    record(
        "page_speed",
        texts=status["texts"],
        model=status["model"],
        strategy=status["strategy"],
        first_text_seconds=round(first_text, 1),
        all_answers=summary([ms for ms, _ in timings]),
        while_training=summary([ms for ms, training in timings if training]),
        rounds_with_an_audit=len(status["history"]),
    )


if __name__ == "__main__":
    main()
