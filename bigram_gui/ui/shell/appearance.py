"""The theme and the text size, which last from one launch to the next."""

from PySide6.QtCore import QObject, QSettings
from PySide6.QtGui import QGuiApplication

from bigram_gui.ui.widgets.theme import TEXT_SIZES, THEMES, apply_text_size, apply_theme


class Appearance(QObject):
    """Applies the user's theme and text size, and stores them for the next launch."""

    def __init__(self, settings: QSettings, parent: QObject) -> None:
        super().__init__(parent)
        self._settings = settings
        self.set_theme(str(settings.value("theme", "System")))
        self.set_text_size(int(str(settings.value("text_size", 100, int))))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    def set_theme(self, name: str) -> None:
        self.theme = name if name in THEMES else "System"
        self._settings.setValue("theme", self.theme)
        apply_theme(self.theme)

    def set_text_size(self, percent: int) -> None:
        self.text_size = percent if percent in TEXT_SIZES else 100
        self._settings.setValue("text_size", self.text_size)
        apply_text_size(self.text_size)

    def step_text_size(self, step: int) -> None:
        index = TEXT_SIZES.index(self.text_size) + step
        self.set_text_size(TEXT_SIZES[min(max(index, 0), len(TEXT_SIZES) - 1)])

    def _follow_system(self) -> None:
        if self.theme == "System":
            apply_theme(self.theme)
