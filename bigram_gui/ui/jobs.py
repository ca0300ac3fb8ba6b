"""The only QThread. A job runs one task and has exactly one outcome, or none if it is cancelled."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QDeadlineTimer, QObject, QThread, QTimer, Signal

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Progress, T, Task
from bigram_gui.neural.own_code import interrupt_own_code

_TICK_MS = 33
_LINGER_MS, _QUIT_MS, _WRITE_MS = 2000, 10_000, 60_000  # how long a quit waits, at most
_TICKS_TO_HEED = 30  # a cancelled job that takes longer to end may be stuck in a user's code
_NOTICEABLE_SECONDS = 0.25
_GIVE_WAY_SECONDS = 0.05

# The window holds this while it draws, and jobs wait for it between their steps. Otherwise the
# threads take turns with the interpreter, and a frame takes longer.
WINDOW_FIRST = threading.RLock()


def task_of(function: Callable[[], T]) -> Task[T]:
    """Work that has no steps of its own."""
    yield Progress("Working")
    return function()


@dataclass(frozen=True)
class _Request:
    task: Task[Any]
    on_done: Callable[[Any], object]
    on_error: Callable[[BigramError], object] | None
    on_progress: Callable[[Progress], object] | None


class _Job(QThread):
    """Sends no signals of its own: the window's thread reads `progress` when it has time."""

    def __init__(self, lane: "Lane", request: _Request) -> None:
        super().__init__()
        self.lane, self.request, self.began = lane, request, time.monotonic()
        self.progress: Progress | None = None
        self.reported: Progress | None = None
        self.result: object = None
        self.error: BaseException | None = None
        self.cancelled = False
        self._thread_id = self._ticks_since_cancelled = 0

    def tick(self) -> None:
        self._ticks_since_cancelled += self.cancelled
        if self._ticks_since_cancelled > _TICKS_TO_HEED:
            self._ticks_since_cancelled = 0
            interrupt_own_code(self._thread_id)

    def run(self) -> None:
        self._thread_id = threading.get_ident()
        try:
            while not self.cancelled:
                self.progress = next(self.request.task)
                self._give_way()
            self.request.task.close()
        except StopIteration as end:
            self.result = end.value
        except (Exception, SystemExit) as error:
            self.error = error

    def _give_way(self) -> None:
        is_writing = self.lane.finishes or self.lane.lingers  # a quit may be waiting for it
        if not is_writing and WINDOW_FIRST.acquire(timeout=_GIVE_WAY_SECONDS):
            WINDOW_FIRST.release()


class Jobs(QObject):
    """Every running job of one window."""

    activity = Signal(object)  # the Progress of the newest slow job, or None
    failed = Signal(str)  # a BigramError that its job had no handler for

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._running: list[_Job] = []
        self._closed = False
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._report)

    @property
    def idle(self) -> bool:
        return not self._running

    @property
    def exporting(self) -> bool:
        """Whether a quit would cut off a file that has been a while in the writing."""
        return any(job.lane.lingers for job in self._slow())

    def cancel_slow(self) -> None:
        for job in self._slow()[-1:]:
            job.lane.cancel()
            job.lane.abandoned.emit()

    def shut_down(self) -> None:
        """Cancel what can be dropped, and let writes finish. No outcome is delivered.

        It waits only so long. If a job is stuck, it stays, and `idle` is False.
        """
        if self._closed:
            return
        self._closed = True
        self._timer.stop()
        for job in self._running:
            job.cancelled |= not (job.lane.finishes or job.lane.lingers)
        deadline, at_the_latest = QDeadlineTimer(_LINGER_MS), QDeadlineTimer(_QUIT_MS)
        for job in self._running:
            if job.lane.lingers and not job.wait(deadline):
                job.cancelled = True
        for job in self._running:
            limit = QDeadlineTimer(_WRITE_MS) if job.lane.finishes else at_the_latest
            while not (job.wait(_TICK_MS) or limit.hasExpired()):
                job.tick()
        self._running = [job for job in self._running if job.isRunning()]

    def launch(self, job: _Job) -> None:
        if not self._closed:
            self._running.append(job)
            job.finished.connect(self._deliver)
            job.start()
            if not self._timer.isActive():
                self._timer.start()

    def _slow(self) -> list[_Job]:
        since = time.monotonic() - _NOTICEABLE_SECONDS
        return [j for j in self._running if j.began < since and not (j.cancelled or j.lane.quiet)]

    def _report(self) -> None:
        for job in list(self._running):
            job.tick()
            progress, on_progress = job.progress, job.request.on_progress
            if on_progress and progress and progress is not job.reported and not job.cancelled:
                job.reported = progress
                with WINDOW_FIRST:
                    on_progress(progress)
        slow = self._slow()
        self.activity.emit(slow[-1].progress if slow else None)
        if self.idle:
            self._timer.stop()

    def _deliver(self) -> None:
        job = self.sender()
        if not isinstance(job, _Job) or self._closed:
            return  # the signal was queued before a shut-down
        job.wait()  # `finished` comes a moment before the thread is gone
        self._running.remove(job)
        if not job.cancelled:
            with WINDOW_FIRST:
                job.lane.conclude(job)


