"""The traced graph: its edges, its loops, its picture's layout, and its DOT."""

import random
import re
import subprocess
import sys
from functools import partial
from itertools import combinations, pairwise

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional as F

from bigram_gui import Own, Transformer
from bigram_gui.core.progress import finish
from bigram_gui.core.views.graph import dot_lines
from bigram_gui.core.views.graph_layout import lay_out
from bigram_gui.core.views.insides import walk_through
from bigram_gui.kinds.examples import EXAMPLES, example
from bigram_gui.neural.adapter import build, weights_of
from bigram_gui.neural.backward import passes_through
from bigram_gui.neural.graph import graph_of
from bigram_gui.neural.network import network_of
from bigram_gui.neural.own_code import Code
from bigram_gui.neural.tracing import trace
from tests.helpers import dataset_of
from tests.neural.helpers import RECIPES

EXAMPLE_KEYS = [f"example {name}" for name in EXAMPLES]
OURS = RECIPES | dict(zip(EXAMPLE_KEYS, map(example, EXAMPLES), strict=True))
WORDS = dataset_of(["abcdefghijklm", "nopqrstuvwxyz"])


def added_in_place(a, b):
    total = a * 1
    total += b
    return total


def written_through_a_view(a, b):
    both = a.exp().clone()
    both[..., :2].copy_(b[..., 2:])
    return both


def filled_in_a_loop(a, b):
    out, state = torch.zeros_like(b), 0
    for t in range(a.shape[1]):
        state = torch.tanh(a[:, t] + state)
        out[:, t] = state
    return out


IN_PLACE = ("add_", "copy_", "__setitem__")


def overwritten(steps):
    """After work in place, autograd still has an edge to what was written over."""
    found = set()
    for step in steps:
        in_place = step.kwargs.get("inplace") or getattr(step.func, "__name__", "") in IN_PLACE
        if in_place and (before := step.origins.get(step.args[0])):
            found |= {before.key, *overwritten([before])}
    return found


MIXES = [
    torch.add,
    torch.mul,
    added_in_place,
    written_through_a_view,
    filled_in_a_loop,
    lambda a, b: 1 - a.view_as(b).to(b),
    lambda a, b: (a @ b.mT).softmax(-1) @ b,
    lambda a, b: torch.cat([a.chunk(2, -1)[0], b[..., 2:]], dim=-1),
    lambda a, b: torch.stack([a, b]).max(dim=0).values,
    lambda a, b: F.relu(a - b, inplace=True),
    lambda a, b: F.pad(a.transpose(1, 2).contiguous(), (1, -1)).mT / (2 + b.sigmoid()),
    lambda a, b: torch.where(torch.arange(4) < 2, a, other=b),
]


class RandomNet(nn.Module):
    """Each step mixes two earlier results. Some go through a layer, and many lead nowhere."""

    def __init__(self, size, seed=0):
        super().__init__()
        pick = random.Random(seed)
        self.table, self.bias = nn.Parameter(torch.randn(size, 4)), nn.Parameter(torch.randn(9, 4))
        self.layers = nn.ModuleList([nn.Linear(4, 4), nn.LayerNorm(4), nn.Identity()])
        self.layers.append(nn.Sequential(nn.Linear(4, 4), nn.ReLU(inplace=True), self.layers[0]))
        self.plan = [
            (pick.choice(MIXES), pick.randrange(n), pick.randrange(n), pick.randrange(4))
            for n in range(2, 10)
        ]

    def forward(self, ids):
        values = [self.table[ids], self.table[ids] + self.bias[: ids.shape[1]]]
        for mix, a, b, layer in self.plan:
            values.append(self.layers[layer](mix(values[a], values[b])))
        return values[-1] + values[-2]


def autograds_inputs(operation, operations, module):
    """Follows autograd's own graph back from an operation, up to other operations and weights."""
    made_by = {y.grad_fn: each for each in operations for y in each.outputs if y.grad_fn}
    weights = {weight: name for name, weight in module.named_parameters()}
    found, seen, waiting = set(), {None}, [y.grad_fn for y in operation.outputs]
    while waiting:
        if (step := waiting.pop()) in seen:
            continue
        seen.add(step)
        if made_by.get(step, operation) is not operation:
            found.add(made_by[step].key)
        elif hasattr(step, "variable"):
            found.add(weights[step.variable])
        else:
            waiting += [earlier for earlier, _ in step.next_functions]
    return found


def module_of(name):
    if isinstance(name, int):
        torch.manual_seed(name)
        return RandomNet(27, name)
    blueprint = blueprint_of(name)
    return blueprint.module_class()(27, **blueprint.arguments).eval()


def blueprint_of(name):
    return finish((OURS[name]).resolved(WORDS)).blueprint(27)


