"""The lesson's panel, and what each "Show me" does."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent

from bigram_gui.core.models.model import Transition
from bigram_gui.core.progress import Task
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.vocabulary import BOUNDARY
from bigram_gui.core.views.tables import VIEWS
from bigram_gui.kinds.counts import Counts
from bigram_gui.project.lesson import Findings, study
from bigram_gui.ui.lesson import text
from bigram_gui.ui.lesson.figures import FlatteningFigure, SoftmaxFigure
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Page
from bigram_gui.ui.tabs.data.tab import DataTab
from bigram_gui.ui.tabs.table.tab import TableTab
from bigram_gui.ui.tabs.train.tab import TrainTab
from bigram_gui.ui.widgets.controls import Text, button
from bigram_gui.ui.widgets.layout import Card, column, holding, row, scrolling

CREDIT = "This lesson follows Andrej Karpathy's makemore lecture."
_RISING_SMOOTHING = (1, 3, 10, 30, 100, 300, 1000, 3000, 10_000)
_RISE_MS = 600


def _prepare(dataset: Dataset) -> Task[tuple[Findings, list[tuple[str, str]]]]:
    found = yield from study(dataset)
    return found, text.steps(dataset, found)


class Lesson(Page):
    def __init__(
        self, workspace: Workspace, data: DataTab, table: TableTab, train: TrainTab
    ) -> None:
        super().__init__(workspace)
        self._data, self._table, self._train = data, table, train
        self._lane, self.index = self.lane(), 0
        self._found: Findings | None = None
        self._steps: list[tuple[str, str]] = []
        self._rising = QTimer(self, interval=_RISE_MS)
        self._rising.timeout.connect(self._raise_smoothing)
        self.place, self.title = Text(muted=True), Text(scale=1.3, bold=True)
        self.body = Text(rich=True, scale=1.05)
        self.figures = {6: SoftmaxFigure(workspace), 8: FlatteningFigure(workspace)}
        self.back = button("Back", "The step before.", lambda: self.go_to(self.index - 1))
        self.next = button("Next", "The next step.", lambda: self.go_to(self.index + 1))
        self.show_me = button("Show me", "Do this step in the window.", self._show_me, primary=True)
        page = holding(column(self.place, self.title, self.body, *self.figures.values(), None))
        reader = scrolling(page, sideways=False)
        page.setAutoFillBackground(False)
        reader.viewport().setAutoFillBackground(False)
        buttons = row(self.back, (self.show_me, 1), self.next, gap=5)
        layout = column(Card((reader, 1), buttons, Text(CREDIT, muted=True, scale=0.85)))
        layout.setContentsMargins(0, 4, 10, 10)
        self.setLayout(layout)
        self.go_to(0)

    def go_to(self, index: int) -> None:
        self.index = index
        self._rising.stop()
        self.back.setEnabled(index > 0)
        self.next.setEnabled(index + 1 < len(self._steps))
        self.show_me.setEnabled(bool(self._steps))
        for step, figure in self.figures.items():
            figure.setVisible(step == index)
        title, body = self._steps[index] if self._steps else ("", "")
        self.place.setText(
            f"Step {index + 1} of {len(self._steps)}" if self._steps else "Counting…"
        )
        self.title.setText(title)
        self.body.setText(body)

    def forget(self) -> None:
        self._found, self._steps = None, []
        self.go_to(self.index)

    def refresh(self) -> None:
        if self.differs("findings", self.workspace.dataset):
            self._lane.start(_prepare(self.workspace.dataset), self._prepared)

    def hideEvent(self, event: QHideEvent) -> None:
        self._rising.stop()

    def _prepared(self, prepared: tuple[Findings, list[tuple[str, str]]]) -> None:
        self._found, self._steps = prepared
        self.go_to(self.index)

    def _show_me(self) -> None:
        if not (found := self._found):
            return
        workspace, (top_row, top_column) = self.workspace, found.top_pair
        first, odd = int(found.first_counts.argmax()), found.impossible or found.word
        shows: list[tuple[Counts, Callable[[], object]]] = [
            (Counts(), self._show_tokens),
            (Counts(), partial(self._show_table, "counts", ((BOUNDARY,), first))),
            (
                Counts(smoothing=0),
                partial(self._show_table, "probabilities", ((top_row,), top_column)),
            ),
            (Counts(), self._show_samples),
            (Counts(), partial(workspace.show_score, found.word.word)),
            (Counts(smoothing=0), partial(workspace.show_score, odd.word)),
            (Counts(), partial(self._show_table, "probabilities")),
            (Counts(), partial(self._train.choose, "Neural bigram", start=True)),
            (Counts(), self._show_flattening),
            (
                Counts(context=2),
                partial(self._show_table, "counts", ((top_row, first), top_column)),
            ),
        ]
        workspace.use_counts(*shows[self.index])

    def _show_tokens(self) -> None:
        self.workspace.went_to.emit("Data")
        self._data.search.clear()
        self._data.words.select(0)

    def _show_table(self, view: str, cell: Transition | None = None) -> None:
        self.workspace.show_cell(*(cell or self.workspace.cell))
        self._table.view.setCurrentIndex(VIEWS.index(view))

    def _show_samples(self) -> None:
        self.workspace.update("Change the sampler", sampler=SampleSettings())
        self.workspace.went_to.emit("Sample")

    def _show_flattening(self) -> None:
        self._show_table("probabilities")
        self._rising.start()

    def _raise_smoothing(self) -> None:
        if higher := [k for k in _RISING_SMOOTHING if k > self.workspace.smoothing]:
            self.workspace.set_smoothing(higher[0])
        else:
            self._rising.stop()
