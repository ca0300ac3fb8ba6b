"""One word as a small batch: forward through a network, and back, one operation at a time."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from bigram_gui.core.text.vocabulary import BOUNDARY
from bigram_gui.core.views.insides import MOST_EXAMPLES, Grid, Passes, Stage, Walk
from bigram_gui.neural import formulas
from bigram_gui.neural.adapter import Adapter
from bigram_gui.neural.network import Network
from bigram_gui.neural.tracing import (
    BATCH_NORMS,
    Operation,
    by_position,
    map_tensors,
    recorded,
    tensors_in,
)

_MOST_ROWS, _MOST_COLUMNS, _MOST_TOKENS = 8, 128, 32


@dataclass(frozen=True, eq=False)
class _Maths:
    """An operation in symbols. Where a formula is known: each operand's gradient by it."""

    forward: str
    symbols: dict[Tensor, str]
    gradients: dict[Tensor, tuple[str, Tensor]] = field(default_factory=dict)
    remark: str = ""


def _rows(values: Tensor) -> Tensor:
    return values.reshape(-1, values.shape[-1])


def _cross_entropy(step: Operation, _dy: Tensor) -> _Maths:
    logits, targets = step.args
    found = formulas.cross_entropy_backward(logits, targets)
    formula = "(softmax(logits) − one_hot(targets)) / N"
    forward = "loss = the mean over the rows of −log softmax(logits)[target]"
    return _Maths(forward, {logits: "logits"}, {logits: (formula, found)})


def _linear(step: Operation, dy: Tensor) -> _Maths:
    x, W, b = step.argument(0, "input"), step.argument(1, "weight"), step.argument(2, "bias")
    dx, dW, db = formulas.linear_backward(_rows(x), _rows(W), dy.reshape(len(_rows(x)), -1))
    found = {x: ("dy @ W", dx), W: ("dy.T @ x", dW), b: ("dy.sum(0)", db)}
    return _Maths("y = x @ W.T" + " + b" * (b is not None), {x: "x", W: "W", b: "b"}, found)


def _product(step: Operation, dy: Tensor) -> _Maths | None:
    """With a matrix on the right, it is a linear layer as the lecture writes one."""
    x, W = step.operands[:2]
    if W.dim() != 2:
        return _Maths("y = a @ b", {x: "a", W: "b"})
    dx, dW, _ = formulas.linear_backward(_rows(x), W.T, _rows(dy))
    found = {x: ("dy @ W.T", dx), W: ("x.T @ dy", dW.T)}
    return _Maths("y = x @ W", {x: "x", W: "W"}, found)


def _tanh(step: Operation, dy: Tensor) -> _Maths:
    x = step.argument(0, "input")
    found = formulas.tanh_backward(x.tanh(), dy)
    return _Maths("y = tanh(x)", {x: "x"}, {x: ("(1 − y²) × dy", found)})


def _batch_norm(step: Operation, dy: Tensor) -> _Maths | None:
    if not step.argument(5, "training"):
        return None
    x, gain, bias = step.argument(0, "input"), step.argument(3, "weight"), step.argument(4, "bias")
    last = x.movedim(1, -1)  # the units are its second axis
    dx, dgain, dbias = formulas.batch_norm_backward(
        _rows(last),
        torch.ones(()) if gain is None else gain,
        _rows(dy.movedim(1, -1)),
        step.argument(7, "eps", 1e-5),
    )
    formula = "gain / std × (dy − mean(dy) − z × mean(dy × z))"
    found = {
        x: (formula, dx.view(last.shape).movedim(-1, 1)),
        gain: ("(dy × z).sum(0)", dgain),
        bias: ("dy.sum(0)", dbias),
    }
    forward = "y = gain × z + bias, with z = (x − mean) / std"
    remark = "The mean and std are over this batch, as in training, so each row affects the others."
    return _Maths(forward, {x: "x", gain: "gain", bias: "bias"}, found, remark)


def _embedding(step: Operation, dy: Tensor) -> _Maths | None:
    ids, C = step.args[:2] if step.function == "embedding" else step.args[::-1]
    is_plain = isinstance(ids, Tensor) and ids.dtype == torch.int64 and C.dim() == 2
    if not is_plain or step.kwargs.get("scale_grad_by_freq"):
        return None
    found = formulas.embedding_backward(ids.flatten(), C, _rows(dy))
    if (padding := step.kwargs.get("padding_idx")) is not None:
        found[padding] = 0  # torch holds that row still
    formula = "for each token, the sum of its rows of dy"
    return _Maths("y = C[ids]", {ids: "ids", C: "C"}, {C: (formula, found)})


