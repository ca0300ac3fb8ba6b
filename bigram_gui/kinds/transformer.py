"""A small causal transformer, in which each token attends to those before it."""

from dataclasses import dataclass
from typing import Any, ClassVar

from bigram_gui.core.errors import BigramError
from bigram_gui.core.setting import seed_setting, setting
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.kinds.layered import (
    LayeredRecipe,
    batch_setting,
    by_size,
    decay_setting,
    dropout_setting,
    peak_rate_setting,
    size_setting,
    word_batches,
)
from bigram_gui.kinds.recipe import register
from bigram_gui.kinds.training import steps_setting


@register
@dataclass(frozen=True, kw_only=True)
class Transformer(LayeredRecipe):
    """A causal transformer. `batch_size` counts words, and `l2` is AdamW's weight decay."""

    kind: ClassVar[str] = "transformer"
    title: ClassVar[str] = "Transformer"
    about: ClassVar[str] = "A tiny GPT: each letter looks back at the earlier ones that matter."
    module: ClassVar[str] = "transformer.Transformer"
    order: ClassVar[int] = 60
    warm_up: ClassVar[float] = 0.05

    width: int | None = size_setting("Width", "The size of each token’s vector.", 2, 256)
    depth: int | None = size_setting("Depth", "The number of blocks.", 1, 6)
    heads: int = setting(
        4,
        "Heads",
        "The number of attention heads in each block. It must divide the width.",
        1,
        8,
        advanced=True,
    )
    positions: int | None = size_setting(
        "Positions",
        "How many positions in a word have their own embedding. Later ones share the last.",
        1,
        MAX_WORD_TOKENS + 1,
    )
    dropout: float | None = dropout_setting()
    batch_size: int | None = batch_setting("Words", 1, 512)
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
