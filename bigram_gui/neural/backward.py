"""One word as a small batch: forward through a network, and back, one operation at a time."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from bigram_gui.core.errors import listed
from bigram_gui.core.text.vocabulary import BOUNDARY
from bigram_gui.core.views.insides import MOST_EXAMPLES, Grid, Passes, Stage, Walk
from bigram_gui.neural import formulas
from bigram_gui.neural.adapter import Adapter
from bigram_gui.neural.graph import as_graph, by_name, by_position, over_time
from bigram_gui.neural.network import Network
from bigram_gui.neural.tracing import BATCH_NORMS, Operation, map_tensors, tensors_in, trace

_MOST_ROWS, _MOST_COLUMNS, _MOST_TOKENS = 8, 128, 32


@dataclass(frozen=True, eq=False)
class _Maths:
    """An operation in symbols. Where a formula is known: each operand's gradient by it."""

    forward: str
    symbols: dict[Any, str]
    gradients: dict[Any, tuple[str, Tensor]] = field(default_factory=dict)
    terms: dict[str, Tensor] = field(default_factory=dict)  # all else that those formulas use
    remark: str = ""


def _rows(values: Tensor) -> Tensor:
    return values.reshape(-1, values.shape[-1])


def _cross_entropy(step: Operation, _dy: Tensor) -> _Maths:
    logits, targets = step.args
    found = formulas.cross_entropy_backward(logits, targets)
    formula = "(softmax(logits) − one_hot(targets)) / N"
    forward = "loss = the mean over the rows of −log softmax(logits)[target]"
    one_hot = functional.one_hot(targets, logits.shape[1])
    terms = {"softmax(logits)": logits.softmax(dim=1), "one_hot(targets)": one_hot}
    remark = f"N, the number of rows, is {len(logits)}."
    return _Maths(forward, {logits: "logits"}, {logits: (formula, found)}, terms, remark)


def _linear(step: Operation, dy: Tensor) -> _Maths:
    x, W, b = step.argument(0, "input"), step.argument(1, "weight"), step.argument(2, "bias")
    dx, dW, db = formulas.linear_backward(_rows(x), _rows(W), dy.reshape(len(_rows(x)), -1))
    found = {x: ("dy @ W", dx), W: ("dy.T @ x", dW), b: ("dy.sum(0)", db)}
    forward = "y = x @ W.T" + " + b" * (b is not None)
    return _Maths(forward, {x: "x", W: "W", b: "b"}, found, {"W": W, "x": x})


def _product(step: Operation, dy: Tensor) -> _Maths | None:
    a, b = step.operands[:2]
    if min(a.dim(), b.dim()) < 2:
        return None
    x, W = ("x", "W") if b in step.weights else ("a", "b")  # as the lecture writes a layer
    found = {a: (f"dy @ {W}.T", dy @ b.mT), b: (f"{x}.T @ dy", a.mT @ dy)}
    return _Maths(f"y = {x} @ {W}", {a: x, b: W}, found, {W: b, x: a})


def _arithmetic(step: Operation, dy: Tensor) -> _Maths | None:
    if step.kwargs or len(step.args) != 2:
        return None
    a, b = step.args[::-1] if step.function == "rsub" else step.args
    A, B = (s if isinstance(each, Tensor) else f"{each:.3g}" for s, each in (("a", a), ("b", b)))
    terms, remark = {}, ""
    if step.function == "add":
        sign, found = "+", {a: ("dy", dy), b: ("dy", dy)}
        remark = "A sum hands its gradient back to each side unchanged."
    elif step.function in ("sub", "rsub"):
        sign, found = "−", {a: ("dy", dy), b: ("−dy", -dy)}
    elif step.function == "mul":
        sign, found = "×", {a: (f"{B} × dy", b * dy), b: (f"{A} × dy", a * dy)}
        terms = {"b": b, "a": a}
    else:
        sign, found = "/", {a: (f"dy / {B}", dy / b), b: ("−a / b² × dy", -a * dy / b**2)}
        terms = {"b": b, "a": a} if isinstance(b, Tensor) else {}
    return _Maths(f"y = {A} {sign} {B}", {a: A, b: B}, found, terms, remark)


def _tanh(step: Operation, dy: Tensor) -> _Maths:
    y = (x := step.operands[0]).tanh()
    found = {x: ("(1 − y²) × dy", formulas.tanh_backward(y, dy))}
    return _Maths("y = tanh(x)", {x: "x"}, found, {"y": y, "1 − y²": 1 - y**2})


def _sigmoid(step: Operation, dy: Tensor) -> _Maths:
    y = (x := step.operands[0]).sigmoid()
    found = {x: ("y × (1 − y) × dy", y * (1 - y) * dy)}
    return _Maths("y = sigmoid(x)", {x: "x"}, found, {"y": y, "y × (1 − y)": y * (1 - y)})


