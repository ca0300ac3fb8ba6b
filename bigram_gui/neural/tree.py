"""Which tokens of its context each part of a network's layers has merged."""

import torch
from torch import Tensor, nn

from bigram_gui.core.views.insides import Node, Tree, Walk
from bigram_gui.neural.adapter import Adapter, build, stirred
from bigram_gui.neural.network import Network
from bigram_gui.neural.tracing import by_position, hidden_layers, traced


def tree_of(network: Network, walk: Walk) -> Tree | None:
    """Found by changing one token at a time, and seeing what moves. None without a window."""
    if not network.window:
        return None
    adapter = Adapter(network.blueprint, network.weights)  # its own, since others use the model's
    context, blank = walk.context(network.window), torch.zeros(network.window, dtype=torch.int64)
    with adapter.using():
        values = _levels(adapter.module, torch.tensor(context))
        shaken = build(network.blueprint).eval()  # trained units may be stuck, and not move
        stirred(shaken, len(network.vocabulary))
        still = _levels(shaken, blank)
        changed = [_levels(shaken, ids) for ids in torch.eye(network.window, dtype=torch.int64)]

    def node(level: int, group: int) -> Node:
        moves = (not torch.equal(each[level][group], still[level][group]) for each in changed)
        places = tuple(place for place, moved in enumerate(moves) if moved)
        return Node(places, values[level][group].numpy())

    levels = tuple(
        tuple(node(level, group) for group in range(len(groups)))
        for level, groups in enumerate(values)
    )
    tokens = tuple(walk.vocabulary.labels[token] for token in context)
    return Tree(tokens, levels) if levels else None


def _levels(module: nn.Module, context: Tensor) -> list[Tensor]:
    """Each hidden layer after the whole context, as [groups, units]."""
    with traced(module) as calls:
        module(context[None])
    levels = []
    for call in hidden_layers(calls).values():
        if (rows := by_position(call.output, len(context))) is not None:
            levels.append(rows[-1].view(-1, call.output.shape[-1]))
    return levels
