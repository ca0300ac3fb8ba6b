"""One step of building a word by hand: the odds of each next token, and a roll among them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Floats, Ints
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.sampling.draw_rules import pick_tokens
from bigram_gui.core.sampling.draws import next_odds
from bigram_gui.core.sampling.settings import SampleSettings


@dataclass(frozen=True, eq=False)
class NextTokens:
    """The tokens that may come next, the likeliest first."""

    tokens: Ints
    own: Floats  # the model's odds
    reshaped: Floats  # after temperature, top-k and top-p

    def roll(self, uniform: float) -> int:
        """The place of the choice that a number in [0, 1) falls on."""
        only_row = np.zeros(1, dtype=np.intp)
        return int(pick_tokens(self.reshaped[None], only_row, np.array([uniform]))[0])


def choices_after(model: Model, ids: Sequence[int], settings: SampleSettings) -> Task[NextTokens]:
    """The probabilities of the token that follows these, as the sampler would reshape them."""
    state = model.start(1)
    for token in ids:
        yield Progress("Reading the word")
        state = model.advance(state, np.array([token]))
    log_probs = model.next_log_probs(state)
    tokens = np.argsort(-log_probs[0], kind="stable")
    return NextTokens(
        tokens, np.exp(log_probs[0, tokens]), next_odds(log_probs, settings)[0, tokens]
    )