def _relu(step: Operation, dy: Tensor) -> _Maths:
    x = step.operands[0]
    return _Maths("y = max(x, 0)", {x: "x"}, {x: ("(x > 0) × dy", (x > 0) * dy)}, {"x > 0": x > 0})


def _softmax(step: Operation, dy: Tensor) -> _Maths | None:
    if (axis := step.argument(1, "dim")) is None:
        return None
    y = (x := step.operands[0]).softmax(axis)
    total = (y * dy).sum(axis, keepdim=True)
    found = {x: ("y × (dy − sum(y × dy))", y * (dy - total))}
    return _Maths("y = exp(x) / sum(exp(x))", {x: "x"}, found, {"y": y, "sum(y × dy)": total})


def _batch_norm(step: Operation, dy: Tensor) -> _Maths | None:
    if not step.argument(5, "training"):
        return None
    x, gain, bias = step.argument(0, "input"), step.argument(3, "weight"), step.argument(4, "bias")
    last = x.movedim(1, -1)  # the units are its second axis
    eps, scale = step.argument(7, "eps", 1e-5), torch.ones(()) if gain is None else gain
    dx, dgain, dbias = formulas.batch_norm_backward(
        _rows(last), scale, _rows(dy.movedim(1, -1)), eps
    )
    formula = "gain / std × (dy − mean(dy) − z × mean(dy × z))"
    found = {
        x: (formula, dx.view(last.shape).movedim(-1, 1)),
        gain: ("(dy × z).sum(0)", dgain),
        bias: ("dy.sum(0)", dbias),
    }
    forward = "y = gain × z + bias, with z = (x − mean) / std"
    remark = "The mean and std are over this batch, as in training, so each row affects the others."
    std = (_rows(last).var(0, correction=0) + eps).sqrt()
    terms = {"z": ((last - _rows(last).mean(0)) / std).movedim(-1, 1), "std": std, "gain": gain}
    return _Maths(forward, {x: "x", gain: "gain", bias: "bias"}, found, terms, remark)


def _embedding(step: Operation, dy: Tensor) -> _Maths | None:
    ids, C = step.args[:2] if step.function == "embedding" else step.args[::-1]
    is_plain = isinstance(ids, Tensor) and ids.dtype == torch.int64 and C.dim() == 2
    if not is_plain or step.kwargs.get("scale_grad_by_freq"):
        return None
    found = formulas.embedding_backward(ids.flatten(), C, _rows(dy))
    if (padding := step.kwargs.get("padding_idx")) is not None:
        found[padding] = 0  # torch holds that row still
    formula = "for each token, the sum of its rows of dy"
    return _Maths("y = C[ids]", {ids: "ids", C: "C"}, {C: (formula, found)}, {"ids": ids})


_KNOWN: dict[str, Callable[[Operation, Tensor], _Maths | None]] = {
    "cross_entropy": _cross_entropy,
    "linear": _linear,
    "tanh": _tanh,
    "sigmoid": _sigmoid,
    "relu": _relu,
    "softmax": _softmax,
    "batch_norm": _batch_norm,
    **dict.fromkeys(["matmul", "mm", "bmm"], _product),
    **dict.fromkeys(["add", "sub", "rsub", "mul", "div"], _arithmetic),
    **dict.fromkeys(["embedding", "getitem"], _embedding),
}


def _maths_of(step: Operation, dy: Tensor) -> _Maths:
    with torch.no_grad():  # so a formula cannot lean on autograd
        formula = _KNOWN.get(step.function) if step.func and not dy.is_complex() else None
        if formula and (maths := formula(step, dy)):
            return maths
    inputs = iter(["x", *(f"x{number}" for number in range(2, 2 + len(step.operands)))])
    symbols = {
        each: origin.split(".")[-1] if isinstance(origin, str) else next(inputs)
        for each, origin in step.origins.items()
    }
    remark = "Dropout is switched off outside training." if step.function == "dropout" else ""
    if step.func is None:
        remark = "This runs inside vmap, for one slice at a time, so it has no backward step here."
    return _Maths(f"y = {step.kind}({', '.join(symbols.values())})", symbols, remark=remark)


def _has_gradients(tensor: Tensor) -> bool:
    return tensor.is_floating_point() or tensor.is_complex()


def _widened(tensor: Tensor) -> Tensor:
    return tensor.to(torch.promote_types(tensor.dtype, torch.float64), copy=True)


def _in_float64(step: Operation) -> Operation:
    """So that a formula and autograd agree to many digits."""
    copies = {each: _widened(each) for each in step.operands if _has_gradients(each)}
    for each in copies.keys() & step.origins.keys():
        copies[each].requires_grad_()
    args, kwargs = map_tensors(lambda each: copies.get(each, each), (step.args, step.kwargs))
    origins = {copies.get(each, each): origin for each, origin in step.origins.items()}
    return replace(step, args=args, kwargs=kwargs, origins=origins)


