"""How soon does a screener get the next record, and the ranking take in a decision?

The records are those of the four screening sets, which are too few. The rest join the first half
of one abstract to the second half of another. A script gives the published decisions through the
page's server, once in a new review and once in a review of which half is decided.
"""

import gzip
import json
import os
import random
import tempfile
import time
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from alkit._io import write
from alkit._project.store import settings
from alkit._project.store.file import Store
from benchmarks.page_speed.run import post, summary
from benchmarks.shared.claim import Claim, parser_for, table
from benchmarks.shared.serving import command, served

CLAIM = Claim(__file__)
SETS = ("screen_nagtegaal", "screen_kitchenham", "screen_cohen_ace", "screen_cohen_adhd")
STAGES = {"A new review": 0, "Half decided": 0.5}
PAUSE_SECONDS, POLL_SECONDS, MOST_SECONDS = 0.2, 0.005, 240


def records(count):
    rng, real = random.Random(0), []
    for name in SETS:
        with gzip.open(Path(os.environ["ALKIT_DATA"], name, "all.jsonl.gz"), "rt") as file:
            real += map(json.loads, file)
    real = [row for row in real if row["title"].strip()]
    rng.shuffle(real)
    rows = real[:count]
    while len(rows) < count:
        first, second = rng.sample(real, 2)
        start, end = first["abstract"].split(), second["abstract"].split()
        rows.append(first | {"abstract": " ".join(start[: len(start) // 2] + end[len(end) // 2 :])})
    return [
        row | {"doi": f"10.5555/{at}", "label": "relevant" if row["label"] else "irrelevant"}
        for at, row in enumerate(rows)
    ]


def wait_for_ranking(store):
    deadline = time.monotonic() + MOST_SECONDS
    while time.monotonic() < deadline:
        with store.read() as db:
            if settings.get(db, "queue_revision") == settings.revision(db):
                return
        time.sleep(POLL_SECONDS)
    raise SystemExit(f"Nothing was ranked in {MOST_SECONDS} s.")


def screen(rows, decided, labels):
    with tempfile.TemporaryDirectory() as folder:
        project, file = Path(folder, "speed.alkit"), Path(folder, "records.ris")
        known = int(decided * len(rows))
        write(file, rows[:known] + [row | {"label": None} for row in rows[known:]])
        start = time.perf_counter()
        command("init", project, file, "--task", "screening")
        seconds = {"init": time.perf_counter() - start}
        with served(project) as url, Store(project) as store:
            connection = HTTPConnection(urlsplit(url).netloc, timeout=60)
            wait_for_ranking(store)
            seconds["first_ranking"] = time.perf_counter() - start - seconds["init"]
            item, shown, ranked = post(connection, "next")["item"], [], []
            while item and len(shown) < labels:
                time.sleep(PAUSE_SECONDS)
                answer = {"id": item["id"], "label": rows[item["id"] - 1]["label"]}
                start = time.perf_counter()
                item = post(connection, "answer", **answer)["item"]
                shown.append(1000 * (time.perf_counter() - start))
                wait_for_ranking(store)
                ranked.append(1000 * (time.perf_counter() - start))
    return {
        "seconds": {name: round(value, 1) for name, value in seconds.items()},
        "next_record": summary(shown),
        "ranking": summary(ranked),
    }


def measure(options):
    rows = records(options.records)
    stages = {name: screen(rows, decided, options.labels) for name, decided in STAGES.items()}
    CLAIM.record(records=len(rows), stages=stages)


def tables():
    figures, rows = CLAIM.figures(), []
    titles = {"next_record": "The next record is served", "ranking": "The ranking has taken it in"}
    for name, stage in figures["stages"].items():
        for part, title in titles.items():
            times = (f"{stage[part][key]:.0f} ms" for key in ("median_ms", "p95_ms", "max_ms"))
            rows.append([f"{name}, {stage[part]['labels']} decisions", title, *times])
    header = [f"{figures['records']:,} records", "From a decision until", "Median", "95% within"]
    return {"table": table([*header, "Slowest"], rows)}


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--records", type=int, default=10_000)
    parser.add_argument("--labels", type=int, default=100, help="at each stage")
    CLAIM.main(parser, measure, tables)
