"""Which drawn words to keep. A word passes whole or not at all, so the model's odds hold."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import regex

from bigram_gui.core.arrays import Bools, Ints
from bigram_gui.core.errors import BigramError, listed, quoted
from bigram_gui.core.measures.neighbours import Neighbours
from bigram_gui.core.progress import Progress, Task, finish
from bigram_gui.core.sampling import shapes
from bigram_gui.core.sampling.automata import Automaton, TooLarge, anything, intersect
from bigram_gui.core.sampling.draws import Draws
from bigram_gui.core.sampling.lookahead import Goal, OutOfReach
from bigram_gui.core.sampling.patterns import Unsupported, matching
from bigram_gui.core.sampling.settings import SampleSettings, between_commas
from bigram_gui.core.sampling.vowels import find_vowels
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.core.text.vocabulary import Vocabulary

_REGEX_SECONDS = 0.25  # for one word
# The regex module unrolls counted repeats as it compiles, with no timeout. Groups cost it most.
_MOST_REPEATS = {r"\{(\d{1,12})": 1_000_000, r"\)\{(\d{1,12})": 2_000}


@dataclass(frozen=True)
class Filter:
    """A filter's name in messages, and what to try when no word passes it."""

    name: str
    advice: str


_LESS_MEMORY = "Try a shorter context, more smoothing, a higher temperature or a longer list."
_RUNAWAY = Filter("the length cap", "Try a higher temperature, or less smoothing.")
_TOO_LONG = Filter("the maximum length", "Allow longer words.")
_TOO_SHORT = Filter("the minimum length", "Allow shorter words.")
_LENGTH = Filter("the limits on length", "Allow shorter or longer words.")
_EMPTY = Filter("skipping empty words", "Try a higher temperature, top-k or top-p.")
_START = Filter("“starts with”", "Try a shorter or more common start.")
_ENDING = Filter("“ends with”", "Try a shorter or more common ending.")
_CONTAINS = Filter("“contains”", "Ask for fewer or more common letters.")
_CONTAINS_ANY = Filter("“contains any”", "Ask for more common letters.")
_EXCLUDES = Filter("“excludes”", "Exclude fewer letters.")
_TEMPLATE = Filter("the template", "Loosen the template, or check which letters are its vowels.")
_SYLLABLES = Filter("the number of syllables", "Ask for another number, or check the vowels.")
_REGEX = Filter("the regular expression", "Loosen it.")
_FUSED = Filter("the rule that a segment is one token", "Try less smoothing.")
_NEW = Filter("“only new words”", _LESS_MEMORY)
_UNIQUE = Filter("“no repeats”", _LESS_MEMORY)
_NEAR_COPY = Filter("the distance from real words", "Allow closer words, or longer ones.")


