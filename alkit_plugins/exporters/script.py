"""The predict.py of an exported folder, which is both its example and what alkit checks."""

from pathlib import Path

_SCRIPT = '''\
"""Classifies texts with the model in this folder. As a command, it reads one text a line."""

import fileinput
import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
{imports}

FOLDER = Path(__file__).resolve().parent
CONFIG = json.loads((FOLDER / "config.json").read_bytes())
CLASSES = [CONFIG["id2label"][str(index)] for index in range(len(CONFIG["id2label"]))]
BATCH = 16

{loading}


def probabilities(texts):
    """Shape (texts, classes), with columns in the order of CLASSES. A blank text gets zeros."""
    texts = strings(texts)
    found = np.zeros((len(texts), len(CLASSES)))
    order = [row for row, text in enumerate(texts) if text.strip()]
    order.sort(key=lambda row: length(texts[row]))  # Texts of like length need little padding.
    for start in range(0, len(order), BATCH):
        rows = order[start : start + BATCH]
        found[rows] = from_logits(logits([texts[row] for row in rows]).astype(float))
    return found


def predict(texts):
    """The answer for each text, or None for a blank one."""
    texts = strings(texts)
    rows = zip(texts, probabilities(texts))
    return [decide(row) if text.strip() else None for text, row in rows]


def strings(texts):
    if isinstance(texts, (str, Mapping)) or hasattr(texts, "columns"):
        raise TypeError(f"give a list or one column of texts, not a {{type(texts).__name__}}")
    texts = list(texts)
    for at, text in enumerate(texts):
        if not isinstance(text, str):
            raise TypeError(
                f"the text at position {{at}} is {{text!r:.40}}, not a string. "
                'Fill missing cells with "" before you join columns.'
            )
    return texts


{deciding}


if __name__ == "__main__":
    for answer in predict(line.rstrip("\\n") for line in fileinput.input(encoding="utf-8-sig")):
        print("" if answer is None else answer)
'''
_ONE = '''\
def from_logits(scores):
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def decide(row):
    """The likeliest class."""
    return CLASSES[row.argmax()]'''
_SEVERAL = '''\
def from_logits(scores):
    return np.exp(-np.logaddexp(0, -scores))


def decide(row):
    """The classes whose probability is above their threshold."""
    return [CLASSES[index] for index in np.flatnonzero(row > CONFIG["thresholds"])]'''


def write_script(folder: Path, imports: str, loading: str, *, several: bool) -> None:
    """`loading` defines `length(text)`, in tokens, and `logits(texts)`."""
    deciding = _SEVERAL if several else _ONE
    script = _SCRIPT.format(imports=imports.strip(), loading=loading.strip(), deciding=deciding)
    (folder / "predict.py").write_text(script, encoding="utf-8")
