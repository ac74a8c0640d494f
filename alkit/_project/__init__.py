"""Projects: a `Learner` with storage and people.

`Project` is the public face. Whatever people label through uses a `Desk`, which never trains,
beside a `Refresher`, which trains in the background.
"""

from alkit._project.desk import Desk
from alkit._project.project import Project
from alkit._project.queue import Item
from alkit._project.refresher import Refresher
from alkit._project.store import Store

__all__ = ["Desk", "Item", "Project", "Refresher", "Store"]
