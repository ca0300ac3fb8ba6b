"""Notes and progress, which go to standard error."""

import sys
from contextlib import closing
from typing import TypeVar

from bigram_gui.core.progress import Task, finish

T = TypeVar("T")


def run(task: Task[T]) -> T:
    """Finish a task, with a progress bar if it takes a while and someone is watching."""
    if not sys.stderr.isatty():
        return finish(task)
    from tqdm import tqdm  # noqa: PLC0415 - a script or a pipe starts sooner without it

    with closing(task), tqdm(delay=0.5, leave=False, bar_format="{l_bar}{bar}| {elapsed}") as bar:
        while True:
            try:
                progress = next(task)
            except StopIteration as end:
                result: T = end.value
                return result
            bar.desc, bar.total = progress.label, max(progress.total, progress.done, 1)
            bar.n = progress.done
            bar.update(0)


def note(text: str) -> None:
    if text:
        print(f"note: {text}", file=sys.stderr)
