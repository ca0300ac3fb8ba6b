"""Draw words of one length from a model, each on the plan of a given word."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex

from bigram_gui.core.arrays import Bools, Floats, Ints, row_blocks
from bigram_gui.core.measures.pseudowords.settings import PseudowordSettings
from bigram_gui.core.measures.scoring import words_read_at_once
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.vocabulary import BOUNDARY

_VOWEL, _CONSONANT = -1, -2


@dataclass(frozen=True, eq=False)
class Candidates:
    words: list[str]
    tokens: Ints  # [B, length]
    surprises: Floats  # [B, length + 1]; infinite where the plan could not be followed

    @cached_property
    def nll(self) -> Floats:
        nll: Floats = self.surprises.mean(axis=1)
        return nll


def _hangul(tokens: Iterable[str], part: str) -> Bools:
    pattern = regex.compile(rf"\p{{Hangul_Syllable_Type={part}}}")
    return np.array([bool(pattern.fullmatch(token)) for token in tokens])


class Drawer:
    def __init__(
        self,
        model: Model,
        listed: Collection[str],
        vowels: Collection[str],
        settings: PseudowordSettings,
    ) -> None:
        """`listed`: the list's tokens. A model may know more, and those are never drawn."""
        self._model, self._settings = model, settings
        seed = settings.seed
        # NumPy promises never to change RandomState's streams.
        self._random = np.random.RandomState([seed % 2**32, (seed >> 32) % 2**32])
        tokens = model.vocabulary.tokens
        self._usable = np.array([token in listed for token in tokens])
        # In a pattern, a space or a hyphen is neither vowel nor consonant, and matches itself.
        self._sorts = np.arange(len(tokens))
        self._sorts[[any(map(str.isalpha, token)) for token in tokens]] = _CONSONANT
        self._sorts[[token in vowels for token in tokens]] = _VOWEL
        # A Hangul syllable is a leading consonant, a vowel, and perhaps a trailing consonant.
        self._leads, self._middles, self._trails = (_hangul(tokens, part) for part in "LVT")

    def draw(self, plans: Ints, temperatures: Floats) -> Task[Candidates]:
        """[B, length], [B]: one candidate for each plan, at about its temperature."""
        count, length = plans.shape
        tokens, surprises = np.empty_like(plans), np.empty((count, length + 1))
        temperatures = temperatures * np.exp(self._random.uniform(-0.3, 0.3, count))
        kept = self._kept_places(count, length)
        for block in self._blocks(count):
            state = self._model.start(block.stop - block.start)
            for place in range(length):
                yield Progress("Drawing")
                log_probs = self._model.next_log_probs(state)  # [B, V]
                allowed = self._allowed(plans[block, place], kept[block, place])
                if self._middles.any():
                    allowed &= self._within_syllables(tokens[block, :place])
                log_probs = np.where(allowed, log_probs, -np.inf)
                drawn = self._choose(log_probs / temperatures[block, None])
                tokens[block, place] = drawn
                surprises[block, place] = -log_probs[np.arange(len(drawn)), drawn]
                state = self._model.advance(state, drawn)
            surprises[block, length] = -self._model.next_log_probs(state)[:, BOUNDARY]
        ended = np.column_stack([tokens, np.full(count, BOUNDARY)])
        return Candidates(self._model.vocabulary.decode_all(ended.ravel()), tokens, surprises)

    def _blocks(self, count: int) -> Iterable[slice]:
        if not self._model.reads_whole_words:
            return row_blocks(count, 8 * len(self._usable))
        batch = words_read_at_once(self._model)
        return [slice(first, min(first + batch, count)) for first in range(0, count, batch)]

    def _kept_places(self, count: int, length: int) -> Bools:
        """[B, length]: where a candidate has its plan's own token."""
        wanted = self._settings.tokens_kept(length)
        if wanted is not None:
            how_many = np.full(count, wanted)
        elif self._settings.match_neighbours:
            # A long word drawn freely has no neighbours, so some stay near the real one.
            how_many = self._random.randint(length, size=count)
        else:
            return np.zeros((count, length), dtype=bool)
        turns = self._random.random_sample((count, length)).argsort(axis=1)
        kept: Bools = turns < how_many[:, None]
        return kept

    def _allowed(self, planned: Ints, kept: Bools) -> Bools:
        """[B], [B] -> [B, V]: the tokens that may stand at one place."""
        same = np.arange(len(self._usable)) == planned[:, None]
        free = self._usable
        if self._settings.match_pattern:
            free = free & (self._sorts == self._sorts[planned, None])
        if self._settings.share is not None:
            free = free & ~same
        return np.where(kept[:, None], same, free)

    def _within_syllables(self, so_far: Ints) -> Bools:
        """[B, tokens so far] -> [B, V]. Free draws of Hangul letters seldom form syllables."""
        last = so_far[:, -1:] if so_far.size else np.full((len(so_far), 1), BOUNDARY)
        vowel_where_due = self._leads[last] == self._middles
        trail_after_vowel = self._middles[last] | ~self._trails
        fits: Bools = vowel_where_due & trail_after_vowel
        return fits

    def _choose(self, logits: Floats) -> Ints:
        """[B, V] -> [B]. A row with nothing to choose from gives token 1, at no probability."""
        highest = logits.max(axis=1, keepdims=True)
        possible = np.isfinite(highest)
        running = np.exp(logits - np.where(possible, highest, 0)).cumsum(axis=1)
        thresholds = self._random.random_sample((len(logits), 1)) * running[:, -1:]
        return np.where(possible[:, 0], (running > thresholds).argmax(axis=1), 1)
