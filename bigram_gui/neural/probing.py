"""One fixed batch on its way through a network and back, for a look at its health."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from bigram_gui.core.arrays import Floats
from bigram_gui.core.views.health import GATE
from bigram_gui.neural.adapter import PADDING, one_thread, seeded
from bigram_gui.neural.backward import gradients_of
from bigram_gui.neural.graph import hidden_layers, over_time
from bigram_gui.neural.learner import Learner
from bigram_gui.neural.network import Network
from bigram_gui.neural.own_code import explaining_errors
from bigram_gui.neural.tracing import ACTIVATIONS, BATCH_NORMS, Operation, trace

_TRANSITIONS, _WORDS = 256, 64


@dataclass(frozen=True, eq=False)
class Probe:
    """What one batch shows of a network. Layers go by their names in the graph, in its order."""

    nonlinearities: dict[str, str]  # by layer: such as "tanh" or "silu", GATE, or "" for none
    activations: dict[str, Floats]  # by layer: [examples, units]
    gradients: dict[str, Floats]  # of the loss, for each of those activations
    weights: dict[str, Floats]  # by parameter
    weight_gradients: dict[str, Floats]


def probe(learner: Learner, network: Network) -> Probe:
    """Send a batch through a network and back, with no dropout. The learner is not a run's."""
    learner.load(network, {})
    learner.module.eval()
    for layer in learner.module.modules():
        if isinstance(layer, BATCH_NORMS):  # as in training, where it sees the batch
            layer.train()

    real = torch.ones(0, dtype=torch.bool)  # which rows are no padding

    def loss_of_a_batch() -> Tensor:
        nonlocal real
        if learner.full_batch:
            return learner.losses(0)[1]
        batch = learner.fixed_batch(_TRANSITIONS if learner.abilities.predicts else _WORDS)
        logits, targets = next(learner.logits_of(batch))
        real = targets != PADDING
        return functional.cross_entropy(logits, targets)

    with one_thread(), seeded(0), explaining_errors():
        loss, operations = trace(learner.module, None, loss_of_a_batch)
        layers = hidden_layers([each for each in operations if each.outputs[0].requires_grad])
        weights = {name: each for name, each in learner.weights.items() if each.requires_grad}
        tensors = [step.outputs[0] for steps in layers.values() for step in steps]
        tensors += weights.values()
        gradients = dict(zip(tensors, gradients_of(loss, tensors), strict=True))

    def by_example(steps: list[Tensor]) -> Floats:
        values = over_time(steps).detach()
        rows = values.reshape(-1, *values.shape[-1:])
        return np.array((rows[real] if len(rows) == len(real) else rows).numpy())

    outputs = {name: [step.outputs[0] for step in steps] for name, steps in layers.items()}
    return Probe(
        {name: _nonlinearity(steps[-1], operations) for name, steps in layers.items()},
        {name: by_example(steps) for name, steps in outputs.items()},
        {name: by_example([gradients[each] for each in steps]) for name, steps in outputs.items()},
        {name: network.weights[name] for name in weights},
        {name: gradients[weight].numpy() for name, weight in weights.items()},
    )


def _nonlinearity(step: Operation, operations: list[Operation]) -> str:
    readers = {each.function for each in operations if step in each.inputs}
    if step.function == "sigmoid" and readers <= {"mul", "rsub", "lerp"}:
        return GATE
    if isinstance(step.layer, nn.RNNBase):
        return "relu" if step.layer.mode == "RNN_RELU" else "tanh"
    return step.function if step.function in ACTIVATIONS else ""
