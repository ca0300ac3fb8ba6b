"""A class's models in one table: all on the same words, and ranked where that is fair."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import compress
from typing import Any

import numpy as np

from bigram_gui.core.errors import counted, listed, quoted
from bigram_gui.course.hand_ins import Entry, Footing, HandIn, Ticks
from bigram_gui.kinds.recipe import Recipe
from bigram_gui.project import answers
from bigram_gui.project.runs import differing, in_words

# The share of the test words that every model may have trained on, and still be ranked. A few
# favour nobody, but with many the best would only be the one that memorises most.
_SLIGHT_OVERLAP = 0.1


@dataclass(frozen=True)
class Mark:
    """A row of the table. Its fields' names are public."""

    file: str
    model: str | None = None
    rank: int | None = None
    test_nll: float | None = None
    parameters: int | None = None
    current: bool | None = None  # it was the file's current model
    trained_on_test_words: int | None = None
    another_list: bool | None = None
    same_weights_as: str = ""
    note: str = ""
    settings: str = ""
    answers: str = ""
    answers_in_full: str = ""


@dataclass(frozen=True)
class Marks:
    rows: list[Mark]
    notes: list[str]  # on the class as a whole

    def of_current_models(self) -> "Marks":
        return replace(self, rows=_ranked([row for row in self.rows if row.current is not False]))

    def records(self) -> list[dict[str, Any]]:
        return [asdict(row) for row in self.rows]


def mark(hand_ins: Mapping[str, HandIn], test: Sequence[str]) -> Marks:
    """`hand_ins` go by their files' names."""
    entries = [(file, entry) for file, each in hand_ins.items() for entry in each.entries]
    if not entries:
        return Marks([Mark(_tidy(f), note=_tidy(each.problem)) for f, each in hand_ins.items()], [])
    judge, rows = _Judge(entries, test), []
    for file, hand_in in hand_ins.items():
        if not hand_in.entries:
            rows.append(Mark(_tidy(file), note=_tidy(hand_in.problem)))
        told = answers.summary(hand_in.answers), _tidy(answers.in_full(hand_in.answers))
        for entry in hand_in.entries:
            rows.append(replace(judge.row(file, entry), answers=told[0], answers_in_full=told[1]))
    return Marks(_ranked(rows), judge.notes())


