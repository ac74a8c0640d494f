"""Projects: the round engine with storage and people.

`Project` is the public face of a `Workspace`, which the commands and the page use too.
"""

from alkit._project.desk import Desk, NoLabel
from alkit._project.labels.folding import folded
from alkit._project.project import Project
from alkit._project.serving.queue import Item
from alkit._project.training.background import Background
from alkit._project.workspace import Workspace

__all__ = ["Background", "Desk", "Item", "NoLabel", "Project", "Workspace", "folded"]
