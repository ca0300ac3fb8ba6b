"""Work in child processes: side by side, and free to loop or crash and take nothing with it.

A child takes one call after another, since torch takes seconds to import. The two sides take
turns to send a pickle: the parent a call; the child its progress; the parent whether to stop; and
so on until the child sends the outcome. A thread in the child listens to the parent all the while,
and ends the child as soon as the parent hangs up or dies.
"""

import atexit
import faulthandler
import importlib
import io
import math
import os
import pickle
import signal
import subprocess
import sys
import time
import traceback
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryFile
from threading import Event, Lock, Thread
from types import GeneratorType
from typing import IO, Any

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Progress, Task, finish, reported

_FLAG = "--child-process"
_MOST_CHILDREN = 8  # each holds a torch of its own, of about 250 MB
_MOST_BYTES = 4 * 2**30
_LONGEST_PRINT = 10_000  # characters
_SECONDS_TO_START, _SECONDS_TO_STOP, _SECONDS_TO_END = 120, 5, 2
_POLL_SECONDS, _REPORT_SECONDS = 0.02, 0.1
_PACKAGE_FOLDER = str(Path(__file__).resolve().parents[2])


printed: deque[str] = deque(maxlen=500)  # the latest lines that children have printed


class ChildDied(BigramError):
    """A child process crashed, or was ended because it hung or took too much memory."""

    def __init__(self, log: str, silence: float = 0, *, out_of_memory: bool = False) -> None:
        self.log = log  # where each of its threads stood, as faulthandler writes that
        self.silence = silence  # the seconds since it last reported
        self.timed_out, self.out_of_memory = "Timeout (" in log, out_of_memory
        error = f" {log.strip().splitlines()[-1][:200]}" if "Traceback" in log else ""
        message = "The work took too long." if self.timed_out else f"The work crashed.{error}"
        if out_of_memory:
            message = f"The work took more than {_memory_limit() / 2**30:.1f} GB of memory."
        super().__init__(message)


@dataclass(frozen=True)
class Call:
    """A function to run in a child process. If it has a limit of time, it has one of memory too."""

    function: Callable[..., Any]  # it may be a Task
    arguments: tuple[Any, ...] = ()
    seconds: float = math.inf  # that may pass without progress, once `imports` are loaded
    imports: tuple[str, ...] = ()
    alone: bool = False  # its child takes no other call, and what it prints is dropped
    shared: Any = None  # one of the arguments. What the parent sets on it reaches the child