class _Judge:
    """The class's list, split and alphabet are those of most files' current models."""

    def __init__(self, entries: list[tuple[str, Entry]], test: Sequence[str]) -> None:
        self._entries, self._test = entries, test
        voters = [(file, entry.footing) for file, entry in entries if entry.is_current]
        voters.sort(key=lambda voter: voter[1].seen.sum())  # so that a tie goes to the honest
        ((words, votes),) = Counter(each.words for _, each in voters).most_common(1)
        on_the_list = [(file, each) for file, each in voters if each.words == words]
        ((training, _),) = Counter(each.training for _, each in on_the_list).most_common(1)
        first, usual = next(pair for pair in on_the_list if pair[1].training == training)
        self._usual: Footing = usual
        self._whose = "most files" if 2 * votes > len(voters) else first
        # Leaving a word out for one model alone would let a model win by knowing fewer tokens.
        self._counts: Ticks = 2 * np.sum([f.known for _, f in voters], axis=0) >= len(voters)
        alike = [entry.seen for _, entry in entries if entry.footing.words == words]
        self._seen_by_all: Ticks = np.all(alike, axis=0) & self._counts
        is_slight = self._seen_by_all.sum() <= _SLIGHT_OVERLAP * self._counts.sum()
        self._forbidden: Ticks = self._counts & ~(self._seen_by_all & is_slight)
        self._varying = _varying_settings([entry.recipe for _, entry in entries])

    def row(self, file: str, entry: Entry) -> Mark:
        nll, twins = self._nll(entry), self._twins(file, entry)
        return Mark(
            _tidy(file),
            _tidy(entry.name),
            1 if self._is_fair(entry) else None,  # until all are ranked
            None if math.isnan(nll) else nll,
            entry.parameters,
            entry.is_current,
            int(entry.seen[self._counts].sum()),
            entry.footing.words != self._usual.words,
            _tidy(", ".join(twins)),
            _tidy(" ".join(self._remarks(entry, twins))),
            self._settings(entry),
        )

    def notes(self) -> list[str]:
        notes, total = [], len(self._test)
        if left_out := [*map(quoted, compress(self._test, ~self._counts))]:
            notes.append(
                f"Left out for everyone, as most files lack their tokens: {len(left_out):,} of "
                f"{counted(total, 'test word')} ({listed(left_out, 3)})."
            )
        if shared := int(self._seen_by_all.sum()):
            notes.append(
                f"Every model on the class's list has trained on {shared:,} of the test words, "
                "which flatters them all. Use words that are not among the training words."
            )
        return [*map(_tidy, notes)]

    def _nll(self, entry: Entry) -> float:
        """For each transition of the class's list, so that other tokens gain nothing."""
        if isinstance(entry.score, str) or not self._counts.any():
            return math.nan
        return float(entry.score[self._counts].sum() / self._usual.steps[self._counts].sum())

    def _is_fair(self, entry: Entry) -> bool:
        has_peeked = (entry.seen & self._forbidden).any() or entry.lost_words
        is_on_the_list = entry.footing.words == self._usual.words
        return is_on_the_list and not has_peeked and math.isfinite(self._nll(entry))

    def _twins(self, file: str, entry: Entry) -> dict[str, bool]:
        """The other files with these weights, and whether each has this run's very timing too."""
        twins: dict[str, bool] = {}
        for other_file, other in self._entries:
            if other_file != file and entry.weights & other.weights:
                twins[other_file] = twins.get(other_file, False) or other.seconds == entry.seconds
        return twins

    def _remarks(self, entry: Entry, twins: dict[str, bool]) -> list[str]:
        remarks, footing = [entry.score] if isinstance(entry.score, str) else [], entry.footing
        if seen := int(entry.seen[self._counts].sum()):
            remarks.append(f"Trained on {seen:,} of the {self._counts.sum():,} test words.")
        if entry.lost_words:
            remarks.append("Trained on words that have since been taken out of its list.")
        elif footing.words != self._usual.words:
            sizes = f"{counted(footing.size, 'distinct word')}, against {self._usual.size:,}"
            remarks.append(f"Trained on another list than {self._whose}: {sizes}.")
        elif footing.training != self._usual.training:
            ours, usual = footing.training_size, self._usual.training_size
            sizes = f": {counted(ours, 'word')}, against {usual:,}" if ours != usual else ""
            remarks.append(f"Trained on another split{sizes}.")
        if unknown := int((self._counts & ~footing.known).sum()):
            remarks.append(f"It lacks a token of {counted(unknown, 'test word')}.")
        elif math.isinf(self._nll(entry)):
            remarks.append("It gives some test words no chance at all.")
        if copies := [file for file, is_copy in twins.items() if is_copy]:
            remarks.append(f"Identical weights in {listed(copies, 3)}: a copy of one run.")
        if others := [file for file in twins if file not in copies]:
            remarks.append(
                f"Identical weights in {listed(others, 3)}, as the same settings and seed give."
            )
        return remarks

    def _settings(self, entry: Entry) -> str:
        """All of them, and first those that vary in the class."""
        recipe, vary = entry.recipe, self._varying[entry.recipe.kind]
        phrases = in_words(recipe, [*vary]) + in_words(recipe, [*recipe.values().keys() - vary])
        stopped = [] if entry.stopped_at is None else [f"stopped after {entry.stopped_at}"]
        return ", ".join(stopped + phrases)


def _varying_settings(recipes: list[Recipe]) -> dict[str, set[str]]:
    """For each kind."""
    first: dict[str, Recipe] = {}
    names: dict[str, set[str]] = {}
    for recipe in recipes:
        other = first.setdefault(recipe.kind, recipe)
        names.setdefault(recipe.kind, set()).update(differing(recipe, other))
    return names


def _ranked(rows: list[Mark]) -> list[Mark]:
    """Those that have a rank get their places among each other. Equals share one."""
    losses = sorted(row.test_nll or 0 for row in rows if row.rank)
    places = (row.rank and 1 + bisect_left(losses, row.test_nll or 0) for row in rows)
    return [replace(row, rank=place) for row, place in zip(rows, places, strict=True)]


def _tidy(text: str) -> str:
    """A student's text cannot steer the teacher's terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
