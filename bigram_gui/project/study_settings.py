"""What a pseudoword must have in common with its word."""

from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Bools, Floats, Ints
from bigram_gui.core.errors import require_range, require_seed
from bigram_gui.core.text.dataset import DEFAULT_SEED

MAX_PER_WORD = 100
MAX_PSEUDOWORDS = 100_000
# In nats of mean NLL. The first is about one standard deviation among a lexicon's words.
GOOD_GAP = 0.3
GOOD_GAP_WITH_A_MODEL = 0.05  # whoever names a model wants its likelihood above all
GOOD_DENSITY_SHARE = 0.2  # of the word's neighbours, or one neighbour if that is more


@dataclass(frozen=True, kw_only=True)
class PseudowordSettings:
    """The pattern and the neighbours are always aimed at. These insist on them."""

    per_word: int = 5
    seed: int = DEFAULT_SEED
    match_pattern: bool = False  # of consonants and vowels
    match_neighbours: bool = False
    share: float | None = None  # the part of the word's tokens that stay; None is about two thirds

    def __post_init__(self) -> None:
        require_range("Pseudowords per word", self.per_word, 1, MAX_PER_WORD, whole=True)
        require_range("The share of tokens to keep", self.share, 0, 1)
        require_seed(self.seed)

    def changes(self, length: int) -> range:
        """How many of a word's tokens should change. One alone in a long word looks like a slip."""
        if self.share is None:
            return range(max(1, (length + 1) // 4), max(1, length // 2) + 1)
        exactly = max(1, length - int(self.share * length + 0.5))
        return range(exactly, exactly + 1)

    def has_like_neighbours(self, counts: Floats | Ints, words: Floats | Ints) -> Bools:
        leeway = np.maximum(1, GOOD_DENSITY_SHARE * words)
        alike: Bools = (np.abs(counts - words) <= leeway) | (not self.match_neighbours)
        return alike
