"""Keeps a benchmark's figures in `results/`."""

import json
from pathlib import Path

from alkit.bench._environment import environment

RESULTS = Path(__file__).with_name("results")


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
    print(text)
