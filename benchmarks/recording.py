"""Keeps a benchmark's figures in `results/`, and reads them back."""

import json
from pathlib import Path

from alkit.bench._environment import environment
from alkit.bench._results import read_folder

RESULTS = Path(__file__).with_name("results")


def finished(suite):
    """A suite's stored cells. A table from only some of them would mislead."""
    results = read_folder(RESULTS / suite)
    if results.unfinished or results.failures:
        raise SystemExit(f"Finish the suite {suite} first.")
    return results


def name_of(spec):
    return spec.partition("(")[0]


def record(name, **figures):
    """Timings, beside the hardware that they came from."""
    text = json.dumps(figures | environment(), indent=2) + "\n"
    (RESULTS / f"{name}.json").write_text(text)
    print(text)


def publish(name, header, rows):
    """A table as the manual shows it."""
    lines = [header, ["---"] * len(header), *rows]
    text = "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)
    (RESULTS / f"{name}.md").write_text(text)
    print(f"{name}\n{text}")
