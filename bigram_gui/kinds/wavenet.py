"""The series' hierarchical network."""

from dataclasses import dataclass
from typing import Any, ClassVar

from bigram_gui.core.errors import BigramError
from bigram_gui.core.setting import seed_setting
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.kinds.layered import (
    LayeredRecipe,
    batch_setting,
    by_size,
    decay_setting,
    dropout_setting,
    embedding_setting,
    peak_rate_setting,
    size_setting,
    transition_batches,
)
from bigram_gui.kinds.recipe import register
from bigram_gui.kinds.training import steps_setting


@register
@dataclass(frozen=True, kw_only=True)
class WaveNet(LayeredRecipe):
    """Merges tokens in pairs, level by level. `l2` is AdamW's weight decay."""

    kind: ClassVar[str] = "wavenet"
    title: ClassVar[str] = "WaveNet"
    about: ClassVar[str] = "Merges letters in pairs, then pairs of pairs, like a tree."
    module: ClassVar[str] = "wavenet.WaveNet"
    order: ClassVar[int] = 45

    context: int | None = size_setting(
        "Context", "How many tokens the network looks back. It must be a power of two.", 2, 32
    )
    embedding: int | None = embedding_setting()
    width: int | None = size_setting("Width", "The number of neurons in each layer.", 2, 1024)
    dropout: float | None = dropout_setting()
    batch_size: int | None = batch_setting("Transitions", 2, 2048)
    steps: int | None = steps_setting(None)
    learning_rate: float | None = peak_rate_setting()
    l2: float = decay_setting(0.1)
    seed: int = seed_setting()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.context not in (None, 2, 4, 8, 16, 32):
            raise BigramError("WaveNet halves its context at each level, so use 2, 4, 8, 16 or 32.")

    def defaults(self, corpus: Corpus) -> dict[str, Any]:
        return transition_batches(corpus, self.batch_size) | by_size(
            corpus,
            context=(4, 8, 8),
            embedding=(12, 16, 24),
            width=(48, 96, 128),
            dropout=(0.3, 0.1, 0.0),
            learning_rate=(0.01, 0.008, 0.006),
        )
