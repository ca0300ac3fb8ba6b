"""Each word's pseudowords, the best first. They follow from that word and the seed alone."""

import zlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from bigram_gui.core.arrays import random_state
from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.sampling.vowels import find_vowels
from bigram_gui.core.text.rude import is_rude
from bigram_gui.project.study_settings import PseudowordSettings, Study
from bigram_gui.study.lexicon import Lexicon
from bigram_gui.study.pseudowords.avoided import AvoidedWords
from bigram_gui.study.pseudowords.candidates import (
    Candidates,
    Search,
    Target,
    as_a_table,
    beside_real_words,
    grow,
)
from bigram_gui.study.pseudowords.density import Density
from bigram_gui.study.pseudowords.real_words import RealWords, real_words
from bigram_gui.study.pseudowords.sayable import Sayable, known_words, learn_sayable

Costed: TypeAlias = tuple[float, list[int]]  # a candidate's cost, and its tokens

_WIDTH = 60
_SHORTEST_DISGUISE = 4  # tokens. Most shorter strings are one vowel away from some rude word
# Costs, as in candidates.py.
_LUCK = 0.7
_GAP_COST = 8  # for each nat of mean NLL
# For each factor of e in 1 + neighbours. Most nonwords have fewer than words, so more cost less.
_FEWER_NEIGHBOURS_COST, _MORE_NEIGHBOURS_COST = 16, 3
# For the same reason the aim is higher, to make up for the words that fall short. Those are more
# among a word's later pseudowords than among the first.
_FIRST_ABOVE, _LATER_ABOVE = 0.04, 0.17
_INFLECTED_ABOVE = 0.15  # more still where word forms are checked, which bars many a near neighbour
_SHARE_COST = 16  # for the part of the tokens by which the kept ones are off two thirds


