"""A suite: what to compare, on what, and under which protocol."""

import tomllib
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from alkit._contracts.errors import InputError, suggest
from alkit._contracts.task import task_named
from alkit.bench._grid import spelt_out

_BUILT_IN = Path(__file__).with_name("suites")
_Names = Annotated[list[str], Field(min_length=1)]
_Count = Annotated[int, Field(ge=1)]
_Natural = Annotated[int, Field(ge=0)]

SuiteSource = str | PathLike[str] | Mapping[str, Any]


class Suite(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    title: str = "Benchmark report"
    datasets: _Names
    models: _Names
    strategies: _Names
    metrics: _Names = ["f1", "accuracy"]
    seeds: Annotated[list[_Natural], Field(min_length=1)] = [0]
    initial_size: _Natural = 100
    batch_size: _Count | Annotated[list[_Count], Field(min_length=1)] = 100
    rounds: _Natural = 10
    candidates: _Count | Literal["auto", "all"] = "auto"
    pool_size: _Count | None = None
    test_size: _Count | None = None
    full_data: bool = False
    model_options: dict[str, dict[str, Any]] = {}
    oracles: _Names = ["exact"]
    grid: dict[str, dict[str, Annotated[list[Any], Field(min_length=1)]]] = {}
    initial: Literal["random", "stratified"] = "random"
    stopping: list[str] = []
    skip_incompatible: bool = False
    baseline: str | None = None
    names: dict[str, str] = {}
    task: str | None = None
    _folder: Path

    @field_validator(
        "datasets", "models", "strategies", "metrics", "seeds", "oracles", "stopping", "batch_size"
    )
    @classmethod
    def _distinct(cls, values: Any) -> Any:
        if isinstance(values, list) and len(set(values)) < len(values):
            raise ValueError("It lists one entry twice")
        return values

    def model_post_init(self, folder: Path | None) -> None:
        self._folder = folder or Path()

    @property
    def batch_sizes(self) -> list[int]:
        return self.batch_size if isinstance(self.batch_size, list) else [self.batch_size]

    def locate(self, path: str) -> Path:
        """A path is looked for beside the suite's file first."""
        beside = self._folder / Path(path).expanduser()
        return beside if beside.exists() else Path(path).expanduser()


def built_in_suites() -> list[str]:
    return sorted(file.stem for file in _BUILT_IN.glob("*.toml"))


def load_suite(source: SuiteSource) -> Suite:
    if isinstance(source, Mapping):
        return _validated({key: _plain(value) for key, value in source.items()})
    path = Path(source)
    if not path.is_file():
        if str(source) not in built_in_suites():
            hint = suggest(source, built_in_suites())
            raise InputError(f'"{source}" is neither a file nor a built-in suite. {hint}')
        path = _BUILT_IN / f"{source}.toml"
    try:
        return _validated(tomllib.loads(path.read_text(encoding="utf-8-sig")), path.parent)
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML in UTF-8: {error}.") from error


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple | range):
        return [str(item) if isinstance(item, PathLike) else item for item in value]
    return value


def _validated(settings: dict[str, Any], folder: Path | None = None) -> Suite:
    if settings.get("candidates", "") is None:
        settings["candidates"] = "all"
    for key in settings:
        if key not in Suite.model_fields:
            raise InputError(f'a suite has no setting "{key}". {suggest(key, Suite.model_fields)}')
    try:
        suite = Suite.model_validate(settings, context=folder)
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        faults = [fault for fault in error.errors() if fault["loc"][0] == key]
        # A list of batch sizes first fails as a number, which is beside the point.
        first = faults[-1 if key == "batch_size" and isinstance(settings[key], list) else 0]
        if key == "grid":
            raise InputError(
                f"the suite cannot have grid = {settings[key]!r}. "
                "Give a plugin's name, an option and its values: grid.dbal.passes = [5, 20]."
            ) from None
        if first["type"] == "missing":
            raise InputError(f'the suite lacks {key}. Add a line: {key} = ["..."].') from None
        wish = first["msg"].replace("Input", "It").removeprefix("Value error, ")
        raise InputError(f"the suite cannot have {key} = {settings[key]!r}. {wish}.") from None
    if suite.initial_size == suite.rounds == 0:
        raise InputError("with initial_size = 0 and rounds = 0 there is nothing to run. Raise one.")
    if suite.initial == "stratified" and not suite.initial_size:
        raise InputError('initial = "stratified" needs first labels. Raise initial_size.')
    if suite.task is not None:
        task_named(suite.task)
    if suite.grid:
        suite = Suite.model_validate(spelt_out(suite.model_dump()), context=folder)
    _check_names(suite)
    return suite


def _check_names(suite: Suite) -> None:
    methods = [*suite.strategies, *suite.models]
    if suite.baseline is not None and suite.baseline not in methods:
        hint = suggest(suite.baseline, methods)
        raise InputError(f'the baseline "{suite.baseline}" is not in the suite. {hint}')
    groups = [suite.datasets, suite.models, suite.strategies, suite.oracles, suite.stopping]
    listed = [entry for group in groups for entry in group]
    for entry in suite.names:
        if entry not in listed:
            hint = suggest(entry, listed)
            raise InputError(f'names has "{entry}", which the suite lacks. {hint}')
    for group in groups:
        shown = [suite.names.get(entry, entry) for entry in group]
        if twice := [name for name in shown if shown.count(name) > 1]:
            raise InputError(f'two entries would both be shown as "{twice[0]}". Rename one.')