def _by_autograd(step: Operation, arriving: list[Tensor]) -> dict[Tensor, Tensor]:
    """Through this operation alone, though a weight or an input may be used elsewhere too."""
    args, kwargs = map_tensors(torch.clone, (step.args, step.kwargs))  # it may work in place
    outputs = tensors_in(step.func(*args, **kwargs)) or [args[0]]
    pairs = zip(outputs, arriving, strict=True)
    total = torch.stack([(y * dy.conj()).real.sum() for y, dy in pairs]).sum()
    inputs = [each for each in step.operands if each.requires_grad]
    return dict(zip(inputs, gradients_of(total, inputs), strict=True))


def gradients_of(loss: Tensor, tensors: list[Tensor]) -> list[Tensor]:
    """The loss's gradient for each tensor, which is 0 for one that no gradient reaches."""
    reached = [each for each in tensors if each.requires_grad]
    found = iter(torch.autograd.grad(loss, reached, materialize_grads=True) if reached else ())
    return [next(found).to_dense() if t.requires_grad else torch.zeros_like(t) for t in tensors]


def passes_through(network: Network, walk: Walk, wanted: str) -> Passes:
    """A word's way to its loss and back, with the step `wanted` in full, or else the first."""
    adapter = Adapter(network.blueprint, network.weights)  # its own, since others use the model's
    module, length = adapter.module, min(len(walk.ids) + 1, MOST_EXAMPLES, adapter.abilities.reach)
    word = torch.tensor([BOUNDARY, *walk.ids, BOUNDARY])
    ids, targets = word[None, :length].clone(), word[1 : length + 1]
    for layer in module.modules():
        layer.training = isinstance(layer, BATCH_NORMS)  # it sees the batch; nothing drops out
    with adapter.using(), torch.enable_grad():
        loss, operations = trace(
            module, ids, lambda: functional.cross_entropy(module(ids)[0], targets)
        )
        operations[-1].name, operations[-1].is_named = "loss", True
        graph = as_graph(operations, module, network.blueprint)
        steps = [f"forward {each.key}" for each in operations]
        backward = (o for o in reversed(operations) if o.func and o.outputs[0].requires_grad)
        steps += [f"back {each.key}" for each in backward]
        way, _, key = wanted.partition(" ")
        if wanted not in steps and key not in graph.groups:
            way, key = "forward", next((o for o in operations if o.weights), operations[0]).key
        keys, cards = {node.key for node in graph.members(key)}, _Cards(walk, length, operations)
        members = [each for each in operations if each.key in keys]
        if key in graph.groups or members[0].function == "input":
            about, stages = _overview(cards, members, loss)
        else:
            about, stages = _one_step(cards, members[0], loss, is_back=way == "back")
    if length <= len(walk.ids):
        about += f" The batch holds only the first {length} transitions."
    return Passes(graph, tuple(steps), f"{way} {key}", about, tuple(stages))


def _overview(cards: "_Cards", members: list[Operation], loss: Tensor) -> tuple[str, list[Stage]]:
    """Of a block or a loop: what its code keeps in variables, and what comes out of it."""
    named = [each for each in members if each.is_named and each.layer is None and each.inputs]
    shown = by_name([*(each for each in named if each.name != members[-1].name)])
    shown = {members[-1].name: by_name(members)[members[-1].name]} | shown
    outputs = [step.outputs[0] for steps in shown.values() for step in steps]
    arriving, stages = iter(gradients_of(loss, outputs)), []
    for name, steps in shown.items():
        values = over_time([step.outputs[0] for step in steps])
        gradients = over_time([next(arriving) for _ in steps])
        stages.append(cards.output(name, steps[0], values, gradients))
    if members[0].function == "input":
        return "The network’s input is the id of the token at each position.", stages
    return "The first card shows its output. Any others show the variables in its code.", stages


