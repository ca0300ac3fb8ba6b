"""The window, for scripts and tests that work it themselves."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QTabWidget

from bigram_gui.ui.shell.app import prepare, user_settings
from bigram_gui.ui.shell.window import TABS, Window

_PATIENCE_SECONDS, _LAYOUT_DEPTH = 120, 8


@contextmanager
def open_window() -> Iterator[Window]:
    app = QApplication([])
    collector = prepare(app)
    settings = user_settings()
    settings.setValue("welcomed", True)
    window = Window(settings)
    window.resize(1280, 720)
    window.show()
    try:
        yield window
    finally:
        window.close_without_asking()
        collector.timer.stop()
        app.shutdown()  # while its display is still there


def pause(milliseconds: int) -> None:
    """Run the event loop. QTest.qWait would keep the interpreter's lock from the jobs."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop, loop.quit)
    loop.exec()
    for _ in range(_LAYOUT_DEPTH):  # each turn settles one layer, and a busy machine gives few
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


def settle(window: Window) -> None:
    """Wait until no job runs, and the window has no redraw planned."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    window.complete()
    timers = window.train.findChildren(QTimer, options=Qt.FindChildOption.FindDirectChildrenOnly)

    def is_busy() -> bool:
        is_working = not window.workspace.jobs.idle or window.status.activity.isVisible()
        return is_working or any(timer.isActive() for timer in timers)

    pause(1)
    while is_busy():
        if time.monotonic() > deadline:
            raise TimeoutError("The window did not come to rest.")
        pause(5)


def every_page(window: Window) -> Iterator[str]:
    """Opens each page of each tab in turn, and gives its name."""
    for name in TABS:
        window.go_to(name)
        pages = window.page.findChild(QTabWidget)  # the outermost
        if pages is None:
            yield name
            continue
        for index in range(pages.count()):
            pages.setCurrentIndex(index)
            yield f"{name} ▸ {pages.tabText(index)}"
        pages.setCurrentIndex(0)
        pause(1)  # or the next tab would open in the same moment, as for no user
