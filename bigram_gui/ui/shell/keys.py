"""Help ▸ Keys."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from bigram_gui.ui.widgets.controls import Text, button
from bigram_gui.ui.widgets.dialogs import present
from bigram_gui.ui.widgets.layout import column, row

_KEYS = {
    "Anywhere": {
        "Ctrl+1 to Ctrl+8": "Go to a tab",
        "Ctrl+L": "Choose the model",
        "F11": "Fill the window with a picture or a table",
        "Esc": "Go back to the whole window, or cancel slow work",
    },
    "In a plot": {
        "Arrows, Page Up, Page Down": "Move along a curve, or to another curve",
        "+, −, 0, Shift and arrows": "Zoom in, zoom out, show all, and move the view",
        "X, Y, S": "Use a log scale for x or for y, or plot against seconds",
    },
    "In a heatmap or bar chart": {
        "Arrows": "Select a cell or a bar",
        "Enter": "Go to the row that the selection leads to",
        "+, −, 0": "Zoom in, zoom out, or show the whole heatmap",
    },
    "In a table": {
        "Ctrl+C": "Copy",
        "1 to 9, 0": "Sort by that column, or undo the sorting",
        "Enter": "Open the row",
        "Space, Delete, F2": "Keep a word, reject it, or add a note",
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
