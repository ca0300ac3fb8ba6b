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
from bigram_gui.neural.adapter import abilities_of, build
from bigram_gui.neural.blueprint import Blueprint

ACTIVATIONS = {"tanh", "sigmoid", "relu", "silu", "gelu", "elu", "leakyrelu", "mish"}
BATCH_NORMS = (nn.BatchNorm1d, nn.BatchNorm2d)
_FUNCTIONS = {*ACTIVATIONS, "softmax"}
PRODUCTS = {"matmul", "mm", "bmm", "einsum"}
_STEPS = {*_FUNCTIONS, *PRODUCTS, "linear", "batchnorm", "layernorm", "scaleddotproductattention"}
_RESHAPING = {"get", "t", "view", "reshape", "expand", "unsqueeze", "transpose", "size", "dim"}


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


class _Hooked(TorchFunctionMode):
    """Sees each of torch's functions as it is called, and knows in which layer."""

    def __init__(self) -> None:
        super().__init__()
        self._inside: list[tuple[str, nn.Module]] = []

    @contextmanager
    def watching(self, module: nn.Module) -> Iterator[None]:
        with self, ExitStack() as hooks:
            for name, layer in module.named_modules():
                if name:
                    hooks.enter_context(layer.register_forward_pre_hook(partial(self.enter, name)))
                    hooks.enter_context(layer.register_forward_hook(partial(self.leave, name)))
            yield

    def enter(self, name: str, layer: nn.Module, _inputs: Any) -> None:
        self._inside.append((name, layer))

    def leave(self, name: str, layer: nn.Module, inputs: Any, output: Any) -> None:
        self._inside.pop()

    @property
    def in_a_layer_of_torchs(self) -> bool:
        return bool(self._inside) and type(self._inside[-1][1]).__module__.startswith("torch.")


class _Tracer(_Hooked):
    def __init__(self) -> None:
        super().__init__()
        self.calls: list[Call] = []

    def leave(self, name: str, layer: nn.Module, inputs: Any, output: Any) -> None:
        super().leave(name, layer, inputs, output)
        output = output[0] if isinstance(output, tuple) else output
        if isinstance(output, Tensor):
            first = inputs[0] if inputs else None
            self.calls.append(Call(name, type(layer).__name__, layer, first, output))

    def __torch_function__(
        self, func: Callable[..., Any], _types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        output = func(*args, **(kwargs or {}))
        name = getattr(func, "__name__", "")
        if name.replace("_", "") in _FUNCTIONS and args and not self.in_a_layer_of_torchs:
            self.calls.append(Call("", name, None, args[0], output))
        return output


@contextmanager
def traced(module: nn.Module) -> Iterator[list[Call]]:
    """The calls that end while this lasts, in order. No other thread may use the module."""
    with (tracer := _Tracer()).watching(module):
        yield tracer.calls


@dataclass(frozen=True, eq=False)
class Operation:
    """One call of one of torch's functions, such as the F.linear in an nn.Linear."""

    name: str  # of the layer that it ran in
    kind: str  # that layer's class if it is torch's, or else the function's name
    func: Callable[..., Any]
    args: tuple[Any, ...]  # copies, in float64 and outside the graph, so it can be run again
    kwargs: dict[str, Any]
    parameters: dict[Tensor, str]  # the names of those copies that are of parameters
    outputs: list[Tensor]  # in the graph

    @property
    def function(self) -> str:
        return _plain(self.func)

    @property
    def operands(self) -> list[Tensor]:
        return tensors_in([self.args, self.kwargs])

    def argument(self, place: int, name: str, default: Any = None) -> Any:
        return self.args[place] if place < len(self.args) else self.kwargs.get(name, default)


def _plain(func: Callable[..., Any]) -> str:
    return getattr(func, "__name__", "").replace("_", "")


def map_tensors(change: Callable[[Tensor], Any], value: Any) -> Any:
    if isinstance(value, Tensor):
        return change(value)
    if isinstance(value, dict):
        return {key: map_tensors(change, each) for key, each in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map_tensors(change, each) for each in value)
    return value


def tensors_in(value: Any) -> list[Tensor]:
    found: list[Tensor] = []
    map_tensors(found.append, value)
    return found


class _Recorder(_Hooked):
    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.operations: list[Operation] = []
        self._names: dict[Tensor, str] = {w: name for name, w in module.named_parameters()}

    def __torch_function__(
        self, func: Callable[..., Any], _types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        kwargs, parameters = kwargs or {}, {}
        is_step = _plain(func) in _STEPS
        weights = [each for each in tensors_in([args, kwargs]) if each in self._names]
        if not (is_step or weights) or _plain(func) in _RESHAPING:
            return func(*args, **kwargs)

        def copy(tensor: Tensor) -> Tensor:
            dtype = torch.float64 if tensor.is_floating_point() else tensor.dtype
            new = tensor.detach().to(dtype, copy=True).requires_grad_(tensor.requires_grad)
            if tensor in self._names:
                parameters[new] = self._names[tensor]
            return new

        copies = map_tensors(copy, args), map_tensors(copy, kwargs)
        result = func(*args, **kwargs)
        if not (outputs := [each for each in tensors_in(result) if each.requires_grad]):
            return result
        name, layer = self._inside[-1] if self._inside else ("", None)
        kind = type(layer).__name__ if self.in_a_layer_of_torchs else func.__name__.strip("_")
        self.operations.append(Operation(name, kind, func, *copies, parameters, outputs))
        return map_tensors(torch.clone, result)  # so that a later `x += …` leaves the record alone


@contextmanager
def recorded(module: nn.Module) -> Iterator[list[Operation]]:
    """Each operation that has weights, bends, or multiplies matrices. Gradients must be on."""
    with (recorder := _Recorder(module)).watching(module):
        yield recorder.operations


def by_position(values: Tensor, length: int) -> Tensor | None:
    """[T, units], if the values belong to one word's positions."""
    fits = values.shape[:1] == (length,) or values.shape[:2] == (1, length)
    return values.reshape(length, -1) if fits else None


def summarise_layers(blueprint: Blueprint) -> list[LayerSummary]:
    """In the order of the way in. Two batches of other sizes tell which axes are B and T."""
    module, reach = build(blueprint).eval(), abilities_of(blueprint).reach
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
