"""A study's file, in JSON lines: its design, then a line for each participant and each answer."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from alkit._contracts.errors import AlkitError, InputError

VERSION = 1


class _Line(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class _Format(_Line):
    format: Literal["alkit-study"]
    version: int


class Document(_Line):
    text: str
    label: str
    highlights: list[tuple[int, int]]


class Design(_Format):
    seed: int = Field(ge=0)
    model: str
    classes: list[str]
    documents: list[Document] = Field(min_length=1)


class Joined(_Line):
    event: Literal["joined"] = "joined"
    participant: str
    highlights: bool
    order: list[int]
    at: float


class Answered(_Line):
    event: Literal["answered"] = "answered"
    participant: str
    document: int
    label: str
    seconds: float = Field(ge=0)
    at: float


_EVENT: TypeAdapter[Joined | Answered] = TypeAdapter(
    Annotated[Joined | Answered, Field(discriminator="event")]
)


@dataclass
class Participant:
    joined: Joined
    answers: list[Answered] = field(default_factory=list)

    @property
    def next_document(self) -> int | None:
        return next(iter(self.joined.order[len(self.answers) :]), None)


@dataclass
class Study:
    """`size` is that of the whole lines. What lies beyond was cut short, and never acknowledged."""

    path: Path
    design: Design
    size: int
    participants: dict[str, Participant] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> Self:
        if not path.is_file():
            raise InputError(f"there is no study {path}. Check the name, or run alkit study init.")
        with path.open("rb") as file:
            first, number = file.readline(), 1
            _check_format(path, first)
            try:
                study = cls(path, Design.model_validate_json(first), len(first))
                for line in file:
                    number += 1
                    if line.endswith(b"\n"):
                        study._apply(_EVENT.validate_json(line))
                        study.size += len(line)
            except (ValueError, KeyError):
                raise InputError(
                    f"{path} is damaged at line {number}, and was left as it is. "
                    "Restore it from a copy."
                ) from None
        return study

    def append(self, event: Joined | Answered) -> None:
        """On disk when it returns."""
        line = _encoded(event)
        try:
            with self.path.open("r+b") as file:
                file.truncate(self.size)
                file.seek(self.size)
                file.write(line)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise AlkitError(
                f"cannot write to the study ({error.strerror}). Check that the disk has room."
            ) from error
        self.size += len(line)
        self._apply(event)

    def _apply(self, event: Joined | Answered) -> None:
        if isinstance(event, Joined):
            if sorted(event.order) != list(range(len(self.design.documents))):
                raise ValueError("not an order of the documents")
            self.participants[event.participant] = Participant(event)
        elif self.participants[event.participant].next_document == event.document:
            self.participants[event.participant].answers.append(event)
        else:
            raise ValueError("an answer out of turn")


def check_new(path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} already exists. Choose a new name.")
    if not path.parent.is_dir():
        raise InputError(f"there is no folder {path.parent}. Create it first.")


def create(path: Path, design: Design) -> None:
    with path.open("xb") as file:
        file.write(_encoded(design))


def _encoded(line: _Line) -> bytes:
    return line.model_dump_json().encode() + b"\n"


def _check_format(path: Path, first_line: bytes) -> None:
    try:
        version = _Format.model_validate_json(first_line).version
    except ValueError:
        version = 0
    if version > VERSION:
        raise InputError(f"{path} is from a newer alkit. Upgrade alkit to open it.")
    if version < 1 or not first_line.endswith(b"\n"):
        raise InputError(f"{path} is not a study. Give a file that alkit study init made.")
