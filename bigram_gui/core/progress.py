"""Long work is a generator: it yields progress, returns a result, and is cancelled by closing."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Progress:
    label: str
    done: float = 0
    total: float = 0  # 0 where the end is unknown
    partial: Any = None  # the whole result so far, so that a reader may skip reports


Task: TypeAlias = Generator[Progress, None, T]


def finish(task: Task[T]) -> T:
    """Run a task to its end, ignoring its progress."""
    while True:
        try:
            next(task)
        except StopIteration as end:
            result: T = end.value
            return result


def as_stage(task: Task[T], progress: Progress) -> Task[T]:
    """Run a task inside a larger one: it stays cancellable, and reports the larger one's place."""
    while True:
        try:
            next(task)
        except StopIteration as end:
            result: T = end.value
            return result
        yield progress