@pytest.mark.parametrize("name", [*OURS, *range(40)])
def test_the_edges_are_autograds_and_tracing_changes_no_gradient(name):
    with torch.random.fork_rng():
        module = module_of(name)
    ids, weights = torch.tensor([[0, 3, 1, 4], [0, 5, 9, 2]]), [*module.parameters()]
    output, operations = trace(module, ids)
    for each in operations:
        sources = {source.key for source in each.inputs if source.outputs[0].requires_grad}
        found = autograds_inputs(each, operations, module)
        sources |= {*each.weights.values()}
        assert sources <= found <= sources | overwritten(each.inputs)
    assert len({each.key for each in operations}) == len(operations)
    traced, plain = (
        torch.autograd.grad(y.sin().sum(), weights, materialize_grads=True)
        for y in (output, module(ids))
    )
    assert all(a.allclose(b, rtol=1e-3, atol=1e-4) for a, b in zip(traced, plain, strict=True))


def edges_of(nodes):
    names = {node.key: node.name for node in nodes}
    return {node.name: [names[key] for key in node.inputs] for node in nodes}


def test_the_transformer_adds_its_embeddings_and_has_both_residuals():
    graph = graph_of(blueprint_of("transformer"))
    edges = edges_of(graph.folded(graph.first_opened()))
    assert (edges["position"], edges["add"]) == ([], ["embedding", "position"])
    assert edges["block.0.gathered"] == ["block.0.softmax", "block.0.attention"]
    assert edges["block.0.add (2)"] == ["add", "block.0.merge"]
    assert edges["block.0.add (3)"] == ["block.0.add (2)", "block.0.narrow"]
    assert (edges["block.1"], edges["norm"]) == (["block.0.add (3)"], ["block.1"])
    assert sum(node.parameters for node in graph.folded([])) == graph.parameters


def test_a_loop_over_time_is_one_node_that_opens_to_its_steps():
    graph = graph_of(blueprint_of("example gru"))
    folded = graph.folded(graph.first_opened())
    assert [node.name for node in folded] == ["ids", "embedding", "loop", "stack", "output"]
    assert (folded[2].kind, folded[2].parameters) == ("over T", 3 * 81 * 64)
    assert edges_of(graph.folded(["loop 1"]))["step 3"] == ["embedding", "step 2"]
    edges = edges_of(graph.folded(["loop 1", "loop 1 @2"]))
    assert (edges["both"], edges["update"]) == (["embedding", "step 1"], ["to_update"])
    state = graph.members("loop 1 @2")[-1]
    assert state.code == "state = update * state + (1 - update) * new"
    assert example("gru").code.text.split("\n")[state.line - 1].strip() == state.code


class TwoLoopsInAStack(nn.Module):
    def __init__(self, size):
        super().__init__()
        self.embedding, self.spare = nn.Embedding(size, size), nn.Parameter(torch.zeros(2))
        self.cells = nn.ModuleList(nn.RNNCell(size, size) for _ in range(2))

    def forward(self, ids):
        x = self.embedding(ids)
        for cell in self.cells:
            states = [None]
            for t in range(ids.shape[1]):
                states.append(cell(x[:, t], states[-1]))
            x = x + torch.stack(states[1:], dim=1)
        return x


def test_a_stack_of_layers_is_no_loop_and_an_unused_weight_is_named():
    graph = graph_of(Own(type("Net", (TwoLoopsInAStack,), {})).blueprint(5))
    kinds = [node.kind for node in graph.folded([])[2:]]
    assert (kinds, graph.unused) == (["over T", "stack", "+"] * 2, ("spare",))


def with_a_middle(middle):
    """The blueprint of a network in which `middle` stands between an embedding and a layer."""

    class Net(nn.Module):
        def __init__(self, size):
            super().__init__()
            self.embedding, self.hidden = nn.Embedding(size, 4), nn.Linear(4, 4)
            self.start, self.output = nn.Parameter(torch.ones(4)), nn.Linear(4, size)

        def forward(self, ids):
            return self.output(middle(self, self.embedding(ids)))

    return Own(Code(Net, allowed=True)).blueprint(27)


def every_step_of(blueprint):
    network = network_of(WORDS.vocabulary, blueprint, weights_of(build(blueprint)), 0, 1)
    walk = walk_through(network, "ab", 0)
    steps = passes_through(network, walk, "").steps
    return {step: passes_through(network, walk, step) for step in steps}


@pytest.mark.parametrize(
    ("middle", "kind", "place"),
    [
        (lambda _, x: torch.from_numpy(np.tanh(x.detach().numpy())), "numpy", "NumPy"),
        (lambda _, x: x + torch.tensor(np.asarray(x.detach())), "numpy", "NumPy"),
        (lambda _, x: x * torch.tensor(x.tolist()), "tolist", "a Python list"),
        (lambda _, x: x / float(x.detach()[0, 0, 0]), "item", "a Python number"),
    ],
)
def test_where_values_leave_pytorch_the_graph_says_that_it_cannot_follow(middle, kind, place):
    graph = graph_of(blueprint := with_a_middle(middle))
    edges = edges_of(graph.nodes)
    assert edges.get("detach", edges[kind]) == ["embedding"]
    assert edges[kind] == ["detach" if "detach" in edges else "embedding"]
    assert f"into {place}. The graph cannot follow them" in graph.caveat
    assert graph.caveat in "".join(dot_lines(graph))
    assert [step for step in every_step_of(blueprint) if kind in step] == [f"forward {kind} 1"]


