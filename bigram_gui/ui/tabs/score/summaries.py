"""A scored sheet set against its ratings, and summed up by its conditions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from PySide6.QtWidgets import QStackedWidget, QWidget

from bigram_gui.core.arrays import Floats
from bigram_gui.core.errors import BigramError
from bigram_gui.core.measures.results import Column, Results
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.study.scored_sheet import ScoredSheet
from bigram_gui.study.statistics import (
    Items,
    Ratings,
    by_condition,
    comparable_words,
    correlations,
    items_in,
    read_conditions,
    read_ratings,
)
from bigram_gui.ui.charts.canvas import Curve
from bigram_gui.ui.charts.plots import Plot
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Page
from bigram_gui.ui.tabs.score.shared import columns_of
from bigram_gui.ui.tabs.study.items import ItemsPane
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


@dataclass(frozen=True, eq=False, kw_only=True)
class _Correlations(Results):
    ratings: Ratings
    plots: Sequence[tuple[Column, Items]]  # for each row: its measure, and its items


def _title(field: Column) -> str:
    return field.title.replace("\n", ", ")


class _ColumnChoice(Choice):
    """A choice of one of the items' columns, or of none. `role` is the field of `Sheet` for it."""

    def __init__(self, name: str, tip: str, items: ItemsPane, role: str) -> None:
        super().__init__(name, tip, letters=14)
        self._role = role
        self.currentIndexChanged.connect(lambda at: items.choose(**{role: at - 1 if at else None}))

    def follow(self, sheet: Sheet | None) -> int | None:
        """Offer the sheet's columns, and give the chosen one."""
        place: int | None = getattr(sheet, self._role, None)
        self.offer(["None", *(sheet.titles if sheet else [])], 0 if place is None else place + 1)
        return place


def _under(overall: Results, within: Results) -> Results:
    """The correlations over all the items, and then those within each condition."""
    above = {field.name: field.values for field in overall.fields}
    fields = (
        field.holding([*above.get(field.name, ["(all)"] * len(overall)), *field.values])
        for field in within.fields
    )
    return Results(tuple(fields), within.notes)


class _Summary(Page):
    """A choice of one of the sheet's columns, and a table that follows from it."""

    def __init__(self, workspace: Workspace, choice: _ColumnChoice, about: str) -> None:
        super().__init__(workspace)
        self.choice, self.name = choice, choice.accessibleName()
        self.results: Results | None = None
        self._sheet: Sheet | None = None
        self._scored: ScoredSheet | None = None
        self._summing = self.lane()
        self.table = DataTable(self.name, about, workspace.jobs)
        self.notice = Notice()
        self._stack = QStackedWidget()
        self._stack.addWidget(Card(Placeholder(about)))

    def _lay_out(self, content: QWidget, *more: QWidget) -> None:
        self._stack.addWidget(content)
        fields = (part for each in (self.choice, *more) for part in (named(each), each))
        page = column(row(*fields, None), self.notice, (self._stack, 1))
        page.setContentsMargins(0, 6, 0, 0)
        self.setLayout(page)

    def show_sheet(self, sheet: Sheet | None, scored: ScoredSheet | None) -> None:
        self._sheet, self._scored = sheet, scored
        self.refresh_if_shown()

    def refresh(self) -> None:
        sheet, scored = self._sheet, self._scored
        place = self.choice.follow(sheet)
        if self.differs("summary", scored, place, sheet and sheet.condition_column):
            self._summing.cancel()
            if sheet and scored and place is not None:
                self._summing.start(self._sum_up(sheet, place, scored), self._show, self._refuse)
            else:
                self._show(None)

    def _sum_up(self, sheet: Sheet, place: int, scored: ScoredSheet) -> Task[Results]:
        raise NotImplementedError

    def _show(self, results: Results | None) -> None:
        self.results = results
        self._stack.setCurrentIndex(results is not None)
        self.notice.tell(" ".join(results.notes) if results else "")
        if results and self._scored:
            titles = {field.name: _title(field) for field in self._scored.numeric}
            measure, *others = results.fields
            measure = replace(measure, values=[titles.get(str(n), str(n)) for n in measure.values])
            self.table.show_columns(columns_of([measure, *others]), same_rows=True)

    def _refuse(self, error: BigramError) -> None:
        self._show(None)
        self.notice.warn(error)