@dataclass(frozen=True, eq=False)
class PseudowordMaker:
    """Makes pseudowords. It holds all that they need from a lexicon and a model."""

    model: Model
    lexicon: Lexicon
    sayable: Sayable
    real: RealWords
    density: Density
    good_gap: float
    avoided: tuple[AvoidedWords, ...] = ()

    def avoiding(self, avoided: Sequence[AvoidedWords]) -> "PseudowordMaker":
        return replace(self, avoided=tuple(avoided))

    @cached_property
    def _avoided_words(self) -> set[str]:
        return {
            word for each in self.avoided for word in self.lexicon.spelling.clean_all(each.words)
        }

    def is_avoided(self, text: str) -> bool:
        """Whether one of the user's own lists or dictionaries has it."""
        checks = (each.accepts for each in self.avoided if each.accepts)
        return text in self._avoided_words or any(accepts(text) for accepts in checks)

    def lacking(self, dictionary: str) -> str:
        """Why no new pseudowords should be made, or "". `dictionary` is the study's, by name."""
        if any(each.accepts for each in self.avoided):
            return ""
        how = "Choose it on the Pseudowords page, or give it as --not-in FILE.dic."
        if dictionary:
            return f"This study is checked against {dictionary}, which this computer lacks. {how}"
        if not (self.real.outside.needs_hunspell and (language := self.real.outside.language)):
            return ""
        return (
            f"The app knows too few of the words of {language.name} to keep them out of its "
            f"pseudowords, so it needs a Hunspell dictionary, such as LibreOffice's. {how}"
        )

    def make(
        self, word: str, count: int, study: Study, taken: Sequence[Collection[str]]
    ) -> Task[list[str]]:
        """Make pseudowords for a clean word with a finite score, the good matches first."""
        target, ending = self._target(word, study.shared.seed), self.real.ending(word)
        found: dict[str, None] = {}
        grown: dict[Search, Candidates | None] = {}

        def take(ranked: list[Costed], wanted: int) -> Task[None]:
            for done, (_, ids) in enumerate(sorted(ranked)):
                if len(found) == wanted:
                    return
                if done % 500 == 0:
                    yield Progress("Checking pseudowords")
                text = self.sayable.spell(ids)
                is_new = text and all(text not in each for each in (found, *taken))
                if (
                    is_new
                    and self.sayable.allows(ids, target.ids)
                    and self._is_nonword(text, ending)
                ):
                    found[text] = None

        extra = _INFLECTED_ABOVE if self.real.outside.has_forms else 0
        for wanted, above in ((1, _FIRST_ABOVE + extra), (count, _LATER_ABOVE + extra)):
            poor: list[Costed] = []
            for search in _searches(len(target.ids), len(ending), study.pseudowords):
                if len(found) < wanted:
                    if search not in grown:
                        grown[search] = yield from self._grow(target, search)
                    good, others = self._costed(target, grown[search], study.pseudowords, above)
                    yield from take(good, wanted)
                    poor += others
            yield from take(poor, wanted)
        return list(found)

    def _target(self, word: str, seed: int) -> Target:
        ids = self.model.vocabulary.encode(word)
        surprises = np.array([step.surprise for step in score_word(self.model, word).steps])
        random = random_state(seed, zlib.crc32(word.encode(errors="replace")))
        luck = _LUCK * random.gumbel(size=(len(surprises), len(self.model.vocabulary)))
        return Target(ids, surprises, luck)

    def _grow(self, target: Target, search: Search) -> Task[Candidates | None]:
        guides = beside_real_words(target, self.density.words_of_length(len(target.ids)), search)
        return grow(self.model, self.sayable, target, search, guides)

    def _costed(
        self, target: Target, grown: Candidates | None, settings: PseudowordSettings, above: float
    ) -> tuple[list[Costed], list[Costed]]:
        """The good matches, and the poor."""
        if not grown:
            return [], []
        counts = self.density.of(np.vstack([target.ids, grown.tokens]))
        own, counts = counts[0], counts[1:]
        more = np.log1p(counts) - np.log1p(own) - above
        costs = grown.costs + _GAP_COST * np.abs(grown.gaps)
        costs += np.maximum(_MORE_NEIGHBOURS_COST * more, -_FEWER_NEIGHBOURS_COST * more)
        costs += _SHARE_COST * np.abs(grown.changes / len(target.ids) - 1 / 3)
        is_good = (np.abs(grown.gaps) <= self.good_gap) & settings.has_like_neighbours(counts, own)
        good, poor = (
            list(zip(costs[rows].tolist(), grown.tokens[rows].tolist(), strict=True))
            for rows in (is_good, ~is_good)
        )
        return good, poor

    def _is_nonword(self, text: str, ending: str) -> bool:
        if self.real.ending(text) not in (ending, "") or self.real.include(text):
            return False
        spelling = self.lexicon.spelling
        # A rude word shows through another vowel, and a short one through one more letter: fluck.
        tokens, vowels = spelling.split(text), self.sayable.vowels
        places = [at for at, token in enumerate(tokens) if token in vowels]
        others = []
        if len(tokens) >= _SHORTEST_DISGUISE:
            others += [[*tokens[:at], v, *tokens[at + 1 :]] for at in places for v in vowels]
        if len(places) == 1 and len(tokens) > _SHORTEST_DISGUISE:
            others += [tokens[:at] + tokens[at + 1 :] for at in range(len(tokens))]
        disguised = (
            word for word in map(spelling.join, others) if word in self.lexicon.dataset.part_of
        )
        if any(is_rude(each, phonemes=bool(spelling.separator)) for each in [text, *disguised]):
            return False
        return not (self.is_avoided(text) or self.real.have_as_a_form(text))  # the slow checks last


def maker_for(model: Model, lexicon: Lexicon, good_gap: float) -> Task[PseudowordMaker]:
    """Learn from a lexicon what is real, what can be said, and how dense its words are."""
    words, outside = lexicon.neighbours.words, (yield from lexicon.dictionaries())
    real = yield from real_words(words, lexicon.spelling, outside)
    native = [word for word in words if not outside.is_loan(word)] or words
    vowels = find_vowels((yield from lexicon.types()), model.vocabulary)
    sayable = yield from learn_sayable(native, model.vocabulary, vowels)
    density = Density(known_words(words, model.vocabulary))
    return PseudowordMaker(as_a_table(model), lexicon, sayable, real, density, good_gap)


def _searches(length: int, ending: int, settings: PseudowordSettings) -> Iterator[Search]:
    """Ever freer, for a word whose close variants are all real, unsayable or unlike it."""
    wanted = settings.changes(length)
    freer = wanted if settings.share is not None else range(wanted.start, length + 1)
    stem = max(length - ending, wanted.start)
    yield Search(wanted, stem, _WIDTH)
    yield Search(freer, stem, 5 * _WIDTH)
    yield Search(freer, length, 15 * _WIDTH, same_pattern=settings.match_pattern, seen_context=1)