class Lane(QObject):
    """A place for one job at a time. A newer job replaces an older, so no stale result shows."""

    busy_changed = Signal(bool)
    abandoned = Signal()  # the user cancelled the job, or it failed unexpectedly

    def __init__(
        self, jobs: Jobs, *, quiet: bool = False, finishes: bool = False, lingers: bool = False
    ) -> None:
        """A `quiet` lane stays out of the status bar. One that `finishes` outlasts a quit.

        One that `lingers` gets a moment to finish at a quit, and is then cancelled.
        """
        super().__init__()
        self._jobs, self.quiet, self.finishes = jobs, quiet, finishes
        self.lingers = lingers
        self._job: _Job | None = None
        self._waiting: dict[object, _Request] = {}
        self._watchers: list[Callable[[], object]] = []

    @property
    def busy(self) -> bool:
        return bool(self._job or self._waiting)

    def start(
        self,
        task: Task[T],
        on_done: Callable[[T], object],
        on_error: Callable[[BigramError], object] | None = None,
        on_progress: Callable[[Progress], object] | None = None,
    ) -> None:
        self._drop()
        self._launch(_Request(task, on_done, on_error, on_progress))

    def queue(
        self,
        key: object,
        task: Task[T],
        on_done: Callable[[T], object],
        on_error: Callable[[BigramError], object] | None = None,
    ) -> None:
        """Run after the present job, in place of a waiting one with this key. Suits a drag."""
        self._waiting.pop(key, None)
        self._waiting[key] = _Request(task, on_done, on_error, None)
        self._advance()

    def when_idle(self, then: Callable[[], object]) -> None:
        """Call back once the present jobs are done or cancelled."""
        if self.busy:
            self._watchers.append(then)
        else:
            then()  # and no earlier watcher: a job's outcome may still be half delivered

    def cancel(self) -> None:
        self._drop()
        self._report_if_idle()

    def conclude(self, job: _Job) -> None:
        self._job = None
        try:
            if job.error is None:
                job.request.on_done(job.result)
            elif not isinstance(job.error, BigramError):
                self.abandoned.emit()
                raise job.error
            elif job.request.on_error:
                job.request.on_error(job.error)
            else:
                self._jobs.failed.emit(str(job.error))
        finally:
            self._advance()
            self._report_if_idle()

    def _report_if_idle(self) -> None:
        if not self.busy:
            self.busy_changed.emit(False)
        while self._watchers and not self.busy:
            self._watchers.pop(0)()

    def _drop(self) -> None:
        self._waiting.clear()
        if self._job:
            self._job.cancelled, self._job = True, None

    def _advance(self) -> None:
        if self._waiting and not self._job:
            self._launch(self._waiting.pop(next(iter(self._waiting))))

    def _launch(self, request: _Request) -> None:
        self._job = _Job(self, request)
        self._jobs.launch(self._job)
        self.busy_changed.emit(True)