def _one_step(
    cards: "_Cards", traced: Operation, loss: Tensor, *, is_back: bool
) -> tuple[str, list[Stage]]:
    step, dy = _in_float64(traced), [*map(_widened, gradients_of(loss, traced.outputs))]
    maths, is_loss = _maths_of(step, dy[0]), step.function == "cross_entropy"
    about = f"Going forward, this step computed {maths.forward}. {maths.remark}".strip()
    symbols = {each: name for each, name in maths.symbols.items() if isinstance(each, Tensor)}

    def term(name: str, tensor: Tensor) -> Stage:
        origin = step.origins.get(tensor)
        source = f"This is the learned parameter {origin}." if isinstance(origin, str) else ""
        if isinstance(origin, Operation):
            source = f"This comes from the box “{origin.name}”."
        return cards.of(name, source, step, tensor, {"": tensor})

    if not is_back:
        output = cards.output("loss" if is_loss else "y", traced, traced.outputs[0], dy[0])
        return about, [output, *(term(name, tensor) for tensor, name in symbols.items())]
    autograd, stages = _by_autograd(step, dy), []
    for tensor in filter(autograd.__contains__, symbols):
        title, says, grids = f"d{symbols[tensor]}", "Autograd computed it.", {"": autograd[tensor]}
        formula, found = maths.gradients.get(tensor, ("", None))
        if found is not None:
            if found.numel() != tensor.numel():  # it was broadcast, and so used several times
                formula, found = f"{formula}, summed", found.sum_to_size(tensor.shape)
            grids = {"By the formula": found.reshape(tensor.shape), "By autograd": autograd[tensor]}
            gap = float(torch.sub(*grids.values()).abs().max())
            says = f"The two results differ by at most {gap:.1g}." if gap else "Both results agree."
        origin = step.origins[tensor]
        target = origin if isinstance(origin, str) else origin.name
        says = f"This gradient goes back to {target}. {says}"
        stage = cards.of(title, says, step, tensor, grids)
        stages.append(replace(stage, title=f"{stage.title}  =  {formula}") if formula else stage)
    if not is_loss:
        readers = [*dict.fromkeys(each.name for each in cards.operations if traced in each.inputs)]
        says = "This is the sum of the gradients" if len(readers) > 1 else "This is the gradient"
        stages.append(cards.of("dy", f"{says} from {listed(readers)}.", traced, dy[0], {"": dy[0]}))
    stages += [term(name, each) for name, each in maths.terms.items() if isinstance(each, Tensor)]
    return f"{about} A d before a name means the gradient of the loss for that tensor.", stages


class _Cards:
    """Lays a tensor of any shape out as a grid, with the word's transitions or tokens as labels."""

    def __init__(self, walk: Walk, length: int, operations: list[Operation]) -> None:
        self._walk, self._length, self.operations = walk, length, operations
        others = (token for token in range(len(walk.vocabulary)) if token not in walk.ids[:length])
        in_word = [*dict.fromkeys([*walk.ids[:length], *others])]
        self._tokens = sorted(in_word[:_MOST_TOKENS])
        self._labels = tuple(walk.vocabulary.labels[token] for token in self._tokens)

    def output(self, symbol: str, step: Operation, values: Tensor, gradients: Tensor) -> Stage:
        """What an operation gave, beside the loss's gradient for that."""
        if step.function == "cross_entropy" or not values.requires_grad:
            return self.of(symbol, "", step, values, {"": values})
        about = "The gradient says how fast the loss would rise with each value." * (symbol == "y")
        stage = self.of(symbol, about, step, values, {"Values": values, "Gradient": gradients})
        shown = replace(stage.grids[0], shares=step.function in ("sigmoid", "softmax"))
        return replace(stage, grids=(shown, stage.grids[1]))

    def of(
        self, symbol: str, about: str, step: Operation, like: Tensor, tensors: dict[str, Tensor]
    ) -> Stage:
        walk, is_weight, loss = self._walk, like in step.weights, self.operations[-1]
        flat = {name: self._flat(each.detach(), is_weight) for name, each in tensors.items()}
        height, width = next(iter(flat.values())).shape
        rows: Any = slice(_MOST_ROWS)
        labels = tuple(str(row + 1) * (height > 1) for row in range(height)[rows])
        positions = None
        reads_tokens = any(each.function in ("input", "one_hot") for each in step.inputs)
        if not is_weight and height == self._length:
            rows, positions, read = slice(None), range(height), (*walk.read, walk.read[0])
            labels = tuple(f"{read[place]} → {read[place + 1]}" for place in positions)
        elif is_weight and reads_tokens and height == len(walk.vocabulary):
            rows, labels = self._tokens, self._labels
        # The logits have a column for each token, and so does all that the loss makes of them.
        is_logits = step.key == loss.key or (step in loss.inputs and like not in {*step.operands})
        names = self._labels if is_logits and width == len(walk.vocabulary) else ()
        columns: Any = self._tokens if names else slice(_MOST_COLUMNS)
        grids = tuple(Grid(n, each[rows][:, columns], columns=names) for n, each in flat.items())
        title = f"{symbol}  {[*like.shape]}"
        if (shown := grids[0].values.shape) != (height, width):
            about += f" Only {shown[0]} × {shown[1]} of its numbers are drawn."
        marked = walk.position if positions and walk.position in positions else None
        return Stage(title, about.strip(), labels, grids, marked, positions)

    def _flat(self, values: Tensor, is_weight: bool) -> np.ndarray:
        length = self._length
        if values.is_complex():  # as in rotary positions
            values = torch.view_as_real(values.resolve_conj())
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
