"""Finding and loading pretrained transformers, by hub name or from a folder."""

import hashlib
import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from alkit import AlkitError

_WEIGHTS_AND_TOKENIZER = {".json", ".safetensors", ".bin", ".txt", ".model"}


def revision(checkpoint: str) -> str:
    """What tells these weights from any others: the hub's commit, or a digest of the folder."""
    folder = Path(checkpoint).expanduser()
    if folder.is_dir():
        files = [(file.name, file.stat()) for file in sorted(folder.iterdir()) if file.is_file()]
        listing = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in files]
        return hashlib.sha256(repr((folder.resolve(), listing)).encode()).hexdigest()
    return _config_file(checkpoint).parent.name


def fingerprint(checkpoint: str) -> str:
    """Like the revision, but the same for a copy of a folder, whose place and dates differ."""
    folder = Path(checkpoint).expanduser()
    return _digest(folder, revision(checkpoint)) if folder.is_dir() else revision(checkpoint)


@cache
def _digest(folder: Path, revision: str) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.iterdir()):
        if path.is_file() and path.suffix in _WEIGHTS_AND_TOKENIZER:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def shape(checkpoint: str) -> tuple[int, int]:
    """The number of layers and their width, read without the slow import of the library."""
    file = _config_file(checkpoint)
    with _explained(checkpoint):
        config = json.loads(file.read_text(encoding="utf-8"))
    if "num_hidden_layers" in config and "hidden_size" in config:
        return config["num_hidden_layers"], config["hidden_size"]
    from transformers import AutoConfig

    loaded = _load(AutoConfig, checkpoint)
    return loaded.num_hidden_layers, loaded.hidden_size


def _config_file(checkpoint: str) -> Path:
    folder = Path(checkpoint).expanduser()
    if folder.is_dir():
        return folder / "config.json"
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    with _explained(checkpoint):
        cached = try_to_load_from_cache(checkpoint, "config.json")
        return Path(
            cached if isinstance(cached, str) else hf_hub_download(checkpoint, "config.json")
        )


def load_tokenizer(checkpoint: str) -> Any:
    from transformers import AutoTokenizer

    tokenizer = _load(AutoTokenizer, checkpoint)
    if _knows_no_words(tokenizer):
        raise AlkitError(
            f'the checkpoint "{checkpoint}" has no tokenizer files. '
            "Save its tokenizer into the same folder with save_pretrained."
        )
    return tokenizer


def load_model(checkpoint: str) -> Any:
    """The bare encoder, in fp32 and with dropout off."""
    import torch
    from transformers import AutoModel

    with torch.random.fork_rng([]):  # Loading draws values for any weight that the file lacks.
        torch.default_generator.manual_seed(0)
        return _load(AutoModel, checkpoint, dtype=torch.float32).eval()


def blank_model(folder: Path) -> Any:
    """An encoder of the shape that the folder's config gives, for saved weights to fill."""
    import torch
    from transformers import AutoConfig, AutoModel

    return AutoModel.from_config(_load(AutoConfig, str(folder)), dtype=torch.float32)


def _load(loader: Any, checkpoint: str, **options: Any) -> Any:
    options["trust_remote_code"] = False
    folder = Path(checkpoint).expanduser()
    if folder.is_dir():
        with _explained(checkpoint), _quiet():
            return loader.from_pretrained(folder, **options)
    options["revision"] = revision(checkpoint)
    with _explained(checkpoint), _quiet():
        try:
            loaded = loader.from_pretrained(checkpoint, local_files_only=True, **options)
        except (OSError, ValueError):
            loaded = None
        # Without its files a tokenizer loads all the same, knowing only its special tokens.
        if loaded is None or _knows_no_words(loaded):
            loaded = loader.from_pretrained(checkpoint, **options)
        return loaded


def _knows_no_words(loaded: Any) -> bool:
    return hasattr(loaded, "all_special_ids") and len(loaded) <= len(loaded.all_special_ids)


@contextmanager
def _explained(checkpoint: str) -> Iterator[None]:
    hub_log = logging.getLogger("huggingface_hub")
    level = hub_log.level
    hub_log.setLevel(logging.ERROR)
    try:
        yield
    except Exception as error:  # The hub's client and the loaders share no base class.
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0][:160]
        raise AlkitError(
            f'cannot load the pretrained model "{checkpoint}" ({cause})\n'
            "Check the name and the network, give a folder that holds the model, "
            'or use the model "tfidf", which needs no download.'
        ) from error
    finally:
        hub_log.setLevel(level)


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide the library's report on unused heads and its bar for a load that takes a moment."""
    from transformers.utils import logging as library_log

    level, bars = library_log.get_verbosity(), library_log.is_progress_bar_enabled()
    library_log.set_verbosity_error()
    library_log._tqdm_active = False  # noqa: SLF001 (the public switch hides downloads' bars too)
    try:
        yield
    finally:
        library_log.set_verbosity(level)
        library_log._tqdm_active = bars  # noqa: SLF001 (as above)
