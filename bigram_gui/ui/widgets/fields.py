"""Fields for numbers, seeds and text."""

import math
import secrets
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QEvent, QLocale, QObject, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QValidator
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QLineEdit,
    QSlider,
    QSpinBox,
    QToolButton,
    QToolTip,
    QWidget,
)

from bigram_gui.core.errors import BigramError, quoted, require_seed
from bigram_gui.core.text.dataset import DEFAULT_SEED
from bigram_gui.ui.widgets.controls import described, silently
from bigram_gui.ui.widgets.formats import tooltip
from bigram_gui.ui.widgets.layout import row
from bigram_gui.ui.widgets.theme import Role, colour
from bigram_gui.ui.widgets.typed_numbers import could_start_a_number, typed_decimal, typed_whole


class _Typing(QObject):
    """Reads what is typed into a spin box. What it refuses leaves the earlier value in place."""

    def __init__(
        self, field: QSpinBox | QDoubleSpinBox, parse: Callable[[str, QLocale], float]
    ) -> None:
        super().__init__(field)
        self._field, self._parse = field, parse
        self._earlier: float | None = None  # the box's own value follows each half-typed text
        field.installEventFilter(self)
        field.editingFinished.connect(self._forget)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.text() and self._earlier is None:  # an arrow key has no text
            self._earlier = self._field.value()
        return False

    def _forget(self) -> None:
        self._earlier = None

    def state(self, text: str) -> QValidator.State:
        """A doubtful mark can be typed. Were its key ignored, 2.5 would silently become 25."""
        field = self._field
        typed = text.removesuffix(field.suffix())
        starts_the_word = field.specialValueText().startswith(typed)  # such as "al" for "all"
        if not (starts_the_word or could_start_a_number(typed, field.locale())):
            return QValidator.State.Invalid
        try:
            fits = field.minimum() <= self._read(text) <= field.maximum()
        except BigramError:
            fits = False
        return QValidator.State.Acceptable if fits else QValidator.State.Intermediate

    def value(self, text: str, *, explain: bool = False) -> float:
        field = self._field
        try:
            return max(field.minimum(), min(self._read(text), field.maximum()))
        except BigramError as error:
            if explain and field.cleanText():
                below = field.mapToGlobal(field.rect().bottomLeft())
                QToolTip.showText(below, tooltip(str(error)))
            return field.value() if self._earlier is None else self._earlier

    def _read(self, text: str) -> float:
        typed = text.removesuffix(self._field.suffix())
        if typed and typed == self._field.specialValueText():
            return self._field.minimum()
        return self._parse(typed, self._field.locale())


class _Whole(QSpinBox):
    def __init__(self) -> None:
        super().__init__()
        self._typing = _Typing(self, typed_whole)

    def valueFromText(self, text: str) -> int:
        return int(self._typing.value(text))

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return self._typing.state(text), text, position

    def fixup(self, text: str) -> str:
        return self.textFromValue(int(self._typing.value(text, explain=True)))


def whole_number(name: str, tip: str, low: int, high: int, lowest_means: str = "") -> QSpinBox:
    field = _Whole()
    field.setRange(low, high)
    field.setSpecialValueText(lowest_means)
    field.setCorrectionMode(QSpinBox.CorrectionMode.CorrectToNearestValue)
    return described(field, name, tip)


def text_field(name: str, tip: str, example: str = "") -> QLineEdit:
    field = QLineEdit(placeholderText=example, clearButtonEnabled=True, maxLength=2000)
    return described(field, name, tip)


class Number(QDoubleSpinBox):
    """A field for a decimal number, which shows no needless zeros and follows the locale."""

    def __init__(self, name: str, tip: str, high: float, step: float = 0) -> None:
        super().__init__()
        self._typing = _Typing(self, typed_decimal)
        self.setDecimals(12)
        self.setMaximum(high)
        self.setSingleStep(step or 1)
        described(self, name, tip)
        self.setCorrectionMode(self.CorrectionMode.CorrectToNearestValue)
        if not step:
            self.setStepType(self.StepType.AdaptiveDecimalStepType)

    def textFromValue(self, value: float) -> str:
        return f"{value:.10g}".replace(".", self.locale().decimalPoint())

    def valueFromText(self, text: str) -> float:
        return self._typing.value(text)

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return self._typing.state(text), text, position

    def fixup(self, text: str) -> str:
        return self.textFromValue(self._typing.value(text, explain=True))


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
    """A field for any 64-bit seed, which a spin box cannot hold, with a die beside it."""

    changed = Signal()

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        described(self, name, tip)
        self.field = described(_Digits(str(DEFAULT_SEED), maxLength=40), name, tip)
        self.accepted = DEFAULT_SEED  # the last seed in the field, which may now hold a mistake
        self.field.textChanged.connect(self._edited)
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

    def _edited(self) -> None:
        with suppress(BigramError):
            self.accepted = self.value()
        self.changed.emit()
