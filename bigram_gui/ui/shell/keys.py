"""Help ▸ Keys."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from bigram_gui.ui.widgets.controls import Text, button
from bigram_gui.ui.widgets.dialogs import present
from bigram_gui.ui.widgets.layout import column, row

_KEYS = {
    "Anywhere": {
        "Ctrl+1 to Ctrl+8": "The tabs",
        "Ctrl+L": "Choose the model",
        "F11": "Fill the window with a picture or a table",
        "Esc": "Go back from that, or cancel slow work",
    },
    "In a plot": {
        "Arrows, Page Up, Page Down": "Read along a curve, or change curve",
        "+, −, 0, Shift and arrows": "Zoom in, out, and to fit; pan",
        "X, Y, S": "Log scales; the loss against seconds",
    },
    "In a heatmap or bar chart": {
        "Arrows": "Select",
        "Enter": "Follow the selection",
        "+, −, 0": "Zoom a heatmap in, out, and to fit",
    },
    "In a table": {
        "Ctrl+C": "Copy",
        "1 to 9, 0": "Sort by that column, or not at all",
        "Enter": "Open the row",
        "Space, Delete, F2": "Keep a name or pseudoword, reject it, add a note",
        "R": "Redraw a pseudoword",
    },
}


def show_keys(window: QWidget) -> None:
    control = QKeySequence("Ctrl+X").toString(QKeySequence.SequenceFormat.NativeText)[:-1]
    table = QFormLayout(horizontalSpacing=24, verticalSpacing=4)
    for place, actions in _KEYS.items():
        table.addRow(Text(place, bold=True, wrap=False))
        for keys, action in actions.items():
            shown = keys.replace("Ctrl+", control)  # ⌘ on macOS
            table.addRow(Text(shown, muted=True, wrap=False), Text(action, wrap=False))
    dialog = QDialog(window)
    dialog.setWindowTitle("Keys")
    dialog.setLayout(column(table, row(None, button("Close", "", dialog.accept)), margin=16))
    present(dialog)
