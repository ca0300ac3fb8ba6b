"""A small causal transformer, in which each token attends to those before it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from bigram_gui.core.errors import BigramError
from bigram_gui.core.models.layers import Shapes
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.transformer import TransformerNetwork, transformer_shapes
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.core.text.vocabulary import Vocabulary
from bigram_gui.core.views.insides import Insides, Walk
from bigram_gui.core.views.insides_networks import transformer_insides
from bigram_gui.kinds.layered import (
    LayeredRecipe,
    by_size,
    decay_setting,
    dropout_setting,
    peak_rate_setting,
    size_setting,
    word_batches,
)
from bigram_gui.kinds.recipe import Tensors, register
from bigram_gui.kinds.setting import seed_setting, setting
from bigram_gui.kinds.training import Offer, steps_setting

if TYPE_CHECKING:
    from bigram_gui.neural.learner import Learner


@register
@dataclass(frozen=True, kw_only=True)
class Transformer(LayeredRecipe):
    """A causal transformer. `batch_size` counts words, and `l2` is AdamW's weight decay."""

    kind: ClassVar[str] = "transformer"
    title: ClassVar[str] = "Transformer"
    order: ClassVar[int] = 60

    width: int | None = size_setting("Width", "How many numbers describe each token.", 2, 256)
    depth: int | None = size_setting("Depth", "How many blocks.", 1, 6)
    heads: int = setting(
        4,
        "Heads",
        "How many ways each block looks back at once. They share the width equally.",
        1,
        8,
        whole=True,
        advanced=True,
    )
    positions: int | None = size_setting(
        "Positions",
        "How many places in a word have a vector of their own. Later ones share the last.",
        1,
        MAX_WORD_TOKENS + 1,
    )
    dropout: float | None = dropout_setting()
    batch_size: int | None = size_setting("Batch size", "Words in each step.", 1, 512)
    steps: int | None = steps_setting(None)
    learning_rate: float | None = peak_rate_setting()
    l2: float | None = decay_setting(None)
    seed: int = seed_setting()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.width and self.width % self.heads:
            raise BigramError(
                f"{self.heads} heads cannot share a width of {self.width} equally. "
                f"Make it {self._shareable(self.width)}."
            )

    @classmethod
    def offers(cls) -> list[Offer]:
        about = "A tiny GPT: each letter looks back at the earlier ones that matter to it."
        return [Offer(cls.title, about, cls())]

    def defaults(self, corpus: Corpus) -> dict[str, Any]:
        plan = by_size(
            corpus,
            width=(32, 48, 64),
            depth=(1, 2, 3),
            dropout=(0.3, 0.1, 0.0),
            l2=(1.0, 0.3, 0.1),
        )
        plan |= word_batches(corpus, self.batch_size, (230, 400, 920), most_steps=2600)
        return plan | {
            "width": self._shareable(plan["width"]),
            "positions": int(corpus.steps.max()),
            "learning_rate": 0.008,
        }

    def _shareable(self, width: int) -> int:
        return max(self.heads, width - width % self.heads)

    def learner(self, dataset: Dataset) -> Task["Learner"]:
        from bigram_gui.neural.transformer import TransformerLearner  # noqa: PLC0415 - torch takes seconds

        yield Progress("Planning")
        return TransformerLearner(**self.learner_arguments(dataset, "depth", "heads"))

    def shapes(self, size: int) -> Shapes:
        return transformer_shapes(size, **self.pick("positions", "width", "depth"))

    def with_weights(self, vocabulary: Vocabulary, weights: Tensors) -> TransformerNetwork:
        return TransformerNetwork(vocabulary, weights, self.heads)

    def insides(self, model: Model, walk: Walk) -> Insides:
        assert isinstance(model, TransformerNetwork)
        return transformer_insides(model, walk)
