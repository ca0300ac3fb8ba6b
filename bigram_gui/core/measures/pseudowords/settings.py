"""What a pseudoword has in common with its word, beside its length and its NLL."""

from dataclasses import dataclass

from bigram_gui.core.errors import require_range, require_seed
from bigram_gui.core.text.dataset import DEFAULT_SEED

MAX_PER_WORD = 100
MAX_PSEUDOWORDS = 100_000
GOOD_GAP = 0.05  # in nats of mean NLL
GOOD_DENSITY_SHARE = 0.2  # of the word's neighbours, or one neighbour if that is more


def is_good_match(gap: float, density_gap: float, density: float) -> bool:
    """`density` is the word's number of neighbours. Both gaps are between it and its match."""
    return gap <= GOOD_GAP and density_gap <= max(1, GOOD_DENSITY_SHARE * density)


@dataclass(frozen=True, kw_only=True)
class PseudowordSettings:
    per_word: int = 5
    seed: int = DEFAULT_SEED
    match_pattern: bool = False  # of consonants and vowels
    match_neighbours: bool = False
    share: float | None = None  # the part of the word's tokens that stay in their places

    def __post_init__(self) -> None:
        require_range("Pseudowords per word", self.per_word, 1, MAX_PER_WORD, whole=True)
        require_range("The share of tokens to keep", self.share, 0, 1)
        require_seed(self.seed)

    def tokens_kept(self, length: int) -> int | None:
        """The nearest whole number, but never all of them."""
        if self.share is None:
            return None
        return min(int(self.share * length + 0.5), length - 1)
