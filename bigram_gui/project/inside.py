"""The ways to look at one word inside a model."""

from dataclasses import dataclass

from bigram_gui.core.errors import BigramError
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.views.attention import Head
from bigram_gui.core.views.graph import Graph
from bigram_gui.core.views.insides import Insides, Passes, Tree, Walk, walk_through
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.neural.network import Network

LAYERS, PASSES, ATTENTION, TREE = "layers", "graph", "attention", "tree"


@dataclass(frozen=True, eq=False)
class Look:
    """What one view has found of one word in a model."""

    walk: Walk
    found: Insides | Passes | list[Head] | Tree | None  # None if the model has no such thing


def look_inside(fitted: Fitted, word: str, position: int, view: str, step: str = "") -> Task[Look]:
    """Follow a word through a model, in one view. `step` is the key of a step of the graph."""
    yield Progress("Looking inside")
    walk, network = walk_through(fitted.model, word, position), _network_in(fitted.model)
    if view == LAYERS:
        return Look(walk, fitted.recipe.insides(fitted.model, walk))
    if network is None:
        return Look(walk, None)
    from bigram_gui.neural import attention, backward, tree  # noqa: PLC0415 - loads torch

    inner = walk if network is fitted.model else walk_through(network, word, position)
    if view == PASSES:
        return Look(walk, backward.passes_through(network, inner, step))
    if view == ATTENTION:
        return Look(walk, attention.heads_of(network, inner) or None)
    return Look(walk, tree.tree_of(network, inner))


def graph_of_model(fitted: Fitted) -> Task[Graph]:
    """The traced graph of a model's network. Of a blend's networks, it is the last one's."""
    if (network := _network_in(fitted.model)) is None:
        raise BigramError(f"“{fitted.name}” has no network, so it has no graph. Choose a network.")
    yield from network.warm_up()
    from bigram_gui.neural.graph import graph_of  # noqa: PLC0415 - loads torch

    return graph_of(network.blueprint)


def _network_in(model: Model) -> Network | None:
    """The network in a model. Of a blend's, it is the last."""
    return next((each for each in reversed(model.leaves()) if isinstance(each, Network)), None)
