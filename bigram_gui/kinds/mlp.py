"""A multi-layer perceptron over the embeddings of the last few tokens."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

from bigram_gui.core.errors import BigramError
from bigram_gui.core.setting import seed_setting, setting
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.kinds.layered import (
    LayeredRecipe,
    batch_setting,
    by_size,
    choice_setting,
    decay_setting,
    dropout_setting,
    embedding_setting,
    optimiser_setting,
    peak_rate_setting,
    size_setting,
    transition_batches,
)
from bigram_gui.kinds.recipe import register
from bigram_gui.kinds.training import Offer, steps_setting


@register
@dataclass(frozen=True, kw_only=True)
class MLP(LayeredRecipe):
    """A multi-layer perceptron over embeddings.

    `l2` is AdamW's weight decay. Under plain SGD it weighs a penalty of mean(W²) for each matrix.
    """

    kind: ClassVar[str] = "mlp"
    title: ClassVar[str] = "MLP"
    about: ClassVar[str] = "A small network that looks further back. It makes far better names."
    module: ClassVar[str] = "mlp.MLP"
    order: ClassVar[int] = 40

    context: int | None = size_setting("Context", "How many tokens the network looks back.", 1, 32)
    embedding: int | None = embedding_setting()
    width: int | None = size_setting("Width", "The number of neurons in each layer.", 2, 1024)
    depth: int | None = size_setting("Depth", "The number of hidden layers.", 1, 6)
    dropout: float | None = dropout_setting()
    batch_size: int | None = batch_setting("Transitions", 1, 2048)
    steps: int | None = steps_setting(None)
    learning_rate: float | None = peak_rate_setting()
    l2: float = decay_setting(0.1)
    seed: int = seed_setting()
    activation: str = choice_setting(
        "Activation", "The function that is applied to each neuron’s sum.", "silu", "tanh"
    )
    norm: str = choice_setting(
        "Norm",
        "Whether a layer’s sums are normalised across the layer, across the batch, or not at all.",
        "layer",
        "batch",
        "none",
    )
    optimiser: str = optimiser_setting()
    init_scale: float = setting(
        1.0,
        "Starting scale",
        "Multiplies the starting weights. 1 works well. Try 30 or 0 to see a bad start.",
        0,
        100,
        advanced=True,
        decides=("output_scale",),
    )
    output_scale: float | None = setting(
        None,
        "Output scale",
        "The starting scale of the last layer alone. By default it is the same as the others’.",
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
        lecture = "Three tokens of context, one tanh layer of 200, and plain gradient descent."
        return [
            *super().offers(),
            Offer("lecture-mlp", "The lecture’s MLP", lecture, cls.lecture()),
        ]

    def defaults(self, corpus: Corpus) -> dict[str, Any]:
        plan = by_size(
            corpus,
            context=(4, 8, 8),
            embedding=(12, 16, 16),
            width=(64, 128, 192),
            depth=(1, 2, 3),
            dropout=(0.3, 0.2, 0.0),
            learning_rate=(0.01, 0.008, 0.006),
        )
        plan["output_scale"] = self.init_scale
        if self.optimiser == "sgd":
            plan["learning_rate"] = 0.1
        return plan | transition_batches(corpus, self.batch_size)
