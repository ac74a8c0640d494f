"""How the terminal asks about a text, for each task. This is the one place that chooses."""

from alkit._frontends.cli.asking.label_sets import LabelSets, SecondLooks
from alkit._frontends.cli.asking.one_label import OneLabel
from alkit._frontends.cli.asking.screening import Screening
from alkit._project import Desk

_BY_TASK = {"multi_label": LabelSets, "screening": Screening}


def asker_for(desk: Desk, annotator: str | None, *, second_look: bool = False) -> OneLabel:
    if second_look and desk.task.several:
        return SecondLooks(desk, annotator)
    return _BY_TASK.get(desk.task.name, OneLabel)(desk, annotator)
