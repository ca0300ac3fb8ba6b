"""How a page's controls become part of the project: one line for each, in one of two ways.

`keep` is for work: typed words, and settings that decide what is made. A change goes into
`Project.inputs` at once, as a step to undo, and counts as unsaved.

`remember` is for how the work is looked at: the open tab, a search, a table's order. It is read
into `Project.view` whenever the project is written. It is never undone, and prompts no question.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, runtime_checkable

from PySide6.QtCore import QObject, Qt, SignalInstance
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QDoubleSpinBox,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QTabBar,
    QTableView,
    QTabWidget,
)

from bigram_gui.project.project import Project, Value
from bigram_gui.ui.shell.open_project import OpenProject


@dataclass(frozen=True)
class Access:
    """A getter and a setter for a saved value that is not simply a standard control's."""

    get: Callable[[], Value]
    put: Callable[[Any], object]  # is given only values of the type that `get` returns
    changed: SignalInstance | None = None  # `keep` needs it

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
            return Access(control.text, control.setText, control.textChanged)
        case QPlainTextEdit():
            return Access(control.toPlainText, control.setPlainText, control.textChanged)
        case QAbstractButton() | QAction():
            return Access(control.isChecked, control.setChecked, control.toggled)
        case QSpinBox() | QDoubleSpinBox() | QAbstractSlider():
            return Access(control.value, control.setValue, control.valueChanged)
        case QComboBox():
            return Access(
                partial(_chosen, control), partial(_choose, control), control.currentIndexChanged
            )
        case QTableView():
            return Access(partial(_sorting, control), partial(_sort, control))
        case QTabWidget():
            return _access_to(control.tabBar())
        case QTabBar():
            return Access(lambda: _key(control, control.currentIndex()), partial(_turn, control))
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
    ticked = [each.text() for each in plot.actions() if each.isChecked()]
    return "\n".join([*ticked, *(f"-{key}" for key in sorted(plot.hidden))])


def _give_look(plot: _Plot, look: str) -> None:
    lines = look.split("\n")
    for each in plot.actions():
        each.setChecked(each.text() in lines)
    for key in plot.hidden ^ {line[1:] for line in lines if line.startswith("-")}:
        plot.toggle(key)


def _chosen(choice: QComboBox) -> str:
    return str(choice.currentData() or choice.currentText())


def _choose(choice: QComboBox, key: str) -> None:
    if (index := max(choice.findData(key), choice.findText(key))) >= 0:
        choice.setCurrentIndex(index)


def _key(tabs: QTabBar, index: int) -> str:
    return str(tabs.tabData(index) or tabs.tabText(index).partition(" (")[0])


def _turn(tabs: QTabBar, key: str) -> None:
    for index in range(tabs.count()):
        if _key(tabs, index) == key:
            tabs.setCurrentIndex(index)


@dataclass
class _Kept:
    access: Access
    default: Value
    shown: Value


class Inputs(QObject):
    """Saves and restores the controls that say how the work is looked at."""

    def __init__(self, opened: OpenProject) -> None:
        super().__init__(opened)
        self._opened = opened
        self._kept: dict[str, _Kept] = {}
        self._remembered: dict[str, Access] = {}
        self._is_showing = False
        opened.changed.connect(self._show_inputs)  # before any page, which may read the controls
        opened.installed.connect(self._show_view)

    def keep(self, what: str, controls: Controls) -> None:
        """`what` names them to the user, as "the typed words". Call it with their defaults set."""
        for key, control in controls.items():
            access = _access_to(control)
            assert access.changed
            self._opened.input_names[key] = what
            self._kept[key] = _Kept(access, access.get(), access.get())
            access.changed.connect(lambda *_, key=key: self._edited(key))
        self._show_inputs()

    def remember(self, controls: Controls) -> None:
        """They are set in this order, after the pages have forgotten the project before."""
        for key, control in controls.items():
            self._remembered[key] = access = _access_to(control)
            access.restore(self._opened.own.view.get(key))

    def view(self) -> dict[str, Value]:
        """A page that is not built yet keeps what it was opened with."""
        now = {key: access.get() for key, access in self._remembered.items()}
        return {**self._opened.own.view, **now}

    def _edited(self, key: str) -> None:
        if not self._is_showing:
            kept = self._kept[key]
            kept.shown = kept.access.get()
            value = None if kept.shown == kept.default else kept.shown
            edit = partial(Project.with_inputs, values={key: value})
            self._opened.apply(f"Change {self._opened.input_names[key]}", edit, gesture=key)

    def _show_inputs(self) -> None:
        was_showing, self._is_showing = self._is_showing, True
        try:
            for key, kept in self._kept.items():
                if (value := self._opened.own.inputs.get(key, kept.default)) != kept.shown:
                    kept.shown = value
                    kept.access.restore(value)
        finally:
            self._is_showing = was_showing

    def _show_view(self) -> None:
        for key, access in list(self._remembered.items()):  # turning to a tab may build the rest
            access.restore(self._opened.own.view.get(key))