class Sieve:
    """Applies the settings' filters in turn, and keeps count of what each one saw and rejected."""

    def __init__(self, settings: SampleSettings, vocabulary: Vocabulary, dataset: Dataset) -> None:
        # Filters speak of letters, whatever pairs of them the model has merged into tokens.
        self._settings, self._tokenizer = settings, vocabulary
        self._vocabulary, self._dataset = vocabulary.unmerged, dataset.unmerged
        self.seen: Counter[Filter] = Counter()
        self.rejected: Counter[Filter] = Counter()
        self.comparisons = 0  # of a drawn word with a real one
        self._starts = self._any_of("Starts with", settings.starts_with.lstrip())
        # With merges, a start may end inside a token, and a token may hold many letters.
        self.prefix = self._starts[0] if len(self._starts) == 1 and not vocabulary.merges else []
        self._shortest = 1 if vocabulary.merges else settings.shortest
        self._shapes = [(why, self._on_tokens(finish(task))) for why, task in self._token_filters()]
        self.shaped = settings.shaped or bool(self._shapes)
        self._pattern = self._compile(settings.regex) if settings.regex else None
        self._neighbours = Neighbours(dataset) if settings.min_distance > 1 else None
        self._real: set[str] = set()
        if settings.new or settings.min_distance:
            self._real = {*dataset.whole.words, *dataset.part_of}
        self._kept: set[str] = set()

    def sift(self, draws: Draws) -> Task[tuple[Ints, list[str]]]:
        """The rows of the draws that pass, and their words."""
        rows = self._by_tokens(draws)
        ids = draws.ids[rows]
        ends = draws.lengths[rows]
        words = self._tokenizer.decode_all(ids[np.arange(ids.shape[1]) <= ends[:, None]])

        def keep(reason: Filter, passes: list[bool]) -> None:
            nonlocal rows, words
            rows = self._keep(reason, rows, np.array(passes, dtype=bool))
            words = [word for word, passed in zip(words, passes, strict=True) if passed]

        if self._vocabulary.spelling.segments and (self._settings.filtered or self.prefix):
            keep(_FUSED, list(map(self._reads_as_drawn, words, ids)))
        if self._pattern:
            keep(_REGEX, (yield from _matches(self._pattern, words)))
        if self._real:
            keep(_NEW, [word not in self._real for word in words])
        if self._settings.unique:
            keep(_UNIQUE, [self._first_sight(word) for word in words])
        if self._neighbours:
            self.comparisons += len(words) * len(self._real)
            _, distances = yield from self._neighbours.nearest(words)
            keep(_NEAR_COPY, (distances >= self._settings.min_distance).tolist())
        return rows, words

    def strictest(self) -> Filter | None:
        """The filter that let through the smallest share of the words that reached it."""

        def share_passed(reason: Filter) -> float:
            # As if one more had passed: to reject a mere handful proves little.
            return (self.seen[reason] - self.rejected[reason] + 1) / (self.seen[reason] + 1)

        return min(+self.rejected, key=share_passed, default=None)

    def forget_counts(self) -> None:
        self.seen.clear()
        self.rejected.clear()

    def goal(self) -> Task[Goal]:
        """The filters on tokens and lengths as one. Refuses those that no word can pass."""
        parts, loose = list(self._shapes), False
        if self._pattern:
            try:
                automaton, loose = yield from matching(self._pattern, self._vocabulary)
                parts.insert(0, (_REGEX, self._on_tokens(automaton)))
            except (TooLarge, Unsupported):
                loose = True
        whole, reasons = anything(len(self._tokenizer)), []
        for reason, part in parts:
            self._require_a_word(part, [reason])
            try:
                whole = yield from intersect(whole, part)
            except TooLarge:
                loose = True
                continue
            reasons.append(reason)
            self._require_a_word(whole, reasons)
        return Goal(whole, self.prefix, self._shortest, self._settings.longest, loose)

    def _on_tokens(self, on_letters: Automaton) -> Automaton:
        tokenizer = self._tokenizer
        return on_letters.over_runs(tokenizer.letters_of) if tokenizer.merges else on_letters

    def _require_a_word(self, automaton: Automaton, reasons: list[Filter]) -> None:
        shortest, longest = self._shortest, self._settings.longest
        if automaton.allows_length(self.prefix, shortest, longest):
            return
        names = [reason.name for reason in dict.fromkeys(reasons)]
        if automaton.allows_length([], shortest, longest):
            names.append(_START.name)
        elif automaton.allows_length([], 1, longest):
            names.append(_TOO_SHORT.name)
        elif automaton.allows_length([], 1, len(automaton.table)):
            names.append(_TOO_LONG.name)
        if len(names) == 1:
            raise OutOfReach(f"No word can pass {names[0]}. {reasons[0].advice}")
        raise OutOfReach(f"No word can pass {listed(names)} together. Loosen one of them.")

    def _keep(self, reason: Filter, rows: Ints, passes: Bools) -> Ints:
        self.seen[reason] += len(rows)
        self.rejected[reason] += int(np.count_nonzero(~passes))
        return rows[passes]

    def _by_tokens(self, draws: Draws) -> Ints:
        settings = self._settings
        rows = self._keep(_EMPTY, np.arange(len(draws)), draws.lengths > 0)
        if settings.filtered:  # otherwise a runaway is shown, marked as cut
            rows = self._keep(
                _TOO_LONG if settings.max_length else _RUNAWAY, rows, ~draws.cut[rows]
            )
            rows = self._keep(_TOO_SHORT, rows, draws.lengths[rows] >= self._shortest)
        for reason in dict.fromkeys(reason for reason, _ in self._shapes):
            ids = draws.ids[rows]
            passes = [shape.passes(ids) for owner, shape in self._shapes if owner is reason]
            rows = self._keep(reason, rows, np.all(passes, axis=0))
        return rows

    def _reads_as_drawn(self, word: str, ids: Ints) -> bool:
        """An n and then a g would read as the segment ng, and so slip past a filter."""
        tokens = self._tokenizer.split(word)
        return tokens == [self._tokenizer.tokens[index] for index in ids[: len(tokens)]]

    def _first_sight(self, word: str) -> bool:
        first = word not in self._kept
        self._kept.add(word)
        return first

    def _token_filters(self) -> Iterator[tuple[Filter, Task[Automaton]]]:
        settings, vocabulary, size = self._settings, self._vocabulary, len(self._vocabulary)
        endings = self._any_of("Ends with", settings.ends_with.rstrip())
        required = [self._encode("Contains", text) for text in self._each(settings.contains)]
        wanted = [self._encode("Contains any", text) for text in self._each(settings.contains_any)]
        shortest = [min(runs, key=len, default=[]) for runs in (self._starts, endings, wanted)]
        self._check_lengths([*shortest, *required])
        if self._tokenizer.merges and (settings.min_length > 1 or settings.max_length):
            yield _LENGTH, shapes.with_length(settings.shortest, settings.max_length, size)
        if self._starts and not self.prefix:
            yield _START, shapes.holding(self._starts, size, at_start=True)
        if endings:
            yield _ENDING, shapes.holding(endings, size, at_end=True)
        if wanted:
            yield _CONTAINS_ANY, shapes.holding(wanted, size)
        if settings.template.strip() or settings.syllables:
            vowels = set(find_vowels(self._dataset, vocabulary, settings.vowels))
            if settings.template.strip():
                yield _TEMPLATE, shapes.like_template(settings.template, vocabulary, vowels)
            if settings.syllables:
                yield _SYLLABLES, shapes.with_syllables(settings.syllables, vocabulary, vowels)
        for run in required:
            yield _CONTAINS, shapes.holding([run], size)
        for text in self._each(settings.excludes):
            tokens = self._tokens(text)
            if len(tokens) <= settings.longest and not vocabulary.unknown_in(tokens):  # can occur
                yield _EXCLUDES, shapes.excluding(self._encode("Excludes", text), size)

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

    def _any_of(self, name: str, text: str) -> list[list[int]]:
        """In a list that has commas, as “Smith, John” does, a comma is a token like any other."""
        several = "," in text and "," not in self._vocabulary.ids
        runs = [self._encode(name, part) for part in (self._each(text) if several else [text])]
        return [run for run in runs if run]

    def _each(self, text: str) -> list[str]:
        """The comma-separated parts. A lone space or comma stands for itself."""
        return [part for part in between_commas(text) or [text] if self._tokens(part)]

    def _compile(self, pattern: str) -> regex.Pattern[str]:
        spelling = self._vocabulary.spelling
        for repeat, most in _MOST_REPEATS.items():
            if math.prod(max(1, int(count)) for count in regex.findall(repeat, pattern)) > most:
                raise BigramError(
                    "The regular expression repeats too often. Use smaller numbers in its braces."
                )
        composed = Spelling(keep_case=True).fold(pattern)  # lower-casing would turn \W to \w
        try:
            return regex.compile(composed, 0 if spelling.keep_case else regex.IGNORECASE)
        except (regex.error, ValueError, RecursionError) as error:
            raise BigramError(f"The regular expression is not valid: {error}.") from None

    def _check_lengths(self, runs: list[list[int]]) -> None:
        low, high = self._settings.min_length, self._settings.longest
        if low > high:
            raise BigramError(
                f"No word can pass: the minimum length ({low}) is above the maximum length "
                f"({high}). Lower the minimum, or raise the maximum."
            )
        if (needed := max(map(len, runs))) > high:
            raise BigramError(
                f"No word can pass: the filters ask for {needed} tokens, and the maximum "
                f"length is {high}. Ask for fewer, or raise the maximum."
            )


def _matches(pattern: regex.Pattern[str], words: list[str]) -> Task[list[bool]]:
    passes, pause = [], Progress("Matching")
    for word in words:
        try:
            passes.append(bool(pattern.search(word, timeout=_REGEX_SECONDS)))
        except TimeoutError:
            raise BigramError(
                f"The regular expression backtracks without end on the word {quoted(word)}. "
                "Avoid a repeat inside a repeat, such as (a+)+."
            ) from None
        yield pause
    return passes
