"""A results folder: `run.json` lists the cells, and each cell is a JSONL file that only grows."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from alkit._contracts.errors import InputError

FORMAT = 2
_MANIFEST = "run.json"

Json = dict[str, Any]


@dataclass
class CellFile:
    """A header line, a line per round, and last, if the cell failed, a line with the error."""

    path: Path
    header: Json | None = None
    rounds: list[Json] = field(default_factory=list)
    error: str | None = None
    _sound_bytes: int = 0

    @classmethod
    def read(cls, path: Path) -> "CellFile":
        """Everything up to the first line that is torn or out of place."""
        cell = cls(path)
        for raw in path.read_bytes().splitlines(keepends=True) if path.exists() else []:
            try:
                line = json.loads(raw) if raw.endswith(b"\n") else None
            except ValueError:
                break
            if not isinstance(line, dict):
                break
            if cell.header is None:
                if "format" not in line:
                    break
                _refuse_newer(line, path)
                cell.header = line
            elif "error" in line:
                cell.error = line["error"]
                break
            elif "picks" in line and (not cell.rounds or line["round"] == cell.last_round + 1):
                cell.rounds.append(line)
            else:
                break
            cell._sound_bytes += len(raw)
        return cell

    @property
    def last_round(self) -> int:
        return int(self.rounds[-1]["round"]) if self.rounds else -1

    def start(self, header: Json) -> None:
        self.header, self._sound_bytes = {"format": FORMAT, **header}, 0
        self._sound_bytes = self._write(self.header)

    def add_round(self, line: Json) -> None:
        self._sound_bytes += self._write(line)
        self.rounds.append(line)

    def add_error(self, message: str) -> None:
        """The next write replaces this line, so a failed cell is tried again."""
        self._write({"error": message})

    def _write(self, line: Json) -> int:
        with self.path.open("ab") as file:
            file.truncate(self._sound_bytes)
            written = file.write(json.dumps(line, allow_nan=False).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
        return written


def cell_path(folder: Path, name: str) -> Path:
    return folder / "cells" / Path(name).name


def write_manifest(folder: Path, suite: Json, cells: list[Json], remarks: Json) -> None:
    scratch = folder / f".{_MANIFEST}"
    manifest = {"format": FORMAT, "suite": suite, "cells": cells, **remarks}
    scratch.write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")
    scratch.replace(folder / _MANIFEST)


def check_writable(folder: Path) -> None:
    """A damaged list of cells is simply written again, but a newer one is left alone."""
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
    except (OSError, ValueError):
        return
    if not isinstance(manifest, dict) or "cells" not in manifest:
        raise InputError(f"{folder} holds another program's {_MANIFEST}. Choose a new folder.")
    _refuse_newer(manifest, folder)


def read_manifest(folder: Path) -> Json:
    try:
        manifest: Json = json.loads((folder / _MANIFEST).read_bytes())
        if manifest["suite"] and manifest["cells"]:
            _refuse_newer(manifest, folder)
            return manifest
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError):
        pass
    raise InputError(f"{folder} holds no readable {_MANIFEST}. Run a suite with --out {folder}.")


def _refuse_newer(content: Json, place: Path) -> None:
    if content.get("format") not in range(1, FORMAT + 1):
        raise InputError(f"{place} was written by a newer alkit. Upgrade alkit to read it.")
