"""What a reader holds against a name that the model likes. Costs are in nats a token."""

import re
import statistics
from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

import regex

from bigram_gui.core.sampling.settings import Filters

T = TypeVar("T", str, tuple[int, ...])

_UNHEARD = 0.35  # for each start, ending or cluster of letters that the list never has
_BORROWED = 0.1  # for each long run of letters that comes from one real name: Lipity, from Lipitor
_MISUSED = 0.5  # for a word of the list that is built on, cut short or on the wrong side: Emrysyn
_ODD_LENGTH = 0.1  # for the square of the standard deviations from the usual length
_LONG_RUN = 5
_BREAKS = re.compile("[ -]")
_LETTERS = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_CLUSTERS = re.compile("[b-df-hj-np-tv-xz]{2,}|[aeiouy]{2,}")
_ONSET_AND_RHYME = re.compile("^ [b-df-hj-np-tv-xz]*|[aeiouy]?[b-df-hj-np-tv-xz]* $")


def runs(tokens: T, length: int) -> list[T]:
    """Every run of so many tokens in a word."""
    return [tokens[start : start + length] for start in range(len(tokens) - length + 1)]


def _outline(word: str) -> str:
    """Where its punctuation stands: `k'tharr` is `a'aa`, and `xal-tor` is `aa-aa`."""
    return _LETTERS.sub(lambda letters: "a" if len(letters[0]) == 1 else "aa", word)


def _sounds(word: str) -> set[str]:
    """How a word starts and ends, and its clusters of consonants and of vowels."""
    edges = {f" {word[:2]}", f"{word[-2:]} ", *_ONSET_AND_RHYME.findall(f" {word} ")}
    return edges.union(_CLUSTERS.findall(word))


def _roughness(sound: str) -> int:
    """A longer heap of consonants is harder to say, and so is one at a word's edge: Kkundor."""
    return max(1, len(re.findall("[ b-df-hj-np-tv-xz]", sound)) - 1)


def _stutters(word: str) -> bool:
    """`ananan` and `Little Little` are what a model writes when it loses its place."""
    triples = runs(word, 3)
    return len(set(triples)) < len(triples) or any(len(set(run)) == 1 for run in triples)


class Flaws:
    """Judges a new word against the examples of a list."""

    def __init__(self, examples: Iterable[str], liked: Iterable[str] = (), *, dense: bool) -> None:
        """`liked` names may sound unlike the list. In a `dense` script, a letter is a syllable."""
        words, self._dense = set(examples), dense
        self._text = "\n".join(words)
        lengths = [len(word) for word in words]
        self._shortest, self._usual = min(lengths), statistics.median(lengths)
        self._spread = max(1.0, statistics.pstdev(lengths))
        self._may_stutter = sum(map(_stutters, words)) > len(words) / 10
        self._outlines = {_outline(word) for word in words}
        self._sounds = {sound for word in (*words, *liked) for sound in _sounds(word)}
        split = [_BREAKS.split(word) for word in words]
        self._leading = {part for parts in split for part in parts[:-1]}
        self._final = {parts[-1] for parts in split}
        self._parts = parts = self._leading | self._final
        uses = Counter(run for part in parts for run in set(runs(part, _LONG_RUN)))
        self._telltale = {run for run, count in uses.items() if count == 1}
        self._starts = {part[:length] for part in parts for length in range(3, len(part))}
        self._may_build = sum(map(self._builds_on_a_word, parts)) > len(parts) / 8  # Bridgewick

    def _builds_on_a_word(self, word: str) -> bool:
        ends = (end for cut in range(4, len(word)) for end in (word[:cut], word[-cut:]))
        return not self._parts.isdisjoint(ends)

    def is_a_piece(self, word: str) -> bool:
        """Donnell, from O'Donnell, is a copy however many edits away it is."""
        return (self._dense or len(word) > 3) and word in self._text

    def breaches(self, word: str) -> int:
        """How many things it does that the list's words do not, such as `K't'Rak` or `Ananan`."""
        stubs = sum(len(piece) < 2 for piece in re.split("['-]", word))
        punctuation = 0 if _outline(word) in self._outlines else 1 + stubs
        return punctuation + (len(word) < self._shortest) + (_stutters(word) > self._may_stutter)

    def cost(self, word: str, asked: Filters) -> float:
        """A start or an ending that the user has asked for is no flaw."""
        unheard = [
            sound
            for sound in _sounds(word) - self._sounds
            if not (asked.starts_with and sound[0] == " ")
            and not (asked.ends_with and sound[-1] == " ")
        ]
        total, parts = _UNHEARD * sum(map(_roughness, unheard)), _BREAKS.split(word)
        total += _ODD_LENGTH * ((len(word) - self._usual) / self._spread) ** 2
        for index, part in enumerate(parts):
            own_side = self._final if index == len(parts) - 1 else self._leading
            if len(parts) > 1 and part in own_side:
                continue  # Little and Green are there to be used again
            is_cut_or_moved = len(parts) > 1 and (part in self._starts or part in self._parts)
            is_built_on = not self._may_build and self._builds_on_a_word(part)
            total += _MISUSED * (is_cut_or_moved or is_built_on)
            total += _BORROWED * len(self._telltale.intersection(runs(part, _LONG_RUN)))
        return total
