"""Running an exported folder as its user will, and comparing it with the classifier."""

import json
import os
import subprocess
import sys
import warnings
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np

from alkit._contracts.errors import PluginError
from alkit._contracts.hardware import following_driver
from alkit._learning.origin import Figures

if TYPE_CHECKING:
    from alkit._learning.classifier import Classifier

_TOLERANCE = 0.01  # RoBERTa, written as a DistilBERT, normalises with another epsilon.
# Where a tokenizer, a cut or a shape that was fixed in converting would show.
_AWKWARD = (
    "\u200b",  # It has no token, and yet is not blank: a blank text need get no class.
    "?",
    "  Two  SPACES lead.\r\n\r\nA [SEP] and a <pad> follow.",
    "दूध ले आओ। 🙂 Cafe\u0301 at nine. 请带钥匙。",
    "A text that goes on for longer than a network reads. " * 60,
)
_PROGRAM = """
import json, sys
sys.modules["alkit"] = sys.modules["alkit_plugins"] = None
sys.path[0], results = sys.argv[1:]
import predict
texts = json.load(sys.stdin)
rows = [*predict.probabilities(texts), *predict.probabilities(texts[:1])]
with open(results, "w") as file:
    json.dump([[list(map(float, row)) for row in rows], list(predict.predict(texts))], file)
"""


def compare(folder: Path, classifier: "Classifier", texts: Sequence[str], who: str) -> Figures:
    """The number of texts and the largest difference in a probability, if that is small enough."""
    texts, task = [*texts, *_AWKWARD], classifier.task_
    # The export is in full precision. The awkward texts are ours, and so are their warnings.
    with following_driver("fp32"), warnings.catch_warnings(action="ignore"):
        wanted = classifier.predict_proba([*texts, texts[0]])
    rows, answers = _run(folder, texts, who)
    if list(map(len, rows)) != list(map(len, wanted)):
        raise _fault(who, "does not give a probability for each text and class")
    if not (difference := float(np.abs(np.array(rows) - wanted).max())) <= _TOLERANCE:
        raise _fault(who, f"gives probabilities up to {difference:.3f} from the classifier's")
    decided = task.decide(np.array(rows[:-1]), list(map(str, classifier.classes_.tolist())))
    if list(map(_spelt, answers)) != [_spelt(task.shown(answer)) for answer in decided]:
        raise _fault(who, "names other classes than its probabilities call for")
    return {"texts": len(texts), "difference": difference}


def as_checked(package: str) -> str:
    """Its requirement, held to the major version that the check runs with. Another may differ."""
    try:
        return f"{package}=={metadata.version(package).partition('.')[0]}.*"
    except metadata.PackageNotFoundError:  # The exporter wrote a whole requirement itself.
        return package


def _spelt(answer: object) -> object:
    return sorted(map(str, answer)) if isinstance(answer, list) else str(answer)


def _run(folder: Path, texts: list[str], who: str) -> Any:
    with TemporaryDirectory() as elsewhere:
        results = Path(elsewhere, "results.json")
        ran = subprocess.run(
            [sys.executable, "-B", "-c", _PROGRAM, folder, results],
            input=json.dumps(texts),
            capture_output=True,
            text=True,
            errors="replace",
            env=os.environ | {"HF_HUB_OFFLINE": "1"},
            check=False,
        )
        if ran.returncode or not results.exists():
            cause = (ran.stderr.strip().splitlines() or [f"exit code {ran.returncode}"])[-1][:300]
            raise _fault(who, f"fails without alkit ({cause})")
        return json.loads(results.read_bytes())


def _fault(who: str, problem: str) -> PluginError:
    return PluginError(
        f"{who} wrote a folder whose predict.py {problem}, so nothing was exported. "
        "Try another format, or fix the exporter."
    )
