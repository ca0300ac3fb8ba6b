"""One fixed batch on its way through a network and back, for a look at its health."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from bigram_gui.core.arrays import Floats
from bigram_gui.neural.adapter import PADDING, one_thread, seeded
from bigram_gui.neural.learner import Learner
from bigram_gui.neural.network import Network
from bigram_gui.neural.own_code import explaining_errors
from bigram_gui.neural.tracing import ACTIVATIONS, BATCH_NORMS, Call, hidden_layers, traced

_TRANSITIONS, _WORDS = 256, 64


@dataclass(frozen=True, eq=False)
class Probe:
    """Layers are in the order of the way in."""

    nonlinearities: dict[str, str]  # by layer: such as "tanh" or "silu", or "" for none
    activations: dict[str, Floats]  # by layer: [examples, units]
    gradients: dict[str, Floats]  # of the loss, for each of those activations
    weights: dict[str, Floats]  # by parameter
    weight_gradients: dict[str, Floats]


def probe(learner: Learner, network: Network) -> Probe:
    """The learner is one of its own, and not that of a run. There is no dropout."""
    learner.load(network, {})
    learner.module.eval()
    for layer in learner.module.modules():
        if isinstance(layer, BATCH_NORMS):  # as in training, where it sees the batch
            layer.train()

    with one_thread(), seeded(0), explaining_errors(), traced(learner.module) as calls:
        if learner.full_batch:
            loss, real = learner.losses(0)[1], torch.ones(0, dtype=torch.bool)
        else:
            batch = learner.fixed_batch(_TRANSITIONS if learner.abilities.predicts else _WORDS)
            logits, targets = next(learner.logits_of(batch))
            loss, real = functional.cross_entropy(logits, targets), targets != PADDING
    layers = {name: c for name, c in hidden_layers(calls).items() if c.output.requires_grad}
    weights = {name: weight for name, weight in learner.weights.items() if weight.requires_grad}
    outputs = [call.output for call in layers.values()]
    with one_thread():
        found = torch.autograd.grad(loss, [*outputs, *weights.values()], materialize_grads=True)

    def by_example(values: Tensor) -> Floats:
        rows = values.detach().reshape(-1, values.shape[-1])
        return np.array((rows[real] if len(rows) == len(real) else rows).numpy())

    return Probe(
        {name: _nonlinearity(call) for name, call in layers.items()},
        dict(zip(layers, map(by_example, outputs), strict=True)),
        dict(zip(layers, map(by_example, found[: len(layers)]), strict=True)),
        {name: network.weights[name] for name in weights},
        {name: values.numpy() for name, values in zip(weights, found[len(layers) :], strict=True)},
    )


def _nonlinearity(call: Call) -> str:
    if isinstance(call.layer, nn.RNNBase):
        return "relu" if call.layer.mode == "RNN_RELU" else "tanh"
    return call.function if call.function in ACTIVATIONS else ""
