"""How much memory counting will take, known before it starts."""

import numpy as np

from bigram_gui.core.errors import BigramError
from bigram_gui.core.models.ngrams import count_ngrams
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.core.text.corpus import Corpus

OUT_OF_MEMORY = (
    "There is not enough free memory for this. Close other programs, or use a shorter context "
    "or fewer words."
)
MAX_COUNTING_BYTES = 4 * 10**9
# Peak memory, as measured while fitting Kneser-Ney, which takes more than add-k does.
_BYTES_A_TRANSITION = 32
_BYTES_A_CELL = 64
_SAMPLED_TRANSITIONS = 500_000


def require_room_to_count(corpus: Corpus, size: int, context: int) -> Task[None]:
    """Refuses counts that would pass the limit, and names the longest context that would not."""
    transitions = len(corpus.targets)
    every_cell = [min(transitions, size ** (length + 1)) for length in range(context + 1)]
    if counting_bytes(transitions, every_cell) <= MAX_COUNTING_BYTES:
        return
    cells = yield from as_stage(estimate_cells(corpus, size, context), Progress("Counting"))
    needs = [counting_bytes(transitions, cells[: length + 1]) for length in range(context + 1)]
    if needs[-1] <= MAX_COUNTING_BYTES:
        return
    longest = max([1, *(length for length, need in enumerate(needs) if need <= MAX_COUNTING_BYTES)])
    raise BigramError(
        f"Counting this list with context {context} would take up to {needs[-1] / 1e9:,.1f} GB of "
        f"memory, and the limit is {MAX_COUNTING_BYTES / 1e9:g} GB. Choose a model with a context "
        f"of {longest} or less, or use fewer or shorter words."
    )


def counting_bytes(transitions: int, cells: list[int]) -> int:
    """`cells` has a number for each level. Each level also takes a 2-byte token a transition."""
    return transitions * (_BYTES_A_TRANSITION + 2 * len(cells)) + sum(cells) * _BYTES_A_CELL


def estimate_cells(corpus: Corpus, size: int, context: int) -> Task[list[int]]:
    """For each level, about the most cells that it can have, from an even sample of the words."""
    transitions = len(corpus.targets)
    chosen = corpus.subset(np.arange(0, len(corpus), max(1, transitions // _SAMPLED_TRANSITIONS)))
    sample = Corpus(chosen.words, chosen.stream, np.ones(len(chosen)))
    ngrams = yield from count_ngrams(sample, size, context)
    sampled, cells = len(sample.targets), []
    for length, level in enumerate(ngrams.levels):
        # Good and Turing: a transition is new about as often as one was seen just once. That
        # rate only falls as more words come, so holding it steady errs on the high side.
        rate = np.count_nonzero(level.counts == 1) / sampled
        estimate = level.cells_seen + round(rate * (transitions - sampled))
        cells.append(min(estimate, size ** (length + 1)))
    return cells