_KNOWN = {
    "crossentropy": _cross_entropy,
    "linear": _linear,
    "matmul": _product,
    "mm": _product,
    "tanh": _tanh,
    "batchnorm": _batch_norm,
    "embedding": _embedding,
    "getitem": _embedding,
}


def _maths_of(step: Operation, dy: Tensor) -> _Maths:
    with torch.no_grad():  # so a formula cannot lean on autograd
        if step.function in _KNOWN and (maths := _KNOWN[step.function](step, dy)):
            return maths
    inputs = iter(["x", *(f"x{number}" for number in range(2, 2 + len(step.operands)))])
    symbols = {
        each: step.parameters[each].split(".")[-1] if each in step.parameters else next(inputs)
        for each in step.operands
        if each.requires_grad
    }
    return _Maths(f"y = {step.kind}({', '.join(symbols.values())})", symbols)


def _by_autograd(step: Operation, arriving: list[Tensor]) -> dict[Tensor, Tensor]:
    """Through this operation alone, though a weight or an input may be used elsewhere too."""
    args, kwargs = map_tensors(torch.clone, (step.args, step.kwargs))  # it may work in place
    outputs = [each for each in tensors_in(step.func(*args, **kwargs)) if each.requires_grad]
    inputs = [each for each in step.operands if each.requires_grad]
    found = torch.autograd.grad(outputs, inputs, arriving, materialize_grads=True)
    return {each: gradient.to_dense() for each, gradient in zip(inputs, found, strict=True)}


def passes_through(network: Network, walk: Walk, wanted: str) -> Passes:
    """`wanted` is the key of a step. For one that this network lacks, it shows the first."""
    adapter = Adapter(network.blueprint, network.weights)  # its own, since others use the model's
    length = min(len(walk.ids) + 1, MOST_EXAMPLES, adapter.abilities.reach)
    ids = torch.tensor([BOUNDARY, *walk.ids, BOUNDARY])
    for layer in adapter.module.modules():
        layer.training = isinstance(layer, BATCH_NORMS)  # it sees the batch; nothing drops out
    with adapter.using(), torch.enable_grad():
        with recorded(adapter.module) as operations:
            logits = adapter.module(ids[None, :length])[0]
        targets = ids[1 : length + 1]
        loss = functional.cross_entropy(logits, targets)
        args = logits.detach().double().requires_grad_(), targets
        last = Operation("", "Cross-entropy", functional.cross_entropy, args, {}, {}, [loss])
        steps = _keyed([*operations, last])
        key = wanted if wanted in steps else next(iter(steps))
        step, is_back = steps[key], key.startswith("back")
        arriving = torch.autograd.grad(loss, step.outputs, materialize_grads=True)
        dy = [each.double() for each in arriving]
        maths, autograd = _maths_of(step, dy[0]), _by_autograd(step, dy) if is_back else {}

    lookups = (each for each in operations if each.function in ("embedding", "getitem"))
    cards = _Cards(walk, length, step, is_lookup=step is next(lookups, None))
    if step is last:
        cards.by_token.add(args[0])
    elif step is operations[-1] and step.outputs[0].shape[-1:] == logits.shape[-1:]:
        cards.by_token |= {step.outputs[0], dy[0]}
    remarks = [f"{maths.forward}.", maths.remark]
    if length <= len(walk.ids):
        remarks.append(f"The batch holds only the first {length} transitions.")
    if is_back:
        remarks.append("A d before a name means the loss’s gradient for it.")
        stages = _backward(cards, maths, None if step is last else dy[0], autograd)
    else:
        stages = _forward(cards, maths, step, "loss" if step is last else "y")
    titles = {name: f"{each.kind}  {each.name}".strip() for name, each in steps.items()}
    return Passes(titles, key, " ".join(filter(None, remarks)), tuple(stages))


