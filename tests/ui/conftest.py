import shutil
import threading
from functools import partial

import pytest
from PySide6.QtCore import QEvent, Qt, QThread
from PySide6.QtWidgets import QApplication

from bigram_gui import Counts
from bigram_gui.ui import jobs
from bigram_gui.ui.shell import messages
from bigram_gui.ui.shell.app import prepare, user_settings
from bigram_gui.ui.shell.window import Window
from scripts.driving import settle
from tests.helpers import FIXTURES, fit, project_of


@pytest.fixture(scope="session")
def qapp_args(display):
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    return []


@pytest.fixture(scope="session", autouse=True)
def prepared(qapp):
    collector = prepare(qapp)
    yield
    collector.timer.stop()
    qapp.shutdown()  # while its display is still there


@pytest.fixture(autouse=True)
def no_leaked_threads(monkeypatch):
    started, before = [], threading.enumerate()

    def start(job):
        started[:] = [each for each in started if not each.isFinished()] + [job]
        QThread.start(job)

    monkeypatch.setattr(jobs._Job, "start", start)
    yield
    leaked = [job for job in started if job.isRunning()]
    leaked += [t for t in threading.enumerate() if t not in before and "Dummy" not in t.name]
    assert not leaked


@pytest.fixture(autouse=True)
def lasting_news(monkeypatch):
    """On a busy machine, a message would fade before its test reads it."""
    monkeypatch.setattr(messages, "_NEWS_MS", 3_600_000)


@pytest.fixture
def new_window(qtbot, no_leaked_threads):
    """Opens a window. pytest-qt fails the test on any exception in a slot."""
    windows = []

    def open_one(file=None, *, welcomed=True):
        if welcomed:
            user_settings().setValue("welcomed", True)
        dispose([each for each in windows if not each.isVisible()])
        windows.append(window := Window(user_settings()))
        window.resize(1280, 720)
        with qtbot.waitExposed(window):
            window.show()
        window.activateWindow()
        window.greet(file)
        settle(window)
        return window

    def dispose(done):
        for window in done:
            window.close_without_asking()
            window.deleteLater()
            windows.remove(window)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    yield open_one
    dispose(list(windows))


@pytest.fixture
def version_1(tmp_path):
    """A copy, because a window saves over the file that it opened."""
    return shutil.copyfile(FIXTURES / "version-1.bigram", tmp_path / "version-1.bigram")


@pytest.fixture
def short_list(monkeypatch, few_names):
    """Windows start on 300 names, which saves reading all of them. Ask for it before `window`."""
    start = partial(jobs.task_of, lambda: project_of(fit(Counts(), few_names)))
    monkeypatch.setattr("bigram_gui.ui.shell.window.first_project", start)


@pytest.fixture
def window(new_window):
    return new_window()
