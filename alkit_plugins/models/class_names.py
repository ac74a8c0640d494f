"""A class's name and description, as a text that an encoder can read."""

import re

from alkit import TrainingData

_BETWEEN_WORDS = re.compile(r"_+|(?<=[a-z])(?=[A-Z][a-z])")


def class_texts(data: TrainingData) -> list[str]:
    """One for each class, or none if the model was not given the names."""
    if data.descriptions is None:
        return []
    names = [_BETWEEN_WORDS.sub(" ", str(name)).strip() for name in data.classes]
    return [
        f"{name}: {description}" if description else name
        for name, description in zip(names, data.descriptions, strict=True)
    ]
