"""Train ▸ The run: the loss, a few samples, and a picture of what the network has learned."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from bigram_gui.core.models.model import Transition
from bigram_gui.project.watching import Glimpse
from bigram_gui.ui.charts.heatmap import Heatmap
from bigram_gui.ui.charts.token_map import TokenMap
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.train.loss_plot import LossPlot
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.chips import Chips, escaped
from bigram_gui.ui.widgets.controls import Figure, Placeholder
from bigram_gui.ui.widgets.layout import Card, column, holding, row, split


class RunPage(QWidget):
    found_best_nll = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.glimpse: Glimpse | None = None
        self.plot = LossPlot()
        left = holding(column((self.plot, 1), self._readouts()))
        self.setLayout(row(split((left, 58), (self._pictures(), 42))))

    def _readouts(self) -> Card:
        self.nll = Figure(
            "NLL",
            "The mean surprise of the training words at this step, or of the last few batches.",
        )
        self.second = Figure("", "With the penalty, the loss that descends; or the held-out NLL.")
        self.divergence = Figure(
            "KL gap", "The KL divergence of the network's table from the counts. 0 is the same."
        )
        self.words = Chips("Samples", "Words drawn from the network at this step.")
        self.words.picked.connect(self._score)
        self.words.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.words.setMinimumHeight(2 * self.fontMetrics().height() + 4)
        return Card(row(self.nll, self.second, self.divergence, gap=14), self.words)

    def _pictures(self) -> QStackedWidget:
        tip = "Probabilities. Click a cell to inspect it."
        self.learned = Heatmap("The network's table", tip, with_key=False)
        self.counted = Heatmap("The count table", tip, with_key=False)
        for heatmap in (self.learned, self.counted):
            heatmap.picked.connect(self._show_cell)
            heatmap.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.embedding = TokenMap(
            "Learned embeddings", "Tokens that the network treats alike move close together."
        )
        self.counted.subject = "Counts"
        self.waiting = Placeholder("")
        self._empty, self._tables = Card(self.waiting), holding(column(self.learned, self.counted))
        self._stack = QStackedWidget()
        self._map = holding(column(self.embedding))  # it stays here if the map fills the window
        for page in (self._empty, self._tables, self._map):
            self._stack.addWidget(page)
        return self._stack

    @property
    def best_nll(self) -> float | None:
        return self.glimpse.table.best_nll if self.glimpse and self.glimpse.table else None

    def suit(self, full_batch: bool) -> None:
        self.divergence.setVisible(full_batch)
        self.nll.name.setText("NLL" if full_batch else "batch NLL")
        self.second.name.setText("with the penalty" if full_batch else "validation NLL")

    def show_batch_losses(self, nll: float | None, validation_nll: float | None) -> None:
        self.nll.value.setText(formats.loss(nll))
        self.second.value.setText(formats.loss(validation_nll))

    def show_glimpse(self, seen: Glimpse | None) -> None:
        before, self.glimpse = self.glimpse and self.glimpse.table, seen
        words = seen.words if seen else []
        short = [escaped(word if len(word) < 20 else word[:18] + "…") for word in words]
        self.words.show_chips(((word, "") for word in short), "Samples will appear here.")
        table = seen.table if seen else None
        self.divergence.value.setText(formats.loss(table.divergence if table else None))
        if table or not seen:
            self.nll.value.setText(formats.loss(table.nll if table else None))
            self.second.value.setText(formats.loss(table.loss if table else None))
        if table:
            if not (before and before.counted is table.counted):
                self.counted.show_table(table.counted)
                self.found_best_nll.emit()
            self.learned.show_table(table.learned)
            self._stack.setCurrentWidget(self._tables)
        elif seen and seen.embedding:
            self.embedding.show_places(seen.embedding)
            self._stack.setCurrentWidget(self._map)
        else:
            if seen:
                self.waiting.message.setText("This network has no table or embeddings to show.")
            self._stack.setCurrentWidget(self._empty)

    def _show_cell(self, cell: Transition) -> None:
        if self.glimpse and self.glimpse.table:
            self._workspace.show_cell(*cell, self.glimpse.table.tables.model.vocabulary)

    def _score(self, index: int) -> None:
        if self.glimpse:
            self._workspace.show_score(self.glimpse.words[index])
