"""Exact per-text gradient lengths, without per-text gradients.

With `a` a layer's input and `g` the gradient at its output, at positions s and t of one text, the
squared length of that text's gradient is

    Linear      sum over s, t of (a_s . a_t + 1)(g_s . g_t)     (the 1 is the bias)
    Embedding   sum over s, t with equal ids of g_s . g_t
    LayerNorm   |sum_t g_t * normalised a_t|² + |sum_t g_t|²

One backward pass gives `g` for every text in a batch, and no weight gradient is ever formed.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from alkit import AlkitError
from alkit_plugins._numeric.arrays import Array, head_gradient_lengths
from alkit_plugins._torch import hardware
from alkit_plugins._torch.batching import Layout
from alkit_plugins._torch.network import Network, Pass

# Directions that together hold less than this share of a prediction's variance are skipped.
TOLERANCE = 1e-6

_Squares = Callable[[Tensor], Tensor]


class _Call(NamedTuple):
    module: nn.Module
    input: Tensor
    output: Tensor
    edits: int


def expected_lengths(network: Network, items: Sequence[Any], scope: str, squared: bool) -> Array:
    """Per text, the sum over classes of p(class) times the length of the loss gradient."""
    if scope == "words" and network.word_table() is None:
        raise AlkitError("this model trains no word vectors. Use scope='all' or scope='head'.")
    # cuDNN's recurrent layers have no backward pass with dropout off.
    with torch.set_grad_enabled(scope != "head"), torch.backends.cudnn.flags(enabled=False):
        result, calls = _recorded(network, items)
        p = result.logits.detach().cpu().double().softmax(1)
        if scope == "head":
            [inputs] = [call.input for call in calls if call.module is network.head]
            squares = inputs.float().square().sum(1).cpu().numpy() + (network.head.bias is not None)
            return head_gradient_lengths(p.numpy(), squares, squared=squared)
        if scope == "words":
            calls = [call for call in calls if call.module is network.word_table()]
            squares_for = _by_layer(result, calls, largest_word=True)
        elif _formulas_apply(result, calls):
            squares_for = _by_layer(result, calls)
        elif len(items) == 1:
            squares_for = _by_autograd(result, network)
        else:
            del result, calls
            each = [expected_lengths(network, [item], scope, squared)[0] for item in items]
            return torch.tensor(each).numpy()
        total = torch.zeros(len(items), dtype=torch.float64)
        for weight, direction in _directions(p, quadratic=squared and scope == "all"):
            lengths = squares_for(direction.to(result.logits.dtype).to(result.logits.device))
            lengths = lengths.cpu().double().clamp(min=0)
            total += weight * (lengths if squared else lengths.sqrt())
    return total.numpy()


def _directions(p: Tensor, *, quadratic: bool) -> Iterator[tuple[Tensor, Tensor]]:
    """Gradients at the logits to send backward, each with its weight in the expectation."""
    if not quadratic:
        for label, onehot in enumerate(torch.eye(p.shape[1])):
            yield p[:, label], p - onehot
        return
    # A squared length needs only the covariance of p - onehot, whose rank is one below the classes.
    values, vectors = torch.linalg.eigh(torch.diag_embed(p) - p[:, :, None] * p[:, None, :])
    values = values.clamp(min=0)
    needed = values.cumsum(1) > TOLERANCE * values.sum(1, keepdim=True)
    for index in range(1, p.shape[1]):
        if needed[:, index].any():
            yield values[:, index] * needed[:, index], vectors[:, :, index]


def _recorded(network: Network, items: Sequence[Any]) -> tuple[Pass, list[_Call]]:
    calls: list[_Call] = []

    def record(module: nn.Module, inputs: tuple[Tensor, ...], output: Tensor) -> None:
        if inputs and any(parameter.requires_grad for parameter in module.parameters()):
            calls.append(_Call(module, inputs[0], output, _edits(output)))

    with ExitStack() as hooks, hardware.autocast():
        for module in network.modules():
            if type(module) in (nn.Linear, nn.Embedding, nn.LayerNorm):
                hooks.enter_context(module.register_forward_hook(record))
        return network(items), calls


def _edits(tensor: Tensor) -> int:
    return tensor._version  # noqa: SLF001 (torch's only count of changes in place)


def _formulas_apply(result: Pass, calls: list[_Call]) -> bool:
    """False for shared weights, other kinds of layer, and inputs broadcast over the batch."""
    uses: Counter[int] = Counter()
    seen, waiting = set(), [result.logits.grad_fn]
    while waiting:
        node = waiting.pop()
        for parent, _ in node.next_functions if node else ():
            if hasattr(parent, "variable"):
                uses[id(parent.variable)] += 1  # type: ignore[union-attr]
            elif parent not in seen:
                seen.add(parent)
                waiting.append(parent)
    covered = Counter(id(parameter) for call in calls for parameter in call.module.parameters())
    layout = result.layout
    return all(count == covered[key] == 1 for key, count in uses.items()) and all(
        _edits(call.output) == call.edits
        and call.output.shape[:-1] in ((layout.rows,), (layout.count,), layout.mask.shape)
        and not _is_pairwise(call, layout)
        for call in calls
    )


def _is_pairwise(call: _Call, layout: Layout) -> bool:
    """A table of relative positions can have, by chance, the very shape of a padded batch."""
    square = layout.count == layout.longest and call.input.ndim == 2
    return square and isinstance(call.module, nn.Embedding)


def _by_layer(result: Pass, calls: list[_Call], *, largest_word: bool = False) -> _Squares:
    grams: dict[int, Tensor] = {}
    rules = [_rule(call, result.layout, grams, largest_word) for call in calls]

    def squares(direction: Tensor) -> Tensor:
        outputs = [call.output for call in calls]
        gradients = torch.autograd.grad(
            result.logits, outputs, direction, retain_graph=True, allow_unused=True
        )
        parts = [
            rule(_per_text(gradient, result.layout))
            for rule, gradient in zip(rules, gradients, strict=True)
            if gradient is not None
        ]
        return torch.stack(parts).sum(0)

    return squares


def _rule(call: _Call, layout: Layout, grams: dict[int, Tensor], largest_word: bool) -> _Squares:
    """Maps the gradient at one layer's output to each text's squared length for that layer."""
    module, has_bias = call.module, getattr(call.module, "bias", None) is not None
    if isinstance(module, nn.Embedding):
        ids = _per_text(call.input[..., None], layout)
        padding = -1 if module.padding_idx is None else module.padding_idx
        same = ((ids == ids.mT) & (ids != padding)).float()
        if largest_word:
            return lambda g: (same @ g.float()).square().sum(2).amax(1)
        return lambda g: (same * (g @ g.mT)).sum((1, 2))
    inputs = call.input.detach()
    if isinstance(module, nn.LayerNorm):
        unit = nn.functional.layer_norm(inputs.float(), module.normalized_shape, eps=module.eps)
        unit = _per_text(unit, layout)
        return lambda g: (g * unit).sum(1).square().sum(1) + has_bias * g.sum(1).square().sum(1)
    if id(call.input) not in grams:  # Queries, keys and values share one input.
        inputs = _per_text(inputs.to(call.output.dtype), layout)
        grams[id(call.input)] = (inputs @ inputs.mT).float()
    gram = grams[id(call.input)] + has_bias
    return lambda g: (gram * (g @ g.mT)).sum((1, 2))


def _per_text(tensor: Tensor, layout: Layout) -> Tensor:
    """Any layer's rows as (texts, positions, width)."""
    if tensor.ndim == 3:
        return tensor
    return layout.pad(tensor) if len(tensor) == layout.rows else tensor[:, None]


def _by_autograd(result: Pass, network: Network) -> _Squares:
    parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]

    def squares(direction: Tensor) -> Tensor:
        gradients = torch.autograd.grad(
            result.logits, parameters, direction, retain_graph=True, allow_unused=True
        )
        return torch.stack([g.square().sum() for g in gradients if g is not None]).sum()[None]

    return squares
