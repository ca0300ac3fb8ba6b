"""Unsaved work is copied to the user's data folder, and offered back after a crash."""

# The first paint does not wait for the file format: it is imported by the job that needs it.
# ruff: noqa: PLC0415

import secrets
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from bigram_gui.core.progress import Task
from bigram_gui.files.atomic import make_folder
from bigram_gui.files.saved import SUFFIX
from bigram_gui.files.saved.stamps import Original, TypedText
from bigram_gui.paths import user_folder
from bigram_gui.project.project import Project
from bigram_gui.ui.jobs import Lane
from bigram_gui.ui.shell.workspace import Workspace

_DELAY_MS = 1000
_DURING_A_RUN_MS = 5000


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process is gone, however old it is
    return lock


class Recovery(QObject):
    """Keeps a window's crash copy up to date, and holds its lock for as long as the window runs."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._lane = workspace, Lane(workspace.jobs, quiet=True)
        self.path = user_folder() / "recovery" / f"{secrets.token_hex(6)}{SUFFIX}"
        self._lock = _lock_of(self.path)
        self._copied: Project | None = None
        self._details: object = None  # of the last copy: its view, and whose copy it is
        self._typed: TypedText | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._copy)
        workspace.changed.connect(self._schedule)

    def abandoned(self) -> list[tuple[float, Path]]:
        """The copies whose windows are gone, with the time of each. The newest comes first."""
        found = []
        for path in self.path.parent.glob(f"*{SUFFIX}"):
            if (lock := _lock_of(path)).tryLock(0):
                with suppress(OSError):
                    found.append((path.stat().st_mtime, path))
                lock.unlock()
        return sorted(found, reverse=True)

    def adopt(self, path: Path) -> None:
        """Take an abandoned file over, so that the work is never without a copy."""
        self._lock.tryLock(0)
        with suppress(OSError):
            path.replace(self.path)

    def keep_typed(self, typed: TypedText | None) -> None:
        """The list editor's text goes into the copy too. None says that the editor has closed."""
        self._typed = typed
        self._schedule()

    def end(self) -> None:
        """Call once no job runs."""
        self._timer.stop()
        self.discard(self.path)
        self._lock.unlock()

    @staticmethod
    def discard(path: Path) -> None:
        with suppress(OSError):
            path.unlink()

    def _schedule(self) -> None:
        if not self._timer.isActive() or self._timer.remainingTime() > _DELAY_MS:
            self._timer.start(_DELAY_MS)

    def _copy(self) -> None:
        workspace = self._workspace
        work = workspace.own if workspace.unsaved() or self._typed else None
        if work and workspace.training:
            work = workspace.as_it_stands()
            self._timer.start(_DURING_A_RUN_MS)
        elif work:
            self._timer.start(_DELAY_MS)  # a change of view sends no signal
        original = Original(name=workspace.chosen.name)
        if path := workspace.path:
            original = Original(name=path.name, path=str(path.absolute()), stamp=workspace.stamp)
        original = replace(original, typed=self._typed)
        details = (workspace.view(), original) if work else None
        if work is not self._copied or details != self._details:
            self._copied, self._details = work, details
            work = workspace.with_view(work) if work else None
            self._lane.queue("copy", self._write(work, original), lambda _: None, self._warn)

    def _write(self, work: Project | None, original: Original) -> Task[None]:
        if work is None:
            self.discard(self.path)
            return
        from bigram_gui.files.saved.project_file import save_project

        make_folder(self.path.parent)
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        yield from save_project(work, self.path, original)

    def _warn(self, error: Exception) -> None:
        self._workspace.jobs.failed.emit(f"Your work is not protected against a crash. {error}")
