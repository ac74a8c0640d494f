"""Projects: the round engine with storage and people.

`Project`, the commands and the page are all faces of a `Workspace`.
"""

from alkit._project.desk import Desk, NoLabel
from alkit._project.labels.folding import folded
from alkit._project.serving.item import Item
from alkit._project.training.background import Background
from alkit._project.workspace import Workspace

__all__ = ["Background", "Desk", "Item", "NoLabel", "Workspace", "folded"]
