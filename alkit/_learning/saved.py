"""The folder that holds a saved classifier."""

import json
import shutil
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from alkit._contracts.capabilities import Label, Saving, offers
from alkit._contracts.errors import AlkitError, InputError
from alkit._contracts.inputs import as_classes
from alkit._contracts.kinds import Model
from alkit._plugins.registry import describe, make, spec_of

FORMAT = 1
MANIFEST = "classifier.json"


def write(folder: Path, model: Any, classes: Sequence[Label], seed: int) -> None:
    """Build the folder beside its place and then swap it in, so that a failure loses nothing."""
    if not offers(model, Saving):
        raise InputError(
            f"{describe('model', model)} cannot be saved without pickle. "
            "Use a built-in model, or give yours save and load methods."
        )
    if (spec := spec_of(model)) is None:
        raise InputError(
            f"{describe('model', model)} was given as an instance, so it could not be loaded "
            "again. Register it with alkit.register, and give it by name."
        )
    folder = folder.resolve()
    manifest = {"format": FORMAT, "model": str(spec), "classes": list(classes), "seed": seed}
    scratch = folder.with_name(f".{folder.name}.{uuid.uuid4().hex}")
    try:
        ours = (folder / MANIFEST).is_file()
        if folder.exists() and not ours and (folder.is_file() or any(folder.iterdir())):
            raise InputError(f"{folder} already holds something else. Choose a new folder.")
        (scratch / "model").mkdir(parents=True)
        model.save(scratch / "model")
        (scratch / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
        folder.mkdir(exist_ok=True)
        if (folder / "model").exists():
            (folder / "model").rename(scratch / "old")
        (scratch / "model").rename(folder / "model")
        (scratch / MANIFEST).replace(folder / MANIFEST)
    except OSError as error:
        raise AlkitError(f"cannot save to {folder} ({error}). Choose another folder.") from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def read(folder: Path) -> tuple[Model, str, list[Label], int]:
    """The trained model, its spec, its classes and its seed."""
    if not (folder / MANIFEST).is_file():
        raise InputError(f"{folder} is not a saved classifier: it has no {MANIFEST}.")
    try:
        manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        if manifest["format"] > FORMAT:
            raise InputError(f"{folder} was saved by a newer alkit. Upgrade alkit to load it.")
        model: Any = make("model", manifest["model"])
        model.load(folder / "model")
        return model, manifest["model"], as_classes(manifest["classes"]), manifest["seed"]
    except AlkitError:
        raise
    except Exception as error:  # Each model's files fail in their own way.
        raise InputError(
            f"the saved classifier in {folder} is damaged ({type(error).__name__}: {error}). "
            "Save it again."
        ) from error
