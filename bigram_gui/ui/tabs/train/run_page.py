"""Train ▸ The run: the loss, a few samples, and a picture of what the network has learned."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from bigram_gui.core.models.model import Transition
from bigram_gui.core.views.slices import TableSlice
from bigram_gui.kinds.training import NetworkRecipe
from bigram_gui.neural.run_state import RunState
from bigram_gui.project.watching import Glimpse, count_table
from bigram_gui.ui.charts.heatmap import Heatmap
from bigram_gui.ui.charts.token_map import TokenMap
from bigram_gui.ui.tabs.base import Page
from bigram_gui.ui.tabs.train.loss_plot import LossPlot
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.chips import Chips, escaped
from bigram_gui.ui.widgets.controls import Figure, Placeholder, Text
from bigram_gui.ui.widgets.layout import Card, column, holding, row, split

_PATIENCE_MS = 200  # a network that is ready by then needs nothing in its place
_PRESS_START = "Press Start, and watch the network learn here."
_SECOND_TIP = (
    "For the neural table, this is the NLL plus the L2 penalty, which is what training lowers. "
    "For other networks, it is the NLL on the validation words."
)
_COMING = "Building the network…"
_LOADING = (
    "Loading PyTorch and building the network. The first time, that takes a few seconds.\n\n"
    "Below is the count table, which a network has to match or beat."
)


class ParameterCount(Text):
    """A label with the number of parameters of the form's network, even before it is trained."""

    def __init__(self, tab: Page) -> None:
        super().__init__(muted=True, wrap=False, tip="How many weights training can adjust.")
        self.setContentsMargins(0, 0, 0, 6)  # level with the pages' names
        self._tab, self._counting = tab, tab.lane(quiet=True)

    def follow(self, recipe: NetworkRecipe, state: RunState | None) -> None:
        dataset, known = self._tab.workspace.dataset, state.kept.network.parameters if state else 0
        if self._tab.differs("parameters", known or (recipe, dataset)):
            self._counting.cancel()
            self._show(known)
            if not (known or recipe.codes):  # a user's code does not run until they say
                self._counting.start(recipe.count_parameters(dataset), self._show, lambda _: None)

    def _show(self, count: int) -> None:
        self.setText(f"{count:,} parameters" if count else "")


class _Samples(Chips):
    def heightForWidth(self, width: int) -> int:
        """Two lines at least, so that the plot does not jump as the words change."""
        return max(super().heightForWidth(width), 2 * self.fontMetrics().height() + 4)


class RunPage(QWidget):
    """The loss plot, with a few samples and a picture of what the network has learned."""

    found_best_nll = Signal()

    def __init__(self, tab: Page) -> None:
        super().__init__()
        self._workspace, self._counting = tab.workspace, tab.lane(quiet=True)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._count_meanwhile)
        self.glimpse: Glimpse | None = None
        self.plot = LossPlot()
        left = holding(column((self.plot, 1), self._readouts()))
        self.setLayout(row(split((left, 58), (self._pictures(), 42))))

    def _readouts(self) -> Card:
        self.nll = Figure(
            "NLL",
            "The loss on the training words at this step, or on the last few batches of them.",
        )
        self.second = Figure("", _SECOND_TIP)
        self.divergence = Figure(
            "KL gap",
            "The KL divergence of the network's table from the counts. It is 0 if they are equal.",
        )
        self.words = _Samples("Samples", "Words drawn from the network at this step.")
        self.words.picked.connect(self._score)
        self.words.setAlignment(Qt.AlignmentFlag.AlignTop)
        return Card(row(self.nll, self.second, self.divergence, gap=14), self.words)

    def _pictures(self) -> QStackedWidget:
        tip = "Each cell shows a probability. Click one to inspect it."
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
        self._empty = Card(self.waiting)
        self._tables = holding(column((self._empty, 1), (self.learned, 1), (self.counted, 1)))
        self._stack = QStackedWidget()
        self._map = holding(column(self.embedding))  # it stays here if the map fills the window
        for page in (self._tables, self._map):
            self._stack.addWidget(page)
        self._say("")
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

    def wait(self, is_coming: bool, has_come: bool) -> None:
        """For a network that is being built."""
        self._stop_waiting()
        if is_coming:
            self.waiting.message.setText(_COMING)
            self._patience.start()
        elif not has_come and self.waiting.message.text() in (_COMING, _LOADING):
            self.show_glimpse(None)

    def _count_meanwhile(self) -> None:
        self._counting.start(count_table(self._workspace.dataset), self._show_meanwhile)

    def _show_meanwhile(self, table: TableSlice) -> None:
        self.show_glimpse(None)
        self._say(_LOADING)
        self.counted.show_table(table)
        self.counted.show()

    def _stop_waiting(self) -> None:
        self._patience.stop()
        self._counting.cancel()

    def _say(self, text: str) -> None:
        self.waiting.message.setText(text)
        self._show_tables(False)

    def _show_tables(self, shown: bool) -> None:
        self._empty.setVisible(not shown)
        self.learned.setVisible(shown)
        self.counted.setVisible(shown)
        self._stack.setCurrentWidget(self._tables)

    def show_glimpse(self, seen: Glimpse | None) -> None:
        self._stop_waiting()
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
            self._show_tables(True)
        elif seen and seen.embedding:
            self.embedding.show_places(seen.embedding)
            self._stack.setCurrentWidget(self._map)
        else:
            self._say("This network has no table or embeddings to show." if seen else _PRESS_START)

    def _show_cell(self, cell: Transition) -> None:
        if self.glimpse and self.glimpse.table:
            self._workspace.show_cell(*cell, self.glimpse.table.tables.model.vocabulary)

    def _score(self, index: int) -> None:
        if self.glimpse:
            self._workspace.show_score(self.glimpse.words[index])
