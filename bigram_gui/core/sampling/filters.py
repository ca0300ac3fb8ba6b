"""Which drawn words to keep. A word passes whole or not at all, so the model's odds hold."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import regex

from bigram_gui.core.arrays import Bools, Ints
from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.measures.neighbours import Neighbours
from bigram_gui.core.progress import Progress, Task, finish
from bigram_gui.core.sampling.automata import Automaton
from bigram_gui.core.sampling.draws import Draws
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.sampling.shapes import like_template, with_syllables
from bigram_gui.core.sampling.vowels import find_vowels
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS, Spelling
from bigram_gui.core.text.vocabulary import Vocabulary

_REGEX_SECONDS = 0.25  # for one word
_MOST_REGEX_REPEATS = 1_000_000


@dataclass(frozen=True)
class Filter:
    name: str
    advice: str


_LESS_MEMORY = "Try a shorter context, more smoothing, a higher temperature or a longer list."
_RUNAWAY = Filter("the length cap", "Try a higher temperature, or less smoothing.")
_TOO_LONG = Filter("the maximum length", "Allow longer words.")
_TOO_SHORT = Filter("the minimum length", "Allow shorter words.")
_EMPTY = Filter("skipping empty words", "Try a higher temperature, top-k or top-p.")
_ENDING = Filter("“ends with”", "Try a shorter or more common ending.")
_CONTAINS = Filter("“contains”", "Ask for fewer or more common letters.")
_EXCLUDES = Filter("“excludes”", "Exclude less.")
_TEMPLATE = Filter("the template", "Loosen it, or check the vowels.")
_SYLLABLES = Filter("the number of syllables", "Ask for another number, or check the vowels.")
_REGEX = Filter("the regular expression", "Loosen it.")
_NEW = Filter("“only new words”", _LESS_MEMORY)
_UNIQUE = Filter("“no repeats”", _LESS_MEMORY)
_NEAR_COPY = Filter("the distance from real words", "Allow closer words, or longer ones.")


class Sieve:
    """Applies the settings' filters, and keeps count of what each one rejected."""

    def __init__(self, settings: SampleSettings, vocabulary: Vocabulary, dataset: Dataset) -> None:
        self._settings, self._vocabulary, self._dataset = settings, vocabulary, dataset
        self.rejected: Counter[Filter] = Counter()
        self.prefix = self._encode("Starts with", settings.starts_with.lstrip())
        self._ending = self._encode("Ends with", settings.ends_with.rstrip())
        self._required = [self._encode("Contains", text) for text in self._each(settings.contains)]
        self._banned = [
            self._encode("Excludes", text)
            for text in self._each(settings.excludes)
            if not vocabulary.unknown_in(self._tokens(text))  # it cannot be drawn anyway
        ]
        self._pattern = self._compile(settings.regex) if settings.regex else None
        self._neighbours = Neighbours(dataset) if settings.min_distance > 1 else None
        self._kept: set[str] = set()
        self._check_lengths()
        self._shapes: list[tuple[Filter, Automaton]] = []
        if settings.template.strip() or settings.syllables:
            vowels = set(find_vowels(dataset, vocabulary, settings.vowels))
            if settings.template.strip():
                template = like_template(settings.template, vocabulary, vowels)
                self._shapes.append((_TEMPLATE, finish(template)))
            if settings.syllables:
                syllables = with_syllables(settings.syllables, vocabulary, vowels)
                self._shapes.append((_SYLLABLES, finish(syllables)))

    def sift(self, draws: Draws) -> Task[tuple[Ints, list[str]]]:
        """The rows of the draws that pass, and their words."""
        rows = np.flatnonzero(self._by_tokens(draws))
        ids = draws.ids[rows]
        ends = draws.lengths[rows]
        words = self._vocabulary.decode_all(ids[np.arange(ids.shape[1]) <= ends[:, None]])

        def keep(reason: Filter, passes: list[bool]) -> None:
            nonlocal rows, words
            self.rejected[reason] += passes.count(False)
            rows = rows[np.array(passes, dtype=bool)]
            words = [word for word, passed in zip(words, passes, strict=True) if passed]

        if self._pattern:
            keep(_REGEX, (yield from self._matches(self._pattern, words)))
        if self._settings.new or self._settings.min_distance:
            real = self._dataset.part_of
            keep(_NEW, [word not in real for word in words])
        if self._settings.unique:
            keep(_UNIQUE, [self._first_sight(word) for word in words])
        if self._neighbours:
            _, distances = yield from self._neighbours.nearest(words)
            keep(_NEAR_COPY, (distances >= self._settings.min_distance).tolist())
        return rows, words

    def _by_tokens(self, draws: Draws) -> Bools:
        settings, lengths = self._settings, draws.lengths
        tests: list[tuple[Filter, Bools]] = [(_EMPTY, lengths > 0)]
        if settings.filtered:  # otherwise a runaway is shown, marked as cut
            tests.append((_TOO_LONG if settings.max_length else _RUNAWAY, ~draws.cut))
            tests.append((_TOO_SHORT, (lengths >= settings.min_length) | (lengths == 0)))
        if self._ending:
            tests.append((_ENDING, _holds(draws.ids, [*self._ending, 0]) | draws.cut))
        tests += [(_CONTAINS, _holds(draws.ids, run)) for run in self._required]
        tests += [(_EXCLUDES, ~_holds(draws.ids, run)) for run in self._banned]
        tests += [(reason, shape.passes(draws.ids)) for reason, shape in self._shapes]
        for reason, passes in tests:
            self.rejected[reason] += int(np.count_nonzero(~passes))
        return np.asarray(np.all([passes for _, passes in tests], axis=0))

    def _first_sight(self, word: str) -> bool:
        first = word not in self._kept
        self._kept.add(word)
        return first

    @staticmethod
    def _matches(search: Callable[..., object], words: list[str]) -> Task[list[bool]]:
        passes, pause = [], Progress("Matching")
        for word in words:
            try:
                passes.append(bool(search(word, timeout=_REGEX_SECONDS)))
            except TimeoutError:
                raise BigramError(
                    f"The regular expression backtracks without end on {quoted(word)}. "
                    "Avoid a repeat inside a repeat, such as (a+)+."
                ) from None
            yield pause
        return passes

    def _tokens(self, text: str) -> list[str]:
        spelling = self._vocabulary.spelling
        # An edge space can matter ("new " as a prefix), but only in a list that has spaces.
        spaces_count = " " in self._vocabulary.ids
        return spelling.split(spelling.fold(text) if spaces_count else spelling.clean(text))

    def _encode(self, name: str, text: str) -> list[int]:
        vocabulary, tokens = self._vocabulary, self._tokens(text)
        if problem := vocabulary.unknown_in(tokens):
            raise BigramError(f"No word can pass “{name}”: {problem}")
        return [vocabulary.ids[token] for token in tokens]

    def _each(self, text: str) -> list[str]:
        """The comma-separated parts. A lone space or comma stands for itself."""
        parts = [part.strip() for part in text.split(",") if part.strip()] or [text]
        return [part for part in parts if self._tokens(part)]

    def _compile(self, pattern: str) -> Callable[..., object]:
        spelling = self._vocabulary.spelling
        # The regex module unrolls counted repeats as it compiles, with no timeout.
        repeats = regex.findall(r"\{(\d{1,12})", pattern)
        if math.prod(max(1, int(count)) for count in repeats) > _MOST_REGEX_REPEATS:
            raise BigramError("The regular expression repeats too often. Use smaller {counts}.")
        composed = Spelling(keep_case=True).fold(pattern)  # lower-casing would turn \W to \w
        try:
            return regex.compile(composed, 0 if spelling.keep_case else regex.IGNORECASE).search
        except (regex.error, ValueError, RecursionError) as error:
            raise BigramError(f"The regular expression is not valid: {error}.") from None

    def _check_lengths(self) -> None:
        low, high = self._settings.min_length, self._settings.max_length
        if high and low > high:
            raise BigramError(
                f"No word can pass: the minimum length ({low}) is above the maximum length "
                f"({high}). Lower the one or raise the other."
            )
        longest = max(map(len, [self.prefix, self._ending, *self._required]))
        if longest > (high or MAX_WORD_TOKENS):
            raise BigramError(
                f"No word can pass: the filters ask for {longest} tokens, and the maximum "
                f"length is {high or MAX_WORD_TOKENS}. Ask for fewer, or raise the maximum."
            )


def _holds(ids: Ints, run: list[int]) -> Bools:
    """[words]: whether each row of ids holds the run."""
    places = max(0, ids.shape[1] - len(run) + 1)
    matches = [ids[:, offset : offset + places] == token for offset, token in enumerate(run)]
    return np.asarray(np.all(matches, axis=0).any(axis=1))
