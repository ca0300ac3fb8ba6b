"""Light and dark, the text size, and the colours of charts."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

Role = QPalette.ColorRole
Align = Qt.AlignmentFlag
LEFT = Align.AlignLeft | Align.AlignAbsolute | Align.AlignVCenter
RIGHT = Align.AlignRight | Align.AlignAbsolute | Align.AlignVCenter
THEMES = {
    "System": Qt.ColorScheme.Unknown,
    "Light": Qt.ColorScheme.Light,
    "Dark": Qt.ColorScheme.Dark,
}
TEXT_SIZES = (80, 90, 100, 110, 125, 150, 175, 200)  # per cent
ACCENT = "#2b6cd4"
_DARK_OUTLINE = "#8b93a7"
_STYLES_WITH_BOTH_LOOKS = ("windows11", "macos")
_STYLES_WITH_NO_DARK_LOOK = ("windowsvista", "windows")  # the first is Windows 10's

# Light, then dark. Blue against orange holds up for every kind of colour blindness.
_INKS = {
    "blue": ("#2b6cd4", "#6ea8ff"),
    "orange": ("#c85200", "#ffa24d"),
    "green": ("#0a7d62", "#4cd0ab"),
    "red": ("#b3261e", "#ff9088"),
    "purple": ("#8a3fb5", "#d3a2f5"),
    "cyan": ("#0088a8", "#5fdcf5"),
    "pink": ("#d1408f", "#ff8fd0"),
    "olive": ("#7d7d00", "#d6d65c"),
    "brown": ("#744a2b", "#c49a78"),
    "navy": ("#1d2a6e", "#cdd6ff"),
}
_ROLES = {
    (Role.Window,): ("#f3f4f7", "#1d1f25"),
    (Role.Base, Role.ToolTipBase): ("#ffffff", "#272a32"),
    (Role.AlternateBase,): ("#f6f7fa", "#2c2f38"),
    (Role.Button,): ("#fafbfc", "#333741"),
    (Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText): ("#1b1e26", "#e8eaef"),
    (Role.PlaceholderText,): ("#606776", "#a0a7b6"),
    (Role.Mid, Role.Midlight): ("#d5d9e1", "#444956"),
    (Role.Light,): ("#ffffff", "#444956"),
    (Role.Dark, Role.Shadow): ("#a7adba", "#121317"),
    (Role.Highlight, Role.Accent): (ACCENT, ACCENT),
    (Role.HighlightedText, Role.BrightText): ("#ffffff", "#ffffff"),
    (Role.Link, Role.LinkVisited): _INKS["blue"],
}


def apply_theme(name: str) -> None:
    """Give the whole app one of THEMES."""
    hints = QGuiApplication.styleHints()
    hints.setColorScheme(THEMES[name])
    if (style := QApplication.style().name()) in _STYLES_WITH_BOTH_LOOKS:
        return
    if style in _STYLES_WITH_NO_DARK_LOOK:
        QApplication.setStyle("fusion")
    dark = name == "Dark" or (name == "System" and hints.colorScheme() == Qt.ColorScheme.Dark)
    palette = QPalette()
    for roles, colours in _ROLES.items():
        for role in roles:
            palette.setColor(role, QColor(colours[dark]))
    for role in (Role.WindowText, Role.Text, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(("#9aa0ad", "#757b89")[dark]))
    palette.setColor(QPalette.ColorGroup.Disabled, Role.Highlight, palette.color(Role.Mid))
    palette.setColor(QPalette.ColorGroup.Disabled, Role.Accent, palette.color(Role.Mid))
    QApplication.setPalette(palette)
    if dark:  # Fusion darkens the window's colour for outlines, which would hide them
        palette.setColor(Role.Window, QColor(_DARK_OUTLINE))
    for kind in ("QCheckBox", "QLineEdit", "QAbstractSpinBox"):
        QApplication.setPalette(palette, kind)  # type: ignore[arg-type]


def apply_text_size(percent: int) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if app.property("base_points") is None:
        app.setProperty("base_points", max(10.0, app.font().pointSizeF()))
    font = app.font()
    font.setPointSizeF(app.property("base_points") * percent / 100)
    em.cache_clear()
    app.setFont(font)
    for widget in app.allWidgets():
        if scale := widget.property("text_scale"):
            scale_text(widget, scale, widget.font().bold())


def scale_text(widget: QWidget, scale: float, bold: bool = False) -> None:
    """Size a widget's text relative to the app's, now and after the text size changes."""
    widget.setProperty("text_scale", scale)
    widget.setFont(scaled(QApplication.font(), scale, bold))


def scaled(font: QFont, scale: float, bold: bool = False) -> QFont:
    result = QFont(font)
    result.setPointSizeF(font.pointSizeF() * scale)
    result.setBold(bold)
    return result


@cache  # a chart asks hundreds of times in one paint
def em() -> int:
    """The height of a line of text, the unit of every size that should follow the text's."""
    return round(QApplication.font().pointSizeF() * 1.6)


def colour(role: QPalette.ColorRole) -> QColor:
    """A colour of the palette, as it looks on the screen.

    Windows 11's colours are translucent: its faint grey is black at 4 %. Charts mix colours and
    set their opacity, so each is first blended over what lies behind it.
    """
    front = QApplication.palette().color(role)
    if front.alpha() == 255 or role == Role.Window:
        return front
    back, share = colour(Role.Window if role == Role.Base else Role.Base), front.alphaF()
    return QColor.fromRgbF(
        share * front.redF() + (1 - share) * back.redF(),
        share * front.greenF() + (1 - share) * back.greenF(),
        share * front.blueF() + (1 - share) * back.blueF(),
    )


def is_dark() -> bool:
    return colour(Role.Base).lightness() < 128


def ink(name: str, opacity: float = 1.0) -> QColor:
    """A name from _INKS, or "grey"."""
    result = colour(Role.PlaceholderText) if name == "grey" else QColor(_INKS[name][is_dark()])
    result.setAlphaF(opacity)
    return result
