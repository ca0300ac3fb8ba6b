"""Long work is a generator: it yields progress, returns a result, and is cancelled by closing."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Progress:
    """A task's report of how far it has come."""

    label: str
    done: float = 0
    total: float = 0  # 0 where the end is unknown
    partial: Any = None  # the whole result so far, so that a reader may skip reports
    stop: Callable[[], None] | None = None  # asks the work to end early, with what it has


Task: TypeAlias = Generator[Progress, None, T]


def finish(task: Task[T]) -> T:
    """Run a task to its end, ignoring its progress."""
    while True:
        try:
            next(task)
        except StopIteration as end:
            result: T = end.value
            return result


def reported(task: Task[T], report: Callable[[Progress], Progress]) -> Task[T]:
    """The same task, with each of its reports passed through a function."""
    with closing(task):
        while True:
            try:
                progress = next(task)
            except StopIteration as end:
                result: T = end.value
                return result
            yield report(progress)


def as_stage(task: Task[T], progress: Progress) -> Task[T]:
    """Run a task inside a larger one: it stays cancellable, and reports the larger one's place."""
    return reported(task, lambda _: progress)


def showing(task: Task[T], partial: Any) -> Task[T]:
    """The same task, whose every report carries this result so far."""
    return reported(task, lambda progress: replace(progress, partial=partial))
