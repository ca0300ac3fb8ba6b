"""A recurrent network, which carries a state from each token to the next."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from bigram_gui.core.models.layers import Shapes
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.rnn import RecurrentNetwork, rnn_shapes
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.vocabulary import Vocabulary
from bigram_gui.core.views.insides import Insides, Walk
from bigram_gui.core.views.insides_networks import recurrent_insides
from bigram_gui.kinds.layered import (
    LayeredRecipe,
    by_size,
    choice_setting,
    decay_setting,
    dropout_setting,
    peak_rate_setting,
    size_setting,
    word_batches,
)
from bigram_gui.kinds.recipe import Tensors, register
from bigram_gui.kinds.setting import seed_setting
from bigram_gui.kinds.training import Offer, steps_setting

if TYPE_CHECKING:
    from bigram_gui.neural.learner import Learner


_NAMES = {"lstm": "LSTM", "gru": "GRU", "plain": "Plain RNN"}


@register
@dataclass(frozen=True, kw_only=True)
class RNN(LayeredRecipe):
    """A recurrent network. `batch_size` counts words, and `l2` is AdamW's weight decay."""

    kind: ClassVar[str] = "rnn"
    title: ClassVar[str] = "Recurrent network"
    order: ClassVar[int] = 50

    cell: str = choice_setting(
        "Cell",
        "How the state is updated. An LSTM and a GRU have gates that help them remember.",
        *_NAMES,
        advanced=False,
        decides=("steps",),
    )
    embedding: int | None = size_setting("Embedding", "How many numbers describe a token.", 2, 128)
    width: int | None = size_setting("Width", "How many numbers the state holds.", 2, 1024)
    dropout: float | None = dropout_setting()
    batch_size: int | None = size_setting("Batch size", "Words in each step.", 1, 512)
    steps: int | None = steps_setting(None)
    learning_rate: float | None = peak_rate_setting()
    l2: float | None = decay_setting(None)
    seed: int = seed_setting()

    def __str__(self) -> str:
        return _NAMES[self.cell]

    @classmethod
    def offers(cls) -> list[Offer]:
        about = "Reads a word letter by letter, and keeps a memory of it. The best single network."
        return [Offer(cls.title, about, cls())]

    def defaults(self, corpus: Corpus) -> dict[str, Any]:
        plan = by_size(
            corpus,
            embedding=(16, 32, 48),
            width=(64, 128, 256),
            dropout=(0.5, 0.3, 0.15),
            learning_rate=(0.01, 0.012, 0.012),
            l2=(0.3, 0.2, 0.1),
        )
        most = 1800 if self.cell == "gru" else 2400  # torch has no fused GRU for the CPU
        return plan | word_batches(corpus, self.batch_size, (230, 600, 920), most)

    def learner(self, dataset: Dataset) -> Task["Learner"]:
        from bigram_gui.neural.rnn import RecurrentLearner  # noqa: PLC0415 - torch takes seconds

        yield Progress("Planning")
        return RecurrentLearner(**self.learner_arguments(dataset, "cell"))

    def shapes(self, size: int) -> Shapes:
        return rnn_shapes(size, **self.pick("cell", "embedding", "width"))

    def with_weights(self, vocabulary: Vocabulary, weights: Tensors) -> RecurrentNetwork:
        return RecurrentNetwork(vocabulary, weights)

    def insides(self, model: Model, walk: Walk) -> Insides:
        assert isinstance(model, RecurrentNetwork)
        return recurrent_insides(model, walk)
