"""A multi-layer perceptron over the embeddings of the last few tokens."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

from bigram_gui.core.models.networks import MLPNetwork, Network, mlp_shapes
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.vocabulary import Vocabulary
from bigram_gui.kinds.recipe import Tensors, register
from bigram_gui.kinds.setting import seed_setting, setting
from bigram_gui.kinds.training import MAX_PENALTY, NetworkRecipe, Offer, rate_setting, steps_setting

if TYPE_CHECKING:
    from bigram_gui.neural.learner import Learner

# A short list gets a small network, more dropout and few steps, so that it cannot memorise.
_NAMES = ("context", "embedding", "width", "depth", "dropout", "batch_size", "learning_rate")
_UP_TO_TRANSITIONS = {
    10_000: (4, 12, 64, 1, 0.3, 64, 0.01),
    80_000: (8, 16, 128, 2, 0.2, 128, 0.008),
    math.inf: (8, 16, 192, 3, 0.0, 256, 0.006),
}
_PASSES, _FEWEST_STEPS, _MOST_STEPS = 20, 300, 6500


def _size(label: str, about: str, low: int, high: int) -> Any:
    return setting(None, label, about, low, high, whole=True, advanced=True)


@register
@dataclass(frozen=True, kw_only=True)
class MLP(NetworkRecipe):
    """A multi-layer perceptron over embeddings. `l2` is AdamW's weight decay."""

    kind: ClassVar[str] = "mlp"
    title: ClassVar[str] = "MLP"
    order: ClassVar[int] = 40
    needs_validation: ClassVar[bool] = True

    context: int | None = _size("Context", "How many tokens it looks back.", 1, 32)
    embedding: int | None = _size("Embedding", "How many numbers describe a token.", 2, 128)
    width: int | None = _size("Width", "Neurons in each layer.", 2, 1024)
    depth: int | None = _size("Depth", "How many layers.", 1, 6)
    dropout: float | None = setting(
        None, "Dropout", "The share of neurons silenced in each step.", 0, 0.9, advanced=True
    )
    batch_size: int | None = _size("Batch size", "Transitions in each step.", 1, 2048)
    steps: int | None = steps_setting(None)
    learning_rate: float | None = rate_setting("The peak of the rate's rise and fall.")
    l2: float = setting(
        0.1,
        "Weight decay",
        "Shrinks the weights a little at each step.",
        0,
        MAX_PENALTY,
        advanced=True,
    )
    seed: int = seed_setting()

    def __str__(self) -> str:
        return f"MLP, context {self.context}" if self.context else "MLP"

    @classmethod
    def offers(cls) -> list[Offer]:
        about = "A small network that looks further back. It makes far better names."
        return [Offer(cls.title, about, cls())]

    def resolved(self, dataset: Dataset) -> Task[Self]:
        yield Progress("Planning")
        transitions = len(dataset.train.targets)
        row = next(row for most, row in _UP_TO_TRANSITIONS.items() if transitions < most)
        plan: dict[str, Any] = dict(zip(_NAMES, row, strict=True))
        steps = _PASSES * transitions / (self.batch_size or plan["batch_size"])
        plan["steps"] = min(max(100 * math.ceil(steps / 100), _FEWEST_STEPS), _MOST_STEPS)
        open_ones = {name: value for name, value in plan.items() if getattr(self, name) is None}
        return replace(self, **open_ones)

    def learner(self, dataset: Dataset) -> Task["Learner"]:
        from bigram_gui.neural.mlp import MLPLearner  # noqa: PLC0415 - torch takes seconds

        yield Progress("Planning")
        values = self.values()
        return MLPLearner(
            dataset.vocabulary,
            dataset.train,
            self.shapes(len(dataset.vocabulary)),
            dropout=values["dropout"],
            weight_decay=self.l2,
            batch_size=values["batch_size"],
            seed=self.seed,
        )

    def shapes(self, size: int) -> dict[str, tuple[int, ...]]:
        values = self.values()
        return mlp_shapes(size, *(values[n] for n in ("context", "embedding", "width", "depth")))

    def with_weights(self, vocabulary: Vocabulary, weights: Tensors) -> Network:
        return MLPNetwork(vocabulary, weights)