def test_the_flow_is_followed_through_vmap():
    def one_position(net, row):
        return torch.tanh(net.hidden(row)) * net.start

    mapped = with_a_middle(lambda net, x: torch.vmap(torch.vmap(partial(one_position, net)))(x))
    plain = with_a_middle(one_position)
    graph = graph_of(mapped)
    assert (graph, graph.caveat) == (graph_of(plain), "")
    steps, plain_steps = every_step_of(mapped), every_step_of(plain)
    for step in ("forward tanh 1", "back Embedding 1"):
        ours, theirs = (each[step].stages[0].grids[1].values for each in (steps, plain_steps))
        assert ours == pytest.approx(theirs, abs=1e-6)
    assert "inside vmap" in steps["forward tanh 1"].about


def test_a_loop_whose_only_weight_is_its_start_state_holds_its_first_operation():
    def running_sum(net, x):
        states = [net.start]
        for row in x.unbind(dim=1):
            states.append(torch.tanh(row + states[-1]))
        return torch.stack(states[1:], dim=1)

    graph = graph_of(with_a_middle(running_sum))
    assert [node.name for node in graph.folded([])[1:]] == ["embedding", "loop", "stack", "output"]
    steps = [[node.name for node in graph.members(f"loop 1 @{step}")] for step in (1, 2, 3)]
    assert steps == [["add", "tanh"]] * 3
    assert graph.caveat == "The output does not depend on hidden.bias and hidden.weight."


@pytest.mark.parametrize("name", ["transformer", "wavenet", *EXAMPLE_KEYS, *range(12)])
def test_no_box_covers_another_or_an_arrow_and_a_frame_holds_only_its_own(name):
    def forward(self, ids):
        return self.net(ids)

    def __init__(self, _size):
        nn.Module.__init__(self)
        self.net = module_of(name)

    with torch.random.fork_rng():
        net = type("Net", (nn.Module,), {"__init__": __init__, "forward": forward})
        graph = graph_of(Own(net).blueprint(27) if isinstance(name, int) else blueprint_of(name))
    for opened in (graph.first_opened(), graph.groups):
        nodes = graph.folded(opened)
        widths = {key: len(key) / 2 for key in [*graph.groups, *(node.shape for node in nodes)]}
        places = lay_out(nodes, widths | {node.key: 1 + len(node.name) / 2 for node in nodes})
        assert not any(overlap(*pair) for pair in combinations(places.boxes.values(), 2))
        assert {*places.arrows} == {(key, node.key) for node in nodes for key in node.inputs}
        for (source, reader), points in places.arrows.items():
            assert overlap(places.boxes[source], (*points[0], *points[0]), margin=-1e-6)
            assert overlap(places.boxes[reader], (*points[-1], *points[-1]), margin=-1e-6)
            for (x1, y1), (x2, y2) in pairwise(points):
                leg = min(x1, x2), y1, max(x1, x2), y2
                assert y1 <= y2
                assert not any(overlap(leg, box) for box in places.boxes.values())
        for group, frame in places.frames.items():
            inside = [node for node in nodes if overlap(frame, places.boxes[node.key])]
            assert inside == [node for node in nodes if group in node.groups]


def overlap(a, b, margin=1e-6):
    return all(a[i] + margin < b[i + 2] and b[i] + margin < a[i + 2] for i in (0, 1))


def test_dot_has_every_edge_and_each_layers_name():
    graph = graph_of(finish(Transformer(depth=2).resolved(WORDS)).blueprint(27))
    text = "".join(dot_lines(graph))
    edges = re.findall(r'"(.+)" -> "(.+)"', text)
    assert edges == [(key, node.key) for node in graph.nodes for key in node.inputs]
    assert r'[label="block.1.attention\nLinear\n[B, T, 96]\n3,168 parameters"' in text
    assert text.count("{") == text.count("}") == 3


def test_looking_inside_does_not_import_sympy():
    code = """
import sys, bigram_gui as lab
from bigram_gui.core.views.insides import walk_through
from bigram_gui.core.progress import finish
from bigram_gui.neural.backward import passes_through
from bigram_gui.neural.probing import probe
from bigram_gui.core.text.dataset import WordList, build_dataset
from bigram_gui.core.text.spelling import Spelling
dataset = finish(build_dataset(WordList(["ab", "ba"]), Spelling()))
recipe = finish(lab.Transformer(depth=1).resolved(dataset))
learner = finish(recipe.learner(dataset))
network = learner.snapshot()
probe(learner, network)
walk = walk_through(network, "ab", 0)
for step in passes_through(network, walk, "").steps:
    passes_through(network, walk, step)
sys.exit("sympy" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
