"""As many items of each condition from a pool, matched on its columns and on our measures."""

from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

import bigram_gui
from bigram_gui.core.errors import listed
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.project.project import Project
from bigram_gui.study.matched_lists import (
    GOOD_DIFFERENCE,
    MAX_PER_CONDITION,
    MatchedLists,
    MatchSettings,
)
from bigram_gui.study.methods import matching_record
from bigram_gui.study.stimuli import MATCHABLE, matched_lists_for
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.score.lexicon_choice import LexiconChoice, Ready
from bigram_gui.ui.tabs.score.shared import columns_of
from bigram_gui.ui.tabs.study.made import MadeView
from bigram_gui.ui.tabs.study.stimuli import Stimuli
from bigram_gui.ui.widgets.controls import Choice, described
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.fields import Seed, whole_number
from bigram_gui.ui.widgets.formats import caption
from bigram_gui.ui.widgets.layout import named, row

_ON = "matching.on"  # our measures' names, and the sheet's headings after a #, between tabs
_EXPORTS = {
    "Export items…": "The chosen rows.",
    "Export balance…": "The means, SDs and differences.",
}


class Matched(MadeView):
    invitation = (
        "Open a pool of words with a column of conditions, and choose that column above. "
        "You get as many of each condition, alike in what you match on."
    )

    def __init__(
        self, workspace: Workspace, stimuli: Stimuli, lexicon: LexiconChoice, seed: Seed
    ) -> None:
        super().__init__(workspace, stimuli, lexicon, seed)
        self.conditions = Choice("Conditions", "The pool's column of conditions.", letters=10)
        self.conditions.currentIndexChanged.connect(
            lambda at: stimuli.choose(condition_column=at - 1 if at else None)
        )
        self.count = whole_number("Of each", "How many of each condition.", 2, MAX_PER_CONDITION)
        self.count.setValue(20)
        tip = "The sheet's columns, and our measures, in which the lists should be alike."
        self.on = described(QPushButton("Match on"), "Match on", tip)
        self.menu = QMenu(self.on)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.on.setMenu(self.menu)
        self.table = DataTable("Matched lists", "The chosen rows of the pool.", workspace.jobs)
        fields = named(self.conditions), self.conditions, named(self.count), self.count
        self._lay_out(row(*fields, self.on, None), self.table, _EXPORTS)
        self.about.hide()
        workspace.input_names[_ON] = "the matched lists' settings"
        workspace.keep("the matched lists' settings", {"matching.count": self.count})
        workspace.remember(
            {
                "matching.order": self.table,
                "matching.balance_order": self.balance,
                "matching.with_record": self.with_record,
            }
        )

    def forget(self) -> None:
        super().forget()
        self.table.show_columns([])

    @property
    def _ticked(self) -> list[str]:
        return str(self.workspace.project.inputs.get(_ON, "length")).split("\t")

    def _variables(self, sheet: Sheet | None) -> dict[str, int | str]:
        """All that could be matched on, by what stands for it in the project."""
        own: dict[str, int | str] = {}
        for place, title in enumerate(sheet.titles if sheet else []):
            if sheet and place not in (sheet.word_column, sheet.condition_column):
                own.setdefault(f"#{' '.join(title.split())}", place)
        return own | {name: name for name in MATCHABLE}

    def _fill_menu(self) -> None:
        self.menu.clear()
        for key in self._variables(self.stimuli.sheet):
            if key == next(iter(MATCHABLE)):
                self.menu.addSeparator()
            tick = self.menu.addAction(
                caption(MATCHABLE.get(key, key[1:])), partial(self._tick, key)
            )
            tick.setCheckable(True)
            tick.setChecked(key in self._ticked)

    def _tick(self, key: str) -> None:
        ticked = "\t".join(sorted({*self._ticked} ^ {key}))
        edit = partial(Project.with_inputs, values={_ON: ticked})
        self.workspace.apply("Choose what to match on", edit)

    def _follow(self, ready: Ready, sheet: Sheet | None) -> None:
        place = sheet.condition_column if sheet else None
        titles = ["None", *(sheet.titles if sheet else [])]
        self.conditions.offer(titles, 0 if place is None else place + 1)
        if sheet is None or place is None:
            self._stop()
            self.forget()
            return
        on = tuple(each for key, each in self._variables(sheet).items() if key in self._ticked)
        count, seed = self.count.value(), self._seed.value()
        settings = MatchSettings(conditions=place, on=on, count=count, seed=seed)
        if self.differs("made", ready, sheet, settings):
            task = matched_lists_for(ready.basis, sheet, settings)
            self._making.start(task, partial(self._show, ready, sheet), self._refuse)

    def _show(self, ready: Ready, sheet: Sheet, lists: MatchedLists) -> None:
        version = bigram_gui.__version__
        record = partial(matching_record, version, ready.words, ready.basis, sheet, lists)
        tables = {"Matched lists": lambda: lists.items, "Balance": lambda: lists.balance}
        self._show_made(tables, record, " ".join(lists.items.notes))
        self.table.show_columns(columns_of(lists.items.fields))
        ours = {field.name: field.title for field in lists.items.fields}
        self._show_balance(lists.balance, ours, GOOD_DIFFERENCE)
        on = [
            sheet.titles[at] if isinstance(at, int) else MATCHABLE[at] for at in lists.settings.on
        ]
        verdict = "matched" if lists.is_good else "poorly matched"
        self.summary.setText(f"{len(lists.rows):,} items, {verdict} on {listed(on, 6)}.")
