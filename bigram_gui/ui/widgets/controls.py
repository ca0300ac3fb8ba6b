"""Labels and buttons. Each has an accessible name, and shows users' text as text."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from bigram_gui.ui.widgets.formats import caption, tooltip
from bigram_gui.ui.widgets.layout import column, holding, row
from bigram_gui.ui.widgets.theme import ACCENT, Role, em, ink, scale_text

W = TypeVar("W", bound=QWidget)
Action = Callable[[], object]
_FOCUS_BY_KEYBOARD = Qt.WidgetAttribute.WA_KeyboardFocusChange


def described(widget: W, name: str, tip: str) -> W:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(tooltip(tip))
    return widget


@contextmanager
def silently(*objects: QObject) -> Iterator[None]:
    """For setting controls to what is true, which must not look like a user's change."""
    fields = {each: bool(each.text()) for each in objects if isinstance(each, QLineEdit)}
    with ExitStack() as stack:
        for each in objects:
            stack.enter_context(QSignalBlocker(each))
        yield
    for field, had_text in fields.items():
        if field.isClearButtonEnabled() and had_text != bool(field.text()):
            field.setClearButtonEnabled(False)  # it missed the signal that shows or hides it
            field.setClearButtonEnabled(True)


class Text(QLabel):
    """A label. It is plain unless `rich`, in which case the caller escapes what users wrote."""

    def __init__(
        self,
        text: str = "",
        *,
        scale: float = 1.0,
        bold: bool = False,
        muted: bool = False,
        wrap: bool = True,
        rich: bool = False,
        tip: str = "",
    ) -> None:
        super().__init__(text, wordWrap=wrap)
        self.setToolTip(tooltip(tip))
        self.setTextFormat(Qt.TextFormat.RichText if rich else Qt.TextFormat.PlainText)
        self.setAlignment(Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter)
        if muted:
            self.setForegroundRole(Role.PlaceholderText)
        if bold or scale != 1:
            scale_text(self, scale, bold)

    def minimumSizeHint(self) -> QSize:
        size = super().minimumSizeHint()
        if self.wordWrap() and self.isVisible():  # splitters never ask for heightForWidth
            size.setHeight(max(size.height(), self.heightForWidth(self.width())))
        size.setWidth(min(size.width(), 8 * em()))  # one long word must not widen the window
        return size

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.wordWrap() and event.size().width() != event.oldSize().width():
            self.updateGeometry()


def heading(text: str, tip: str = "") -> Text:
    return Text(text, bold=True, tip=tip)


class _PrimaryButton(QPushButton):
    """Blue, which would hide the style's blue sign of focus."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        palette = QPalette()
        for group in (QPalette.ColorGroup.Active, QPalette.ColorGroup.Inactive):
            palette.setColor(group, Role.Button, QColor(ACCENT).darker(115))
            palette.setColor(group, Role.ButtonText, QColor("white"))
        self.setPalette(palette)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.hasFocus() and self.window().testAttribute(_FOCUS_BY_KEYBOARD):
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor("white"), 2))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(3, 3, -3, -3), 2, 2)


def button(text: str, tip: str, action: Action, *, primary: bool = False) -> QPushButton:
    result = _PrimaryButton(text) if primary else QPushButton(text)
    result.setAutoDefault(False)
    result.clicked.connect(lambda: action())
    return described(result, text.rstrip("…"), tip)


def small_button(text: str, name: str, tip: str, action: Action) -> QToolButton:
    result = described(QToolButton(), name, tip)
    result.setText(text)
    result.clicked.connect(lambda: action())
    return result


def small_menu_button(text: str, name: str, tip: str) -> QToolButton:
    """A small button that opens its `menu()`, which starts empty."""
    result = described(QToolButton(), name, tip)
    result.setText(text)
    result.setMenu(QMenu(result))
    result.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return result


def menu_button(text: str, tip: str, actions: Mapping[str, Action]) -> QPushButton:
    result = described(QPushButton(text), text, tip)
    menu = QMenu(result)
    for title, action in actions.items():
        menu.addAction(caption(title), action)
    result.setMenu(menu)
    return result


def switch(text: str, tip: str, action: Action | None = None) -> QCheckBox:
    result = described(QCheckBox(text), text, tip)
    if action:
        result.toggled.connect(lambda: action())
    return result


class Choice(QComboBox):
    """A drop-down that long entries cannot widen."""

    def __init__(self, name: str, tip: str, entries: Iterable[str] = (), letters: int = 0) -> None:
        super().__init__()
        described(self, name, tip)
        self.addItems(list(entries))
        if letters:
            self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            self.setMinimumContentsLength(letters)

    @classmethod
    def keyed(cls, name: str, tip: str, labels: Mapping[str, str], letters: int = 0) -> "Choice":
        """One whose entries have keys, which `currentData` gives and saved work holds."""
        choice = cls(name, tip, letters=letters)
        for key, label in labels.items():
            choice.addItem(label, key)
        return choice

    def offer(self, entries: list[str], current: int) -> None:
        with silently(self):
            if entries != [self.itemText(index) for index in range(self.count())]:
                self.clear()
                self.addItems(entries)
            self.setCurrentIndex(current)


class More(QWidget):
    """A toggle that folds away the controls that a beginner does not need."""

    def __init__(self, content: QLayout) -> None:
        super().__init__()
        body = holding(content)
        body.hide()
        self.toggle = QToolButton(autoRaise=True)
        self.toggle.setText("More")
        self.toggle.setCheckable(True)
        described(self.toggle, "More", "Show or hide the other settings.")
        self.toggle.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toggle.setIconSize(QSize(10, 10))
        self.toggle.setArrowType(Qt.ArrowType.RightArrow)
        self.toggle.toggled.connect(body.setVisible)
        self.toggle.toggled.connect(self._turn_arrow)
        self.setLayout(column(self.toggle, body, gap=4))

    def _turn_arrow(self, is_open: bool) -> None:
        self.toggle.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)


class Notice(QWidget):
    """A tinted message that takes no room while it has nothing to say."""

    def __init__(self, *buttons: QWidget) -> None:
        super().__init__()
        self._text, self._ink = Text(), "blue"
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        line = row((self._text, 1), *buttons)
        line.setContentsMargins(8, 4, 4, 4)
        self.setLayout(line)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        self.hide()

    def text(self) -> str:
        return self._text.text()

    def tell(self, text: str, ink_name: str = "blue") -> None:
        self._ink = ink_name
        self._text.setText(text)
        self.setAccessibleName(text)
        self.setVisible(bool(text))
        self.update()

    def warn(self, problem: object) -> None:
        self.tell(str(problem), "orange")

    def clear(self) -> None:
        self.tell("")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(ink(self._ink, 0.55))
            painter.setBrush(ink(self._ink, 0.12))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)


class Figure(QWidget):
    """A large number over its name."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        described(self, name, tip)
        self.value = Text(scale=1.45, bold=True, wrap=False)
        self.name = Text(name, muted=True, wrap=False)
        self.setLayout(column(self.value, self.name, gap=0))


class Placeholder(QWidget):
    """An empty state: what to do, and the buttons that do it."""

    def __init__(self, text: str, *buttons: QWidget) -> None:
        super().__init__()
        self.message = Text(text, muted=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(None, self.message, row(None, *buttons, None), None, margin=24))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Lines stay short enough to read, however wide the page."""
        super().resizeEvent(event)
        side = max(0, (self.width() - 36 * em()) // 2)
        self.setContentsMargins(side, 0, side, 0)


def restyled(event: QEvent) -> bool:
    return event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange)
