import torch

from bigram_gui import MLP, RNN, Neural, Transformer, WaveNet
from bigram_gui.core.progress import finish

SMALL = {"width": 12, "dropout": 0, "seed": 1}
RECIPES = {
    "bigram": Neural(),
    "trigram": Neural(context=2),
    "mlp": MLP(context=3, depth=2, **SMALL),
    "mlp-tanh-sgd": MLP(activation="tanh", norm="none", optimiser="sgd", init_scale=3, **SMALL),
    "mlp-batch-norm": MLP(activation="tanh", norm="batch", **SMALL),
    "wavenet": WaveNet(context=4, **SMALL),
    "lstm": RNN(**SMALL),
    "gru": RNN(cell="gru", **SMALL),
    "plain": RNN(cell="plain", **SMALL),
    "transformer": Transformer(depth=2, heads=3, positions=4, **SMALL),
}


def run_of(recipe, dataset, at_most=None):
    """The resolved recipe, and the state that its run reaches."""
    recipe = finish(recipe.resolved(dataset))
    return recipe, finish(recipe.run(dataset, at_most=at_most))


def learner_of(recipe, dataset):
    torch.set_num_threads(1)
    return finish(finish(recipe.resolved(dataset)).learner(dataset))


def random_network(recipe, dataset):
    """With weights far from the start, where many are 0."""
    learner, generator = learner_of(recipe, dataset), torch.Generator().manual_seed(0)
    for weight in learner.weights.values():
        weight.data.normal_(0, 0.4, generator=generator)
    return learner.snapshot()
