"""How do the commands' time and memory grow with the pool?

The texts are synthetic, and `fusion` runs on a tiny encoder with random weights, so its figures
leave out nearly all of a real encoder's time. Needs Linux or macOS, and 2 GB of disk.
"""

import csv
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import accumulate, islice, product
from pathlib import Path

from benchmarks.shared.claim import Claim, parser_for, table
from benchmarks.shared.serving import ALKIT

CLAIM = Claim(__file__)
CLASSES = ["north", "east", "south", "west"]
SYLLABLES = [a + b for a in "bdfghklmnprstvz" for b in "aeiou"]
VOCABULARY, TOPIC_WORDS, WHOLE_WORD_TOKENS = 50_000, 100, 10_000
LABELS, BATCH = 300, 50
START_UP_RUNS = 5
MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


def apart(function, *arguments):
    """A child's peak memory starts at its parent's, so this process leaves the work to others."""
    with ProcessPoolExecutor(1) as process:
        return process.submit(function, *arguments).result()


def vocabulary():
    """Made-up words, the commonest first."""
    words = ["".join(parts) for size in (1, 2, 3) for parts in product(SYLLABLES, repeat=size)]
    return sorted(random.Random(0).sample(words, VOCABULARY), key=len)


def synthetic_texts():
    """Endless texts and labels: 7 to 13 words by Zipf's law, and two of the class's own."""
    words, rng = vocabulary(), random.Random(1)
    weights = list(accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))
    topics = {name: rng.sample(words, TOPIC_WORDS) for name in CLASSES}
    while True:
        label = rng.choice(CLASSES)
        text = rng.choices(words, cum_weights=weights, k=rng.randint(7, 13))
        for word in rng.choices(topics[label], k=2):
            text.insert(rng.randrange(len(text)), word)
        yield " ".join(text), label


def write_pool(path, rows):
    """The first rows have labels. Every row has its class in a further column."""
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["text", "label", "truth"])
        for row, (text, label) in enumerate(islice(synthetic_texts(), rows)):
            writer.writerow([text, label if row < LABELS else "", label])


def build_encoder(folder):
    import torch
    import transformers

    tokens = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]", *SYLLABLES]
    tokens += [f"##{syllable}" for syllable in SYLLABLES] + vocabulary()[:WHOLE_WORD_TOKENS]
    ids = {token: index for index, token in enumerate(dict.fromkeys(tokens))}
    config = transformers.DistilBertConfig(
        vocab_size=len(ids), dim=16, hidden_dim=32, n_layers=2, n_heads=2, initializer_range=0.3
    )
    torch.manual_seed(0)
    transformers.logging.disable_progress_bar()
    transformers.DistilBertModel(config).save_pretrained(folder)
    transformers.BertTokenizer(vocab=ids).save_pretrained(folder)


def copy_with_model(source, target, model):
    import alkit

    shutil.copy(source, target)
    alkit.Project(target, model=model).close()


def fill_in(batch, pool):
    """Give the batch's texts their classes, as an annotator would."""
    rows = [json.loads(line) for line in batch.read_text().splitlines()]
    wanted = {row["text"] for row in rows}
    with pool.open(newline="") as file:
        truth = {text: label for text, _, label in csv.reader(file) if text in wanted}
    batch.write_text("".join(json.dumps(r | {"label": truth[r["text"]]}) + "\n" for r in rows))


def measured(*line):
    """Run a command to its end, and give what it took."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        with subprocess.Popen(list(map(str, line)), stdout=output, stderr=output) as child:
            _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        if status:
            output.seek(0)
            raise SystemExit(f"{' '.join(map(str, line))} failed:\n{output.read()}")
    return {
        "wall_seconds": round(wall, 2),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 2),
        "peak_mb": round(usage.ru_maxrss * MAXRSS_BYTES / 1e6),
    }


def check_lines(path, count):
    with path.open("rb") as file:
        if (found := sum(1 for _ in file)) != count:
            raise SystemExit(f"{path.name} has {found:,} lines, not {count:,}.")
    path.unlink()


def start_up():
    """The median run of each."""
    lines = {
        "`import alkit`": (sys.executable, "-c", "import alkit"),
        "`alkit --help`": (ALKIT, "--help"),
        "`alkit-bench --help`": (ALKIT.with_name("alkit-bench"), "--help"),
        "`alkit plugins`": (ALKIT, "plugins"),
    }
    for name, line in lines.items():
        runs = [measured(*line) for _ in range(START_UP_RUNS)]
        yield name, sorted(runs, key=lambda run: run["wall_seconds"])[START_UP_RUNS // 2]


def steps(folder, rows, models):
    """Each step's name and figures, on a new pool and with an empty cache."""
    os.environ["ALKIT_CACHE"] = str(folder / "cache")
    pool, imported, out = folder / "pool.csv", folder / "pool.alkit", folder / "out.csv"
    apart(write_pool, pool, rows)
    yield "`init`", measured(ALKIT, "init", imported, pool, "--model", "tfidf")
    yield "`export`", measured(ALKIT, "export", imported, "--out", out)
    check_lines(out, rows + 1)
    for name, model in models.items():
        project, batch = folder / f"{name}.alkit", folder / f"{name}.jsonl"
        apart(copy_with_model, imported, project, model)
        yield f"`next`, {name}", measured(ALKIT, "next", project, "-n", BATCH, "--out", batch)
        apart(fill_in, batch, pool)
        measured(ALKIT, "add", project, batch)  # New labels, so that status has to train.
        check_lines(batch, BATCH)
        yield f"`status`, {name}", measured(ALKIT, "status", project)
        yield f"`predict`, {name}", measured(ALKIT, "predict", project, pool, "--out", out)
        check_lines(out, rows + 1)
        project.unlink()


def cells(figures, digits=2):
    wall, cpu, peak = figures.values()
    return f"{wall:.{digits}f}", f"{cpu:.{digits}f}", f"{peak:,}"


def tables():
    stored = CLAIM.figures()
    sizes = stored["rows"]
    commands = [
        [step, *(" / ".join(cells(figures[step], 1)) for figures in sizes.values())]
        for step in next(iter(sizes.values()))
    ]
    starts = [[name, *cells(figures)] for name, figures in stored["start_up"].items()]
    return {
        "table": table(
            ["Wall s / CPU s / peak MB", *(f"{int(n):,} rows" for n in sizes)], commands
        ),
        "start_up": table(["Start-up", "Wall s", "CPU s", "Peak MB"], starts),
    }


def measure(options):
    if min(options.rows) < LABELS + BATCH:
        raise SystemExit(f"--rows must be at least {LABELS + BATCH}.")
    starts, sizes = dict(start_up()), {rows: {} for rows in options.rows}
    with tempfile.TemporaryDirectory() as encoder:
        if "fusion" in options.models:
            apart(build_encoder, encoder)
        specs = {"tfidf": "tfidf", "fusion": f"fusion(encoder={encoder!r})"}
        models = {name: specs[name] for name in options.models}
        for rows, figures in sizes.items():
            with tempfile.TemporaryDirectory() as folder:
                for step, took in steps(Path(folder), rows, models):
                    figures[step] = took
                    print(f"{rows:,} rows, {step}: {' / '.join(cells(took))}", file=sys.stderr)
    CLAIM.record(labels=LABELS, batch=BATCH, start_up=starts, rows=sizes)


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    both = ["tfidf", "fusion"]
    parser.add_argument("--models", nargs="+", choices=both, default=both)
    CLAIM.main(parser, measure, tables)