class RatingsPage(_Summary):
    """Each measure's correlation with a column of numbers, and a plot of the selected one."""

    def __init__(self, workspace: Workspace, items: ItemsPane) -> None:
        about = "Choose a column of numbers, such as ratings, to plot each measure against it."
        super().__init__(workspace, _ColumnChoice("Ratings", about, items, "rating_column"), about)
        self.plot = Plot("Ratings", "Each point is an item. Click one to see its score.", "", "", 9)
        self.plot.picked.connect(self._look_into)
        self.table.chosen.connect(self._draw)
        tip = "Choose a column of conditions to get the correlations within each condition too."
        self.within = _ColumnChoice("Within", tip, items, "condition_column")
        self._lay_out(scrolling(holding(column((self.plot, 3), (self.table, 2)))), self.within)

    def refresh(self) -> None:
        self.within.follow(self._sheet)
        super().refresh()

    def _sum_up(self, sheet: Sheet, place: int, scored: ScoredSheet) -> Task[Results]:
        yield Progress("Correlating")
        ratings, items = read_ratings(sheet, place), items_in(words := comparable_words(scored))
        results = correlations(scored, ratings)
        plots = list(product(scored.numeric, [items]))
        if sheet.condition_column is not None:
            yield Progress("Correlating")
            conditions = read_conditions(sheet, sheet.condition_column)
            results = _under(results, correlations(scored, ratings, conditions))
            groups = [items_in(words, rows) for rows in conditions.rows.values()]
            plots += product(scored.numeric, groups)
        return _Correlations(results.fields, results.notes, ratings=ratings, plots=plots)

    def _show(self, results: Results | None) -> None:
        chosen = self.table.current_row()
        super()._show(results)
        if results:
            if chosen is None or chosen >= len(results):
                names = list(results["measure"].values)
                chosen = names.index("wordlikeness") if "wordlikeness" in names else 1  # or the NLL
            self.table.select(chosen)
            self._draw(chosen)

    def _draw(self, place: int) -> None:
        if not isinstance(results := self.results, _Correlations) or place >= len(results):
            return
        (measure, items), ratings = results.plots[place], results.ratings
        fields = [results[name] for name in ("n", "pearson", "spearman")]
        count, r, rho = (field.shown(field.numbers[place]) for field in fields)
        curves = scatter_of(items.means(measure.numbers), items.means(ratings.values), items.words)
        title = f"r = {r}, ρ = {rho}, over {count} items"
        if (drawn := len(curves[0].x)) < fields[0].numbers[place]:
            title += f" ({drawn:,} are drawn)"
        self.plot.set_title(title if drawn else "No row has both values")
        self.plot.names = _title(measure), ratings.title
        self.plot.show_curves(curves)
        self.plot.show_all()

    def _look_into(self, points: Curve, index: int) -> None:
        self.workspace.show_score(points.labels[index])


class ConditionsPage(_Summary):
    """Each measure's mean and spread in each condition."""

    def __init__(self, workspace: Workspace, items: ItemsPane) -> None:
        about = "Choose a column of conditions to see each measure's mean and spread in them."
        choice = _ColumnChoice("Conditions", about, items, "condition_column")
        super().__init__(workspace, choice, about)
        self._lay_out(self.table)

    def _sum_up(self, sheet: Sheet, place: int, scored: ScoredSheet) -> Task[Results]:
        yield Progress("Averaging")
        return by_condition(sheet, scored, place)
