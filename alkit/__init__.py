"""Active learning for text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from alkit import bench as bench
    from alkit import testing as testing
    from alkit._classifier import Classifier as Classifier
    from alkit._errors import AlkitError as AlkitError
    from alkit._errors import AlkitWarning as AlkitWarning
    from alkit._explanation import Highlights as Highlights
    from alkit._explanation import Span as Span
    from alkit._io import read as read
    from alkit._learner import Learner as Learner
    from alkit._outputs import Outputs as Outputs
    from alkit._pool import Pool as Pool
    from alkit._progress import progress as progress
    from alkit._project import Item as Item
    from alkit._project import Project as Project
    from alkit._protocols import Dataset as Dataset
    from alkit._protocols import DropoutSamples as DropoutSamples
    from alkit._protocols import Embeddings as Embeddings
    from alkit._protocols import Explanations as Explanations
    from alkit._protocols import Features as Features
    from alkit._protocols import GradientLengths as GradientLengths
    from alkit._protocols import Probabilities as Probabilities
    from alkit._protocols import Saving as Saving
    from alkit._protocols import TrainingData as TrainingData
    from alkit._registry import available as available
    from alkit._registry import hookimpl as hookimpl
    from alkit._registry import make as make
    from alkit._registry import register as register
    from alkit._settings import cache_folder as cache_folder
    from alkit._stopping import Snapshot as Snapshot
    from alkit._stopping import Verdict as Verdict

__version__ = "0.1.0"

# Loaded on first use, so that `import alkit` costs nothing.
_EXPORTS = {
    "_classifier": ["Classifier"],
    "_errors": ["AlkitError", "AlkitWarning"],
    "_explanation": ["Highlights", "Span"],
    "_io": ["read"],
    "_learner": ["Learner"],
    "_outputs": ["Outputs"],
    "_pool": ["Pool"],
    "_progress": ["progress"],
    "_project": ["Item", "Project"],
    "_protocols": [
        "Dataset",
        "DropoutSamples",
        "Embeddings",
        "Explanations",
        "Features",
        "GradientLengths",
        "Probabilities",
        "Saving",
        "TrainingData",
    ],
    "_registry": ["available", "hookimpl", "make", "register"],
    "_settings": ["cache_folder"],
    "_stopping": ["Snapshot", "Verdict"],
}
_SUBPACKAGES = ["bench", "testing"]
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names}

__all__ = sorted([*_MODULE_OF, *_SUBPACKAGES])

if not TYPE_CHECKING:  # Or type checkers would accept any misspelt name.

    def __getattr__(name: str) -> Any:
        if name in _SUBPACKAGES:
            return import_module(f"alkit.{name}")
        if name in _MODULE_OF:
            return getattr(import_module(f"alkit.{_MODULE_OF[name]}"), name)
        raise AttributeError(f"module 'alkit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
