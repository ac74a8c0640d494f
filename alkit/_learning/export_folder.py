"""An exported folder appears whole or not at all, and replaces only an earlier export."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from alkit._contracts.errors import AlkitError, InputError
from alkit._drafts import draft_for
from alkit._learning.origin import Figures

_CARD = "card.json"
_LEFT_BY_TOOLS = {"__pycache__", ".DS_Store"}


def check_free(folder: Path) -> None:
    if not folder.exists():
        return
    ours = set(_LEFT_BY_TOOLS)
    with suppress(OSError, ValueError, KeyError, TypeError):
        ours.update(json.loads((folder / _CARD).read_bytes())["alkit_files"])
    names = [folder.name] if folder.is_file() else [path.name for path in folder.iterdir()]
    if others := sorted(set(names) - ours):
        raise InputError(
            f"{folder} already holds something else, such as {others[0]}. Choose a new folder."
        )
    if folder.samefile(Path.cwd()):
        raise InputError("an export cannot replace the current folder. Choose one inside it.")


def write_card(folder: Path, card: Figures, readme: str) -> None:
    (folder / "README.md").write_text(readme, encoding="utf-8")
    if card["requires"]:
        with (folder / "requirements.txt").open("a", encoding="utf-8") as file:
            print(*card["requires"], sep="\n", file=file)
    files = sorted({_CARD, *(path.name for path in folder.iterdir())})
    text = json.dumps(card | {"alkit_files": files}, indent=2)
    (folder / _CARD).write_text(text + "\n", encoding="utf-8")


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """An empty folder, which takes this one's place if the block ends well."""
    folder = folder.resolve()
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with draft_for(folder, take_turns=True) as draft:
            new, old = draft / "new", draft / "old"
            new.mkdir(parents=True)
            yield new
            check_free(folder)
            try:
                if folder.exists():
                    folder.rename(old)
                new.rename(folder)
            finally:
                if old.exists() and not folder.exists():
                    old.rename(folder)
    except OSError as error:
        raise AlkitError(f"cannot export to {folder} ({error}). Choose another folder.") from error
