"""The balance between groups of items, and the distribution of one variable in each group."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QWidget

from bigram_gui.core.arrays import Floats
from bigram_gui.core.measures.results import Column, Results
from bigram_gui.study.balance import GOOD_DIFFERENCE
from bigram_gui.study.lexicon import MATCHABLE
from bigram_gui.ui.charts.canvas import Curve
from bigram_gui.ui.charts.plots import Plot, one_of_many
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.layout import row

_BINS = 10


def distributions(groups: Mapping[str, Floats]) -> list[Curve]:
    """A frequency polygon for each group: the percentage of its items in each of the same bins."""
    finite = {name: values[np.isfinite(values)] for name, values in groups.items()}
    if not len(everything := np.concatenate([*finite.values()])):
        return []
    low, high = float(everything.min()), float(everything.max())
    width, start = (high - low) / _BINS or 1.0, low
    if (everything == everything.round()).all():  # a bin holds whole counts, from the lowest on
        width = float(np.ceil(width / 2))
        start += (width - 1) / 2
    middles = start + width * np.arange(-1, round((high - start) / width) + 2)
    edges = np.append(middles, middles[-1] + width) - width / 2
    shares = {n: 100 * np.histogram(v, edges)[0] / max(1, len(v)) for n, v in finite.items()}
    return [one_of_many(at, name, middles, y) for at, (name, y) in enumerate(shares.items())]


class BalancePane(QWidget):
    """A table with a row for each variable, beside a plot of the row that is selected."""

    def __init__(self, workspace: Workspace, key: str) -> None:
        super().__init__()
        self._groups: Mapping[str, Sequence[Floats]] = {}
        self._titles: list[str] = []
        tip = "The table gives means, with SDs in brackets. Select a row to see its distribution."
        self.table = DataTable("Balance", tip, workspace.jobs)
        self.table.chosen.connect(self._draw)
        self.plot = Plot(
            "Distribution", "Each line shows how the items of one group are spread.", "", "", 8
        )
        self.setLayout(row((self.table, 3), (self.plot, 2)))
        workspace.remember({f"{key}.balance_order": self.table, f"{key}.plot": self.plot})

    def show_balance(self, balance: Results, groups: Mapping[str, Sequence[Floats]]) -> None:
        variable, *moments, difference = balance.fields
        self._groups, apart = groups, difference.numbers
        self._titles = [
            MATCHABLE[n].title if n in MATCHABLE else n for n in map(str, variable.values)
        ]
        about = (
            f"The standardised difference is shown in orange if it is over {GOOD_DIFFERENCE}. "
            f"{difference.about} A variable that you split by is compared within each range."
        )
        inks = ["orange" if abs(each) > GOOD_DIFFERENCE else None for each in apart]
        columns = [
            Column("Balance", variable.about, self._titles),
            replace(difference, title="Difference\n(SDs)", about=about, ink=inks.__getitem__),
        ]
        about = "The group's mean, with its standard deviation in brackets."
        for name, mean, deviation in zip(groups, moments[::2], moments[1::2], strict=True):
            pairs = zip(mean.numbers, deviation.numbers, strict=True)
            texts = [f"{mean.shown(m)} ({deviation.shown(d)})" for m, d in pairs]
            columns.append(Column(name.replace(", ", "\n"), about, texts))
        chosen = self.table.current_row() or 0
        self.table.show_columns(columns, same_rows=True)
        self.table.select(chosen := chosen if chosen < len(apart) else 0)
        self._draw(chosen)

    def _draw(self, variable: int) -> None:
        if variable < len(self._titles):
            self.plot.names = self._titles[variable], "% of items"
            self.plot.set_title(f"Distribution of {self._titles[variable]}")
            values = {name: each[variable] for name, each in self._groups.items()}
            self.plot.show_curves(distributions(values))
            self.plot.show_all()
