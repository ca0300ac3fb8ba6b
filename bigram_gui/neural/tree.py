"""Which tokens of its context each part of a network's layers has merged."""

import torch
from torch import Tensor, nn

from bigram_gui.core.views.insides import Tree, TreeNode, Walk
from bigram_gui.neural.adapter import Adapter, build, stirred
from bigram_gui.neural.graph import by_position, hidden_layers
from bigram_gui.neural.network import Network
from bigram_gui.neural.tracing import trace


def tree_of(network: Network, walk: Walk) -> Tree | None:
    """The tree of a network that sees a fixed window, or else None.

    What a group of units depends on is found by changing one token at a time.
    """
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

    def node(level: int, group: int) -> TreeNode:
        moves = (not torch.equal(each[level][group], still[level][group]) for each in changed)
        places = tuple(place for place, moved in enumerate(moves) if moved)
        return TreeNode(places, values[level][group].numpy())

    levels = tuple(
        tuple(node(level, group) for group in range(len(groups)))
        for level, groups in enumerate(values)
    )
    tokens = tuple(walk.vocabulary.labels[token] for token in context)
    return Tree(tokens, levels) if levels else None


def _levels(module: nn.Module, context: Tensor) -> list[Tensor]:
    """Each hidden layer after the whole context, as [groups, units]."""
    levels = []
    for steps in hidden_layers(trace(module, context[None])[1]).values():
        output = steps[-1].outputs[0]
        if (rows := by_position(output, len(context))) is not None:
            levels.append(rows[-1].view(-1, output.shape[-1]))
    return levels
