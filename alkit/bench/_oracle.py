"""Asking a cell's oracle."""

import hashlib

from alkit._contracts.errors import PluginError
from alkit._contracts.inputs import copy_key
from alkit._learning.seeds import stream
from alkit._plugins.registry import describe, make
from alkit.bench._split import Split


def answers(spec: str, rows: list[int], split: Split, seed: int) -> list[int]:
    """Each row's class, by index. Its random stream depends on the text and the seed alone."""
    oracle, given = make("oracle", spec), []
    for row in rows:
        text, label = split.pool[row]
        key = hashlib.sha256(copy_key(text).encode(errors="replace")).digest()[:8]
        rng = stream(seed, "oracle", int.from_bytes(key))
        whole = {**split.fields.get(row, {}), "text": text, "label": label}
        answer = oracle.answer(whole, tuple(split.classes), rng)
        if answer not in split.classes:
            raise PluginError(
                f"{describe('oracle', oracle)} answered {answer!r}. Return one of the classes."
            )
        given.append(split.classes.index(answer))
    return given
