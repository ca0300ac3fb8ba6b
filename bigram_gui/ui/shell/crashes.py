"""An unexpected exception becomes a log entry and a dialog, and the app goes on."""

import traceback
from datetime import datetime
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

import bigram_gui
from bigram_gui.core.models.room import OUT_OF_MEMORY
from bigram_gui.paths import user_folder
from bigram_gui.ui.widgets.dialogs import ask


class CrashReporter:
    """Logs an unexpected exception and tells the user. It serves as sys.excepthook."""

    def __init__(self, window: QWidget) -> None:
        self._window, self._showing = window, False

    def __call__(self, kind: type, error: BaseException, trace: TracebackType | None) -> None:
        details = "".join(traceback.format_exception(kind, error, trace))
        log = user_folder() / "errors.log"
        try:
            log.parent.mkdir(parents=True, exist_ok=True)
            with log.open("a", encoding="utf-8", errors="backslashreplace") as file:
                file.write(f"{datetime.now():%F %T}, version {bigram_gui.__version__}\n{details}\n")
            where = f"The details are in {log}."
        except OSError as failure:
            where = f"The log could not be written: {failure.strerror}."
        if not self._showing:  # a fault in painting would otherwise open dialogs without end
            self._showing = True
            cause = OUT_OF_MEMORY if isinstance(error, MemoryError) else f"{error!r:.300}"
            text = f"Something went wrong, but your work is still here.\n\n{cause}\n\n{where}"
            QTimer.singleShot(0, self._window, lambda: self._show(text, details))

    def _show(self, text: str, details: str) -> None:
        ask(self._window, text, {"Close": self._closed}, details)

    def _closed(self) -> None:
        self._showing = False
