"""Each word's pseudowords, the best first. They follow from that word and the seed alone."""

import zlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.sampling.vowels import find_vowels
from bigram_gui.core.text.rude import is_rude
from bigram_gui.project.study_settings import PseudowordSettings
from bigram_gui.study.lexicon import Lexicon
from bigram_gui.study.pseudowords.candidates import (
    Search,
    Target,
    as_a_table,
    beside_real_words,
    grow,
)
from bigram_gui.study.pseudowords.density import Density
from bigram_gui.study.pseudowords.real_words import RealWords, real_words
from bigram_gui.study.pseudowords.sayable import Sayable, known_words, learn_sayable

_WIDTH = 60
# Costs, as in candidates.py.
_LUCK = 0.7
_GAP_COST = 8  # for each nat of mean NLL
# For each factor of e in 1 + neighbours. Most nonwords have fewer than words, so more cost less.
_FEWER_NEIGHBOURS_COST, _MORE_NEIGHBOURS_COST = 16, 3
_AIM_ABOVE = 0.2  # and the aim is so much higher, to make up for the words that fall short
_SHARE_COST = 16  # for the part of the tokens by which the kept ones are off two thirds


@dataclass(frozen=True, eq=False)
class Maker:
    """All that pseudowords need from a lexicon and a model. Keep one: it takes a moment to make."""

    model: Model
    lexicon: Lexicon
    sayable: Sayable
    real: RealWords
    density: Density
    good_gap: float

    def make(
        self, word: str, count: int, settings: PseudowordSettings, taken: Sequence[Collection[str]]
    ) -> Task[list[str]]:
        """`word` is clean, and has a finite score. Poor matches come only where good ones end."""
        target, ending = self._target(word, settings), self.real.ending(word)
        found: dict[str, None] = {}
        poor: list[tuple[float, list[int]]] = []

        def take(ranked: list[tuple[float, list[int]]]) -> Task[None]:
            for done, (_, ids) in enumerate(sorted(ranked)):
                if len(found) == count:
                    return
                if done % 500 == 0:
                    yield Progress("Checking pseudowords")
                text = self.sayable.spell(ids)
                is_new = text and all(text not in each for each in taken)
                if (
                    is_new
                    and self._is_nonword(text, ending)
                    and self.sayable.allows(ids, target.ids)
                ):
                    found[text] = None

        for search in _searches(len(target.ids), len(ending), settings):
            good, others = yield from self._costed(target, search, settings)
            yield from take(good)
            if len(found) == count:
                break
            poor += others
        yield from take(poor)
        return list(found)

    def _target(self, word: str, settings: PseudowordSettings) -> Target:
        ids = self.model.vocabulary.encode(word)
        surprises = np.array([step.surprise for step in score_word(self.model, word).steps])
        seed, checksum = settings.seed, zlib.crc32(word.encode(errors="replace"))
        # NumPy promises never to change RandomState's streams.
        random = np.random.RandomState([seed % 2**32, (seed >> 32) % 2**32, checksum])
        luck = _LUCK * random.gumbel(size=(len(surprises), len(self.model.vocabulary)))
        return Target(ids, surprises, luck)

    def _costed(
        self, target: Target, search: Search, settings: PseudowordSettings
    ) -> Task[tuple[list[tuple[float, list[int]]], list[tuple[float, list[int]]]]]:
        """The good matches and the poor, each as its cost and its tokens."""
        length = len(target.ids)
        guides = beside_real_words(target, self.density.words_of_length(length), search)
        grown = yield from grow(self.model, self.sayable, target, search, guides)
        if not grown:
            return [], []
        counts = self.density.of(np.vstack([target.ids, grown.tokens]))
        own, counts = counts[0], counts[1:]
        more = np.log1p(counts) - np.log1p(own) - _AIM_ABOVE
        costs = grown.costs + _GAP_COST * np.abs(grown.gaps)
        costs += np.maximum(_MORE_NEIGHBOURS_COST * more, -_FEWER_NEIGHBOURS_COST * more)
        costs += _SHARE_COST * np.abs(grown.changes / length - 1 / 3)
        is_good = (np.abs(grown.gaps) <= self.good_gap) & settings.has_like_neighbours(counts, own)
        good, poor = (
            list(zip(costs[rows].tolist(), grown.tokens[rows].tolist(), strict=True))
            for rows in (is_good, ~is_good)
        )
        return good, poor

    def _is_nonword(self, text: str, ending: str) -> bool:
        if self.real.ending(text) not in (ending, "") or self.real.include(text):
            return False
        return not is_rude(text, phonemes=bool(self.lexicon.spelling.separator))


def maker_for(model: Model, lexicon: Lexicon, good_gap: float) -> Task[Maker]:
    words, outside = lexicon.neighbours.words, (yield from lexicon.dictionaries())
    real = yield from real_words(words, lexicon.spelling, outside)
    native = [word for word in words if not outside.is_loan(word)] or words
    vowels = find_vowels((yield from lexicon.types()), model.vocabulary)
    sayable = yield from learn_sayable(native, model.vocabulary, vowels)
    density = Density(known_words(words, model.vocabulary))
    return Maker(as_a_table(model), lexicon, sayable, real, density, good_gap)


def _searches(length: int, ending: int, settings: PseudowordSettings) -> Iterator[Search]:
    """Ever freer, for a word whose close variants are all real, unsayable or unlike it."""
    wanted = settings.changes(length)
    freer = wanted if settings.share is not None else range(wanted.start, length + 1)
    stem = max(length - ending, wanted.start)
    yield Search(wanted, stem, _WIDTH)
    yield Search(freer, stem, 5 * _WIDTH)
    yield Search(freer, length, 15 * _WIDTH, same_pattern=settings.match_pattern, seen_context=1)
