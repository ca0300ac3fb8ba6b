"""Wires the application together."""

import os
import signal
import sys
from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QEvent, QSettings, Qt, QTimer, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from bigram_gui.core.progress import Task
from bigram_gui.paths import RESOURCES
from bigram_gui.ui.jobs import Lane
from bigram_gui.ui.shell.collector import Collector
from bigram_gui.ui.shell.crashes import CrashReporter
from bigram_gui.ui.shell.window import NAME, Window

_IDLE_MS = 1000  # by then the tabs are built


class Application(QApplication):
    """The Qt application. It passes on a double-clicked document, which macOS sends as an event."""

    file_opened = Signal(Path)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)


def run(file: Path | None, no_display: str) -> int:
    app = _application(no_display)
    collector = prepare(app)
    window = Window(settings := user_settings())
    sys.excepthook = CrashReporter(window)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    window.closed.connect(app.exit)
    window.show()
    greet_and_open(app, window, file)
    QTimer.singleShot(_IDLE_MS, window, partial(load_the_starter, window))
    status = app.exec()
    window.workspace.jobs.shut_down()  # a logout can end the loop without closing the window
    collector.timer.stop()
    if not window.workspace.jobs.idle:  # a thread cannot be ended, but its process can
        print(f"{NAME} quit without waiting for work that was stuck.", file=sys.stderr, flush=True)
        settings.sync()
        os._exit(status)
    return status


def load_the_starter(window: Window) -> None:
    """In the background, so that a pasted list does not wait seconds for PyTorch."""

    def load() -> Task[None]:
        yield from import_module("bigram_gui.names.style").warm_up()

    Lane(window.workspace.jobs, quiet=True).start(load(), lambda _: None)


def greet_and_open(app: Application, window: Window, file: Path | None) -> None:
    """A document that the app was started for waits for the offer to recover unsaved work."""
    waiting = [file]

    def wait(path: Path) -> None:
        waiting.append(path)

    def greet() -> None:
        app.file_opened.disconnect(wait)
        app.file_opened.connect(window.documents.open)
        window.greet(waiting[-1])

    app.file_opened.connect(wait)
    QTimer.singleShot(0, window, greet)


def prepare(app: QApplication) -> Collector:
    """Keep the result. Python's own collector may run on a worker, and crash Qt from there."""
    app.setApplicationName(NAME)
    app.setOrganizationName("bigram-lab")
    app.setDesktopFileName("bigram-lab")
    app.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    # Or on macOS, Tab would skip every button.
    app.styleHints().setTabFocusBehavior(Qt.TabFocusBehavior.TabFocusAllControls)
    # Each call from Qt into Python waits this long for a busy worker, and a paint makes hundreds.
    sys.setswitchinterval(0.0002)
    return Collector()


def user_settings() -> QSettings:
    if home := os.environ.get("BIGRAM_LAB_HOME"):
        return QSettings(str(Path(home, "settings.ini")), QSettings.Format.IniFormat)
    return QSettings()


def _application(no_display: str) -> Application:
    """Qt aborts if the display is unreachable. Leave with one line instead."""
    warnings: list[str] = []

    def on_message(kind: QtMsgType, _context: object, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            cause = " ".join([*warnings, text][0].split())
            print(f"{no_display} ({cause})", file=sys.stderr, flush=True)
            os._exit(1)
        warnings.append(text)

    qInstallMessageHandler(on_message)
    app = Application(sys.argv[:1])
    qInstallMessageHandler(None)
    return app