@cache
def _memory_limit() -> int:
    import psutil  # noqa: PLC0415 - it would delay every start

    return min(_MOST_BYTES, psutil.virtual_memory().total // 2)


def cores() -> int:
    """How many calls go side by side."""
    mine = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(mine or 1, _MOST_CHILDREN)


def is_child() -> bool:
    """Whether this process is one that the app started to do some of its work."""
    return sys.argv[1:2] == [_FLAG]


def in_child(call: Call, label: str = "Working") -> Task[Any]:
    """Run one call in a child process, with its progress and errors. The child is used again."""
    child, stopping = _waiting.pop() if _waiting and not call.alone else _Child(), Event()
    if child.has_ended:
        child.close()
        child = _Child()
    with ThreadPoolExecutor(1) as thread:
        answer = thread.submit(child.ask, call, stopping)
        try:
            while not answer.done():
                child.enforce_limits(call, stopping)
                yield replace(child.progress, label=label, stop=stopping.set)
                wait([answer], _POLL_SECONDS)
        finally:
            is_sound = answer.done() and not isinstance(answer.result(), ChildDied)
            if is_sound and not (call.alone or _waiting):
                _waiting.append(child)
            else:
                child.kill()
                wait([answer])
                child.close()
    if isinstance(outcome := answer.result(), ChildDied):
        yield replace(child.progress, label=label)  # its last report, which may be newer
    if isinstance(outcome, BigramError):
        raise outcome
    return outcome


def side_by_side(
    tasks: Sequence[Task[Any]],
    at_once: int,
    keep: Callable[[int, Any], Any] = lambda _, outcome: outcome,
    *,
    with_partials: bool = False,
) -> Task[list[Any]]:
    """Run tasks in turns. Gives what `keep` makes of each one's index and result, or BigramError.

    Tasks that wait for a child so use a core each. The progress counts tasks, with their fractions,
    and carries the outcomes so far by index. `with_partials` adds those of the unfinished tasks.
    Its `stop` reaches each task whose own progress has one.
    """
    outcomes: dict[int, Any] = {}
    latest: dict[int, Progress] = {}  # of the tasks that have begun and not ended
    turns, stopping = deque[int](), Event()
    with ExitStack() as closing:
        while len(outcomes) < len(tasks):
            index = len(outcomes) + len(turns)
            if len(turns) < at_once and index < len(tasks):
                closing.callback(tasks[index].close)
            else:
                index = turns.popleft()
            try:
                latest[index] = progress = next(tasks[index])
            except (StopIteration, BigramError) as end:
                latest.pop(index, None)
                outcomes[index] = keep(index, end.value if isinstance(end, StopIteration) else end)
            else:
                turns.append(index)
                if stopping.is_set() and progress.stop:
                    progress.stop()
            done = len(outcomes) + sum(p.done / (p.total or math.inf) for p in latest.values())
            partials = {i: p.partial for i, p in latest.items() if with_partials and p.partial}
            yield Progress("Training", done, len(tasks), partials | outcomes, stopping.set)
    return [outcomes[index] for index in range(len(tasks))]


class _Child:
    """The parent's side of one child process."""

    def __init__(self) -> None:
        import psutil  # noqa: PLC0415 - it would delay every start

        self.progress = Progress("")  # of its call
        self._heard_at = self._stopped_at = math.inf
        self._was_late = self._was_too_large = False
        self._log = TemporaryFile()  # noqa: SIM115 - it lasts until `close`
        # The bundle has no Python to start, so it starts itself.
        start = [] if getattr(sys, "frozen", False) else ["-P", "-m", __name__]
        paths = os.pathsep.join(filter(None, [_PACKAGE_FOLDER, os.environ.get("PYTHONPATH")]))
        self._process = subprocess.Popen(
            [sys.executable, *start, _FLAG],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=os.environ | {"PYTHONPATH": paths},
            start_new_session=True,  # so that whatever it starts can be ended with it
        )
        assert self._process.stdin
        assert self._process.stdout
        self._to, self._from = self._process.stdin, self._process.stdout
        self._watched = psutil.Process(self._process.pid)

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def ask(self, call: Call, stopping: Event) -> Any:
        """Send a call, and wait for its outcome. This runs in a thread."""
        self._heard_at, self._stopped_at = time.monotonic() + _SECONDS_TO_START, math.inf
        try:
            _send(self._to, pickle.dumps(call))
            while True:
                kind, content = pickle.load(self._from)
                if kind == "outcome":
                    self.progress, self._heard_at = Progress(""), math.inf
                    return content
                if kind == "progress":
                    so_far = content.partial or self.progress.partial  # each is sent only once
                    self.progress = replace(content, partial=so_far)
                    self._heard_at = time.monotonic()
                    _send(self._to, pickle.dumps((stopping.is_set(), call.shared)))
                elif not call.alone:
                    printed.extend(content.splitlines())
                    print(content, end="", file=sys.stderr)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            self._log.seek(0)
            log = "Timeout (by its parent)\n" * self._was_late
            log += self._log.read().decode("utf-8", "replace")
            silence = time.monotonic() - self._heard_at
            return ChildDied(log, silence, out_of_memory=self._was_too_large)

    def enforce_limits(self, call: Call, stopping: Event) -> None:
        """End it if it is too large, has been silent for too long, or does not heed a stop."""
        if math.isinf(call.seconds):
            return
        now = time.monotonic()
        deadline = self._heard_at + call.seconds + _SECONDS_TO_END  # it ends itself before that
        if stopping.is_set():
            self._stopped_at = min(self._stopped_at, now)
            deadline = min(deadline, max(self._heard_at, self._stopped_at) + _SECONDS_TO_STOP)
        if now > deadline:
            self._was_late = True
            with suppress(OSError):
                self._to.close()  # so it writes down where it stands, and ends
        self._was_too_large |= self._bytes_used() > _memory_limit()
        if self._was_too_large or now > deadline + _SECONDS_TO_END:
            self.kill()

    def _bytes_used(self) -> int:
        import psutil  # noqa: PLC0415 - it would delay every start

        with suppress(psutil.Error):  # it has just ended
            # On Windows, a virtual environment's Python starts the real one as its own child.
            real = self._watched.children() if sys.platform == "win32" else []
            return sum(each.memory_info().rss for each in (self._watched, *real))
        return 0

    def kill(self) -> None:
        if sys.platform == "win32":
            self._process.kill()
        elif self._process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):  # macOS, once it has ended
                os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        self._process.wait()
        for file in (self._to, self._from, self._log):
            with suppress(OSError):  # what was left to send has nowhere to go
                file.close()


