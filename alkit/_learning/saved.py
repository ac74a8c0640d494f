"""The folder that holds a saved classifier.

A save takes effect in one step: the whole new classifier is renamed to `model.incoming`, inside the
folder. Its parts then move to their places. Until they have, `read` prefers what is still in there.
"""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from alkit._contracts.capabilities import Label, Saving, offers
from alkit._contracts.errors import AlkitError, InputError
from alkit._contracts.inputs import as_classes, as_labels
from alkit._contracts.task import ONE_OF, Task, task_named
from alkit._drafts import draft_for
from alkit._learning.familiarity import Kept
from alkit._learning.origin import Origin
from alkit._plugins.former import restored
from alkit._plugins.registry import describe, make, spec_of

FORMAT = 2  # Adds the task. A single-label classifier is still saved as 1, which release 1 reads.
MANIFEST = "classifier.json"
_INCOMING = "model.incoming"
_LABELED = "labeled.npz"


class Saved(NamedTuple):
    model: Any
    classes: list[Label]
    seed: int
    task: Task
    as_matrix: bool
    origin: Origin


def write(folder: Path, saved: Saved, labeled: Kept) -> None:
    """A failure or a kill at any point leaves the earlier classifier or this one."""
    model, classes, seed, task, as_matrix, origin = saved
    if not offers(model, Saving):
        raise InputError(
            f"{describe('model', model)} cannot be saved without pickle. "
            "Use a built-in model, or give yours save and load methods."
        )
    if (spec := spec_of(model)) is None:
        raise InputError(
            f"{describe('model', model)} was given as an instance, so it could not be loaded "
            "again. Register it, or the encoder that it was given, with alkit.register, and give "
            "that by name."
        )
    folder = folder.resolve()
    manifest = {"format": 1, "model": str(spec), "classes": classes, "seed": seed}
    manifest |= {"labels": origin.label_count, "machine_labeled": origin.machine_count}
    if task.name != ONE_OF.name:
        manifest |= {"format": FORMAT, "task": task.name, "as_matrix": as_matrix}
    try:
        ours = _current(folder, MANIFEST).is_file()
        if folder.exists() and not ours and (folder.is_file() or any(folder.iterdir())):
            raise InputError(f"{folder} already holds something else. Choose a new folder.")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with draft_for(folder, take_turns=True) as draft:
            new = draft / "new"
            (new / "model").mkdir(parents=True)
            model.save(new / "model")
            np.savez(new / _LABELED, vectors=labeled.vectors, least=labeled.least)
            (new / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
            _flush(new)
            folder.mkdir(exist_ok=True)
            _move_in(folder, draft / "older")  # An earlier save may have been cut short.
            new.rename(folder / _INCOMING)
            _move_in(folder, draft / "old")
    except OSError as error:
        raise AlkitError(f"cannot save to {folder} ({error}). Choose another folder.") from error


def _flush(folder: Path) -> None:
    for path in folder.rglob("*"):
        if path.is_file():
            with path.open("ab") as file:
                os.fsync(file.fileno())


def _move_in(folder: Path, discarded: Path) -> None:
    """Finish a save from wherever it stopped."""
    incoming = folder / _INCOMING
    if (incoming / "model").exists():
        # Release 1 must never find the old classes beside the new weights.
        (folder / MANIFEST).unlink(missing_ok=True)
        if (folder / "model").exists():
            (folder / "model").rename(discarded)
        (incoming / "model").rename(folder / "model")
    for part in (_LABELED, MANIFEST):
        if (incoming / part).exists():
            (incoming / part).replace(folder / part)
    if incoming.exists():
        incoming.rmdir()


def _current(folder: Path, part: str) -> Path:
    incoming = folder / _INCOMING / part
    return incoming if incoming.exists() else folder / part


def labeled_vectors(folder: Path) -> Kept | None:
    """None from release 1, which kept none."""
    try:
        with _current(folder, _LABELED).open("rb") as file:
            arrays = np.load(file)
            return Kept(arrays["vectors"], float(arrays["least"]))
    except FileNotFoundError:
        return None
    except (OSError, ValueError, EOFError, KeyError, BadZipFile) as error:
        raise _damaged(folder, error) from error


def read(folder: Path) -> tuple[str, Saved]:
    """The model's spec, and the rest."""
    if not _current(folder, MANIFEST).is_file():
        hint = " It is an export: run its predict.py." if (folder / "predict.py").exists() else ""
        raise InputError(f"{folder} is not a saved classifier: it has no {MANIFEST}.{hint}")
    try:
        manifest = json.loads(_current(folder, MANIFEST).read_text(encoding="utf-8"))
        if manifest["format"] > FORMAT:
            raise InputError(f"{folder} was saved by a newer alkit. Upgrade alkit to load it.")
        spec = restored("model", manifest["model"])
        model: Any = make("model", spec)
        model.load(_current(folder, "model"))
        task = task_named(manifest.get("task", ONE_OF.name))
        classes = (as_labels if task.several else as_classes)(manifest["classes"])
        task = task.fitted_to(model, len(classes), describe("model", model))
        as_matrix = manifest.get("as_matrix", False)
        origin = Origin(manifest.get("labels"), manifest.get("machine_labeled", 0))
        return spec, Saved(model, classes, manifest["seed"], task, as_matrix, origin)
    except AlkitError:
        raise
    except Exception as error:  # Each model's files fail in their own way.
        raise _damaged(folder, error) from error


def _damaged(folder: Path, error: Exception) -> InputError:
    return InputError(
        f"the saved classifier in {folder} is damaged ({type(error).__name__}: {error}). "
        "Save it again."
    )
