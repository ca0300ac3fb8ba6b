"""Inside the network ▸ Forward and back: a list of steps, and the tensors of the chosen one."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from bigram_gui.core.views.insides import Passes
from bigram_gui.ui.tabs.table.stages import CardColumn
from bigram_gui.ui.widgets.controls import Action, Text, button, described, silently
from bigram_gui.ui.widgets.formats import tooltip
from bigram_gui.ui.widgets.layout import column, row
from bigram_gui.ui.widgets.theme import em, ink, scaled

_KEY = Qt.ItemDataRole.UserRole
_HEADINGS = {"forward": "Forward: the values", "back": "Back: the gradients"}


class PassesPane(CardColumn):
    stepped = Signal()

    def __init__(self, export: Action) -> None:
        super().__init__()
        self.step = ""  # the key of the one that is wanted
        self._titles: dict[str, str] = {}
        self._items: dict[str, QListWidgetItem] = {}
        tip = "Each operation in the order in which it runs, and then in reverse for the gradients."
        self.steps = described(QListWidget(), "Steps", tip)
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.steps.currentItemChanged.connect(self._choose)
        self.earlier = button("Earlier", "The step before.", lambda: self._move(-1))
        self.later = button("Later", "The next step.", lambda: self._move(1), primary=True)
        tip = "A notebook in which you write the backward pass, with a check for each part."
        self.exercise = button("Export the exercise…", tip, export)
        self.about = Text()
        left = column((self.steps, 1), row(self.earlier, self.later, gap=4), self.exercise, gap=4)
        right = column(self.about, (self.area, 1), gap=4)
        self.setLayout(column((row(left, (right, 1)), 1), self.readout, gap=4))

    def show_passes(self, passes: Passes) -> None:
        self.steps.setMaximumWidth(13 * em())  # at the text's present size
        with silently(self.steps):
            if passes.steps != self._titles:
                self._list(passes.steps)
            # The user may be a step ahead of this look.
            self.steps.setCurrentItem(self._items.get(self.step, self._items[passes.shown]))
        self._enable_buttons()
        self.about.setText(passes.about)
        self.show_stages(passes.stages)

    def _list(self, titles: dict[str, str]) -> None:
        self._titles, self._items = titles, {}
        self.steps.clear()
        for direction, text in _HEADINGS.items():
            heading = QListWidgetItem(text, self.steps)
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            heading.setFont(scaled(self.font(), 1, bold=True))
            heading.setForeground(ink("grey"))
            for key, title in titles.items():
                if key.startswith(direction):
                    self._items[key] = QListWidgetItem(title, self.steps)
                    self._items[key].setData(_KEY, key)
                    self._items[key].setToolTip(tooltip(title))

    @property
    def _place(self) -> int:
        return list(self._items).index(self.steps.currentItem().data(_KEY))

    def _enable_buttons(self) -> None:
        self.earlier.setEnabled(self._place > 0)
        self.later.setEnabled(self._place + 1 < len(self._items))

    def _move(self, by: int) -> None:
        self.steps.setCurrentItem(list(self._items.values())[self._place + by])

    def _choose(self, item: QListWidgetItem | None) -> None:
        if item:
            self.step = item.data(_KEY)
            self._enable_buttons()
            self.area.verticalScrollBar().setValue(0)
            self.stepped.emit()
