"""Keeps a benchmark's figures beside the hardware that they came from."""

import json
from pathlib import Path

from alkit.bench._environment import environment


def record(name, **figures):
    text = json.dumps(figures | environment(), indent=2) + "\n"
    (Path(__file__).with_name("results") / f"{name}.json").write_text(text)
    print(text)
