"""How the work is looked at: the open tab, a search, a table's order.

A page names such controls to `remember`. They are read into `Project.view` whenever the project is
written. They are never undone, and prompt no question. Whatever decides a result is a declared
setting instead: see ui/tabs/request_form.py.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, runtime_checkable

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QDoubleSpinBox,
    QLineEdit,
    QSpinBox,
    QTabBar,
    QTableView,
    QTabWidget,
)

from bigram_gui.project.project import Value
from bigram_gui.ui.shell.open_project import OpenProject


@dataclass(frozen=True)
class Access:
    """A getter and a setter for a saved value that is not simply a standard control's."""

    get: Callable[[], Value]
    put: Callable[[Any], object]  # is given only values of the type that `get` returns

    def restore(self, value: object) -> None:
        """Another release may have stored something else under the same key."""
        if type(value) is type(self.get()):
            self.put(value)


@runtime_checkable
class _Plot(Protocol):
    """charts/plots.py itself would bring pyqtgraph into the first paint."""

    hidden: set[str]

    def actions(self) -> list[QAction]: ...

    def toggle(self, key: str) -> None: ...


Controls = Mapping[str, QObject | Access]  # by the key that each is saved under


def attribute(owner: object, name: str) -> Access:
    return Access(partial(getattr, owner, name), partial(setattr, owner, name))


def _access_to(control: QObject | Access) -> Access:
    """A tab or a choice goes by its key, which stays right when a release renames or adds one."""
    match control:
        case Access():
            return control
        case QLineEdit():
            return Access(control.text, control.setText)
        case QAbstractButton() | QAction():
            return Access(control.isChecked, control.setChecked)
        case QSpinBox() | QDoubleSpinBox() | QAbstractSlider():
            return Access(control.value, control.setValue)
        case QComboBox():
            return Access(control.currentData, partial(_choose, control))
        case QTableView():
            return Access(partial(_sorting, control), partial(_sort, control))
        case QTabWidget():
            return _access_to(control.tabBar())
        case QTabBar():
            return Access(lambda: control.tabData(control.currentIndex()), partial(_turn, control))
        case _Plot():
            return Access(partial(_look_of, control), partial(_give_look, control))
    raise TypeError(f"A {type(control).__name__} needs an Access.")


def _sorting(table: QTableView) -> int:
    """The column that it is sorted by, from 1, and negative if descending. 0 is for none."""
    header = table.horizontalHeader()
    descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
    return (header.sortIndicatorSection() + 1) * (-1 if descending else 1)


def _sort(table: QTableView, sorting: int) -> None:
    order = Qt.SortOrder.DescendingOrder if sorting < 0 else Qt.SortOrder.AscendingOrder
    table.horizontalHeader().setSortIndicator(abs(sorting) - 1, order)


def _look_of(plot: _Plot) -> str:
    """The switches of its menu that are on, and the curves that are hidden."""
    ticked = [each.objectName() for each in plot.actions() if each.isChecked()]
    return "\n".join([*ticked, *(f"-{key}" for key in sorted(plot.hidden))])


def _give_look(plot: _Plot, look: str) -> None:
    lines = look.split("\n")
    for each in plot.actions():
        each.setChecked(each.objectName() in lines)
    for key in plot.hidden ^ {line[1:] for line in lines if line.startswith("-")}:
        plot.toggle(key)


def _choose(choice: QComboBox, key: str) -> None:
    if (index := choice.findData(key)) >= 0:
        choice.setCurrentIndex(index)


def _turn(tabs: QTabBar, key: str) -> None:
    for index in range(tabs.count()):
        if tabs.tabData(index) == key:
            tabs.setCurrentIndex(index)


class ViewState(QObject):
    """Saves and restores the controls that say how the work is looked at."""

    def __init__(self, opened: OpenProject) -> None:
        super().__init__(opened)
        self._opened = opened
        self._remembered: dict[str, Access] = {}
        opened.installed.connect(self._show_view)

    def remember(self, controls: Controls) -> None:
        """They are set in this order, after the pages have forgotten the project before."""
        for key, control in controls.items():
            self._remembered[key] = access = _access_to(control)
            access.restore(self._opened.own.view.get(key))

    def view(self) -> dict[str, Value]:
        """A page that is not built yet keeps what it was opened with."""
        now = {key: access.get() for key, access in self._remembered.items()}
        return {**self._opened.own.view, **now}

    def _show_view(self) -> None:
        for key in list(self._remembered):  # turning to a tab may build the rest
            self.restore(key)

    def restore(self, key: str) -> None:
        """Set one control as it was saved, if its page is built."""
        if access := self._remembered.get(key):
            access.restore(self._opened.own.view.get(key))
