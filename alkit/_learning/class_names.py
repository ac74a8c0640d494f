"""What a model may learn from the classes' names and descriptions, if it asks for them."""

import re
from collections.abc import Mapping, Sequence

from alkit._contracts.capabilities import Label

# One letter is a word in Chinese, but a code in "c17".
_WORD = re.compile(r"[^\W\d_]{2,}|[^\W\d_a-z]")


def reads_names(model: object) -> bool:
    return bool(getattr(model, "reads_class_names", False))


def have_words(classes: Sequence[Label], descriptions: Mapping[Label, str | None]) -> bool:
    """False for classes that differ in codes alone, such as 0 and 1, or LABEL_0 and LABEL_1."""
    wordings = (f"{name} {descriptions.get(name) or ''}".lower() for name in classes)
    return len({tuple(_WORD.findall(wording)) for wording in wordings}) > 1


def why_no_start(model: object, name: str) -> str:
    if reads_names(model):
        return "To start from the class names instead, give classes."
    return f'The {name} cannot start from the class names, as "fusion" can.'


def for_model(
    model: object,
    declared: Sequence[Label] | None,
    descriptions: Mapping[Label, str | None],
    *,
    can_train: bool,
) -> tuple[str | None, ...] | None:
    """`TrainingData.descriptions`. Mere codes go only to a model that has nothing else."""
    if not (declared and reads_names(model)):
        return None
    if can_train and not have_words(declared, descriptions):
        return None
    return tuple(map(descriptions.get, declared))
