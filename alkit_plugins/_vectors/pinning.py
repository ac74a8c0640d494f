"""Keeping a model on the encoder that it was trained with."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from alkit import AlkitError
from alkit_plugins._torch import checkpoints, sources
from alkit_plugins._vectors.choosing import AUTO, ENGLISH_ENCODER, encoder_for
from alkit_plugins._vectors.frozen import FrozenEncoder

_FILE = "encoder.json"
_MEAN = "#mean"


class PinnedEncoder:
    """For a model with the option `encoder`, whose weights it does not save.

    That is a folder, a hub name or `name@revision`. `#mean` after it sets aside what a
    sentence-transformers checkpoint says of its pooling, as the first release did. `auto` is
    replaced by an encoder that suits the texts, and is the English one until then.
    """

    encoder: str
    wants_sentence_vectors = False

    @cached_property
    def checkpoint(self) -> str:
        """The encoder as it was at first use, whatever the hub's cache gains later."""
        given = self._given()
        sources.config_file(given)
        return sources.pinned(given)

    @cached_property
    def _own_pooling(self) -> bool:
        return self.wants_sentence_vectors and not self.encoder.endswith(_MEAN)

    def encoder_name(self) -> str:
        return sources.on_hub(self._given())[0]

    def frozen(self, layers: tuple[int, ...]) -> FrozenEncoder:
        return FrozenEncoder(
            self.checkpoint, layers, self.wants_sentence_vectors, own_pooling=self._own_pooling
        )

    def choose_options(self, texts: Sequence[str]) -> dict[str, str]:
        if self.encoder != AUTO:
            return {}
        self.encoder = encoder_for(texts)
        vars(self).pop("checkpoint", None)
        return {"encoder": self.encoder}

    def pinned_options(self, *, first_release: bool) -> dict[str, str]:
        if self.encoder == AUTO:
            return {}
        mean = self.wants_sentence_vectors and (first_release or not self._own_pooling)
        return {"encoder": sources.pinned(self.encoder.removesuffix(_MEAN)) + _MEAN * mean}

    def save_encoder(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(self._identity()), encoding="utf-8")

    def load_encoder(self, folder: Path) -> None:
        if not (folder / _FILE).is_file():  # The first release recorded nothing.
            self._own_pooling = False
            return
        saved = json.loads((folder / _FILE).read_bytes())
        if saved["revision"]:
            self.checkpoint = f"{self.encoder_name()}@{saved['revision']}"
        self._own_pooling = saved["pooling"] is not None
        if self._identity() != saved:
            raise AlkitError(
                f'the files of the encoder "{self.checkpoint}" are not those that this model was '
                "trained with. Put those back, or train the model again."
            )

    def _given(self) -> str:
        return ENGLISH_ENCODER if self.encoder == AUTO else self.encoder.removesuffix(_MEAN)

    def _identity(self) -> dict[str, str | None]:
        recipe, is_folder = self.frozen(()).recipe(), sources.folder_of(self.checkpoint)
        return {
            "revision": None if is_folder else sources.on_hub(self.checkpoint)[1],
            "files": checkpoints.fingerprint(self.checkpoint),
            "pooling": None if recipe is None else repr(recipe),
        }
