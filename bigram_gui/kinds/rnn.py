"""A recurrent network, which carries a state from each token to the next."""

from dataclasses import dataclass
from typing import Any, ClassVar

from bigram_gui.core.setting import seed_setting
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.kinds.layered import (
    LayeredRecipe,
    batch_setting,
    by_size,
    choice_setting,
    decay_setting,
    dropout_setting,
    embedding_setting,
    peak_rate_setting,
    size_setting,
    word_batches,
)
from bigram_gui.kinds.recipe import register
from bigram_gui.kinds.training import steps_setting

_NAMES = {"lstm": "LSTM", "gru": "GRU", "plain": "Plain RNN"}


@register
@dataclass(frozen=True, kw_only=True)
class RNN(LayeredRecipe):
    """A recurrent network. `batch_size` counts words, and `l2` is AdamW's weight decay."""

    kind: ClassVar[str] = "rnn"
    title: ClassVar[str] = "Recurrent network"
    about: ClassVar[str] = "Reads a word letter by letter, with a memory. The best single network."
    module: ClassVar[str] = "rnn.RNN"
    order: ClassVar[int] = 50

    cell: str = choice_setting(
        "Cell",
        "How the state is updated. An LSTM and a GRU have gates that help them remember.",
        *_NAMES,
        advanced=False,
        decides=("steps",),
    )
    embedding: int | None = embedding_setting()
    width: int | None = size_setting("Width", "The size of the hidden state.", 2, 1024)
    dropout: float | None = dropout_setting()
    batch_size: int | None = batch_setting("Words", 1, 512)
    steps: int | None = steps_setting(None)
    learning_rate: float | None = peak_rate_setting()
    l2: float | None = decay_setting(None)
    seed: int = seed_setting()

    def __str__(self) -> str:
        return _NAMES[self.cell]

    def defaults(self, corpus: Corpus) -> dict[str, Any]:
        plan = by_size(
            corpus,
            embedding=(16, 32, 48),
            width=(64, 128, 256),
            dropout=(0.5, 0.3, 0.15),
            learning_rate=(0.01, 0.012, 0.012),
            l2=(0.3, 0.2, 0.1),
        )
        most = 1800 if self.cell == "gru" else 2200  # torch has no fused GRU for the CPU
        return plan | word_batches(corpus, self.batch_size, (230, 600, 920), most)