def _keyed(operations: list[Operation]) -> dict[str, Operation]:
    seen, named = Counter[str](), []
    for each in operations:
        seen[each.kind] += 1
        named.append((f"{each.kind} {seen[each.kind]}", each))
    forward = {f"forward {name}": each for name, each in named}
    return forward | {f"back {name}": each for name, each in reversed(named)}


def _forward(cards: "_Cards", maths: _Maths, step: Operation, result: str) -> list[Stage]:
    stages = []
    for tensor, symbol in maths.symbols.items():
        if tensor is not None:
            name = step.parameters.get(tensor)
            about = f"The learned {name}." if name else "What comes in."
            stages.append(cards.of(symbol, about, tensor, {"": tensor}))
    output = step.outputs[0]
    return [*stages, cards.of(result, "What goes out.", output, {"": output})]


def _backward(
    cards: "_Cards", maths: _Maths, dy: Tensor | None, autograd: dict[Tensor, Tensor]
) -> list[Stage]:
    stages = []
    if dy is not None:
        stages.append(cards.of("dy", "What comes back from the later layers.", dy, {"": dy}))
    for tensor, symbol in maths.symbols.items():
        if tensor not in autograd:
            continue
        about, grids, formula = "By autograd alone.", {"": autograd[tensor]}, ""
        if tensor in maths.gradients:
            formula, found = maths.gradients[tensor]
            grids = {"By the formula": found.reshape(tensor.shape), "By autograd": autograd[tensor]}
            gap = float(torch.sub(*grids.values()).abs().max())
            about = f"The two differ by at most {gap:.1g}." if gap else "The two are equal."
        stage = cards.of(f"d{symbol}", about, tensor, grids)
        stages.append(replace(stage, title=f"{stage.title}  =  {formula}") if formula else stage)
    return stages


class _Cards:
    """Lays a tensor of any shape out as a grid, with the word's transitions or tokens as labels."""

    def __init__(self, walk: Walk, length: int, step: Operation, *, is_lookup: bool) -> None:
        self._walk, self._length, self._step, self._is_lookup = walk, length, step, is_lookup
        self.by_token: set[Tensor] = set()  # those with a column for each token
        others = (token for token in range(len(walk.vocabulary)) if token not in walk.ids[:length])
        in_word = [*dict.fromkeys([*walk.ids[:length], *others])]
        self._tokens = sorted(in_word[:_MOST_TOKENS])
        self._labels = tuple(walk.vocabulary.labels[token] for token in self._tokens)

    def of(self, symbol: str, about: str, like: Tensor, tensors: dict[str, Tensor]) -> Stage:
        walk, is_weight = self._walk, like in self._step.parameters
        flat = {name: self._flat(each.detach(), is_weight) for name, each in tensors.items()}
        height, width = next(iter(flat.values())).shape
        rows: Any = slice(_MOST_ROWS)
        labels = tuple(str(row + 1) * (height > 1) for row in range(height)[rows])
        positions = None
        if not is_weight and height == self._length:
            rows, positions, read = slice(None), range(height), (*walk.read, walk.read[0])
            labels = tuple(f"{read[place]} → {read[place + 1]}" for place in positions)
        elif is_weight and self._is_lookup and height == len(walk.vocabulary):
            rows, labels = self._tokens, self._labels
        names = self._labels if like in self.by_token else ()
        columns: Any = self._tokens if names else slice(_MOST_COLUMNS)
        grids = tuple(Grid(n, each[rows][:, columns], columns=names) for n, each in flat.items())
        title = f"{symbol}  {[*like.shape]}"
        if (shown := grids[0].values.shape) != (height, width):
            about += f" Only {shown[0]} × {shown[1]} of its numbers are drawn."
        marked = walk.position if positions and walk.position in positions else None
        return Stage(title, about, labels, grids, marked, positions)

    def _flat(self, values: Tensor, is_weight: bool) -> np.ndarray:
        length = self._length
        if is_weight or values.dim() == 0:
            rows = values.reshape(len(values) if values.dim() > 1 else 1, -1)
        elif (by_word := by_position(values, length)) is not None and values.dim() < 4:
            rows = by_word
        elif values.dim() > 2 and values.shape[-2] == length:  # heads, side by side
            rows = values.movedim(-2, 0).flatten(1)
        else:
            in_groups = len(values) % length == 0 or values.shape[:2] == (1, length)
            rows = values.reshape(length if in_groups else len(values), -1)
        return rows.double().numpy()
