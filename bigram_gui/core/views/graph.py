"""A network's traced graph as plain data: what is computed from what, and in which block."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from bigram_gui.core.errors import listed

LOOP = "loop"
# The calls that take numbers out of PyTorch, where no trace can follow, and where each takes them.
EXITS = {"numpy": "NumPy", "tolist": "a Python list", "item": "a Python number"}


@dataclass(frozen=True)
class Node:
    """One call of a layer or a function, or a folded group of such calls."""

    key: str  # such as "Linear 2", or "Linear 2 @3" in a loop's third step
    name: str  # as the code has it, such as hidden.0.linear. Every page uses it
    kind: str  # such as Linear, tanh or "÷ 4"
    groups: tuple[str, ...] = ()  # the keys of those that it lies in, the outermost first
    shape: str = ""  # of its output, such as [B, T, 64]
    inputs: tuple[str, ...] = ()  # the keys of the nodes whose outputs it reads
    weights: dict[str, int] = field(default_factory=dict)  # how many it reads, by their names
    line: int = 0  # in the network's source, from 1
    code: str = ""
    is_named: bool = True  # by a layer, a variable or a weight, and not just by its function

    @property
    def parameters(self) -> int:
        return sum(self.weights.values())

    def describe(self) -> str:
        count = f", {self.parameters:,} parameters" if self.weights else ""
        return f"{self.name}: {self.kind}{count}, gives {self.shape}"


@dataclass(frozen=True)
class Graph:
    """Everything that leads to a network's output, in the order in which it ran."""

    nodes: tuple[Node, ...]
    groups: dict[str, Node]  # blocks, loops and their steps, by key
    parameters: int  # all of the module's
    unused: tuple[str, ...] = ()  # the weights that do not lead to the output

    @property
    def caveat(self) -> str:
        """What a picture of the graph leaves out, in words. It is empty if nothing is left out."""
        if leaving := next((node for node in self.nodes if node.kind in EXITS), None):
            where = f"Line {leaving.line}" if leaving.line else "The code"
            return (
                f"{where} moves values out of PyTorch, into {EXITS[leaving.kind]}. The graph "
                "cannot follow them there, so arrows may be missing. No gradient flows back "
                "that way."
            )
        if self.unused:
            return f"The output does not depend on {listed([*self.unused], 3)}."
        return ""

    def members(self, key: str) -> list[Node]:
        """The node with this key, or all the nodes of the group with it."""
        return [node for node in self.nodes if key == node.key or key in node.groups]

    def folded(self, opened: Collection[str]) -> list[Node]:
        """The graph in which each group that is not opened is one node."""
        shown_as = {
            node.key: next((key for key in node.groups if key not in opened), node.key)
            for node in self.nodes
        }
        shown = []
        for key, run in groupby(self.nodes, lambda node: shown_as[node.key]):
            members = list(run)
            inputs = dict.fromkeys(shown_as[each] for node in members for each in node.inputs)
            weights = {name: count for node in members for name, count in node.weights.items()}
            inputs.pop(key, None)
            node = self.groups.get(key, members[0])
            shown.append(replace(node, inputs=(*inputs,), weights=weights, shape=members[-1].shape))
        return shown

    def first_opened(self) -> set[str]:
        """The groups to show open at first: the first block of each kind, and no loop."""
        opened: dict[str, str] = {}
        for key, group in self.groups.items():
            if group.name.rpartition(".")[2].split()[0] != LOOP and "@" not in key:
                opened.setdefault(group.kind, key)
        is_small = len(self.nodes) <= 18 and not any("@" in node.key for node in self.nodes)
        return set(self.groups) if is_small else set(opened.values())


def dot_lines(graph: Graph) -> Iterator[str]:
    """The whole graph in Graphviz's DOT language, with a cluster for each group."""
    yield "digraph network {\n"
    yield '  graph [fontname="Helvetica", style=rounded, color=gray, labeljust=l, ranksep=0.25]\n'
    yield '  node [fontname="Helvetica", shape=box, style="rounded,filled"]\n'
    if graph.caveat:
        yield f"  label={_quoted(graph.caveat)}\n"
    for groups, nodes in groupby(graph.nodes, lambda node: node.groups):
        for key in groups:  # a cluster that is opened again takes in more nodes
            label = _quoted(f"{graph.groups[key].name}  {graph.groups[key].kind}")
            yield f"  subgraph {_quoted(f'cluster {key}')} {{ label={label}\n"
        for node in nodes:
            count = f"{node.parameters:,} parameters" if node.weights else ""
            label = _quoted(node.name if node.is_named else "", node.kind, node.shape, count)
            fill = "#dce8fa" if node.weights else "#f1f2f5"
            yield f'  {_quoted(node.key)} [label={label}, fillcolor="{fill}"]\n'
        yield "  }\n" * len(groups)
    for node in graph.nodes:
        yield from (f"  {_quoted(source)} -> {_quoted(node.key)}\n" for source in node.inputs)
    yield "}\n"


def _quoted(*lines: str) -> str:
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"') for line in lines if line)
    return '"' + "\\n".join(escaped) + '"'
