"""A class's models in one table: all on the same words, and ranked where that is fair."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import compress
from typing import Any

from bigram_gui.core.errors import counted, listed, quoted
from bigram_gui.course.hand_ins import Entry, HandIn, Ticks, TrainingData
from bigram_gui.kinds.recipe import Recipe
from bigram_gui.project import answers
from bigram_gui.project.runs import differing, in_words

_MOST_NAMED = 10


@dataclass(frozen=True)
class Mark:
    """How one model of one file did. Its fields' names are public."""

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
    copy_of: str = ""  # the files that are identical to this one, or hold the very same run
    written_answer: str = ""


@dataclass(frozen=True)
class Marks:
    """A class's table, with one row for each model."""

    rows: list[Mark]
    notes: list[str]  # on the class as a whole

    def by_student(self, only_current: bool = False) -> list[Mark]:
        """One row for each file: its best ranked model, and its rank among the files."""
        files: dict[str, list[Mark]] = {}
        for row in self.rows:
            files.setdefault(row.file, []).append(row)
        students = []
        for rows in files.values():
            allowed = [row for row in rows if row.current or not only_current]
            best = min(allowed or rows, key=lambda row: (row.rank or math.inf, not row.current))
            # A copy shows in the student's row, whichever of their models it is.
            copy_of = max((row.copy_of for row in rows), key=len)
            students.append(replace(best, copy_of=copy_of))
        return _ranked(students)

    def records(self) -> list[dict[str, Any]]:
        return [asdict(row) for row in self.rows]


def mark(hand_ins: Mapping[str, HandIn], test: Sequence[str]) -> Marks:
    """Mark a class. `hand_ins` go by their files' names."""
    if not any(each.entries for each in hand_ins.values()):
        return Marks([Mark(_tidy(f), note=_tidy(each.problem)) for f, each in hand_ins.items()], [])
    marker, rows = _Marker(hand_ins, test), []
    for file, hand_in in hand_ins.items():
        if not hand_in.entries:
            rows.append(Mark(_tidy(file), note=_tidy(hand_in.problem)))
        rows += [marker.row(file, entry) for entry in hand_in.entries]
    return Marks(_ranked(rows), marker.notes())


def _most_usual(files: Mapping[str, TrainingData]) -> str:
    """A file that has the list and split which most files have."""

    def list_of(file: str) -> tuple[str, bytes]:
        return files[file].words, files[file].known.tobytes()

    # A tie goes to the list with fewer test words in it, so that adding them gains nothing.
    names = sorted(files, key=lambda file: (files[file].on_list.sum(), files[file].seen.sum()))
    ((usual, _),) = Counter(map(list_of, names)).most_common(1)
    names = [file for file in names if list_of(file) == usual]
    ((training, _),) = Counter(files[file].training for file in names).most_common(1)
    return next(file for file in names if files[file].training == training)


