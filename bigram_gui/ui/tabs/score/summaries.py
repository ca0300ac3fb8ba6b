"""A scored sheet set against its ratings, and summed up by its conditions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from bigram_gui.core.arrays import Floats
from bigram_gui.core.errors import BigramError
from bigram_gui.core.measures.results import Field, Results
from bigram_gui.core.measures.scored_sheet import ScoredSheet
from bigram_gui.core.measures.statistics import (
    by_condition,
    correlations,
    read_conditions,
    read_ratings,
)
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.ui.charts.canvas import Curve
from bigram_gui.ui.charts.plots import Plot
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Page
from bigram_gui.ui.tabs.score.shared import columns_of, shown_value
from bigram_gui.ui.widgets.controls import Choice, Notice, Placeholder
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.layout import Card, column, holding, named, row, scrolling

_MOST_POINTS = 2000


def scatter_of(x: Floats, y: Floats, labels: Sequence[str]) -> list[Curve]:
    """Some of the points, from left to right, and the least-squares line through them all."""
    rows = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    some = rows[np.linspace(0, len(rows) - 1, min(len(rows), _MOST_POINTS)).round().astype(int)]
    some = some[np.argsort(x[some], kind="stable")]
    opacity, size = (0.7, 0.4) if len(some) < 300 else (0.4, 0.25)
    names = [labels[row] for row in some.tolist()]
    curves = [Curve("", x[some], y[some], "blue", opacity, line=False, dots=size, labels=names)]
    x, y = x[rows], y[rows]
    if len(rows) > 2 and x.max() > x.min():
        ends, across = np.array([x.min(), x.max()]), x - x.mean()
        slope = (across @ y) / (across @ across)
        curves.append(Curve("", ends, y.mean() + slope * (ends - x.mean()), "orange"))
    return curves


@dataclass(frozen=True, eq=False)
class _Scatter:
    x_name: str
    y_name: str
    curves: list[Curve]


def _title(field: Field) -> str:
    return field.title.replace("\n", ", ")


@dataclass(frozen=True, eq=False)
class _Summed:
    results: Results
    plots: tuple[_Scatter, ...] = ()  # one for each row of the results


class _Summary(Page):
    """A choice of one of the sheet's columns, and a table that follows from it."""

    column_chosen = Signal(object)  # its index, or None
    name: str

    def __init__(self, workspace: Workspace, about: str) -> None:
        super().__init__(workspace)
        self.results: Results | None = None
        self._sheet: Sheet | None = None
        self._scored: ScoredSheet | None = None
        self._summing = self.lane()
        self.choice = Choice(self.name, about, letters=14)
        self.choice.currentIndexChanged.connect(self._picked)
        self.table = DataTable(self.name, about, workspace.jobs)
        self.notice = Notice()
        self._stack = QStackedWidget()
        self._stack.addWidget(Card(Placeholder(about)))

    def _lay_out(self, content: QWidget) -> None:
        self._stack.addWidget(content)
        page = column(row(named(self.choice), self.choice, None), self.notice, (self._stack, 1))
        page.setContentsMargins(0, 6, 0, 0)
        self.setLayout(page)

    def show_sheet(self, sheet: Sheet | None, scored: ScoredSheet | None) -> None:
        self._sheet, self._scored = sheet, scored
        self.refresh_if_shown()

    def refresh(self) -> None:
        sheet, scored = self._sheet, self._scored
        place = self._column_of(sheet) if sheet else None
        self.choice.offer(
            ["None", *(sheet.titles if sheet else [])], 0 if place is None else place + 1
        )
        if self.differs("summary", scored, place):
            self._summing.cancel()
            if sheet and scored and place is not None:
                self._summing.start(self._sum_up(sheet, place, scored), self._show, self._refuse)
            else:
                self._show(None)

    def _column_of(self, sheet: Sheet) -> int | None:
        raise NotImplementedError

    def _sum_up(self, sheet: Sheet, place: int, scored: ScoredSheet) -> Task[_Summed]:
        raise NotImplementedError

    def _picked(self, index: int) -> None:
        self.column_chosen.emit(index - 1 if index else None)

    def _show(self, summed: _Summed | None) -> None:
        self.results = summed.results if summed else None
        self._stack.setCurrentIndex(bool(summed))
        self.notice.tell(" ".join(summed.results.notes) if summed else "")
        if summed and self._scored:
            titles = {field.name: _title(field) for field in self._scored.numeric}
            measure, *others = summed.results.fields
            measure = replace(measure, values=[titles.get(str(n), str(n)) for n in measure.values])
            self.table.show_columns(columns_of([measure, *others]), same_rows=True)

    def _refuse(self, error: BigramError) -> None:
        self._show(None)
        self.notice.warn(error)


class Ratings(_Summary):
    name = "Ratings"

    def __init__(self, workspace: Workspace) -> None:
        about = "Choose a column of numbers, such as ratings, to plot each measure against it."
        super().__init__(workspace, about)
        self._plots: tuple[_Scatter, ...] = ()
        self.plot = Plot("Ratings", "Each point is an item. Click one to look into it.", "", "", 9)
        self.plot.picked.connect(self._look_into)
        self.table.chosen.connect(self._draw)
        self._lay_out(scrolling(holding(column((self.plot, 3), (self.table, 2)))))

    def _column_of(self, sheet: Sheet) -> int | None:
        return sheet.rating_column

    def _sum_up(self, sheet: Sheet, place: int, scored: ScoredSheet) -> Task[_Summed]:
        yield Progress("Correlating")
        ratings, words, plots = read_ratings(sheet, place), sheet.words, []
        for field in scored.numeric:
            yield Progress("Correlating")
            curves = scatter_of(field.numbers, ratings.values, words)
            plots.append(_Scatter(_title(field), ratings.title, curves))
        return _Summed(correlations(scored.numeric, ratings), tuple(plots))

    def _show(self, summed: _Summed | None) -> None:
        self._plots = summed.plots if summed else ()
        chosen = self.table.current_row()
        super()._show(summed)
        if summed:
            if chosen is None or chosen >= len(self._plots):
                chosen = 1  # the mean NLL, which follows the length
            self.table.select(chosen)
            self._draw(chosen)

    def _draw(self, place: int) -> None:
        if not self.results or place >= len(self._plots):
            return
        scatter, fields = self._plots[place], self.results.fields[1:]
        count, r, rho = (shown_value(field, field.numbers[place]) for field in fields)
        title = f"r = {r}, ρ = {rho}, over {count} items"
        if (drawn := len(scatter.curves[0].x)) < fields[0].numbers[place]:
            title += f" ({drawn:,} are drawn)"
        self.plot.set_title(title if drawn else "No row has both values")
        self.plot.names = scatter.x_name, scatter.y_name
        self.plot.show_curves(scatter.curves)
        self.plot.show_all()

    def _look_into(self, points: Curve, index: int) -> None:
        self.workspace.show_score(points.labels[index])


class Conditions(_Summary):
    name = "Conditions"

    def __init__(self, workspace: Workspace) -> None:
        about = "Choose a column of conditions to get each measure's mean and spread in each."
        super().__init__(workspace, about)
        self._lay_out(self.table)

    def _column_of(self, sheet: Sheet) -> int | None:
        return sheet.condition_column

    def _sum_up(self, sheet: Sheet, place: int, scored: ScoredSheet) -> Task[_Summed]:
        yield Progress("Averaging")
        return _Summed(by_condition(scored.numeric, read_conditions(sheet, place)))
