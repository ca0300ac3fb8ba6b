"""What there is to see inside each kind of network."""

import numpy as np

from bigram_gui.core.arrays import Floats, log_softmax
from bigram_gui.core.models.mlp import MLPNetwork
from bigram_gui.core.models.model import as_contexts, unpadded
from bigram_gui.core.models.networks import TableNetwork, Trace
from bigram_gui.core.models.rnn import RecurrentNetwork
from bigram_gui.core.models.transformer import TransformerNetwork
from bigram_gui.core.views.insides import (
    Grid,
    Insides,
    Stage,
    Walk,
    by_token,
    ending_in_softmax,
    tokens_to_show,
)
from bigram_gui.core.views.slices import slice_contexts

_GATES = {
    "forget gate": "How much of each unit of the cell is kept: 1 is all of it, and 0 none.",
    "input gate": "How much is written to each unit of the cell.",
    "output gate": "How much of each unit of the cell shows in the state.",
    "update gate": "How much of each unit of the old state is kept: 1 is all of it, and 0 none.",
    "reset gate": "How much say the old state has in the new values.",
}


def table_insides(network: TableNetwork, walk: Walk) -> Insides:
    vocabulary, context = walk.vocabulary, walk.context(network.context)
    logits = network.logits(as_contexts(context))[0].astype(np.float64)
    tokens = tokens_to_show(logits, walk.target, context[-1])
    contexts = slice_contexts(context[:-1], tokens, network.context)
    one_hot = (contexts == context).all(axis=1)
    columns = tuple(vocabulary.labels[token] for token in tokens)
    picking = Stage(
        "A one-hot vector picks a row of W",
        "x is 1 for the context and 0 elsewhere, so x @ W is one row of W: the logits.",
        tuple(vocabulary.label(unpadded(row)) for row in contexts.tolist()),
        (
            Grid("x", one_hot[:, None].astype(np.float64), shares=True),
            Grid("W", network.logits(contexts)[:, tokens], columns=columns),
        ),
        int(one_hot.argmax()),
    )

    p = np.exp(log_softmax(logits))
    y = np.zeros(len(p))
    y[walk.target] = 1
    stepped = logits - (p - y)
    new_log_probs = log_softmax(stepped)
    output = by_token(
        walk,
        "p is the row’s softmax, and y what really came. The gradient is p − y; "
        "a step subtracts it from the row.",
        tokens,
        Grid("Logit", logits),
        Grid("p", p, shares=True),
        Grid("y", y, shares=True),
        Grid("p − y", p - y),
        Grid("New logit", stepped),
        Grid("New p", np.exp(new_log_probs), shares=True),
    )
    remark = (
        f"One step on this transition alone, at rate 1, would lower it to "
        f"{abs(new_log_probs[walk.target]):.3f}. Training averages such steps over the list."
    )
    return Insides((picking,), output, tokens, remark)


def mlp_insides(network: MLPNetwork, walk: Walk) -> Insides:
    contexts = as_contexts(*(walk.context(network.context, position) for position in walk.shown))
    trace: Trace = {}
    here = walk.shown.index(walk.position)
    logits = network.forward(contexts, trace)[here]
    embeddings = Stage(
        "Embeddings",
        "Each token of the context is looked up as a row of learned numbers. "
        "End to end, the rows are the input.",
        tuple(walk.vocabulary.labels[token] for token in contexts[here]),
        (Grid("", network.weights["embedding.weight"][contexts[here]]),),
    )
    stages = [embeddings]
    function = "tanh" if network.activation == "tanh" else "SiLU"
    for layer in range(network.depth):
        source = f"layer {layer}" if layer else "the input"
        about = f"Each unit is a weighted sum of {source}, put through {function}."
        stages.append(walk.units(f"Layer {layer + 1}", about, trace[f"layer.{layer}"]))
    return ending_in_softmax(walk, stages, logits)


def recurrent_insides(network: RecurrentNetwork, walk: Walk) -> Insides:
    traces = network.traces(walk.ids[: walk.shown[-1]])
    about = "Each token is looked up as a row of learned numbers."
    stages = [walk.units("Embeddings", about, _stacked(traces, "embedding", walk))]
    about = "Each row comes from its token and the row above. The logits come from this alone."
    stages.append(walk.units("State", about, _stacked(traces, "state", walk)))
    if "cell" in traces[0]:
        about = "The long memory. A stripe that runs down is something being remembered."
        stages.append(walk.units("Cell", about, _stacked(traces, "cell", walk)))
    for gate, about in _GATES.items():
        if gate in traces[0]:
            values = _stacked(traces, gate, walk)
            stages.append(walk.units(gate.capitalize(), about, values, shares=True))
    return ending_in_softmax(walk, stages, traces[walk.position]["logits"][0])


def transformer_insides(network: TransformerNetwork, walk: Walk) -> Insides:
    traces = network.traces(walk.ids[: walk.shown[-1]])
    about = "A learned row for the token, plus a learned row for its place in the word."
    stages = [walk.units("Embeddings", about, _stacked(traces, "input", walk))]
    for layer in range(network.depth):
        block, title = f"block.{layer}", f"Block {layer + 1}"
        attention = np.full((network.heads, len(walk.shown), len(traces)), np.nan)
        for row, position in enumerate(walk.shown):
            attention[:, row, : position + 1] = traces[position][f"{block}.attention"][0]
        heads = (
            Grid(f"Head {head + 1}", values, shares=True, columns=walk.read[: len(traces)])
            for head, values in enumerate(attention)
        )
        about = "How much each token (a row) looks at itself and at each earlier one (a column)."
        stages.append(walk.by_position(f"{title}: attention", about, *heads))
        about = "Its input, plus what the heads gathered, plus what a small MLP makes of both."
        stages.append(walk.units(f"{title}: output", about, _stacked(traces, block, walk)))
    return ending_in_softmax(walk, stages, traces[walk.position]["logits"][0])


def _stacked(traces: list[Trace], layer: str, walk: Walk) -> Floats:
    """[shown positions, units]"""
    return np.concatenate([traces[position][layer] for position in walk.shown])
