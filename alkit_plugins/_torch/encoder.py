"""A pretrained transformer run on packed tokens.

The weights and layers are the library's own. For the BERT family, this file only calls them in an
order that does less work: no padding, and no row of the last layer that nobody reads. That leans
on their inner attributes, so it is used only where it gives what the library's own pass gives.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from alkit_plugins._torch import checkpoints, hardware, int8, sources
from alkit_plugins._torch.batching import Layout
from alkit_plugins._torch.operations import attention, dropout, prepacked

_PROBE_TOKENS = 12
_TRIAL = ([5, 6, 7, 8, 9, 10, 11, 12], [5, 12, 11, 10, 9, 8, 7, 7])
_TOLERANCE = 1e-3  # Far above what another order of fp32 sums can change.
_INT8_TOLERANCE = 0.2  # Of the states' length. Rounding moves them by a few hundredths.


class _Block(NamedTuple):
    query: Any
    key: Any
    value: Any
    attention_dropout: Any
    mix: Any
    mix_dropout: Any
    mix_norm: Any
    widen: Any
    activation: Any
    narrow: Any
    narrow_dropout: Any
    norm: Any
    for_attention: Any = nn.Identity()  # What `query`, `key` and `value` all do first.


_FEED_FORWARD = (
    "intermediate.dense intermediate.intermediate_act_fn "
    "output.dense output.dropout output.LayerNorm"
)
_BERT = (
    "encoder.layer",
    "attention.self.query attention.self.key attention.self.value attention.self.dropout "
    f"attention.output.dense attention.output.dropout attention.output.LayerNorm {_FEED_FORWARD}",
)
# Per family: the path of the layers, then the path in a layer of each part of a block.
_FAMILIES = {
    "bert": _BERT,
    "roberta": _BERT,
    "xlm-roberta": _BERT,
    "mpnet": (
        "encoder.layer",
        "attention.attn.q attention.attn.k attention.attn.v attention.attn.dropout "
        f"attention.attn.o attention.dropout attention.LayerNorm {_FEED_FORWARD}",
    ),
    "distilbert": (
        "transformer.layer",
        "attention.q_lin attention.k_lin attention.v_lin attention.dropout attention.out_lin - "
        "sa_layer_norm ffn.lin1 ffn.activation ffn.lin2 ffn.dropout output_layer_norm",
    ),
}


class Encoder(nn.Module):
    """Gives the hidden states of any library encoder, as packed rows.

    Attributes:
        blocks: The layers' parts for the packed pass. Without any, the stock pass runs.
    """

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model
        self.width: int = model.config.hidden_size
        self.depth: int = model.config.num_hidden_layers
        self._compact_rows: Tensor | None = None
        # RoBERTa and its kin number positions from just after the padding id.
        positions = getattr(getattr(model, "embeddings", None), "position_embeddings", None)
        padding = getattr(positions, "padding_idx", None)
        self._first_position = 0 if padding is None else padding + 1
        limit = getattr(model.config, "max_position_embeddings", 512)
        self.max_tokens: int = (limit if limit > 0 else 512) - self._first_position  # XLNet: -1
        self._has_cls = True
        self.blocks: list[_Block] = []
        self.choose_pass()
        self.register_load_state_dict_post_hook(_choose_again)  # type: ignore[no-untyped-call]

    @torch.no_grad()
    def choose_pass(self) -> None:
        """Take the packed pass if it gives the stock pass's states for two made-up sequences."""
        config = self.model.config
        if config.model_type not in _FAMILIES or getattr(config, "is_decoder", False):
            self._try_stock_pass()
            return
        ids, layout = self._probe()
        was_training = self.model.training
        self.model.eval()  # Without dropout, neither pass draws a random number.
        with torch.autocast(ids.device.type, enabled=False):
            stock = layout.pack(self._stock(ids, layout).last_hidden_state)
            try:
                self.blocks = _blocks_of(self.model)
                *_, packed = self.states(ids, layout)
                same = torch.allclose(packed, stock, _TOLERANCE, _TOLERANCE)
            except Exception:  # Another release of the library may have changed anything inside.
                same = False
        if not same:
            self.blocks = []
        self.model.train(was_training)

    @torch.no_grad()
    def require_layers(self) -> None:
        """Refuse a model that cannot give every layer's state for every token."""
        ids, layout = self.pack(_TRIAL)
        with self._refusing():
            shapes = [state.shape for state in self.states(ids, layout)]
            if shapes != [(layout.rows, self.width)] * (self.depth + 1):
                raise ValueError("its layers do not give one state for each token")

    def _try_stock_pass(self) -> None:
        was_training = self.model.training
        self.model.eval()
        with self._refusing():
            last = self._stock(*self.pack(_TRIAL)).last_hidden_state
        self.model.train(was_training)
        # A model that reads from left to right has the same first state for every text.
        sees_ahead = not torch.allclose(last[0, 0], last[1, 0], 0, 1e-6)
        self._has_cls = hasattr(self.model, "embeddings") and sees_ahead

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Each architecture fails in its own way.
            if "out of memory" in str(error):
                raise
            raise checkpoints.unsupported(self.model.config, sources.first_line(error)) from error

    def prepacked(self, precision: str | None = None) -> "Encoder":
        """A twin for use without gradients, whose weights are laid out once for oneDNN."""
        if precision == "int8":
            return self._in_int8() or self.prepacked("fp32")
        twin = copy(self)
        if dtype := hardware.onednn_type(precision):
            twin.blocks = [
                _Block(*(_prepacked(p, dtype) if type(p) is nn.Linear else p for p in block))
                for block in self.blocks
            ]
        return twin

    @torch.no_grad()
    def _in_int8(self) -> "Encoder | None":
        """None unless its states for the made-up sequences are near this encoder's."""
        if not (self.blocks and hardware.has_onednn()):
            return None
        twin, probe = copy(self), self._probe()
        norms = [self.model.embeddings.LayerNorm, *(block.norm for block in self.blocks[:-1])]
        twin.blocks = list(map(_int8_block, self.blocks, norms))
        (*_, plain), (*_, rough) = self.states(*probe), twin.states(*probe)
        return twin if (rough - plain).norm() <= _INT8_TOLERANCE * plain.norm() else None

    def _probe(self) -> tuple[Tensor, Layout]:
        config = self.model.config
        spread = range(0, config.vocab_size, max(1, config.vocab_size // _PROBE_TOKENS))
        probe = [token for token in spread if token != config.pad_token_id][: self.max_tokens]
        return self.pack([probe, probe[::-3]])  # Unequal lengths bring in the mask.

    def pack(self, sequences: Sequence[Sequence[int]]) -> tuple[Tensor, Layout]:
        device = next(self.parameters()).device
        ids = torch.tensor(list(chain.from_iterable(sequences)), device=device)
        return ids, Layout([len(sequence) for sequence in sequences], device)

    def states(self, ids: Tensor, layout: Layout) -> Iterator[Tensor]:
        """The embeddings, then each layer's output. A layer is computed only when asked for."""
        if not self.blocks:
            output = self._stock(ids, layout, every_layer=True)
            yield from map(layout.pack, [*output.hidden_states[:-1], output.last_hidden_state])
            return
        hidden, bias = self._embed(ids, layout), self._attention_bias(layout)
        yield hidden
        for block in self.blocks:
            hidden = self._apply_block(block, hidden, layout, bias)
            yield hidden

    def summary(self, ids: Tensor, layout: Layout) -> Tensor:
        """The last layer's [CLS] state; the mean state for a model that has no such token."""
        if not self.blocks:
            last = layout.pack(self._stock(ids, layout).last_hidden_state)
            return last[layout.firsts] if self._has_cls else layout.mean(last)
        hidden, bias = self._embed(ids, layout), self._attention_bias(layout)
        for block in self.blocks[:-1]:
            hidden = self._apply_block(block, hidden, layout, bias)
        return self._apply_block(self.blocks[-1], hidden, layout, bias, first_only=True)

    @contextmanager
    def only_words(self, sequences: Sequence[Sequence[int]]) -> Iterator[None]:
        """Shrink the word table to the rows that training on `sequences` can change.

        Adam leaves a row without a gradient as it is, so the result is the same, and the optimiser
        is spared a third of its work.
        """
        if not self.blocks:
            yield
            return
        table = self.model.embeddings.word_embeddings
        used = set(chain.from_iterable(sequences)) | {table.padding_idx or 0}
        rows = torch.tensor(sorted(used), device=table.weight.device)
        padding = None if table.padding_idx is None else sorted(used).index(table.padding_idx)
        compact = nn.Embedding.from_pretrained(table.weight.detach()[rows], False, padding)
        self.model.embeddings.word_embeddings, self._compact_rows = compact, rows
        try:
            yield
        finally:
            table.weight.data[rows] = compact.weight.data
            self.model.embeddings.word_embeddings, self._compact_rows = table, None

    def _stock(self, ids: Tensor, layout: Layout, *, every_layer: bool = False) -> Any:
        inputs = {"input_ids": layout.pad(ids), "attention_mask": layout.mask.long()}
        return self.model(**inputs, output_hidden_states=every_layer, return_dict=True)

    def _embed(self, ids: Tensor, layout: Layout) -> Tensor:
        tables = self.model.embeddings
        if self._compact_rows is not None:
            ids = torch.searchsorted(self._compact_rows, ids)
        hidden = tables.word_embeddings(ids)
        if hasattr(tables, "token_type_embeddings"):
            hidden = hidden + tables.token_type_embeddings(torch.zeros_like(ids))
        hidden = hidden + tables.position_embeddings(layout.positions + self._first_position)
        return dropout(tables.LayerNorm(hidden), _rate(tables.dropout))

    def _attention_bias(self, layout: Layout) -> Tensor | None:
        padding = torch.where(layout.mask, 0, -torch.inf)[:, None, None, :]
        if self.model.config.model_type != "mpnet":
            return padding if layout.ragged else None
        relative: Tensor = self.model.encoder.compute_position_bias(layout.mask[:1])
        return relative + padding if layout.ragged else relative

    def _apply_block(
        self,
        block: _Block,
        hidden: Tensor,
        layout: Layout,
        bias: Tensor | None,
        *,
        first_only: bool = False,
    ) -> Tensor:
        def heads(padded: Tensor) -> Tensor:
            count = self.model.config.num_attention_heads
            return padded.reshape(*padded.shape[:2], count, -1).transpose(1, 2)

        read = block.for_attention(hidden)
        keys, values = heads(layout.pad(block.key(read))), heads(layout.pad(block.value(read)))
        if first_only:
            hidden = hidden[layout.firsts]
            queries = heads(block.query(block.for_attention(hidden))[:, None])
            bias = None if bias is None else bias[:, :, :1]
        else:
            queries = heads(layout.pad(block.query(read)))
        attended = attention(queries, keys, values, bias, _rate(block.attention_dropout))
        attended = attended.transpose(1, 2).flatten(2)
        attended = attended[:, 0] if first_only else layout.pack(attended)
        hidden = block.mix_norm(hidden + dropout(block.mix(attended), _rate(block.mix_dropout)))
        change = block.narrow(block.activation(block.widen(hidden)))
        output: Tensor = block.norm(hidden + dropout(change, _rate(block.narrow_dropout)))
        return output


def _blocks_of(model: Any) -> list[_Block]:
    layers, parts = _FAMILIES[model.config.model_type]
    return [
        _Block(*(nn.Identity() if at == "-" else attrgetter(at)(layer) for at in parts.split()))
        for layer in attrgetter(layers)(model)
    ]


def _choose_again(encoder: Encoder, _: object) -> None:
    """A saved model is built on small random weights, which could hide a difference."""
    encoder.choose_pass()


def _rate(layer: nn.Module) -> float:
    return layer.p if isinstance(layer, nn.Dropout) and layer.training else 0.0


def _int8_block(block: _Block, norm_before: nn.LayerNorm) -> _Block:
    def alone(layer: nn.Linear, norm: nn.LayerNorm | None = None) -> Callable[[Tensor], Tensor]:
        rounding = int8.Rounding(layer, norm)
        multiply = int8.Linear(layer, rounding)
        return lambda rows: multiply(rounding(rows))

    shared = int8.Rounding(block.value, norm_before)  # Of the three, it suffers most.
    return block._replace(
        for_attention=shared,
        query=int8.Linear(block.query, shared),
        key=int8.Linear(block.key, shared),
        value=int8.Linear(block.value, shared),
        mix=alone(block.mix),
        widen=alone(block.widen, block.mix_norm),
        narrow=alone(block.narrow),
    )


def _prepacked(layer: nn.Linear, dtype: torch.dtype) -> Callable[[Tensor], Tensor]:
    return prepacked(layer.weight.detach().to(dtype), layer.bias.detach().to(dtype))
