"""What a reader holds against a name that the model likes. Costs are in nats a token."""

import re
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

import regex

T = TypeVar("T", str, tuple[int, ...])

_ODD_LENGTH = 0.1  # for the square of the standard deviations from the usual length
_STUTTER = 0.12  # for each run of tokens that a name repeats
_BORROWED = 0.07  # for each long run of letters that comes from one real name
_SAME_START = 0.2  # more, if that is how both begin: Lipity, from Lipitor
_MISPLACED = 0.6  # for a word of the list on the wrong side: Market Great
_CLIPPED = 0.4  # for a word of the list cut short, or lengthened: Chippe Norton
_STUB = 0.5  # for a lone letter, or none, beside a mark where the list has no such thing: Linnel'
_NEW_START, _NEW_END = 0.1, 0.45
_SPLICED = 0.2  # for each further syllable: the longer a splice, the more it shows
_FUSED = 0.3  # for holding the whole of a real name: Haldirion
_LONG_RUN, _LONG_RUN_OF_SYLLABLES = 5, 3
_BREAKS = re.compile("[ -]")
_LETTERS = regex.compile(r"[\p{L}\p{M}\p{N}]+")


def runs(tokens: T, length: int) -> list[T]:
    return [tokens[start : start + length] for start in range(len(tokens) - length + 1)]


def _outline(word: str) -> str:
    """Where its punctuation stands: `k'tharr` is `a'aa`, and `xal-tor` is `aa-aa`."""
    return _LETTERS.sub(lambda letters: "a" if len(letters[0]) == 1 else "aa", word)


def _edges(word: str) -> dict[str, float]:
    """With the cost of each where the list lacks it. The starter knows only Latin ones."""
    return {f" {word[:2]}": _NEW_START, f"{word[-2:]} ": _NEW_END, f"{word[-3:]} ": _NEW_END / 2}


class Flaws:
    def __init__(
        self, examples: Iterable[str], lengths: Sequence[int], *, latin: bool, dense: bool
    ) -> None:
        """`dense` is for a script in which a letter says as much as a syllable."""
        self._words = words = set(examples)
        self._long_run = _LONG_RUN_OF_SYLLABLES if dense else _LONG_RUN
        self._latin, self._dense = latin, dense
        self._edges = {edge for word in words for edge in _edges(word)}
        self.usual_length = statistics.median(lengths)
        self._spread = max(1.0, statistics.pstdev(lengths))
        self._text = "\n".join(words)
        self._outlines = {_outline(word) for word in words}
        split = [_BREAKS.split(word) for word in words]
        self._leading = {part for parts in split for part in parts[:-1]}
        self._final = {parts[-1] for parts in split}
        parts = self._leading | self._final
        uses = Counter(run for part in parts for run in set(runs(part, self._long_run)))
        self._telltale = {run for run, count in uses.items() if count == 1}
        self._starts = {part[:length] for part in parts for length in range(3, len(part))}

    def is_a_piece(self, word: str) -> bool:
        """Donnell, from O'Donnell, is a copy however many edits away it is."""
        return (self._dense or len(word) > 3) and word in self._text

    def has_a_known_outline(self, word: str) -> bool:
        """A list of K'tharr and Sha'Kri gives no `'Ek`, `Sha'l` or `K't'Rak`."""
        return _outline(word) in self._outlines

    def cost(self, word: str, ids: tuple[int, ...]) -> float:
        oddness = ((len(ids) - self.usual_length) / self._spread) ** 2
        parts = self._cost_of_parts(_BREAKS.split(word))
        if not self.has_a_known_outline(word):
            parts += _STUB * sum(len(piece) < 2 for piece in re.split("['-]", word))
        if not self._latin:
            parts += sum(cost for edge, cost in _edges(word).items() if edge not in self._edges)
        if self._dense:  # where a doubled letter is a doubled syllable, and length comes of fusing
            parts += _FUSED * sum(first == second for first, second in runs(ids, 2))
            parts += _SPLICED * max(0, len(ids) - max(4, self.usual_length - 1))
        return _ODD_LENGTH * oddness + _STUTTER * _stutters(ids) + parts

    def _cost_of_parts(self, parts: Sequence[str]) -> float:
        total = 0.0
        for index, part in enumerate(parts):
            last = index == len(parts) - 1
            if len(parts) > 1 and part in (self._final if last else self._leading):
                continue  # Little and Green are there to be used again
            if len(parts) > 1 and part in (self._leading if last else self._final):
                total += _MISPLACED
            elif len(parts) > 1 and (part in self._starts or part[:-1] in self._leading):
                total += _CLIPPED
            else:
                total += self._cost_of_borrowing(part)
        return total

    def _cost_of_borrowing(self, part: str) -> float:
        total = _BORROWED * len(self._telltale.intersection(runs(part, self._long_run)))
        start = part[: self._long_run]
        if self._dense:  # where names are splices, and so all start as a real one does
            ends = (end for cut in range(2, len(part)) for end in (part[:cut], part[-cut:]))
            return 2 * total + _FUSED * (not self._words.isdisjoint(ends))
        return total + _SAME_START * (start in self._telltale and start in self._starts)


def _stutters(ids: tuple[int, ...]) -> int:
    """`ananan` and `Little Little` are what a model writes when it loses its place."""
    repeats = sum(len(found) - len(set(found)) for found in (runs(ids, 2), runs(ids, 3)))
    triples = sum(len(set(run)) == 1 for run in runs(ids, 3))
    return repeats + 4 * triples
