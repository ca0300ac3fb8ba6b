"""One pass through a module, recorded as a graph: each operation, and where its inputs came from.

A TorchFunctionMode sees each of torch's functions as it is called, and a dictionary leads from
every tensor to the operation that made it. The module needs no code for this.
"""

import inspect
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import pairwise, takewhile
from types import CodeType, FrameType
from typing import Any

import torch
from torch import Tensor, nn
from torch.func import debug_unwrap
from torch.overrides import TorchFunctionMode

from bigram_gui.core.views.graph import EXITS, LOOP, Node

ACTIVATIONS = {"tanh", "sigmoid", "relu", "silu", "gelu", "elu", "leaky_relu", "mish"}
BATCH_NORMS = (nn.BatchNorm1d, nn.BatchNorm2d)
# These copy or rearrange their first argument, as a view does, so they are no nodes.
_REARRANGING = {"reshape", "flatten", "contiguous", "clone", "repeat", "pad", "get"}
_REARRANGING |= {"to", "float", "double", "long", "type", "type_as", "reshape_as"}
# Python calls these for np.tanh(x), float(x) and the like.
_CONVERSIONS = dict.fromkeys(["__array__", "__dlpack__"], "numpy")
_CONVERSIONS |= dict.fromkeys(["__float__", "__int__", "__index__"], "item")


@dataclass(eq=False)
class Operation:
    """One call of one of torch's functions, such as the F.linear in an nn.Linear."""

    function: str
    func: Any = None  # None if it cannot be called again on `args`, as inside vmap
    args: tuple[Any, ...] = ()  # with tensors as they were then, and outside autograd's graph
    kwargs: dict[str, Any] = field(default_factory=dict)
    # Of each of those tensors: the operation that made it, or the name of the weight that it is.
    origins: dict[Tensor, "Operation | str"] = field(default_factory=dict)
    outputs: list[Tensor] = field(default_factory=list)  # inside autograd's graph
    layer: nn.Module | None = None  # torch's own, if it ran in one
    name: str = ""  # of that layer, or else of the variable that took the result
    constant: str = ""  # the variable that held a constant operand, such as a mask
    scope: str = ""  # the name of the block that it ran in
    line: int = 0
    groups: list[Node] = field(default_factory=list)  # the outermost first
    site: Any = None  # the place in the code. It is the same in every step of a loop
    step: int = 0  # of the loop that it ran in, from 1
    key: str = ""
    is_named: bool = True

    @property
    def kind(self) -> str:
        if self.function == "cross_entropy":
            return "Cross-entropy"
        return self.function if self.layer is None else type(self.layer).__name__

    @property
    def leaves_torch(self) -> bool:
        return bool(self.origins) and self.function in EXITS

    @property
    def operands(self) -> list[Tensor]:
        return tensors_in([self.args, self.kwargs])

    @property
    def inputs(self) -> list["Operation"]:
        return [*dict.fromkeys(o for o in self.origins.values() if isinstance(o, Operation))]

    @property
    def weights(self) -> dict[Tensor, str]:
        return {tensor: name for tensor, name in self.origins.items() if isinstance(name, str)}

    def argument(self, place: int, name: str, default: Any = None) -> Any:
        return self.args[place] if place < len(self.args) else self.kwargs.get(name, default)


def trace(
    module: nn.Module, ids: Tensor | None, run: Callable[[], Tensor] | None = None
) -> tuple[Tensor, list[Operation]]:
    """Give the module's output, or that of `run`, and the operations that led to it, in order.

    No other thread may use the module meanwhile.
    """
    tracer = _Tracer(module, ids, inspect.currentframe())
    with ExitStack() as hooks:
        for name, layer in module.named_modules():
            if name:
                hooks.enter_context(layer.register_forward_pre_hook(partial(tracer.enter, name)))
                hooks.enter_context(layer.register_forward_hook(tracer.leave))
        with tracer:
            result = run() if run else module(ids)
    tracer.name_the_last()
    _mark_loops(tracer.calls)
    # What leaves PyTorch before the result is made may have gone into it, unseen.
    last = tracer.origin(result)
    needed = {c for c in takewhile(lambda c: c is not last, tracer.calls) if c.leaves_torch}
    operations = []
    for call in reversed(tracer.calls):
        if call is last or call in needed or (call.function == "input" and ids is not None):
            needed.update(call.inputs)
            operations.append(call)
    operations.reverse()
    _give_names(operations)
    return result, operations


