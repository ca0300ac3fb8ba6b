"""What passes through a module's layers, found by hooks. The module needs no code for it."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from bigram_gui.core.views.layers import LayerSummary
from bigram_gui.neural.adapter import build
from bigram_gui.neural.network import Blueprint

ACTIVATIONS = {"tanh", "sigmoid", "relu", "silu", "gelu", "elu", "leakyrelu", "mish"}
_FUNCTIONS = {*ACTIVATIONS, "softmax"}


@dataclass(frozen=True, eq=False)
class Call:
    name: str
    kind: str  # the layer's class, or the function's name
    layer: nn.Module | None  # None for a function, such as torch.tanh
    input: Any  # the first
    output: Tensor  # the first

    @property
    def function(self) -> str:
        """The same for nn.LeakyReLU and for F.leaky_relu."""
        return self.kind.lower().replace("_", "")

    @property
    def is_leaf(self) -> bool:
        return self.layer is None or _is_leaf(self.layer)


def _is_leaf(layer: nn.Module) -> bool:
    return isinstance(layer, nn.MultiheadAttention) or not any(True for _ in layer.children())


class _Tracer(TorchFunctionMode):
    def __init__(self) -> None:
        super().__init__()
        self.calls: list[Call] = []
        self._inside: list[nn.Module] = []

    def enter(self, layer: nn.Module, _inputs: Any) -> None:
        self._inside.append(layer)

    def leave(self, name: str, layer: nn.Module, inputs: Any, output: Any) -> None:
        self._inside.pop()
        output = output[0] if isinstance(output, tuple) else output
        if isinstance(output, Tensor):
            first = inputs[0] if inputs else None
            self.calls.append(Call(name, type(layer).__name__, layer, first, output))

    def __torch_function__(
        self, func: Callable[..., Any], _types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        output = func(*args, **(kwargs or {}))
        name = getattr(func, "__name__", "")
        in_a_layer = self._inside and type(self._inside[-1]).__module__.startswith("torch.")
        if name.replace("_", "") in _FUNCTIONS and args and not in_a_layer:
            self.calls.append(Call("", name, None, args[0], output))
        return output


@contextmanager
def traced(module: nn.Module) -> Iterator[list[Call]]:
    """The calls that end while this lasts, in order. No other thread may use the module."""
    with _Tracer() as tracer, ExitStack() as hooks:
        for name, layer in module.named_modules():
            if name:
                hooks.enter_context(layer.register_forward_pre_hook(tracer.enter))
                hooks.enter_context(layer.register_forward_hook(partial(tracer.leave, name)))
        yield tracer.calls


def summarise_layers(blueprint: Blueprint) -> list[LayerSummary]:
    """In the order of the way in. Two batches of other sizes tell which axes are B and T."""
    module, reach = build(blueprint).eval(), blueprint.abilities.reach
    short, long = min(5, max(1, reach - 1)), min(7, reach)
    axes = {(2 * short, 3 * long): "B·T", (short, long): "T", (2, 3): "B"}
    passes = []
    for shape in ((2, short), (3, long)):
        with torch.no_grad(), traced(module) as calls:
            module(torch.zeros(shape, dtype=torch.int64))
        passes.append(_distinct(calls))

    summaries, counted = [], set[Tensor]()
    for key, call in passes[0].items():
        pairs = zip(call.output.shape, passes[1].get(key, call).output.shape, strict=False)
        sizes = [axes.get(pair, str(pair[0]) if pair[0] == pair[1] else "…") for pair in pairs]
        own = {*call.layer.parameters()} - counted if call.layer is not None else set()
        counted |= own
        parameters = sum(weight.numel() for weight in own)
        summaries.append(LayerSummary(call.name, call.kind, f"[{', '.join(sizes)}]", parameters))
    for name, weight in module.named_parameters():
        if weight not in counted:  # it is used directly, or not at all
            summaries.append(LayerSummary(name, "Parameter", str([*weight.shape]), weight.numel()))
    return summaries


def _distinct(calls: list[Call]) -> dict[tuple[str, str], Call]:
    """A layer in a loop is shown once, and one that does nothing is left out."""
    found: dict[tuple[str, str], Call] = {}
    last_layer = ""
    for call in calls:
        is_idle = call.kind == "Identity" or (call.kind == "Dropout" and not call.layer.p)  # type: ignore[union-attr]
        if call.is_leaf and not is_idle:
            last_layer = call.name or last_layer
            found.setdefault((last_layer, call.kind), call)
    return found


def hidden_layers(calls: list[Call]) -> dict[str, Call]:
    """The outputs whose spread tells how healthy a network is, by their names on screen."""
    units = [c for c in calls if c.function in ACTIVATIONS or isinstance(c.layer, nn.RNNBase)]
    if not units:
        units = [call for call in calls if isinstance(call.layer, nn.Linear)][:-1]
    if len(units) == 1 and isinstance(units[0].layer, nn.RNNBase):
        return {"State": units[0]}
    return {f"Layer {number}": call for number, call in enumerate(units[:12], start=1)}
