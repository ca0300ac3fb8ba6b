"""What there is to see inside a network. Each stage follows from the kind of a layer that ran."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from bigram_gui.core.arrays import Floats
from bigram_gui.core.models.model import as_contexts
from bigram_gui.core.text.vocabulary import BOUNDARY
from bigram_gui.core.views.insides import Grid, Insides, Stage, Walk, ending_in_softmax
from bigram_gui.neural.adapter import Adapter
from bigram_gui.neural.network import Network
from bigram_gui.neural.tracing import ACTIVATIONS, Call, by_position, hidden_layers, traced

_GATES = {
    "forget gate": "How much of each unit of the cell is kept: 1 is all of it, and 0 none.",
    "input gate": "How much is written to each unit of the cell.",
    "output gate": "How much of each unit of the cell shows in the state.",
    "update gate": "How much of each unit of the old state is kept: 1 is all of it, and 0 none.",
    "reset gate": "How much say the old state has in the new values.",
}


def network_insides(network: Network, walk: Walk) -> Insides:
    adapter = Adapter(network.blueprint, network.weights)  # its own, since others use the model's
    ids = [BOUNDARY, *walk.ids[: walk.shown[-1]]]
    stages: list[Stage] = []
    if len(ids) <= adapter.abilities.reach:
        with adapter.using():
            with traced(adapter.module) as calls:
                adapter.module(torch.tensor([ids]))
            stages += _stages(calls, walk, network.window)
    logits = network.logits(as_contexts(walk.context(network.window or walk.position)))[0]
    return ending_in_softmax(walk, stages, logits)


def _stages(calls: list[Call], walk: Walk, window: int) -> Iterator[Stage]:
    length = walk.shown[-1] + 1
    hidden = {call: name for name, call in hidden_layers(calls).items()}
    blocks, embeddings, attending = 0, 0, False
    for call in calls:
        shape = tuple(call.output.shape)
        if call.function == "softmax" and shape[0] == 1 and shape[-2:] == (length, length):
            blocks, attending = blocks + 1, True
            yield _attention(f"Block {blocks}: attention", call.output, walk)
        elif (rows := by_position(call.output, length)) is None:
            continue
        elif isinstance(call.layer, nn.Embedding):
            embeddings += 1
            yield _embeddings(call, rows, walk, window, is_first=embeddings == 1)
        elif isinstance(call.layer, nn.RNNBase):
            yield from _recurrence(call, rows, walk)
        elif attending and not call.is_leaf and call.output.shape[-1:] == call.input.shape[-1:]:
            attending = False
            about = "Its input, plus what the heads gathered, plus what a small MLP makes of both."
            yield walk.units(f"Block {blocks}: output", about, _shown(rows, walk))
        elif call in hidden and not attending:
            through = f", put through {call.kind}" if call.function in ACTIVATIONS else ""
            about = f"Each unit is a weighted sum of the stage above{through}."
            yield walk.units(hidden[call], about, _shown(rows, walk))


def _shown(rows: Tensor, walk: Walk) -> Floats:
    return rows[walk.shown.start :].numpy()


def _embeddings(call: Call, rows: Tensor, walk: Walk, window: int, *, is_first: bool) -> Stage:
    if window and rows.shape[1] == window * call.output.shape[-1]:
        return Stage(
            "Embeddings",
            "Each token of the context is looked up as a row of learned numbers. "
            "End to end, the rows are the input.",
            tuple(walk.vocabulary.labels[token] for token in walk.context(window)),
            (Grid("", rows[walk.position].view(window, -1).numpy()),),
        )
    if is_first:
        about = "Each token is looked up as a row of learned numbers."
        return walk.units("Embeddings", about, _shown(rows, walk))
    about = "Another row of learned numbers, such as one for the token's place in the word."
    return walk.units(f"Embeddings: {call.name}", about, _shown(rows, walk))


def _attention(title: str, weights: Tensor, walk: Walk) -> Stage:
    length = weights.shape[-1]
    later = torch.ones(length, length).triu(1).bool()
    by_head = weights.reshape(-1, length, length).masked_fill(later, np.nan)
    heads = (
        Grid(f"Head {head}", _shown(values, walk), shares=True, columns=walk.read[:length])
        for head, values in enumerate(by_head, start=1)
    )
    about = "How much each token (a row) looks at itself and at each earlier one (a column)."
    return walk.by_position(title, about, *heads)


def _recurrence(call: Call, states: Tensor, walk: Walk) -> Iterator[Stage]:
    about = "Each row comes from its token and the row above. The logits come from this alone."
    yield walk.units("State", about, _shown(states, walk))
    for name, values in _gates(call.layer, call.input.reshape(len(states), -1), states).items():
        if name == "cell":
            about = "The long memory. A stripe that runs down is something being remembered."
            yield walk.units("Cell", about, _shown(values, walk))
        else:
            yield walk.units(name.capitalize(), _GATES[name], _shown(values, walk), shares=True)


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
