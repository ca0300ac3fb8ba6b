"""Fields for numbers, seeds and text."""

import math
import re
import secrets

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QValidator
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QLineEdit,
    QSlider,
    QSpinBox,
    QToolButton,
    QWidget,
)

from bigram_gui.core.errors import BigramError, quoted, require_seed
from bigram_gui.core.text.dataset import DEFAULT_SEED
from bigram_gui.ui.widgets.controls import described, silently
from bigram_gui.ui.widgets.layout import row
from bigram_gui.ui.widgets.theme import Role, colour


def whole_number(name: str, tip: str, low: int, high: int, lowest_means: str = "") -> QSpinBox:
    field = QSpinBox(minimum=low, maximum=high)
    field.setSpecialValueText(lowest_means)
    field.setCorrectionMode(QSpinBox.CorrectionMode.CorrectToNearestValue)
    return described(field, name, tip)


def text_field(name: str, tip: str, example: str = "") -> QLineEdit:
    field = QLineEdit(placeholderText=example, clearButtonEnabled=True, maxLength=2000)
    return described(field, name, tip)


class Number(QDoubleSpinBox):
    """Shows no needless zeros. Follows the locale, but takes 1e-3, 0.5 and 0,5 in every one."""

    def __init__(self, name: str, tip: str, high: float, step: float = 0) -> None:
        super().__init__(decimals=12, maximum=high, singleStep=step or 1)
        described(self, name, tip)
        self.setCorrectionMode(self.CorrectionMode.CorrectToNearestValue)
        if not step:
            self.setStepType(self.StepType.AdaptiveDecimalStepType)

    def textFromValue(self, value: float) -> str:
        return f"{value:.10g}".replace(".", self.locale().decimalPoint())

    def valueFromText(self, text: str) -> float:
        value = self._parse(text)
        return self.value() if value is None else min(value, self.maximum())

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        marks = f".,eE+- {self.locale().decimalPoint()}{self.locale().groupSeparator()}"
        if not all(character.isdecimal() or character in marks for character in text):
            return QValidator.State.Invalid, text, position
        value = self._parse(text)
        fits = value is not None and value <= self.maximum()
        state = QValidator.State.Acceptable if fits else QValidator.State.Intermediate
        return state, text, position

    def fixup(self, text: str) -> str:
        return self.textFromValue(self.valueFromText(text))

    def _parse(self, text: str) -> float | None:
        point, group = self.locale().decimalPoint(), self.locale().groupSeparator()
        text = "".join(text.split())
        # The group mark counts as one only before three digits: in English, 1,125 but not 1,5.
        if not text.startswith("0") and re.search(rf"\d{re.escape(group)}\d{{3}}(?!\d)", text):
            text = text.replace(group, "")
        try:
            value = float(text.replace(point, ".").replace(",", "."))
        except ValueError:
            return None
        return value if value >= 0 else None


class LogSlider(QWidget):
    """A slider over powers of ten, with 0 at its left end, and a field to type in."""

    changed = Signal(float)
    _LOWEST, _STEPS_A_DECADE = -3, 10

    def __init__(self, name: str, tip: str, high: float) -> None:
        super().__init__()
        described(self, name, tip)
        self.field = Number(name, tip, high)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(self._position(high))
        described(self.slider, f"{name} slider", tip).setMinimumWidth(70)
        self.slider.valueChanged.connect(self._slid)
        self.field.valueChanged.connect(self._entered)
        self.setLayout(row((self.slider, 1), self.field))

    def show_value(self, value: float) -> None:
        if value != self.field.value():
            with silently(self.field, self.slider):
                self.field.setValue(value)
                self.slider.setValue(self._position(value))

    def _position(self, value: float) -> int:
        if not value:
            return 0
        return max(1, 1 + round((math.log10(value) - self._LOWEST) * self._STEPS_A_DECADE))

    def _slid(self, position: int) -> None:
        value = 10 ** ((position - 1) / self._STEPS_A_DECADE + self._LOWEST)
        self.field.setValue(float(f"{value:.2g}") if position else 0)

    def _entered(self, value: float) -> None:
        with silently(self.slider):
            self.slider.setValue(self._position(value))
        self.changed.emit(value)


class _Dice(QToolButton):
    """Painted, since few fonts have a die."""

    def sizeHint(self) -> QSize:
        side = self.fontMetrics().height() + 8
        return QSize(side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(QRectF(self.rect()).center())
            painter.scale(self.height() / 26, self.height() / 26)
            pen = colour(Role.ButtonText if self.isEnabled() else Role.Mid)
            painter.setPen(pen)
            painter.drawRoundedRect(QRectF(-7, -7, 14, 14), 3, 3)
            painter.setBrush(pen)
            for offset in (-3.5, 0, 3.5):
                painter.drawEllipse(QPointF(offset, -offset), 0.9, 0.9)


class _Digits(QLineEdit):
    """Wide enough for the default seed, at any text size."""

    def minimumSizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0" * 12), super().sizeHint().height())

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()


class Seed(QWidget):
    """Takes any 64-bit seed, which a spin box cannot."""

    changed = Signal()

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        described(self, name, tip)
        self.field = described(_Digits(str(DEFAULT_SEED), maxLength=40), name, tip)
        self.field.textChanged.connect(self.changed)
        self.dice = described(_Dice(), f"Random {name.lower()}", "Pick a seed at random.")
        self.dice.clicked.connect(lambda: self.field.setText(str(secrets.randbelow(10**9))))
        self.setLayout(row((self.field, 1), self.dice, gap=3))

    def value(self) -> int:
        try:
            seed = int(self.field.text())
        except ValueError:
            typed = quoted(self.field.text())
            raise BigramError(
                f"The seed must be a whole number, such as 42, not {typed}."
            ) from None
        require_seed(seed)
        return seed

    def setValue(self, seed: int) -> None:
        self.field.setText(str(seed))
