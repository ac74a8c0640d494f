"""The option `encoder` of a model that takes a plugin as well as a checkpoint."""

import json
import re
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from alkit import AlkitError, available
from alkit_plugins._torch import sources
from alkit_plugins._vectors import plugged
from alkit_plugins._vectors.choosing import AUTO
from alkit_plugins._vectors.pinning import PinnedEncoder
from alkit_plugins._vectors.plugged import PluggedEncoder

_FILE = "encoder_plugin.json"
_SPEC = re.compile(r"\s*[A-Za-z_][\w.-]*\s*(\(.*\))?\s*", re.DOTALL)
_OTHER_PRECISION = 0.1  # A saved model may meet its encoder on other hardware.


class AnyEncoder(PinnedEncoder):
    """`encoder` may also be a plugin's spec, or an object with `encode(texts)`."""

    encoder: Any

    def __post_init__(self) -> None:
        if isinstance(self.encoder, Path):
            self.encoder = str(self.encoder)
        if isinstance(self.encoder, str | PluggedEncoder):
            return
        if isinstance(self.encoder, type) or not callable(getattr(self.encoder, "encode", None)):
            raise AlkitError(
                f"encoder cannot be {repr(self.encoder)[:60]}. Give a name or a folder in quotes, "
                "or an object with encode(texts)."
            )
        self.encoder = PluggedEncoder(self.encoder)

    @cached_property
    def plugin(self) -> PluggedEncoder | None:
        """None for a checkpoint."""
        if isinstance(self.encoder, PluggedEncoder):
            self.encoder.check_unchanged()
            return self.encoder
        return plugged.named(self.encoder) if self._names_plugin() else None

    @property
    def reads_any_text(self) -> bool:
        """False for a table of vectors, which has none for a class name or a sentence."""
        return self.plugin is None or self.plugin.probes is not None

    @cached_property
    def checkpoint(self) -> str:
        if self.plugin:
            raise AlkitError(
                f"this model works on a transformer's layers, which {self.plugin.name} does not "
                'give. Use the model "fusion", or give a hub name or a folder as the encoder.'
            )
        try:
            return super().checkpoint
        except AlkitError as error:
            if self.encoder == AUTO or not _SPEC.fullmatch(self.encoder):
                raise
            raise AlkitError(
                f"{error}\nIf it is an encoder of your own, import its module first, or give the "
                "command --plugin FILE.py."
            ) from error

    def encoder_name(self) -> str:
        return self.plugin.name if self.plugin else super().encoder_name()

    def pinned_options(self, *, first_release: bool) -> dict[str, str]:
        if not self._names_plugin():
            return super().pinned_options(first_release=first_release)
        if self.encoder.rstrip().endswith(")") and self._name() not in available("encoder"):
            return {"encoder": self.encoder}  # Training will say that it is missing.
        return {"encoder": str(plugged.named(self.encoder).spec)}

    def save_encoder(self, folder: Path) -> None:
        if not (plugin := self.plugin):
            super().save_encoder(folder)
            return
        probes = None if plugin.probes is None else plugin.probes.tolist()
        saved = {"spec": plugin.spec, "width": plugin.width, "probes": probes}
        (folder / _FILE).write_text(json.dumps(saved), encoding="utf-8")

    def load_encoder(self, folder: Path) -> None:
        if not (folder / _FILE).is_file():
            self.plugin = None  # Even if a plugin has since taken its checkpoint's name.
            super().load_encoder(folder)
            return
        saved = json.loads((folder / _FILE).read_bytes())
        self.plugin = plugin = plugged.named(saved["spec"])
        probes = None if saved["probes"] is None else np.array(saved["probes"])
        if not plugin.behaves_like(probes, _OTHER_PRECISION):
            raise AlkitError(
                f"{plugin.name} gives other vectors than this model was trained with. "
                "Put back its code and files, or train the model again."
            )
        plugin.expect_width(saved["width"])

    def _name(self) -> str:
        return str(self.encoder.partition("(")[0].strip())

    def _names_plugin(self) -> bool:
        given = self.encoder
        if not isinstance(given, str) or given == AUTO or not (match := _SPEC.fullmatch(given)):
            return False
        if (folder := sources.folder_of(given)) and (folder / "config.json").is_file():
            return False
        return bool(match[1]) or self._name() in available("encoder")
