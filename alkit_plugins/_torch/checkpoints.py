"""Loading pretrained transformers, by hub name or from a folder."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from alkit import AlkitError
from alkit_plugins._torch import sources

_WEIGHTS_AND_TOKENIZER = {".json", ".safetensors", ".bin", ".txt", ".model"}
_T5_FAMILY = ("t5", "mt5", "umt5")  # Of these, the encoder alone is built.
_MOST_NAMED = 6


def revision(checkpoint: str) -> str:
    """What tells these weights from any others: the hub's commit, or a digest of the folder."""
    folder = Path(checkpoint).expanduser()
    if folder.is_dir():
        files = [(file.name, file.stat()) for file in sorted(folder.iterdir()) if file.is_file()]
        listing = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in files]
        return hashlib.sha256(repr((folder.resolve(), listing)).encode()).hexdigest()
    return sources.config_file(checkpoint).parent.name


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
    file = sources.config_file(checkpoint)
    with sources.explained(checkpoint):
        config = json.loads(file.read_text(encoding="utf-8"))
    if "num_hidden_layers" in config and "hidden_size" in config:
        return config["num_hidden_layers"], config["hidden_size"]
    from transformers import AutoConfig

    return _sizes(_load(AutoConfig, checkpoint))


def sure_length(checkpoint: str) -> int:
    """A number of tokens that the mean over chunks is sure to read as one chunk."""
    with sources.explained(checkpoint):
        config = json.loads(sources.config_file(checkpoint).read_bytes())
    positions: int = config.get("max_position_embeddings") or config.get("n_positions") or 514
    return min(positions - 2, 512) if positions > 2 else 512  # RoBERTa's kin skip two.


def load_tokenizer(checkpoint: str) -> Any:
    """One for which "[SEP]" or "<pad>" in a text is text."""
    from transformers import AutoTokenizer

    tokenizer = _load(AutoTokenizer, checkpoint, split_special_tokens=True)
    if _knows_no_words(tokenizer):
        raise AlkitError(
            f'the checkpoint "{checkpoint}" has no tokenizer files. '
            "Save its tokenizer into the same folder with save_pretrained."
        )
    _keep_markers_as_text(tokenizer)
    return tokenizer


def _keep_markers_as_text(tokenizer: Any) -> None:
    """A Unigram vocabulary holds "<pad>" as a piece too, and finds it unless it is split first."""
    from tokenizers import Regex, models, pre_tokenizers

    backend = getattr(tokenizer, "backend_tokenizer", None)
    if backend is None or not isinstance(backend.model, models.Unigram):
        return
    markers = [marker for marker in tokenizer.all_special_tokens if len(marker) > 1]
    starts = "|".join(f"{re.escape(each[0])}(?={re.escape(each[1:])})" for each in markers)
    steps = [backend.pre_tokenizer, pre_tokenizers.Split(Regex(starts), "merged_with_previous")]
    backend.pre_tokenizer = pre_tokenizers.Sequence([step for step in steps if step is not None])


def load_model(checkpoint: str) -> Any:
    """The bare encoder, in fp32 and with dropout off."""
    import torch
    from transformers import AutoConfig

    loader, options = _builder(_load(AutoConfig, checkpoint))
    with torch.random.fork_rng([]):  # Loading draws values for a pooler that the file lacks.
        torch.default_generator.manual_seed(0)
        model, report = _load(loader, checkpoint, output_loading_info=True, **options)
    # Nothing reads the pooler, and a masked language model has none.
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        more = f" and {len(missing) - _MOST_NAMED} more" if len(missing) > _MOST_NAMED else ""
        raise AlkitError(
            f'the checkpoint "{checkpoint}" lacks weights that its encoder needs: '
            f"{', '.join(missing[:_MOST_NAMED])}{more}. "
            "Save the whole model again with save_pretrained, or choose another."
        )
    return model.eval()


def blank_model(folder: Path) -> Any:
    """An encoder of the shape that the folder's config gives, for saved weights to fill."""
    from transformers import AutoConfig

    loader, options = _builder(config := _load(AutoConfig, str(folder)))
    return loader.from_config(config, **options)


def unsupported(config: Any, cause: str) -> AlkitError:
    return AlkitError(
        f'"{config.name_or_path}" is a model of the type "{config.model_type}", which alkit '
        f"cannot use as a text encoder here ({cause}). Choose one such as BERT, RoBERTa or T5."
    )


def _builder(config: Any) -> tuple[Any, dict[str, Any]]:
    import torch
    from transformers import AutoModel, AutoModelForTextEncoding

    from alkit_plugins._torch import hardware

    _sizes(config)
    options: dict[str, Any] = {"dtype": torch.float32}
    if hardware.device().type == "mps":  # Its fused attention has no dropout without gradients.
        options["attn_implementation"] = "eager"
    return AutoModelForTextEncoding if config.model_type in _T5_FAMILY else AutoModel, options


def _sizes(config: Any) -> tuple[int, int]:
    try:
        return config.num_hidden_layers, config.hidden_size
    except AttributeError:
        raise unsupported(config, "it is not one stack of layers") from None


def _load(loader: Any, checkpoint: str, **options: Any) -> Any:
    options["trust_remote_code"] = False
    if folder := sources.folder_of(checkpoint):
        with sources.explained(checkpoint), quiet():
            return loader.from_pretrained(folder, **options)
    name, options["revision"] = sources.on_hub(checkpoint)[0], revision(checkpoint)
    with sources.explained(checkpoint), quiet():
        try:
            loaded = loader.from_pretrained(name, local_files_only=True, **options)
        except (OSError, ValueError):
            loaded = None
        # Without its files a tokenizer loads all the same, knowing only its special tokens.
        if loaded is None or _knows_no_words(loaded):
            loaded = loader.from_pretrained(name, **options)
        return loaded


def _knows_no_words(loaded: Any) -> bool:
    return hasattr(loaded, "all_special_ids") and len(loaded) <= len(loaded.all_special_ids)


@contextmanager
def quiet() -> Iterator[None]:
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
