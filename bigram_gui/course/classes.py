"""Reading a class's files. Each is opened in a child process, and only there does its code run."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bigram_gui.core.children import Call, ChildDied, cores, in_child, side_by_side
from bigram_gui.core.errors import BigramError, counted, listed, quoted
from bigram_gui.core.progress import Progress, Task, reported
from bigram_gui.core.text.reading import ReadOptions, Source
from bigram_gui.course.hand_ins import HandIn, Score, examine, run_its_code
from bigram_gui.course.marking import Marks, mark
from bigram_gui.files.lists.reader import read_words
from bigram_gui.files.saved import SUFFIX
from bigram_gui.files.saved.project_file import open_project
from bigram_gui.neural.own_code import cause_of, described, line_of
from bigram_gui.neural.torch_loading import why_no_torch

MAX_FILES, MAX_TEST_WORDS = 1000, 20_000
# How long a model may go without scoring one more batch of words. A large model on a slow machine
# keeps making progress, so it is never stopped.
STALL_SECONDS = 30.0
_STALL_SECONDS_WITHOUT_CODE = 300.0


@dataclass(frozen=True, eq=False)
class Class:
    """The files that a class handed in, each scored on the same test words."""

    paths: dict[str, Path]  # by the names that the table gives them
    test: Sequence[str]
    hand_ins: dict[str, HandIn]
    notes: list[str]  # on the reading

    def marks(self) -> Marks:
        marks = mark(self.hand_ins, self.test)
        return replace(marks, notes=[*self.notes, *marks.notes])

    @property
    def waiting(self) -> list[str]:
        """The files whose code has not been run."""
        return [name for name, each in self.hand_ins.items() if each.waiting_code]


def read_class(places: Sequence[Path], test: Source, options: ReadOptions) -> Task[Class]:
    """Read and score students' files, or folders of them. No code is run."""
    listing, reading = yield from read_words(test, options)
    if len(words := list(listing.as_spelt)) > MAX_TEST_WORDS:
        raise BigramError(f"{test.name} has {len(words):,} words. The limit is {MAX_TEST_WORDS:,}.")
    paths, others = yield from _files_in(places)
    notes = [f"{test.name}: {note}" for note in reading.plain_notes]
    if others:
        notes.append(f"These were skipped, as they are not {SUFFIX} files: {listed(others, 3)}.")
    calls = [
        Call(_examine, (path.absolute(), words), _STALL_SECONDS_WITHOUT_CODE)
        for path in paths.values()
    ]
    hand_ins = [
        HandIn(problem=str(outcome)) if isinstance(outcome, BigramError) else outcome
        for outcome in (yield from _counting("Marking", "file", calls))
    ]
    return Class(paths, words, dict(zip(paths, hand_ins, strict=True)), notes)


def with_code_run(read: Class, names: Collection[str]) -> Task[Class]:
    """Score the students' own networks in these files, each in a process of its own.

    Only the very code that was read before is run, and none that has come since.
    """
    if names and (reason := why_no_torch()):
        raise BigramError(reason)
    calls = {}
    for name in names:
        path, hand_in = read.paths[name].absolute(), read.hand_ins[name]
        for entry in hand_in.entries:
            if entry.awaits_consent:
                arguments = path, entry.id, read.test, hand_in.waiting_code
                calls[entry] = Call(_run, arguments, STALL_SECONDS, ("torch",), alone=True)
    outcomes = yield from _counting("Running", "model", [*calls.values()])
    scores = dict(zip(calls, map(_as_score, outcomes), strict=True))
    hand_ins = {}
    for name, hand_in in read.hand_ins.items():
        entries = (replace(each, score=scores.get(each, each.score)) for each in hand_in.entries)
        hand_ins[name] = replace(hand_in, entries=tuple(entries))
    return replace(read, hand_ins=hand_ins)


def _as_score(outcome: Score | BigramError) -> Score:
    if not isinstance(outcome, ChildDied):
        return str(outcome) if isinstance(outcome, BigramError) else outcome
    cause = cause_of(outcome, STALL_SECONDS)
    if not outcome.timed_out:
        return cause
    where = f" at line {line}" if (line := line_of(cause)) else ""
    return f"Its code made no progress for {STALL_SECONDS:g} seconds, and was stopped{where}."


def _counting(doing: str, noun: str, calls: list[Call]) -> Task[list[Any]]:
    def report(progress: Progress) -> Progress:
        done, total = len(progress.partial), counted(len(calls), noun)
        return Progress(f"{doing}: {done} of {total} done", done, len(calls))

    return reported(side_by_side([*map(in_child, calls)], cores()), report)


def _files_in(places: Sequence[Path]) -> Task[tuple[dict[str, Path], list[str]]]:
    """With those in folders' own folders, as course platforms pack them; and what else is there."""
    paths, others = dict[str, Path](), []
    for place in places:
        if not place.is_dir():
            paths[str(place)] = place
            continue
        found = {}
        for path in place.rglob("*"):
            yield Progress("Looking for files")
            inner = path.relative_to(place)
            if not path.is_file() or any(part.startswith(".") for part in inner.parts):
                continue
            if path.suffix.lower() == SUFFIX:
                found[str(path) if len(places) > 1 else inner.as_posix()] = path
            else:
                others.append(quoted(inner.as_posix()))
            if len(paths) + len(found) > MAX_FILES:
                raise BigramError(f"{place} has over {MAX_FILES:,} files of saved work.")
        if not found:
            raise BigramError(f"{place} has no {SUFFIX} file. If they are in a zip, unpack it.")
        paths |= sorted(found.items(), key=lambda pair: pair[0].casefold())
    return paths, sorted(others)


def _examine(path: Path, test: Sequence[str]) -> Task[HandIn]:
    try:
        hand_in = yield from examine((yield from open_project(path)), test)
        return replace(hand_in, checksum=hashlib.sha256(path.read_bytes()).hexdigest())
    except BigramError:
        raise
    except Exception as error:  # one student's file must not end the marking
        raise BigramError(f"{path.name} is damaged. {described(error)}") from error


def _run(path: Path, model_id: str, test: Sequence[str], allowed: list[str]) -> Task[Score]:
    return (yield from run_its_code((yield from open_project(path)), model_id, test, allowed))
