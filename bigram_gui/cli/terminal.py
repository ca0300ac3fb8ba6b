"""Notes and progress, which go to standard error."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TypeVar

from bigram_gui.core.progress import Progress, Task, finish, reported

T = TypeVar("T")


class Interrupt:
    """Where there is a file to save to, Ctrl+C stops a training run and keeps what it has."""

    def __init__(self) -> None:
        self.came = self._can_stop = False

    @contextmanager
    def stopping_runs(self) -> Iterator[None]:
        self.came = self._can_stop = False
        previous = {signal.SIGINT: signal.signal(signal.SIGINT, self._handle)}
        if (
            sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL
        ):  # no nohup
            previous[signal.SIGHUP] = signal.signal(signal.SIGHUP, self._hang_up)
        try:
            yield
        finally:
            for number, handler in previous.items():
                signal.signal(number, handler)
            self.came = False

    def watch(self, progress: Progress) -> Progress:
        if progress.stop:
            self._can_stop = True
            if self.came:
                progress.stop()
        return progress

    def _handle(self, *_: object) -> None:
        if self.came or not self._can_stop:
            raise KeyboardInterrupt
        self.came = True
        os.write(2, b"\nStopping, to save the run so far. Ctrl+C again quits at once.\n")

    def _hang_up(self, *_: object) -> None:
        """The terminal was closed. That counts as one Ctrl+C, and nobody reads the messages."""
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        if not self.came:
            self._handle()


interrupt = Interrupt()


def run(task: Task[T]) -> T:
    """Finish a task, with a progress bar if it takes a while and someone is watching."""
    task = reported(task, interrupt.watch)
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
    """Tell the user something beside the result, unless the text is empty."""
    if text:
        print(f"note: {text}", file=sys.stderr)
