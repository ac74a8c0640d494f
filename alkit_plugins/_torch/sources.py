"""Where a checkpoint's files are: in a folder, or on the hub as `name` or `name@revision`."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from alkit import AlkitError

_LOG_IN = "run `hf auth login` or set HF_TOKEN, on workers too."


def folder_of(checkpoint: str) -> Path | None:
    folder = Path(checkpoint).expanduser()
    return folder if folder.is_dir() else None


def on_hub(checkpoint: str) -> tuple[str, str | None]:
    """The name, which cannot hold an @, and the revision if one is given."""
    name, _, revision = checkpoint.partition("@")
    return name, revision or None


def pinned(checkpoint: str) -> str:
    """The checkpoint with the hub's commit, if this machine has it. It needs no network."""
    if folder_of(checkpoint) or not isinstance(config := _cached(checkpoint, "config.json"), str):
        return checkpoint
    return f"{on_hub(checkpoint)[0]}@{Path(config).parent.name}"


def config_file(checkpoint: str) -> Path:
    if folder := folder_of(checkpoint):
        return folder / "config.json"
    with suppress(OSError):  # Every round asks, and `explained` takes longer than the answer.
        if isinstance(cached := _cached(checkpoint, "config.json"), str):
            return Path(cached)
    with explained(checkpoint):
        return _download(checkpoint, "config.json")


def optional_file(checkpoint: str, name: str) -> Path | None:
    """A file that the checkpoint may lack, from the same commit as its config.

    Raises:
        ConnectionError: It is not on this machine, and the hub cannot be asked.
    """
    if folder := folder_of(checkpoint):
        return folder / name if (folder / name).is_file() else None
    snapshot = config_file(checkpoint).parent
    if (snapshot / name).is_file():
        return snapshot / name
    found, answered = _ask_hub(f"{on_hub(checkpoint)[0]}@{snapshot.name}", name, snapshot)
    if not answered:
        raise ConnectionError(f"{name} is not on this machine, and the hub cannot be reached")
    return found


@cache  # Without a network, each question takes a while to fail.
def _ask_hub(checkpoint: str, name: str, snapshot: Path) -> tuple[Path | None, bool]:
    from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError

    if _cached(checkpoint, name) is not None:  # The cache remembers that there is none.
        return None, True
    with explained(checkpoint):
        try:
            return _download(checkpoint, name), True
        except EntryNotFoundError as error:  # Some mirrors say 403 of a file that they lack.
            replies = [each for each in _causes(error) if isinstance(each, HfHubHTTPError)]
            return None, any(each.response.status_code in (403, 404) for each in replies)


def _cached(checkpoint: str, name: str) -> object:
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    repository, revision = on_hub(checkpoint)
    try:
        return try_to_load_from_cache(repository, name, revision=revision)
    except HFValidationError:  # Such as a folder that has moved, which loading will report.
        return None


def _download(checkpoint: str, name: str) -> Path:
    from huggingface_hub import hf_hub_download

    repository, revision = on_hub(checkpoint)
    return Path(hf_hub_download(repository, name, revision=revision))


@contextmanager
def explained(checkpoint: str) -> Iterator[None]:
    """Turn whatever loading raises into a message with a way out."""
    hub_log = logging.getLogger("huggingface_hub")
    level = hub_log.level
    hub_log.setLevel(logging.ERROR)
    try:
        yield
    except AlkitError:
        raise
    except Exception as error:  # The hub's client and the loaders share no base class.
        raise AlkitError(
            f'cannot load the pretrained model "{checkpoint}"{_advice(checkpoint, error)}'
        ) from error
    finally:
        hub_log.setLevel(level)


def _advice(checkpoint: str, error: Exception) -> str:
    from huggingface_hub import errors

    for cause in _causes(error):
        if isinstance(cause, errors.GatedRepoError):
            page = f"https://huggingface.co/{on_hub(checkpoint)[0]}"
            return f": it is gated.\nAsk for access at {page}. Then log in: {_LOG_IN}"
        if isinstance(cause, errors.RevisionNotFoundError):
            return (
                ": the hub has no such revision.\n"
                "Give another after the @, or copy the hub cache of a machine that has it."
            )
        if isinstance(cause, errors.RepositoryNotFoundError) or (
            isinstance(cause, errors.HfHubHTTPError) and cause.response.status_code == 401
        ):
            return (
                ": it is private, or there is no such model.\n"
                f"Check the name. For a private model, log in: {_LOG_IN}"
            )
    return (
        f" ({first_line(error)})\n"
        "Check the name and the network, give a folder that holds the model, "
        'or use the model "tfidf", which needs no download.'
    )


def first_line(error: Exception) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:160]


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__
