"""Rows on their way into a project."""

from alkit._project.importing.adding import Added, add
from alkit._project.importing.comparing import Comparison, compare

__all__ = ["Added", "Comparison", "add", "compare"]
