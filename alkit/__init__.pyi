# The export table. Type checkers read it, and so does `__init__.py`.

from . import bench as bench
from . import testing as testing
from ._contracts.cache import cache_folder as cache_folder
from ._contracts.capabilities import Dataset as Dataset
from ._contracts.capabilities import DropoutSamples as DropoutSamples
from ._contracts.capabilities import Embeddings as Embeddings
from ._contracts.capabilities import Explanations as Explanations
from ._contracts.capabilities import Features as Features
from ._contracts.capabilities import GradientLengths as GradientLengths
from ._contracts.capabilities import Logits as Logits
from ._contracts.capabilities import Marginals as Marginals
from ._contracts.capabilities import Pretrained as Pretrained
from ._contracts.capabilities import Probabilities as Probabilities
from ._contracts.capabilities import Saving as Saving
from ._contracts.capabilities import TrainingData as TrainingData
from ._contracts.errors import AlkitError as AlkitError
from ._contracts.errors import AlkitWarning as AlkitWarning
from ._contracts.hardware import chosen_hardware as chosen_hardware
from ._contracts.kinds import DataSource as DataSource
from ._contracts.kinds import Encoder as Encoder
from ._contracts.kinds import Explainer as Explainer
from ._contracts.kinds import Exporter as Exporter
from ._contracts.kinds import Labeler as Labeler
from ._contracts.kinds import Metric as Metric
from ._contracts.kinds import Model as Model
from ._contracts.kinds import Oracle as Oracle
from ._contracts.kinds import StoppingRule as StoppingRule
from ._contracts.kinds import Strategy as Strategy
from ._contracts.progress import progress as progress
from ._contracts.stopping import Snapshot as Snapshot
from ._contracts.stopping import Verdict as Verdict
from ._frontends.python.project import Project as Project
from ._io import read as read
from ._learning.classifier import Classifier as Classifier
from ._learning.explanation import Highlights as Highlights
from ._learning.explanation import Span as Span
from ._learning.learner import Learner as Learner
from ._learning.outputs import Outputs as Outputs
from ._learning.pool import Pool as Pool
from ._plugins.registry import available as available
from ._plugins.registry import hookimpl as hookimpl
from ._plugins.registry import make as make
from ._plugins.registry import register as register
from ._project import Item as Item

__version__: str