_waiting: list[_Child] = []  # one at most, which has torch loaded


@atexit.register
def _end_the_waiting_child() -> None:
    while _waiting:
        _waiting.pop().close()


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def serve_if_child() -> None:
    """In a child process, run the parent's calls and never return. In any other, do nothing."""
    if not is_child():
        return
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # what Ctrl+C means is for the parent to say
    parent = _Parent()
    try:
        while True:
            parent.answer(parent.receive())
    except BaseException:
        traceback.print_exc(file=parent.log)
        parent.log.flush()
    finally:
        os._exit(0)  # at once, and whatever threads the work has left behind


class _Parent(io.TextIOBase):
    """The child's side of the pipes. It is the child's standard output too."""

    def __init__(self) -> None:
        self._from, self._to = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        self.log = os.fdopen(os.dup(2), "w")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for number in range(3):  # the work may ask for input, and a library may write anywhere
            os.dup2(nowhere, number)
        sys.stdout = sys.stderr = self
        faulthandler.enable(self.log)
        self._inbox, self._line, self._sending = SimpleQueue[bytes](), "", Lock()
        Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            while True:
                self._inbox.put(pickle.load(self._from))
        faulthandler.dump_traceback(self.log)
        if sys.platform != "win32" and os.getpgrp() == os.getpid():
            os.killpg(0, signal.SIGKILL)  # with whatever it has started
        os._exit(0)

    def receive(self) -> Any:
        return pickle.loads(self._inbox.get())

    def send(self, kind: str, content: object) -> None:
        with self._sending:
            _send(self._to, (kind, content))

    def write(self, text: str) -> int:
        self._line += text
        if self._line.endswith("\n") or len(self._line) > _LONGEST_PRINT:
            line, self._line = self._line[:_LONGEST_PRINT].removesuffix("\n"), ""
            self.send("print", line + "\n")
        return len(text)

    def answer(self, call: Call) -> None:
        next_report, is_stopping, sent = 0.0, False, None

        def report(progress: Progress) -> Progress:
            nonlocal next_report, is_stopping, sent
            if time.monotonic() > next_report or (progress.partial and not sent):
                news = None if progress.partial is sent else progress.partial
                sent = progress.partial
                self.send("progress", Progress(progress.label, progress.done, progress.total, news))
                is_stopping, shared = self.receive()
                if shared:
                    vars(call.shared).update(vars(shared))
                if math.isfinite(call.seconds):  # this clock works even while Python is stuck
                    faulthandler.dump_traceback_later(call.seconds, file=self.log, exit=True)
                next_report = time.monotonic() + _REPORT_SECONDS
            if is_stopping and progress.stop:
                progress.stop()
            return progress

        for name in call.imports:
            importlib.import_module(name)
        report(Progress("Starting"))
        try:
            outcome = call.function(*call.arguments)
            if isinstance(outcome, GeneratorType):
                outcome = finish(reported(outcome, report))
        except BigramError as error:
            outcome = BigramError(str(error))
        faulthandler.cancel_dump_traceback_later()
        self.send("outcome", outcome)


if __name__ == "__main__":
    serve_if_child()
