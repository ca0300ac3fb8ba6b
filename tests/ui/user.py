"""What a user does: clicks, keys and answers. Each waits until the window is at rest."""

import time

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QCheckBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
)

from bigram_gui.ui.shell.window import Window
from scripts.driving import pause, settle

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key


def window_of(widget):
    return widget if isinstance(widget, Window) else window_of(widget.parent())


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        pause(2)


def click(widget, at=None, *, wait=True):
    assert widget.isVisible()
    assert widget.isEnabled()
    window = window_of(widget)
    if at is None:
        at = QPoint(8, widget.height() // 2) if isinstance(widget, QCheckBox) else QPoint()
    QTest.mouseClick(widget, LEFT, pos=QPointF(at).toPoint())
    if wait:
        settle(window)


def hover(widget, at):
    """Through the window, since Wayland lets no program move the pointer."""
    window = widget.window()
    QTest.mouseMove(window.windowHandle(), widget.mapTo(window, QPointF(at).toPoint()))


def press(widget, keys):
    window, combination = window_of(widget), QKeySequence(keys)[0]
    QTest.keyClick(widget, combination.key(), combination.keyboardModifiers())
    settle(window)


def type_into(field, text):
    assert field.isVisible()
    assert field.isEnabled()
    field.setFocus()
    field.selectAll()
    if not text:
        QTest.keyClick(field, Key.Key_Delete)
    elif text.isascii() and text.isprintable():
        QTest.keyClicks(field, text)
    else:
        QApplication.clipboard().setText(text)
        field.paste()
    settle(window_of(field))


def pick(choice, text):
    """With the arrow keys, as in a closed drop-down."""
    wanted = choice.findText(text, Qt.MatchFlag.MatchContains)
    assert wanted >= 0
    while (distance := wanted - choice.currentIndex()) != 0:
        QTest.keyClick(choice, Key.Key_Down if distance > 0 else Key.Key_Up)
    settle(window_of(choice))


def go_to(window, name):
    click(window.tabs, window.tabs.tabRect(list(window.pages).index(name)).center())
    return window.page


def click_cell(heatmap, row, column):
    place = heatmap.table.row_labels.index(row), heatmap.table.column_labels.index(column)
    click(heatmap, heatmap.viewport().rect(*place).center())


def click_row(table, row, column=1):
    click(table.viewport(), table.visualRect(table.model().index(row, column)).center())


def shown(table, column):
    """A column's texts, from top to bottom."""
    index = [each.title for each in table.columns].index(column)
    model = table.model()
    return [model.index(row, index).data().strip("\u00a0") for row in range(model.rowCount())]


def plain(label):
    text = label.text()
    if label.textFormat() == Qt.TextFormat.RichText:
        text = QTextDocumentFragment.fromHtml(text).toPlainText()
    return " ".join(text.translate(dict.fromkeys([0x200E, 0x2068, 0x2069])).split())


def dialog_of(window):
    return next((each for each in window.findChildren(QDialog) if each.isVisible()), None)


def answer(window, text):
    buttons = dialog_of(window).findChildren(QAbstractButton)
    click(next(button for button in buttons if button.text().replace("&", "") == text))


def choose_file(window, path):
    dialog = dialog_of(window)
    assert isinstance(dialog, QFileDialog)
    field = dialog.findChild(QLineEdit, "fileNameEdit")
    field.setText(str(path))
    press(field, "Return")


def use_menu(window, *titles):
    menu = window.menuBar()
    for title in titles:
        if isinstance(menu, QMenu):
            menu.aboutToShow.emit()
        action = next(each for each in menu.actions() if title in each.text().replace("&", ""))
        menu = next((m for m in window.findChildren(QMenu) if m.menuAction() is action), None)
    action.trigger()
    settle(window)


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    how = (Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(window, QDragEnterEvent(QPointF(50, 99), *how))
    QApplication.sendEvent(window, QDropEvent(QPointF(50, 99), *how))
    settle(window)


def train(window, network="Neural bigram", steps=None):
    tab = go_to(window, "Train")
    pick(tab.settings.kind, network)
    if steps:
        type_into(tab.settings.steps, str(steps))
    if tab.full_speed.isVisible() and not tab.full_speed.isChecked():
        click(tab.full_speed)
    click(tab.start)
    return tab
