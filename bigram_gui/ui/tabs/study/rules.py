"""A short list of a design's rules, each a variable with a text such as its ranges."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TypeAlias

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from bigram_gui.ui.widgets.controls import Text, heading, silently, small_button, small_menu_button
from bigram_gui.ui.widgets.fields import text_field
from bigram_gui.ui.widgets.formats import caption
from bigram_gui.ui.widgets.layout import column, holding, order_tabs, row

Rule: TypeAlias = tuple[str, str]  # a variable's name, and the text beside it


class Rules(QWidget):
    """A heading with a menu that adds a variable, over a row for each rule."""

    edited = Signal(object)  # all the rules, as they should now be

    def __init__(self, title: str, tip: str, field: str, field_tip: str, example: str) -> None:
        super().__init__()
        self._field = field, field_tip, example
        self._rules: list[Rule] = []
        self._rows: list[QWidget] = []
        self._shown: object = None
        self.fields: dict[str, QLineEdit] = {}
        self.adder = small_menu_button("Add", f"Add to {title}", tip)
        self.menu = self.adder.menu()
        self._layout = column(row((heading(title, tip), 1), self.adder), gap=3)
        self.setLayout(self._layout)

    def show_rules(self, rules: Sequence[Rule], titles: Mapping[str, str]) -> None:
        """`titles` has every variable that can be added, by its name."""
        self._rules = list(rules)
        if self._shown != (shown := ([name for name, _ in rules], titles)):
            self._shown = shown
            self._make_rows(titles)
        for name, text in rules:
            if self.fields[name].text() != text:
                with silently(self.fields[name]):
                    self.fields[name].setText(text)

    def _make_rows(self, titles: Mapping[str, str]) -> None:
        while self._rows:
            old = self._rows.pop()
            old.hide()
            old.setParent(None)
            old.deleteLater()
        self.fields = {}
        for name, _ in self._rules:
            self._add_row(name, titles.get(name, name))
        self.menu.clear()
        for name, title in titles.items():
            if name not in self.fields:
                self.menu.addAction(caption(title), partial(self._add, name))
        if self.isVisible():
            order_tabs(self.window().centralWidget())  # type: ignore[attr-defined]

    def _add_row(self, name: str, title: str) -> None:
        what, tip, example = self._field
        self.fields[name] = field = text_field(f"{what} of {title}", tip, example)
        field.textChanged.connect(partial(self._typed, name))
        remove = small_button(
            "×",
            f"Remove {title}",
            "Remove this variable.",
            lambda: self.edited.emit([rule for rule in self._rules if rule[0] != name]),
        )
        remove.setAutoRaise(True)
        self._rows.append(holding(row((Text(title), 2), (field, 3), remove, gap=3)))
        self._layout.addWidget(self._rows[-1])

    def _typed(self, name: str, text: str) -> None:
        text = text.rpartition("=")[2]  # the command line has the name in front
        self.edited.emit([(n, text if n == name else t) for n, t in self._rules])

    def _add(self, name: str) -> None:
        self.edited.emit([*self._rules, (name, "")])
        self.fields[name].setFocus()
