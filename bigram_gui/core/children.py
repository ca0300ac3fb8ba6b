"""Work in child processes: side by side, and free to loop or crash and take nothing with it.

A child takes one call after another, since torch takes seconds to import. The two sides take
turns to send a pickle: the parent a call; the child its progress; the parent whether to stop; and
so on until the child sends the outcome. So a child whose parent has gone soon finds out, and ends.
"""

import faulthandler
import importlib
import math
import os
import pickle
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event
from types import GeneratorType
from typing import IO, Any

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Progress, T, Task, as_stage, finish, reported

_FLAG = "--child-process"
_MOST_CHILDREN = 8  # each holds a torch of its own, of about 250 MB
_SECONDS_TO_START, _SECONDS_TO_END = 120, 2
_POLL_SECONDS, _REPORT_SECONDS = 0.02, 0.2
_PACKAGE_FOLDER = str(Path(__file__).resolve().parents[2])


class ChildDied(BigramError):
    def __init__(self, log: str) -> None:
        self.log = log  # where each of its threads stood, as faulthandler writes that
        self.timed_out = "Timeout (" in log
        error = f" {log.strip().splitlines()[-1][:200]}" if "Traceback" in log else ""
        super().__init__("It took too long." if self.timed_out else f"It crashed.{error}")


@dataclass(frozen=True)
class Call:
    function: Callable[..., Any]  # it may be a Task
    arguments: tuple[Any, ...] = ()
    seconds: float = math.inf  # from when the function's module and `imports` are loaded
    imports: tuple[str, ...] = ()
    alone: bool = False  # its child takes no other call, so nothing that it changes can last


def cores() -> int:
    """How many calls go side by side."""
    mine = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(mine or 1, _MOST_CHILDREN)


def is_child() -> bool:
    return sys.argv[1:2] == [_FLAG]


def in_child(
    progress: Progress, seconds: float, function: Callable[..., T], *arguments: Any
) -> Task[T]:
    """One call. A BigramError comes through."""
    (outcome,) = yield from as_stage(side_by_side([Call(function, arguments, seconds)]), progress)
    if isinstance(outcome, BigramError):
        raise outcome
    result: T = outcome
    return result


def side_by_side(
    calls: Sequence[Call], label: str = "Working", keep: Callable[[Any], Any] = lambda each: each
) -> Task[list[Any]]:
    """Each call's outcome: its result, or its BigramError, and then what `keep` makes of that.

    Its progress counts calls, with their fractions, and carries the outcomes so far by index.
    Its `stop` reaches each call whose own progress has one.
    """
    outcomes: dict[int, Any] = {}
    busy: dict[Future[Any], tuple[int, _Child]] = {}
    idle: list[_Child] = []
    stopping, most = Event(), cores()
    with ThreadPoolExecutor(most) as threads:  # each only waits for its child
        try:
            while len(outcomes) < len(calls):
                while len(busy) < most and (index := len(outcomes) + len(busy)) < len(calls):
                    child = idle.pop() if idle and not calls[index].alone else _Child()
                    busy[threads.submit(child.ask, calls[index], stopping)] = index, child
                done = len(outcomes) + sum(child.share for _, child in busy.values())
                yield Progress(label, done, len(calls), dict(outcomes), stopping.set)
                for future in wait(busy, _POLL_SECONDS, FIRST_COMPLETED).done:
                    outcome = future.result()
                    index, child = busy.pop(future)
                    if calls[index].alone or isinstance(outcome, ChildDied):
                        child.close()
                    else:
                        idle.append(child)
                    outcomes[index] = keep(outcome)
                for _, child in busy.values():
                    child.kill_if_late()
        finally:
            children = [*idle, *(child for _, child in busy.values())]
            for child in children:
                child.kill()
            wait(busy)
            for child in children:
                child.close()
    return [outcomes[index] for index in range(len(calls))]


class _Child:
    def __init__(self) -> None:
        self.share = 0.0  # of its call that is done
        self._deadline, self._was_late = math.inf, False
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

    def ask(self, call: Call, stopping: Event) -> Any:
        """Waits for the outcome, so it runs in a thread."""
        self._deadline = time.monotonic() + _SECONDS_TO_START + call.seconds
        try:
            _send(self._to, call)
            pickle.load(self._from)  # its imports are done, and its clock starts
            self._deadline = time.monotonic() + call.seconds + _SECONDS_TO_END
            while isinstance(message := pickle.load(self._from), Progress):
                self.share = message.done / (message.total or math.inf)
                _send(self._to, stopping.is_set())
        except (OSError, EOFError, pickle.UnpicklingError):
            self._log.seek(0)
            log = self._log.read().decode("utf-8", "replace")
            return ChildDied(f"Timeout (by its parent)\n{log}" if self._was_late else log)
        self.share, self._deadline = 0.0, math.inf
        return message

    def kill_if_late(self) -> None:
        """It ends itself on time, unless its work stops that clock, or its exit hangs."""
        if time.monotonic() > self._deadline:
            self._was_late = True
            self.kill()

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


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def serve_if_child() -> None:
    """The child's side. It never returns, but in a process that is no child."""
    if not is_child():
        return
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # what Ctrl+C means is for the parent to say
    calls, replies, log = (os.fdopen(os.dup(n), mode) for n, mode in enumerate(("rb", "wb", "w")))
    nowhere = os.open(os.devnull, os.O_RDWR)
    for number in range(3):  # the work may print, or ask for input
        os.dup2(nowhere, number)
    faulthandler.enable(log)
    try:
        while True:
            call = pickle.load(calls)
            for name in call.imports:
                importlib.import_module(name)
            _send(replies, "ready")
            if math.isfinite(call.seconds):
                faulthandler.dump_traceback_later(call.seconds, file=log, exit=True)
            outcome = _outcome(call, calls, replies)
            faulthandler.cancel_dump_traceback_later()
            _send(replies, outcome)
    except BaseException:
        traceback.print_exc(file=log)
        log.flush()
    finally:
        os._exit(0)  # at once, and whatever threads the work has left behind


def _outcome(call: Call, calls: IO[bytes], replies: IO[bytes]) -> Any:
    next_report, is_stopping = 0.0, False

    def report(progress: Progress) -> Progress:
        nonlocal next_report, is_stopping
        if time.monotonic() > next_report:
            _send(replies, Progress(progress.label, progress.done, progress.total))
            is_stopping, next_report = pickle.load(calls), time.monotonic() + _REPORT_SECONDS
        if is_stopping and progress.stop:
            progress.stop()
        return progress

    try:
        result = call.function(*call.arguments)
        return finish(reported(result, report)) if isinstance(result, GeneratorType) else result
    except BigramError as error:
        return BigramError(str(error))


if __name__ == "__main__":
    serve_if_child()
