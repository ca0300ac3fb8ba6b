"""All that the window shows, found by looking through its widgets and not from a list of them."""

from collections import Counter

from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QTabWidget,
    QWidget,
)

from bigram_gui.ui.charts.heatmap import Heatmap
from bigram_gui.ui.charts.plots import Plot
from bigram_gui.ui.widgets.controls import Figure
from bigram_gui.ui.widgets.data_table import DataTable
from scripts.driving import settle

_INPUTS = (QLineEdit, QAbstractSpinBox, QSlider, QComboBox, QTabBar, DataTable)
_MOST_ROWS = 200
# What is not saved: these play something back, and move by themselves.
_PLAYBACK = ("Replay ▸ Draw", "Replay ▸ Its draws", "Scrubber ▸ Step")
# Nor is anything of a class's marks, as the work may be the very file that the class is given.
_PRIVATE = tuple(
    f"ClassPage ▸ {name}" for name in ("The class", "Their models", "Rank by the current model")
)


def is_input(part):
    if isinstance(part, QPlainTextEdit):
        return not part.isReadOnly()
    if isinstance(part, QAction):
        is_in_a_pop_up = isinstance(part.parent(), QMenu) and not isinstance(
            part.parent().parent(), QAbstractButton
        )
        return part.isCheckable() and bool(part.associatedObjects()) and not is_in_a_pop_up
    if isinstance(part, QAbstractButton):
        return part.isCheckable()
    return isinstance(part, _INPUTS) and not isinstance(part.parent(), QAbstractSpinBox)


def is_in_view(part):
    """An entry of a menu is as near as the menu's button. A plot's are there while it is empty."""
    if isinstance(part.parent(), Plot) and isinstance(part, QAction):
        return True
    return (part.parent().parent() if isinstance(part, QAction) else part).isVisible()


def value_of(part):
    if isinstance(part, QAbstractButton | QAction):
        return part.isChecked()
    if isinstance(part, QTabBar):
        return part.currentIndex()
    if isinstance(part, QComboBox):
        return part.currentText()
    if isinstance(part, DataTable):
        header = part.horizontalHeader()
        place = header.sortIndicatorSection()
        return (place, header.sortIndicatorOrder()) if place >= 0 else None
    if isinstance(part, QPlainTextEdit):
        return part.toPlainText()
    return part.text() if isinstance(part, QLineEdit) else part.value()


def named_parts(page, wanted):
    """Each by its path, such as "ScoreTab ▸ ScoreList ▸ Stimuli ▸ Words"."""
    found, seen = {}, Counter()
    for part in [*page.findChildren(QWidget), *page.findChildren(QAction)]:
        if wanted(part):
            path = [part.text() if isinstance(part, QAction) else part.accessibleName()]
            owner = part
            while owner is not page:
                owner = owner.parent()
                if ".tabs." in type(owner).__module__:
                    path.insert(0, type(owner).__name__)
            name = " ▸ ".join(path)
            seen[name] += 1
            found[name if seen[name] == 1 else f"{name} {seen[name]}"] = part
    return {name: part for name, part in found.items() if not name.endswith(_PLAYBACK + _PRIVATE)}


def turns_pages(part):
    return isinstance(part, QTabBar) and isinstance(part.parent(), QTabWidget)


def inputs_in_view(page):
    parts = named_parts(page, is_input).items()
    return {name: part for name, part in parts if is_in_view(part) and not turns_pages(part)}


def values_in_view(page):
    return {name: value_of(part) for name, part in inputs_in_view(page).items()}


def every_view(window, wait=settle):
    """Brings each page, and each lesser page in it, into view. Then it goes back."""

    def turn_through(area):
        wait(window)
        inner = [tabs for tabs in area.findChildren(QTabWidget) if tabs.isVisible()]
        if not inner:
            yield window.page
            return
        pages, first = inner[0], inner[0].currentIndex()
        for index in range(pages.count()):
            pages.setCurrentIndex(index)
            yield from turn_through(pages.currentWidget())
        pages.setCurrentIndex(first)

    first = window.tabs.currentIndex()
    for index in range(window.tabs.count()):
        window.tabs.setCurrentIndex(index)
        yield from turn_through(window.page)
    window.tabs.setCurrentIndex(first)
    wait(window)


def all_in_view(window, wait=settle):
    """Every input's value and every table's cells, on every page."""
    found = {"the tab": window.tabs.currentIndex(), "the model": window.model.currentText()}
    for page in every_view(window, wait):
        for menu in page.findChildren(QMenu):
            menu.aboutToShow.emit()  # some have no entries until then
        found |= values_in_view(page)
        for name, field in inputs_in_view(page).items():
            if isinstance(field, QLineEdit):  # a list's items are saved, and not their spacing
                found[name] = field.text().replace(",", " ").split()
        for name, part in named_parts(page, _shows_results).items():
            if part.isVisible():
                found[f"{name}: cells"] = _cells(part)
    for page in window.pages.values():
        found |= {name: value_of(bar) for name, bar in named_parts(page, turns_pages).items()}
    return found


def _shows_results(part):
    return isinstance(part, QAbstractItemView | Heatmap | Figure | Plot)


def differing(one, other):
    pairs = {name: (one.get(name), other.get(name)) for name in one | other}
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}


def _cells(view):
    if isinstance(view, Plot):
        return sorted(view.hidden)
    if isinstance(view, Figure):
        return view.value.text()
    if isinstance(view, Heatmap):
        table = view.table
        return table and (table.row_labels, table.column_labels, f"{table.values.round(5)}")
    model = view.model()
    titles = [each.title for each in view.columns] if isinstance(view, DataTable) else [""]
    rows = range(min(model.rowCount(), _MOST_ROWS))
    return {
        title: [model.index(row, place).data() for row in rows]
        for place, title in enumerate(titles)
        # A count model is counted again, and the text of a line that was left out stays private.
        if title != "Fit time" and (view.accessibleName(), title) != ("Left out", "Text")
    }
