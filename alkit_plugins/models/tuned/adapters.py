"""Low-rank changes to the frozen linear layers of an encoder (LoRA; Hu et al., 2022)."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from alkit_plugins._torch import checkpoints

_RANK = 16
_GAIN = 2.0


class Adapter(nn.Module):
    """Adds `up @ down`, which starts at zero, to what one linear layer computes."""

    def __init__(self, name: str, linear: nn.Linear) -> None:
        super().__init__()
        self.name = name
        down = (2 * torch.rand(_RANK, linear.in_features) - 1) * linear.in_features**-0.5
        self.down = nn.Parameter(down.to(linear.weight.device))
        self.up = nn.Parameter(torch.zeros(linear.out_features, _RANK, device=self.down.device))
        linear.register_forward_hook(self._add)

    def _add(self, _: nn.Module, inputs: tuple[Tensor], output: Tensor) -> Tensor:
        return output + (_GAIN * (inputs[0] @ self.down.T)) @ self.up.T


def linears_in(model: Any, layers: range) -> dict[str, nn.Linear]:
    """The linear parts, by name, of these layers of the model."""
    depth = model.config.num_hidden_layers
    for path, stack in model.named_modules():
        if isinstance(stack, nn.ModuleList) and len(stack) == depth:
            linears = {
                name: part
                for index in layers
                for name, part in stack[index].named_modules(prefix=f"{path}.{index}")
                if isinstance(part, nn.Linear)
            }
            if linears:
                return linears
    raise checkpoints.unsupported(model.config, "it has no stack of linear layers to tune")


def factors_of(adapters: list[Adapter]) -> dict[str, Tensor]:
    """All that the adapters have learnt."""
    return {
        f"{adapter.name}.{side}": factor.detach().cpu()
        for adapter in adapters
        for side, factor in adapter.named_parameters()
    }


@torch.no_grad()
def merge(model: nn.Module, factors: Mapping[str, Tensor]) -> None:
    """Add the changes to the weights, so that scoring costs no more than it did untuned."""
    for name in (key.removesuffix(".up") for key in factors if key.endswith(".up")):
        weight = model.get_parameter(f"{name}.weight")
        weight.data = weight + _GAIN * factors[f"{name}.up"] @ factors[f"{name}.down"]
