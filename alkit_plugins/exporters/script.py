"""The predict.py of an exported folder, which is both its example and what alkit checks."""

from pathlib import Path

_SCRIPT = '''\
"""Classifies texts with the model in this folder. As a command, it reads one text a line."""

import json
import sys
from pathlib import Path

import numpy as np
{imports}

FOLDER = Path(__file__).resolve().parent
CONFIG = json.loads((FOLDER / "config.json").read_bytes())
CLASSES = [CONFIG["id2label"][str(index)] for index in range(len(CONFIG["id2label"]))]
BATCH = 16

{loading}


def probabilities(texts):
    """Shape (texts, classes), with columns in the order of CLASSES."""
    if isinstance(texts, str):
        raise TypeError("give a list of texts, not one string")
    texts = list(texts)
    scores = np.empty((len(texts), len(CLASSES)))
    order = np.argsort(list(map(length, texts)))  # Texts of like length need little padding.
    for start in range(0, len(texts), BATCH):
        rows = order[start : start + BATCH]
        scores[rows] = logits([texts[row] for row in rows])
{deciding}


if __name__ == "__main__":
    for answer in predict(line.rstrip("\\n") for line in sys.stdin):
        print(answer)
'''
_ONE = '''\
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def predict(texts):
    """The likeliest class of each text."""
    return [CLASSES[index] for index in probabilities(texts).argmax(axis=1)]'''
_SEVERAL = '''\
    return np.exp(-np.logaddexp(0, -scores))


def predict(texts):
    """For each text, the classes whose probability is above their threshold."""
    chosen = probabilities(texts) > np.array(CONFIG["thresholds"])
    return [[CLASSES[index] for index in np.flatnonzero(row)] for row in chosen]'''


def write_script(folder: Path, imports: str, loading: str, *, several: bool) -> None:
    """`loading` defines `length(text)`, in tokens, and `logits(texts)`."""
    deciding = _SEVERAL if several else _ONE
    script = _SCRIPT.format(imports=imports.strip(), loading=loading.strip(), deciding=deciding)
    (folder / "predict.py").write_text(script, encoding="utf-8")
