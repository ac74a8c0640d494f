"""Active learning for text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from alkit import bench as bench
    from alkit import testing as testing
    from alkit._contracts.cache import cache_folder as cache_folder
    from alkit._contracts.capabilities import Dataset as Dataset
    from alkit._contracts.capabilities import DropoutSamples as DropoutSamples
    from alkit._contracts.capabilities import Embeddings as Embeddings
    from alkit._contracts.capabilities import Explanations as Explanations
    from alkit._contracts.capabilities import Features as Features
    from alkit._contracts.capabilities import GradientLengths as GradientLengths
    from alkit._contracts.capabilities import Probabilities as Probabilities
    from alkit._contracts.capabilities import Saving as Saving
    from alkit._contracts.capabilities import TrainingData as TrainingData
    from alkit._contracts.errors import AlkitError as AlkitError
    from alkit._contracts.errors import AlkitWarning as AlkitWarning
    from alkit._contracts.hardware import chosen_hardware as chosen_hardware
    from alkit._contracts.progress import progress as progress
    from alkit._contracts.stopping import Snapshot as Snapshot
    from alkit._contracts.stopping import Verdict as Verdict
    from alkit._io import read as read
    from alkit._learning.classifier import Classifier as Classifier
    from alkit._learning.explanation import Highlights as Highlights
    from alkit._learning.explanation import Span as Span
    from alkit._learning.learner import Learner as Learner
    from alkit._learning.outputs import Outputs as Outputs
    from alkit._learning.pool import Pool as Pool
    from alkit._plugins.registry import available as available
    from alkit._plugins.registry import hookimpl as hookimpl
    from alkit._plugins.registry import make as make
    from alkit._plugins.registry import register as register
    from alkit._project import Item as Item
    from alkit._project import Project as Project

__version__ = "0.1.0"

# Loaded on first use, so that `import alkit` costs nothing.
_EXPORTS = {
    "_learning.classifier": ["Classifier"],
    "_contracts.errors": ["AlkitError", "AlkitWarning"],
    "_learning.explanation": ["Highlights", "Span"],
    "_io": ["read"],
    "_learning.learner": ["Learner"],
    "_learning.outputs": ["Outputs"],
    "_learning.pool": ["Pool"],
    "_contracts.progress": ["progress"],
    "_project": ["Item", "Project"],
    "_contracts.capabilities": [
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
    "_plugins.registry": ["available", "hookimpl", "make", "register"],
    "_contracts.cache": ["cache_folder"],
    "_contracts.hardware": ["chosen_hardware"],
    "_contracts.stopping": ["Snapshot", "Verdict"],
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
