"""A multi-layer perceptron over the embeddings of the last few tokens."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

from bigram_gui.core.errors import BigramError
from bigram_gui.core.models.layers import Shapes
from bigram_gui.core.models.mlp import MLPNetwork, mlp_shapes
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.networks import Network
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.vocabulary import Vocabulary
from bigram_gui.core.views.insides import Insides, Walk
from bigram_gui.core.views.insides_networks import mlp_insides
from bigram_gui.kinds.layered import (
    LayeredRecipe,
    by_size,
    choice_setting,
    decay_setting,
    dropout_setting,
    peak_rate_setting,
    size_setting,
    steps_for,
)
from bigram_gui.kinds.recipe import Tensors, register
from bigram_gui.kinds.setting import seed_setting, setting
from bigram_gui.kinds.training import Offer, steps_setting

if TYPE_CHECKING:
    from bigram_gui.neural.learner import Learner


@register
@dataclass(frozen=True, kw_only=True)
class MLP(LayeredRecipe):
    """A multi-layer perceptron over embeddings.

    `l2` is AdamW's weight decay. Under plain SGD it weighs a penalty of mean(W²) for each matrix.
    """

    kind: ClassVar[str] = "mlp"
    title: ClassVar[str] = "MLP"
    order: ClassVar[int] = 40

    context: int | None = size_setting("Context", "How many tokens it looks back.", 1, 32)
    embedding: int | None = size_setting("Embedding", "How many numbers describe a token.", 2, 128)
    width: int | None = size_setting("Width", "Neurons in each layer.", 2, 1024)
    depth: int | None = size_setting("Depth", "How many layers.", 1, 6)
    dropout: float | None = dropout_setting()
    batch_size: int | None = size_setting(
        "Batch size",
        "Examples in each step: transitions for the MLP, and words for the others.",
        1,
        2048,
    )
    steps: int | None = steps_setting(None)
    learning_rate: float | None = peak_rate_setting()
    l2: float = decay_setting(0.1)
    seed: int = seed_setting()
    activation: str = choice_setting(
        "Activation", "The curve that each neuron’s sum goes through.", "silu", "tanh"
    )
    norm: str = choice_setting(
        "Norm",
        "Keeps a layer’s sums in range: across the layer, across the batch, or not at all.",
        "layer",
        "batch",
        "none",
    )
    optimiser: str = choice_setting(
        "Optimiser",
        "AdamW sizes each weight’s step for it. SGD is the rate times the gradient.",
        "adamw",
        "sgd",
        decides=("learning_rate",),
    )
    init_scale: float = setting(
        1.0,
        "Starting scale",
        "Multiplies the layers’ first weights. 1 is a healthy start; try 30, or 0.",
        0,
        100,
        advanced=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.norm == "batch" and self.batch_size == 1:
            raise BigramError("Batch norm compares a batch’s examples, so it needs at least 2.")

    def __str__(self) -> str:
        return f"MLP, context {self.context}" if self.context else "MLP"

    @classmethod
    def lecture(cls) -> Self:
        """The network of the lecture's second part, with the healthy start of its third."""
        return cls(
            context=3,
            embedding=10,
            width=200,
            depth=1,
            dropout=0,
            batch_size=32,
            steps=200_000,
            learning_rate=0.1,
            l2=0,
            activation="tanh",
            norm="none",
            optimiser="sgd",
        )

    @classmethod
    def offers(cls) -> list[Offer]:
        about = "A small network that looks further back. It makes far better names."
        lecture = "Three tokens of context, one tanh layer of 200, and plain gradient descent."
        return [Offer(cls.title, about, cls()), Offer("The lecture’s MLP", lecture, cls.lecture())]

    def defaults(self, corpus: Corpus) -> dict[str, Any]:
        plan = by_size(
            corpus,
            context=(4, 8, 8),
            embedding=(12, 16, 16),
            width=(64, 128, 192),
            depth=(1, 2, 3),
            dropout=(0.3, 0.2, 0.0),
            batch_size=(64, 128, 256),
            learning_rate=(0.01, 0.008, 0.006),
        )
        if self.optimiser == "sgd":
            plan["learning_rate"] = 0.1
        batch_size = self.batch_size or plan["batch_size"]
        return plan | {"steps": steps_for(20, len(corpus.targets), batch_size, 300, 6500)}

    def learner(self, dataset: Dataset) -> Task["Learner"]:
        from bigram_gui.neural.mlp import MLPLearner  # noqa: PLC0415 - torch takes seconds

        yield Progress("Planning")
        return MLPLearner(
            **self.learner_arguments(dataset, "activation", "optimiser", "init_scale")
        )

    def shapes(self, size: int) -> Shapes:
        return mlp_shapes(size, **self.pick("context", "embedding", "width", "depth", "norm"))

    def with_weights(self, vocabulary: Vocabulary, weights: Tensors) -> MLPNetwork:
        return MLPNetwork(vocabulary, weights, self.activation)

    def penalty(self, network: Network) -> float:
        if self.optimiser != "sgd":
            return 0.0
        matrices = [weight for weight in network.weights.values() if weight.ndim == 2]
        return self.l2 * sum(float((matrix**2).mean()) for matrix in matrices)

    def insides(self, model: Model, walk: Walk) -> Insides:
        assert isinstance(model, MLPNetwork)
        return mlp_insides(model, walk)
