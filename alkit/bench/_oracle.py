"""Asking a cell's oracle."""

import hashlib
from typing import Any

from alkit._contracts.errors import PluginError
from alkit._contracts.inputs import copy_key
from alkit._learning.seeds import stream
from alkit._plugins.registry import describe, make
from alkit.bench._split import Split


def answers(spec: str, rows: list[int], split: Split, seed: int) -> list[Any]:
    """Each row's answer, as stored. Its random stream depends on the text and the seed alone."""
    oracle, given = make("oracle", spec), []
    for row in rows:
        text, label = split.pool[row]
        key = hashlib.sha256(copy_key(text).encode(errors="replace")).digest()[:8]
        rng = stream(seed, "oracle", int.from_bytes(key))
        whole = {**split.fields.get(row, {}), "text": text, "label": split.task.shown(label)}
        answer: Any = oracle.answer(whole, tuple(split.classes), rng)
        listed = isinstance(answer, list | tuple | set | frozenset)
        names = list(answer) if listed else [answer]
        if listed != split.task.several or any(name not in split.classes for name in names):
            wanted = "a list" if split.task.several else "one"
            raise PluginError(
                f"{describe('oracle', oracle)} answered {answer!r}. Return {wanted} of the classes."
            )
        given.append(split.stored(split.task.answer(sorted(names, key=split.classes.index))))
    return given
