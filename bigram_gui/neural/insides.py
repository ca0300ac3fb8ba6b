"""The layers of a network at work on one word. Each stage is a node of its traced graph."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from bigram_gui.core.arrays import Floats
from bigram_gui.core.models.model import as_contexts
from bigram_gui.core.views.insides import Grid, Insides, Stage, Walk, ending_in_softmax
from bigram_gui.neural.attention import attention_in, trace_word
from bigram_gui.neural.graph import by_name, by_position, hidden_layers, over_time
from bigram_gui.neural.network import Network
from bigram_gui.neural.tracing import Operation

_STATE = "Each row of the state is computed from its token and from the row above."
_GATES = {
    "cell": "The cell is the long-term memory. A vertical stripe is a value that is being kept.",
    "forget gate": "How much of each unit of the cell is kept: 1 is all of it, and 0 none.",
    "input gate": "How much is written to each unit of the cell.",
    "output gate": "How much of each unit of the cell shows in the state.",
    "update gate": "How much of each unit of the old state is kept: 1 is all of it, and 0 none.",
    "reset gate": "How much of the old state is used to work out the new values.",
}


def network_insides(network: Network, walk: Walk) -> Insides:
    """The embeddings, activations, states, gates and heads that a word meets."""
    is_in_reach = walk.shown[-1] < network.adapter.abilities.reach
    with torch.no_grad():
        stages = [*_stages(trace_word(network, walk), walk, network.window)] if is_in_reach else []
    logits = network.logits(as_contexts(walk.context(network.window or walk.position)))[0]
    return ending_in_softmax(walk, stages, logits)


def _stages(operations: list[Operation], walk: Walk, window: int) -> Iterator[Stage]:
    length = walk.shown[-1] + 1
    hidden, attention = hidden_layers(operations), attention_in(operations)
    carried = {s.name for o in operations for s in o.inputs if 0 < s.step == o.step - 1}
    for name, steps in by_name(operations).items():
        step, values = steps[0], over_time([each.outputs[0] for each in steps])
        if step in attention:
            yield _attention(name, attention[step][0]["Softmax"], walk)
        elif (rows := by_position(values, length)) is None:
            continue
        elif step.function in ("embedding", "getitem") and step.weights:
            yield _embeddings(step, rows, walk, window)
        elif isinstance(step.layer, nn.RNNBase):
            yield from _recurrence(step, rows, walk)
        elif name in carried:
            about = _STATE
            yield walk.units(name, about, _shown(rows, walk))
        elif name in hidden:
            about = f"This is {step.kind}, applied to {' and '.join(s.name for s in step.inputs)}."
            yield walk.units(name, about, _shown(rows, walk), shares=step.function == "sigmoid")


def _shown(rows: Tensor, walk: Walk) -> Floats:
    return rows[walk.shown.start :].detach().numpy()


def _embeddings(step: Operation, rows: Tensor, walk: Walk, window: int) -> Stage:
    if window and rows.shape[1] == window * step.outputs[0].shape[-1]:
        return Stage(
            step.name,
            "Each token of the context is looked up as a row of learned numbers. "
            "The rows are then joined end to end.",
            tuple(walk.vocabulary.labels[token] for token in walk.context(window)),
            (Grid("", rows[walk.position].view(window, -1).numpy()),),
        )
    what = "token" if step.inputs else "place in the word"
    about = f"Each {what} is looked up as a row of learned numbers."
    return walk.units(step.name, about, _shown(rows, walk))


def _attention(title: str, shares: Tensor, walk: Walk) -> Stage:
    length = shares.shape[-1]
    later = torch.ones(length, length).triu(1).bool()
    heads = (
        Grid(f"Head {head}", _shown(values, walk), shares=True, columns=walk.read[:length])
        for head, values in enumerate(shares.masked_fill(later, np.nan), start=1)
    )
    about = "Attention: how much each token (a row) looks at itself and earlier ones (the columns)."
    return walk.by_position(title, about, *heads)


def _recurrence(step: Operation, states: Tensor, walk: Walk) -> Iterator[Stage]:
    yield walk.units(f"{step.name}: state", _STATE, _shown(states, walk))
    inputs = step.operands[0].reshape(len(states), -1)
    for name, values in _gates(step.layer, inputs, states).items():
        title = f"{step.name}: {name}"
        yield walk.units(title, _GATES[name], _shown(values, walk), shares=name != "cell")


def _gates(layer: Any, inputs: Tensor, states: Tensor) -> dict[str, Tensor]:
    """torch keeps the gates to itself, so they are worked out again from its states [T, width]."""
    if layer.num_layers > 1 or layer.proj_size or not layer.bias:
        return {}
    before = torch.cat([torch.zeros_like(states[:1]), states[:-1]])
    scores = inputs @ layer.weight_ih_l0.T + layer.bias_ih_l0
    scores += before @ layer.weight_hh_l0.T + layer.bias_hh_l0
    if isinstance(layer, nn.GRU):
        reset, keep, _ = scores.sigmoid().chunk(3, dim=1)
        return {"update gate": keep, "reset gate": reset}
    if not isinstance(layer, nn.LSTM):
        return {}
    write, keep, _, show = scores.sigmoid().chunk(4, dim=1)
    candidates = scores.chunk(4, dim=1)[2].tanh()
    cells = [torch.zeros_like(states[0])]
    for t in range(len(states)):
        cells.append(keep[t] * cells[-1] + write[t] * candidates[t])
    cell = torch.stack(cells[1:])
    return {"cell": cell, "forget gate": keep, "input gate": write, "output gate": show}
