"""A network's stages from top to bottom, with its output always in view beside them."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from bigram_gui.core.views.insides import Insides
from bigram_gui.ui.charts.grids import Grids
from bigram_gui.ui.widgets.controls import Text
from bigram_gui.ui.widgets.layout import column, holding, row, scrolling, soon
from bigram_gui.ui.widgets.theme import em

_HINT = "Point at a cell to read its number. Where numbers have signs, blue is − and orange +."


class Stages(QWidget):
    picked = Signal(int)  # a position in the word

    def __init__(self) -> None:
        super().__init__()
        self.cards: list[Grids] = []
        self.readout = Text(_HINT, muted=True, wrap=False, tip="The number under the pointer.")
        self.output = self._new_card()
        self._revealing = soon(self, self._reveal_target)
        self._column = column()
        self._output_area = scrolling(self.output)
        self._panes = row(scrolling(holding(self._column)), self._output_area)
        self.setLayout(column((self._panes, 1), self.readout, gap=4))

    def show_insides(self, insides: Insides) -> None:
        while len(self.cards) < len(insides.stages):
            self._add_card()
        for card, stage in zip(self.cards, insides.stages, strict=False):
            card.show_stage(stage)
        for index, card in enumerate(self.cards):
            card.setVisible(index < len(insides.stages))
        before = self.output.stage
        self.output.show_stage(insides.output)
        if not before or before.marked != insides.output.marked:
            self._revealing.start()  # once the card has its new height
        self._panes.setStretch(0, 14)
        self._panes.setStretch(1, 4 + len(insides.output.grids))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._revealing.start()

    def _reveal_target(self) -> None:
        if (stage := self.output.stage) and stage.marked is not None:
            middle = round(self.output.cell(0, stage.marked, 0).center().y())
            self._output_area.ensureVisible(0, middle, 0, em())

    def _new_card(self) -> Grids:
        card = Grids()
        card.picked.connect(self.picked)
        card.pointed.connect(lambda text: self.readout.setText(text or _HINT))
        return card

    def _add_card(self) -> None:
        card = self._new_card()
        # The window has connected only the pictures that were there when it was built.
        card.save_wanted.connect(self.output.save_wanted)
        self._column.addWidget(card)
        if before := self.output.previousInFocusChain():
            QWidget.setTabOrder(before, card)
        self.cards.append(card)
