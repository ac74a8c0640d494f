"""How a sentence-transformers checkpoint says that its vectors are made.

Its files are read as that library reads them, without importing it or torch.
"""

import hashlib
import json
import warnings
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NoReturn

from alkit import AlkitError, AlkitWarning
from alkit_plugins._torch import sources

# By the older format's flags, in the order in which their vectors are joined.
_MODES = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}
_ACTIVATIONS = ("Identity", "Tanh", "ReLU", "GELU", "Sigmoid", "SiLU")
_STANDARD_TEXT = {"text": {"method": "forward", "method_output_name": "last_hidden_state"}}
# Any other setting of the transformer module changes its vectors in a way not followed here.
_USUAL = {
    "transformer_task": "feature-extraction",
    "modality_config": _STANDARD_TEXT,
    "module_output_name": "token_embeddings",
}
_FOLLOWED = ("max_seq_length", "do_lower_case", "unpad_inputs")


@dataclass(frozen=True)
class Dense:
    """A layer after pooling. `normalized` means that its input is first scaled to unit length."""

    width: int
    activation: str
    residual: bool
    normalized: bool
    digest: str
    weights: Path = field(repr=False)


@dataclass(frozen=True)
class Recipe:
    """All but the length of the final vector, which whoever uses it sets to one.

    Its `repr` is the same for every copy of a checkpoint, and so serves as a key.
    """

    modes: tuple[str, ...] = ("mean",)
    dense: tuple[Dense, ...] = ()
    prompt: str = ""
    pools_prompt: bool = True
    lowercase: bool = False
    kept_width: int | None = None
    max_tokens: int | None = None

    def is_mean(self) -> bool:
        """Whether a short text's vector is just the mean of its tokens' states."""
        return replace(self, max_tokens=None, pools_prompt=True) == Recipe()

    def width(self, of_states: int) -> int:
        whole = self.dense[-1].width if self.dense else len(self.modes) * of_states
        return min(whole, self.kept_width or whole)


def recipe_of(checkpoint: str) -> Recipe | None:
    """None for a checkpoint that sentence-transformers did not write."""
    try:
        listing = sources.optional_file(checkpoint, "modules.json")
    except ConnectionError as error:
        warnings.warn(
            f'cannot tell whether "{checkpoint}" has a pooling of its own ({error}), so its '
            "tokens are averaged. Run once with a network to fetch it.",
            AlkitWarning,
            stacklevel=1,
        )
        return None
    with sources.explained(checkpoint):
        return _read(checkpoint, json.loads(listing.read_bytes())) if listing else None


def _read(checkpoint: str, modules: list[dict[str, str]]) -> Recipe:
    kinds = [
        each["type"].rpartition(".")[2]
        if each["type"].startswith("sentence_transformers.")
        else each["type"]
        for each in modules
    ]
    later = set(kinds[2:]) - {"Dense", "Normalize", "Dropout"}
    if kinds[:2] != ["Transformer", "Pooling"] or later or modules[0]["path"]:
        _refuse(checkpoint, f"the modules {', '.join(kinds)}")
    reading = _settings(checkpoint, "sentence_bert_config.json")
    for name, value in reading.items():
        if value and name not in _FOLLOWED and value != _USUAL.get(name):
            _refuse(checkpoint, f"the setting {name}={value!r}")
    pooling = json.loads(_needed(checkpoint, modules[1]["path"], "config.json").read_bytes())
    flagged = [mode for flag, mode in _MODES.items() if pooling.get(flag)]
    modes = pooling.get("pooling_mode") or flagged or "mean"
    modes = (modes,) if isinstance(modes, str) else tuple(modes)
    if not set(modes) <= set(_MODES.values()):
        _refuse(checkpoint, f"the pooling {', '.join(modes)}")
    steps = [pair for pair in zip(kinds, modules, strict=True) if pair[0] != "Dropout"]
    whole = _settings(checkpoint, "config_sentence_transformers.json")
    limit = reading.get("max_seq_length")
    return Recipe(
        modes,
        tuple(
            _dense(checkpoint, module["path"], normalized=steps[index - 1][0] == "Normalize")
            for index, (kind, module) in enumerate(steps)
            if kind == "Dense"
        ),
        whole.get("prompts", {}).get(whole.get("default_prompt_name")) or "",
        pooling.get("include_prompt", True),
        reading.get("do_lower_case", False),
        whole.get("truncate_dim"),
        limit or _settings(checkpoint, "tokenizer_config.json").get("model_max_length"),
    )


def _dense(checkpoint: str, path: str, *, normalized: bool) -> Dense:
    config = json.loads(_needed(checkpoint, path, "config.json").read_bytes())
    activation = config.get("activation_function", "torch.nn.Tanh")
    if not activation.startswith("torch.") or activation.rpartition(".")[2] not in _ACTIVATIONS:
        _refuse(checkpoint, f"the activation {activation}")
    for end in ("module_input_name", "module_output_name"):
        if config.get(end) not in (None, "sentence_embedding"):
            _refuse(checkpoint, f"a dense layer on {config[end]}")
    weights = _needed(checkpoint, path, "model.safetensors", "pytorch_model.bin")
    return Dense(
        config["out_features"],
        activation.rpartition(".")[2],
        config.get("use_residual", False),
        normalized,
        _digest(weights, weights.stat().st_mtime_ns),
        weights,
    )


@lru_cache(maxsize=8)
def _digest(file: Path, changed: int) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def _settings(checkpoint: str, name: str) -> dict[str, Any]:
    file = sources.optional_file(checkpoint, name)
    return dict(json.loads(file.read_bytes())) if file else {}


def _needed(checkpoint: str, path: str, *names: str) -> Path:
    for name in names:
        if file := sources.optional_file(checkpoint, f"{path}/{name}"):
            return file
    raise AlkitError(
        f'the encoder "{checkpoint}" lacks {path}/{names[0]}, which its modules.json calls for. '
        "Copy the whole folder, with the folders inside it."
    )


def _refuse(checkpoint: str, what: str) -> NoReturn:
    raise AlkitError(
        f'the sentence-transformers model "{checkpoint}" has {what}, which alkit cannot follow. '
        f"Choose another, or give '{checkpoint}#mean' to average its transformer's tokens."
    )
