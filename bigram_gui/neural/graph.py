"""What the views read from a trace: the graph as plain data, and the values of its layers."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import torch
from torch import Tensor, nn

from bigram_gui.core.views.graph import Graph, Node
from bigram_gui.neural.adapter import abilities_of, build
from bigram_gui.neural.blueprint import MAX_WINDOW, Blueprint
from bigram_gui.neural.tracing import ACTIVATIONS, Operation, trace

_SIGNS = {"add": "+", "sub": "−", "mul": "×", "div": "÷", "truediv": "÷", "pow": "^", "matmul": "@"}
_SIGNS_AFTER = {"rsub": "−", "rdiv": "÷", "rtruediv": "÷", "rpow": "^"}  # as in 1 − x


def graph_of(blueprint: Blueprint) -> Graph:
    """A network's graph for any word. Two batches of other sizes tell which axes are B and T."""
    module, reach = build(blueprint).eval(), abilities_of(blueprint).reach
    short, long = min(3, max(1, reach - 1)), min(7, reach)
    axes = {(n * 2 * short, n * 5 * long): f"{n}·B·T" for n in range(2, MAX_WINDOW + 1)}
    axes |= {(2 * short, 5 * long): "B·T", (short, long): "T", (2, 5): "B"}
    with torch.no_grad():
        first, second = (
            trace(module, torch.zeros(shape, dtype=torch.int64))[1]
            for shape in ((2, short), (5, long))
        )
    graph, others = as_graph(first, module, blueprint), {each.key: each for each in second}
    nodes = []
    for node, each in zip(graph.nodes, first, strict=True):
        shapes = each.outputs[0].shape, others.get(each.key, each).outputs[0].shape
        pairs = zip(*shapes, strict=False)
        sizes = [axes.get(pair, str(pair[0]) if pair[0] == pair[1] else "…") for pair in pairs]
        nodes.append(replace(node, shape=f"[{', '.join(sizes)}]"))
    kinds = {group.key: group.kind for each in second for group in each.groups}
    groups = {
        key: group if kinds.get(key, group.kind) == group.kind else replace(group, kind="over T")
        for key, group in graph.groups.items()
    }
    return replace(graph, nodes=tuple(nodes), groups=groups)


def as_graph(operations: list[Operation], module: nn.Module, blueprint: Blueprint) -> Graph:
    """The graph of one trace, with the shapes that it had."""
    sizes = {name: weight.numel() for name, weight in module.named_parameters()}
    lines = dict(enumerate(blueprint.source_text().split("\n"), start=1))
    # A block that holds only other blocks, or one operation, would only add a frame.
    members = Counter(group.key for each in operations for group in each.groups)
    worth_a_frame = {each.groups[-1].key for each in operations if each.groups}
    worth_a_frame = {key for key in worth_a_frame if members[key] > 1}
    worth_a_frame |= {key for key in members if "#" not in key}  # loops, and their steps
    nodes, groups = [], dict[str, Node]()
    for each in operations:
        path: tuple[str, ...] = ()
        for group in each.groups:
            if group.key in worth_a_frame:
                groups[group.key], path = replace(group, groups=path), (*path, group.key)
        nodes.append(
            Node(
                each.key,
                each.name,
                written(each),
                path,
                str([*each.outputs[0].shape]),
                tuple(source.key for source in each.inputs),
                {name: sizes[name] for name in each.weights.values()},
                each.line if each.line in lines else 0,
                lines.get(each.line, "").strip(),
                each.is_named,
            )
        )
    unused = sizes.keys() - {name for node in nodes for name in node.weights}
    return Graph(tuple(nodes), groups, sum(sizes.values()), tuple(sorted(unused)))


def written(operation: Operation) -> str:
    """Its kind, or its sign with its constant: Linear, "+", "÷ 4", "+ mask" or "1 −"."""
    numbers = (each for each in operation.args if type(each) in (int, float))
    constant = next((f"{each:.3g}" for each in numbers), operation.constant)
    if operation.function in _SIGNS_AFTER:
        return f"{constant} {_SIGNS_AFTER[operation.function]}"
    if operation.function in _SIGNS and operation.layer is None:
        parts = [_SIGNS[operation.function], constant]
        is_constant_first = operation.operands[0] not in operation.origins
        return " ".join(parts[::-1] if is_constant_first else parts).strip()
    return "index" if operation.function == "getitem" else operation.kind


def by_name(operations: Iterable[Operation]) -> dict[str, list[Operation]]:
    """Those of one name are the steps of a loop: one layer, at several times."""
    found: dict[str, list[Operation]] = {}
    for each in operations:
        found.setdefault(each.name, []).append(each)
    return found


def over_time(steps: list[Tensor]) -> Tensor:
    """[B, T, …] from the outputs [B, …] of a loop's steps. Of other outputs, the last."""
    shape, *others = {each.shape for each in steps}
    is_one_position = len(shape) == 2 or shape[1:2] == (1,)
    is_over_time = len(steps) > 1 and is_one_position and not others
    return torch.stack(steps, dim=1) if is_over_time else steps[-1]


def by_position(values: Tensor, length: int) -> Tensor | None:
    """[T, units], if the values belong to one word's positions."""
    fits = values.shape[:1] == (length,) or values.shape[:2] == (1, length)
    return values.reshape(length, -1) if fits else None


def hidden_layers(operations: list[Operation]) -> dict[str, list[Operation]]:
    """The activations and recurrent layers, by name. Without those, the inner linear layers."""
    units = [o for o in operations if o.function in ACTIVATIONS or isinstance(o.layer, nn.RNNBase)]
    return by_name(units or [each for each in operations if each.function == "linear"][:-1])
