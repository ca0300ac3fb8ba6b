"""A multi-layer perceptron over token embeddings. An example is one transition."""

import torch
from torch import Tensor
from torch.nn import functional

from bigram_gui.core.arrays import Ints
from bigram_gui.core.models.layers import NORM_EPSILON, Shapes
from bigram_gui.core.models.mlp import MLPNetwork
from bigram_gui.core.models.networks import Network
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.vocabulary import Vocabulary
from bigram_gui.neural.batches import as_ids
from bigram_gui.neural.layered import LayeredLearner, copies
from bigram_gui.neural.learner import Layers
from bigram_gui.neural.optimisers import SGD, AdamW

_MOMENTUM = 0.05  # the share that each batch has in batch norm's running statistics


class MLPLearner(LayeredLearner):
    """`shapes` says which norm there is. `init_scale` multiplies the layers' first weights."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        corpus: Corpus,
        shapes: Shapes,
        *,
        dropout: float,
        weight_decay: float,
        batch_size: int,
        seed: int,
        activation: str = "silu",
        optimiser: str = "adamw",
        init_scale: float = 1.0,
    ) -> None:
        self.nonlinearity = activation
        self._vocabulary, self._init_scale = vocabulary, init_scale
        self._plain_descent = optimiser == "sgd"
        self.checks_early = self._plain_descent  # with AdamW, its seeded results are promised
        self._depth = sum(name.startswith("linear.") for name in shapes) // 2
        context = shapes["linear.0.weight"][1] // shapes["embedding.weight"][1]
        self._contexts, self._targets = corpus.contexts(context), corpus.targets
        self._statistics: dict[str, Tensor] = {}  # batch norm's, which are measured, not learned
        for name, shape in shapes.items():
            if name.endswith(".mean"):
                self._statistics[name] = torch.zeros(shape)
            elif name.endswith(".variance"):
                self._statistics[name] = torch.ones(shape)
        super().__init__(
            {name: shape for name, shape in shapes.items() if name not in self._statistics},
            corpus.transition_weights,
            dropout=dropout,
            weight_decay=weight_decay,
            batch_size=batch_size,
            seed=seed,
        )

    def _nll(self, batch: Ints, layers: Layers, *, training: bool) -> Tensor:
        contexts = as_ids(self._contexts[batch])  # [B, context]
        x = functional.embedding(contexts, self.weights["embedding.weight"]).flatten(1)
        for layer in range(self._depth):
            x = self._linear(x, f"linear.{layer}")  # [B, width]
            x = self._norm(x, f"norm.{layer}", training)
            x = torch.tanh(x) if self.nonlinearity == "tanh" else functional.silu(x)
            layers[f"Layer {layer + 1}"] = x
            if training:
                x = self._dropout(x)
        return functional.cross_entropy(self._linear(x, "output"), as_ids(self._targets[batch]))

    def _norm(self, x: Tensor, layer: str, training: bool) -> Tensor:
        if self._statistics:
            mean = variance = None  # a probe leaves them alone
            if training:
                mean = self._statistics[f"{layer}.mean"]
                variance = self._statistics[f"{layer}.variance"]
            scale, shift = self._pair(layer)
            return functional.batch_norm(
                x, mean, variance, scale, shift, training=True, momentum=_MOMENTUM, eps=NORM_EPSILON
            )
        if f"{layer}.weight" in self.weights:
            return self._layer_norm(x, layer)
        return x

    def losses(self) -> tuple[Tensor, Tensor]:
        nll, loss = super().losses()
        if self._plain_descent and self._weight_decay:  # the neural bigram's penalty
            matrices = [weight for weight in self.weights.values() if weight.dim() == 2]
            loss = nll + self._weight_decay * sum(matrix.square().mean() for matrix in matrices)
        return nll, loss

    def schedule(self, fraction: float) -> float:
        if self._plain_descent:
            return 1.0 if fraction < 0.5 else 0.1  # as in the lecture
        return super().schedule(fraction)

    def snapshot(self) -> MLPNetwork:
        weights = copies(self.weights | self._statistics)
        return MLPNetwork(self._vocabulary, weights, self.nonlinearity)

    def load(self, network: Network) -> None:
        super().load(network)
        self._statistics = {name: torch.tensor(network.weights[name]) for name in self._statistics}

    def _new_optimiser(self) -> AdamW | SGD:
        return SGD(self.weights.values()) if self._plain_descent else super()._new_optimiser()

    def _spread(self, name: str, inputs: int) -> float:
        spread = super()._spread(name, inputs)
        return spread if name == "embedding.weight" else spread * self._init_scale
