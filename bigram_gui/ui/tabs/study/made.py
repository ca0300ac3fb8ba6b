"""What the two views of the Stimuli page share: a table of items, its balance, and exports."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

from bigram_gui.core.errors import BigramError
from bigram_gui.core.measures.results import Results
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.study.methods import Record
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page
from bigram_gui.ui.tabs.score.lexicon_choice import LexiconChoice, Ready
from bigram_gui.ui.tabs.score.shared import RECORD_TIP, results_export, shown_value
from bigram_gui.ui.tabs.study.stimuli import Stimuli
from bigram_gui.ui.widgets.columns import Column
from bigram_gui.ui.widgets.controls import Notice, Placeholder, Text, button, switch
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.fields import Seed
from bigram_gui.ui.widgets.layout import Card, column, row, split


class MadeView(Page):
    """The page tells it when to follow, once the lexicon and the words are up to date."""

    invitation: str

    def __init__(
        self, workspace: Workspace, stimuli: Stimuli, lexicon: LexiconChoice, seed: Seed
    ) -> None:
        super().__init__(workspace)
        self.stimuli, self._lexicon, self._seed = stimuli, lexicon, seed
        self._making = self.lane()
        self._making.busy_changed.connect(self._offer_export)
        self._making.abandoned.connect(partial(self._refuse, "Matching was cancelled.", again=True))
        self._tables: Mapping[str, Callable[[], Results]] = {}  # to export, by name
        self._record: Callable[[], Record] = dict
        self.balance = DataTable("Balance", "Means, with SDs in brackets.", workspace.jobs)
        self.again = button("Try again", "Go on with what was cancelled.", self._try_again)
        self.notice, self.summary, self.about = (
            Notice(self.again),
            Text(muted=True),
            Text(muted=True),
        )
        self.with_record = switch("Methods record", RECORD_TIP)
        opener = button("Open a sheet…", "Take a file's words.", stimuli.choose_file, primary=True)
        self._placeholder, self._stack = (
            Placeholder(self.invitation, opener),
            QStackedWidget(),
        )

    def _lay_out(self, controls: QLayout, table: QWidget, exports: Mapping[str, str]) -> None:
        """`exports`: for each button, its text and its tip, in the order of the tables."""
        self.export_buttons = [
            button(text, tip, partial(self._export, place))
            for place, (text, tip) in enumerate(exports.items())
        ]
        self._stack.addWidget(Card(self._placeholder))
        self._stack.addWidget(split((table, 58), (self.balance, 42)))
        foot = row((self.summary, 1), self.with_record, *self.export_buttons)
        page = column(controls, (self._stack, 1), self.notice, self.about, foot)
        page.setContentsMargins(0, 6, 0, 0)
        self.setLayout(page)
        self.forget()

    def refresh(self) -> None:
        """It waits for `update_from_the_page`."""

    def update_from_the_page(self) -> None:
        ready, problem = self._lexicon.ready, self._lexicon.problem
        try:
            if not ready:
                self._stop()
                self._refuse(problem, again=bool(problem))
                self._placeholder.message.setText(
                    self.invitation if problem else "Reading the lexicon…"
                )
            elif not self.stimuli.reading.busy:
                self._follow(ready, self.stimuli.sheet)
        except BigramError as error:
            self._stop()
            self._refuse(error)

    def _follow(self, ready: Ready, sheet: Sheet | None) -> None:
        raise NotImplementedError

    def _stop(self) -> None:
        self.note_shown("made")
        self._making.cancel()

    def forget(self) -> None:
        self._tables = {}
        self._placeholder.message.setText(self.invitation)
        self._stack.setCurrentIndex(0)
        self.balance.show_columns([])
        self.summary.clear()
        self.notice.clear()
        self._offer_export()

    def _show_made(
        self, tables: Mapping[str, Callable[[], Results]], record: Callable[[], Record], notes: str
    ) -> None:
        self._tables, self._record = tables, record
        self._stack.setCurrentIndex(1)
        self.again.hide()
        self.notice.warn(notes)
        self._offer_export()

    def _show_balance(self, balance: Results, titles: Mapping[str, str], bound: float) -> None:
        """`titles` are for variables and groups. A difference beyond the `bound` is coloured."""
        variable, *moments, difference = balance.fields
        names = [titles.get(str(name), str(name)) for name in variable.values]
        columns = [Column("Balance", variable.about, names)]
        for mean, deviation in zip(moments[::2], moments[1::2], strict=True):
            pairs = zip(mean.numbers, deviation.numbers, strict=True)
            texts = [f"{shown_value(mean, m)} ({shown_value(deviation, d)})" for m, d in pairs]
            group = titles.get(mean.name, mean.name.removeprefix("mean_"))
            columns.append(Column(group, "The mean, and the SD in brackets.", texts))
        apart = difference.numbers
        columns.insert(
            1,  # so that it is in view, however many groups there are
            Column(
                "Apart\n(SDs)",
                f"The standardised difference. {difference.about}",
                apart,
                partial(shown_value, difference),
                ink=lambda place: "orange" if abs(apart[place]) > bound else None,
            ),
        )
        self.balance.show_columns(columns, same_rows=True)

    def _refuse(self, problem: object, *, again: bool = False) -> None:
        self.forget()
        self.again.setVisible(again)
        self.notice.warn(problem)

    def _try_again(self) -> None:
        self.note_shown("made")
        if self._lexicon.problem:
            self._lexicon.try_again()
        self._lexicon.prepared.emit()

    def exports(self) -> list[Export]:
        if self._making.busy:
            return []
        record = self._record if self.with_record.isChecked() else None
        return [results_export(name, table(), record) for name, table in self._tables.items()]

    def _offer_export(self) -> None:
        for each in self.export_buttons:
            each.setEnabled(bool(self._tables) and not self._making.busy)

    def _export(self, place: int) -> None:
        if exports := self.exports():
            exports[place].offer(self, self.workspace)