class _Tracer(TorchFunctionMode):
    def __init__(self, module: nn.Module, ids: Tensor | None, root: FrameType | None) -> None:
        super().__init__()
        self.calls = [Operation("input", name="ids", outputs=tensors_in(ids))]
        self._origins: dict[Tensor, Operation | str] = {w: n for n, w in module.named_parameters()}
        self._origins |= {_base(each): self.calls[0] for each in tensors_in(ids)}
        self._root, self._file = root, type(module).__module__
        self._inside: list[tuple[Node, nn.Module]] = []
        self._entered = Counter[str]()
        self._unnamed: tuple[Operation, FrameType, Any] | None = None

    def enter(self, name: str, layer: nn.Module, _inputs: Any) -> None:
        self._entered[name] += 1
        group = Node(f"{name} #{self._entered[name]}", name, type(layer).__name__)
        self._inside.append((group, layer))

    def leave(self, *_: Any) -> None:
        self._inside.pop()

    def origin(self, tensor: Tensor) -> Operation | str | None:
        """None for a constant. A view has the origin of the tensor whose numbers it shares."""
        return self._origins.get(_base(tensor))

    def name_the_last(self) -> None:
        """After `update = torch.sigmoid(…)`, that operation is called update."""
        if self._unnamed:
            operation, frame, result = self._unnamed
            operation.name, self._unnamed = _variable(frame, result), None

    def __torch_function__(
        self, func: Callable[..., Any], _types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        self.name_the_last()
        kwargs, name = kwargs or {}, getattr(func, "__name__", "")
        call, frame = self._new_call(_CONVERSIONS.get(name, name.strip("_")), func)
        operands = tensors_in([args, kwargs])
        if call.function.endswith("_like") or call.function.startswith("new_"):
            operands = []  # it takes only their shape
        origins = {self.origin(each) for each in operands} - {None}
        if not origins:
            return func(*args, **kwargs)

        def snapshot(tensor: Tensor) -> Tensor:
            origin = self.origin(tensor)
            kept = tensor.detach() if isinstance(origin, str) else tensor.detach().clone()
            kept = debug_unwrap(kept)
            if origin:
                call.origins[kept] = origin
            elif frame:
                call.constant = _variable(frame, tensor)
            return kept

        if call.function in EXITS:
            call.args = (snapshot(operands[0]),)
            call.outputs = [*call.args]
            return func(*args, **kwargs)
        # The module never gets the recorded outputs, so a later `x += …` leaves them alone.
        call.args, call.kwargs = args, kwargs
        if name in ("__setitem__", f"{call.function}_") or kwargs.get("inplace"):
            call.args, call.kwargs = map_tensors(snapshot, (args, kwargs))
            func(copy := args[0].clone(), *args[1:], **kwargs)
            call.outputs, result = [copy], args[0].copy_(copy)
        else:
            result = func(*args, **kwargs)
            call.outputs = tensors_in(result)
            if not call.outputs or self._only_passes_on(call, operands[0], origins):
                if origin := self.origin(operands[0]):
                    self._origins |= {_base(each): origin for each in call.outputs}
                return result
            call.args, call.kwargs = map_tensors(snapshot, (args, kwargs))
            result = map_tensors(torch.clone, result)
        if debug_unwrap(call.outputs[0]) is not call.outputs[0]:
            call.func, call.outputs = None, [*map(debug_unwrap, call.outputs)]
        self._origins |= {_base(each): call for each in tensors_in(result)}
        if frame and not call.name:
            self._unnamed = call, frame, result
        return result

    def _only_passes_on(self, call: Operation, first: Tensor, origins: set[Any]) -> bool:
        output = call.outputs[0]
        if call.function.startswith("dropout"):  # at rest it does nothing, but it is a layer
            return not call.argument(1, "p")
        if origins == {self.calls[0]} and not output.is_floating_point():
            return call.function != "one_hot"  # the rest is arithmetic on the ids
        return _base(output) is _base(first) or call.function in _REARRANGING

    def _new_call(self, function: str, func: Any) -> tuple[Operation, FrameType | None]:
        """With the innermost frame of the network's own code."""
        call, frames = Operation(function, func), [*_frames_below(self._root)]
        call.groups = [group for group, _ in self._inside]
        call.site = (*(g.name for g in call.groups), *(_span(f.f_code, f.f_lasti) for f in frames))
        if self._inside and _is_torchs_layer(self._inside[-1][1]):
            call.name, call.layer = call.groups.pop().name, self._inside[-1][1]
        call.scope = call.groups[-1].name if call.groups else ""
        frame = next((f for f in frames if f.f_globals.get("__name__") == self._file), None)
        call.line = frame.f_lineno if frame else 0
        self.calls.append(call)
        return call, frame


def _base(tensor: Tensor) -> Tensor:
    """The tensor that holds the numbers of a view, or of the single example that vmap shows."""
    tensor = debug_unwrap(tensor)
    return tensor if tensor._base is None else tensor._base


def _is_torchs_layer(layer: nn.Module) -> bool:
    is_leaf = isinstance(layer, nn.MultiheadAttention) or next(layer.children(), None) is None
    return is_leaf and type(layer).__module__.startswith("torch.")


def _frames_below(root: FrameType | None) -> Iterator[FrameType]:
    frame = inspect.currentframe()
    while frame and frame is not root:
        if frame.f_globals is not globals():
            yield frame
        frame = frame.f_back


@lru_cache(maxsize=4096)
def _span(code: CodeType, offset: int) -> tuple[Any, ...]:
    """The lines and columns of the expression that an instruction belongs to."""
    return [*code.co_positions()][offset // 2]


def _variable(frame: FrameType, value: Any) -> str:
    """The name of a local variable that holds it. Everything is called x, so that is none."""
    return next((k for k, held in frame.f_locals.items() if held is value and k != "x"), "")


def _mark_loops(calls: list[Operation]) -> None:
    """Put the calls of each loop into a group, and those of each of its steps into another."""
    places: dict[Any, list[int]] = {}
    for place, call in enumerate(calls):
        places.setdefault(call.site, []).append(place)
    done, loops = 0, 0
    for first, call in enumerate(calls):
        starts = [start for start in places[call.site] if start >= first]
        if first < done or len(starts) < 2 or len(steps := _steps(calls, starts)) < 2:
            continue
        members = [each for step in steps for each in step]
        done, paths = first + len(members), zip(*(each.groups for each in members), strict=False)
        shared = [path[0] for path in takewhile(lambda p: all(g is p[0] for g in p), paths)]
        loops += any(each.origins for each in members)
        name = f"{shared[-1].name}.{LOOP}" if shared else LOOP
        loop = Node(f"{LOOP} {loops}", name, f"{len(steps)} steps")
        for number, step in enumerate(steps, start=1):
            both = [loop, Node(f"{loop.key} @{number}", f"step {number}", "")]
            for each in step:
                each.step, each.groups = number, [*shared, *both, *each.groups[len(shared) :]]


def _steps(calls: list[Operation], starts: list[int]) -> list[list[Operation]]:
    """A loop comes back to one place with the same weights. A stack of layers has other weights."""
    steps: list[list[Operation]] = []
    earlier: dict[Any, set[str]] = {}  # the weights that each site has read so far
    for start, end in pairwise([*starts, len(calls)]):
        step = calls[start:end]
        repeated = [*takewhile(lambda call: call.site in earlier, step)]
        # A learned start state is read once, where the later steps read the step before.
        weightless = {call.site for call in step if not call.weights}
        expected = {name for site in earlier.keys() - weightless for name in earlier[site]}
        if expected and not any(expected & {*call.weights.values()} for call in step):
            break
        for call in step:
            earlier.setdefault(call.site, set()).update(call.weights.values())
        steps, last = [*steps, step], repeated
    return [*steps[:-1], last]  # what follows the loop is no part of its last step


def _give_names(operations: list[Operation]) -> None:
    """Keys and names are those of places in the code, so no word's length changes them."""
    known: dict[Any, tuple[str, str]] = {}
    kinds, names, keys = Counter[str](), Counter[str](), Counter[str]()
    weightless = {each.site for each in operations if each.step and not each.weights}
    for each in operations:
        weight = "" if each.site in weightless else next(iter(each.weights.values()), "")
        each.is_named = bool(each.name or weight)
        place = each.site, each.function, "" if each.step else weight
        if place not in known:
            name = f"{each.scope}.{each.name or each.function}".lstrip(".")
            name = each.name if each.layer is not None else name if each.name else weight or name
            kinds[each.kind] += 1
            names[name] += 1
            suffix = f" ({names[name]})" * (names[name] > 1)
            known[place] = f"{each.kind} {kinds[each.kind]}", name + suffix
        key, each.name = known[place]
        key += f" @{each.step}" * bool(each.step)
        keys[key] += 1
        each.key = key + f" ({keys[key]})" * (keys[key] > 1)


def map_tensors(change: Callable[[Tensor], Any], value: Any) -> Any:
    """The same lists, tuples and dictionaries, with each tensor in them changed."""
    if isinstance(value, Tensor):
        return change(value)
    if isinstance(value, dict):
        return {key: map_tensors(change, each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return type(value)([map_tensors(change, each) for each in value])
    return value


def tensors_in(value: Any) -> list[Tensor]:
    """Every tensor in some lists, tuples and dictionaries."""
    found: list[Tensor] = []
    map_tensors(lambda tensor: found.append(tensor), value)
    return found