class _Marker:
    """The class's list is that of most files' current models.

    That list alone decides which test words count. A model's score, and whether it is ranked,
    then depend on nothing but its own file.
    """

    def __init__(self, hand_ins: Mapping[str, HandIn], test: Sequence[str]) -> None:
        self._hand_ins, self._test = hand_ins, test
        self._entries = [(file, entry) for file, each in hand_ins.items() for entry in each.entries]
        current = {file: entry.data for file, entry in self._entries if entry.is_current}
        self._usual = usual = current[first := _most_usual(current)]
        votes = sum(data.words == usual.words for data in current.values())
        self._whose = "most files" if 2 * votes > len(current) else first
        self._counts: Ticks = usual.known & ~usual.on_list
        if not self._counts.any():  # the teacher tests on the list's own held-out words
            self._counts = usual.known
        self._varying = _varying_settings([entry.recipe for _, entry in self._entries])

    def row(self, file: str, entry: Entry) -> Mark:
        hand_in, nll, twins = self._hand_ins[file], self._nll(entry), self._twins(file, entry)
        copies = self._copies(file, entry)
        remarks = [f"A copy of this work is in {listed(copies, 3)}."] if copies else []
        remarks += self._remarks(entry)
        if others := [other for other in twins if other not in copies]:
            remarks.append(
                f"The same weights are in {listed(others, 3)}, which equal settings can explain."
            )
        return Mark(
            file=_tidy(file),
            model=_tidy(entry.name),
            rank=1 if self._is_fair(entry) else None,  # until all are ranked
            test_nll=None if math.isnan(nll) else nll,
            parameters=entry.parameters,
            current=entry.is_current,
            trained_on_test_words=int(entry.seen[self._counts].sum()),
            another_list=entry.data.words != self._usual.words,
            same_weights_as=_tidy(", ".join(twins)),
            note=_tidy(" ".join(remarks)),
            settings=self._settings(entry),
            answers=answers.summary(hand_in.answers),
            answers_in_full=_tidy(answers.in_full(hand_in.answers)),
            copy_of=_tidy(", ".join(copies)),
            written_answer="\n".join(map(_tidy, hand_in.written_answer.splitlines())),
        )

    def notes(self) -> list[str]:
        usual, notes = self._usual, []
        for left_out, why in (
            (usual.on_list & ~self._counts, "they are on the class's own list"),
            (~usual.known, "the class's list lacks their letters"),
        ):
            if words := [*map(quoted, compress(self._test, left_out))]:
                notes.append(
                    f"Left out for everyone, as {why}: {len(words):,} of "
                    f"{counted(len(self._test), 'test word')} ({listed(words, _MOST_NAMED)})."
                )
        if (usual.on_list & self._counts).any():
            notes.append(
                "Every test word is on the class's own list, so only the models that held all of "
                "them out are ranked. Words that your students never had make a fairer test."
            )
        return [*map(_tidy, notes)]

    def _nll(self, entry: Entry) -> float:
        """The loss per letter of the class's list, so that other tokens gain nothing."""
        if isinstance(entry.score, str) or not self._counts.any():
            return math.nan
        return float(entry.score[self._counts].sum() / self._usual.steps[self._counts].sum())

    def _is_fair(self, entry: Entry) -> bool:
        has_peeked = entry.seen[self._counts].any() or entry.lost_words
        is_on_the_list = entry.data.words == self._usual.words
        return is_on_the_list and not has_peeked and math.isfinite(self._nll(entry))

    def _twins(self, file: str, entry: Entry) -> dict[str, bool]:
        """The other files with these weights, and whether each has this run's very timing too."""
        twins: dict[str, bool] = {}
        for other_file, other in self._entries:
            if other_file != file and entry.weights & other.weights:
                twins[other_file] = twins.get(other_file, False) or other.seconds == entry.seconds
        return twins

    def _copies(self, file: str, entry: Entry) -> list[str]:
        """The other files that have the same bytes, or this very run."""
        checksum, twins = self._hand_ins[file].checksum, self._twins(file, entry)
        return [
            other
            for other, hand_in in self._hand_ins.items()
            if other != file and (twins.get(other) or (checksum and hand_in.checksum == checksum))
        ]

    def _remarks(self, entry: Entry) -> list[str]:
        remarks, data = [entry.score] if isinstance(entry.score, str) else [], entry.data
        if seen := int(entry.seen[self._counts].sum()):
            remarks.append(f"Trained on {seen:,} of the {self._counts.sum():,} test words.")
        if entry.lost_words:
            remarks.append("Trained on words that have since been taken out of its list.")
        elif data.words != self._usual.words:
            sizes = f"{counted(data.size, 'distinct word')}, against {self._usual.size:,}"
            remarks.append(f"Trained on another list than {self._whose}: {sizes}.")
        elif data.training != self._usual.training:
            ours, usual = data.training_size, self._usual.training_size
            sizes = f": {counted(ours, 'word')}, against {usual:,}" if ours != usual else ""
            remarks.append(f"Trained on another split{sizes}.")
        if unknown := int((self._counts & ~data.known).sum()):
            remarks.append(f"Its list lacks a letter of {counted(unknown, 'test word')}.")
        elif math.isinf(self._nll(entry)):
            remarks.append("It gives some test words a probability of 0.")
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
