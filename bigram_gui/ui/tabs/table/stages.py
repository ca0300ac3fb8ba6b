"""A network's stages as cards, over a line that reads out the number under the pointer."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from bigram_gui.core.views.insides import Insides, Stage
from bigram_gui.ui.charts.grids import Grids
from bigram_gui.ui.widgets.controls import Text
from bigram_gui.ui.widgets.layout import column, holding, row, scrolling, soon
from bigram_gui.ui.widgets.theme import em


class Cards(QWidget):
    """A pane whose cards share one line that reads out their numbers."""

    picked = Signal(int)  # a position in the word
    hint = (
        "Point at a cell to read its number. Negative numbers are blue, and positive ones orange."
    )

    def __init__(self) -> None:
        super().__init__()
        tip = "The number under the pointer."
        self.readout = Text(self.hint, muted=True, wrap=False, tip=tip)
        self.readout.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def new_card(self) -> Grids:
        card = Grids()
        card.picked.connect(self.picked)
        card.pointed.connect(lambda text: self.readout.setText(text or self.hint))
        return card


class CardColumn(Cards):
    """Cards in a column that scrolls."""

    def __init__(self) -> None:
        super().__init__()
        self.cards = [self.new_card()]
        self._column = column(self.cards[0])
        self.area = scrolling(holding(self._column))

    def show_stages(self, stages: Sequence[Stage]) -> None:
        while len(self.cards) < len(stages):
            card = self.new_card()
            # The window has connected only the pictures that were there when it was built.
            card.save_wanted.connect(self.cards[0].save_wanted)
            self._column.addWidget(card)
            QWidget.setTabOrder(self.cards[-1], card)
            self.cards.append(card)
        for card, stage in zip(self.cards, stages, strict=False):
            card.show_stage(stage)
        for index, card in enumerate(self.cards):
            card.setVisible(index < len(stages))


class Stages(CardColumn):
    """A network's stages from top to bottom, with its output always in view beside them."""

    def __init__(self) -> None:
        super().__init__()
        self.output = self.new_card()
        self._revealing = soon(self, self._reveal_target)
        self._output_area = scrolling(self.output)
        self._panes = row(self.area, self._output_area)
        self.setLayout(column((self._panes, 1), self.readout, gap=4))

    def show_insides(self, insides: Insides) -> None:
        self.show_stages(insides.stages)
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
