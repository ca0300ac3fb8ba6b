"""Wires the application together."""

import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QSettings, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from bigram_gui.paths import RESOURCES
from bigram_gui.ui.shell.collector import Collector
from bigram_gui.ui.shell.crashes import CrashReporter
from bigram_gui.ui.shell.window import NAME, Window


def run(file: Path | None, no_display: str) -> int:
    app = _application(no_display)
    collector = prepare(app)
    window = Window(user_settings())
    sys.excepthook = CrashReporter(window)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    window.closed.connect(app.exit)
    window.show()
    QTimer.singleShot(0, window, lambda: window.greet(file))
    status = app.exec()
    window.workspace.jobs.shut_down()  # a logout can end the loop without closing the window
    collector.timer.stop()
    return status


def prepare(app: QApplication) -> Collector:
    """Keep the result. Python's own collector may run on a worker, and crash Qt from there."""
    app.setApplicationName(NAME)
    app.setOrganizationName("bigram-lab")
    app.setDesktopFileName("bigram-lab")
    app.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    # Each call from Qt into Python waits this long for a busy worker, and a paint makes hundreds.
    sys.setswitchinterval(0.0002)
    return Collector()


def user_settings() -> QSettings:
    if home := os.environ.get("BIGRAM_LAB_HOME"):
        return QSettings(str(Path(home, "settings.ini")), QSettings.Format.IniFormat)
    return QSettings()


def _application(no_display: str) -> QApplication:
    """Qt aborts if the display is unreachable. Leave with one line instead."""
    warnings: list[str] = []

    def on_message(kind: QtMsgType, _context: object, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            cause = " ".join([*warnings, text][0].split())
            print(f"{no_display} ({cause})", file=sys.stderr, flush=True)
            os._exit(1)
        warnings.append(text)

    qInstallMessageHandler(on_message)
    app = QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    return app
