"""The page "How it draws": the current model's words from a seed."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QLayout

from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Progress
from bigram_gui.core.sampling.search import Samples
from bigram_gui.kinds.fitted import Fitted
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import TEXT_OR_CSV, Export, Page, table_export
from bigram_gui.ui.tabs.sample.by_hand import ByHand
from bigram_gui.ui.tabs.sample.drawn import Drawn, columns_of, draw_beside, with_neighbours
from bigram_gui.ui.tabs.sample.replay import Replay
from bigram_gui.ui.tabs.sample.settings import SampleForm
from bigram_gui.ui.tabs.sample.shortlist import Shortlist
from bigram_gui.ui.widgets.controls import Choice, Notice, Text, button, switch
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.layout import Card, column, holding, row, scrolling, split
from bigram_gui.ui.widgets.navigation import flat_tabs

_SHORT_LIST = 500


class HowItDraws(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._drawing, self._drawn = self.lane(), Drawn()
        self._drawing.abandoned.connect(self._stopped)
        self._vowels = self.lane(quiet=True)
        self._others: list[Fitted] = []
        self._beside: Model | None = None
        self.form = SampleForm()
        self.form.changed.connect(self._settings_changed)
        self.results = DataTable("Sampled words", "Space stars a word.", workspace.jobs)
        self.results.chosen.connect(self._replay)
        self.results.opened.connect(lambda i: workspace.show_score(self._drawn.samples.words[i]))
        self.results.clicked.connect(self._clicked)
        self.results.pressed_key.connect(self._pressed)
        self.notice, self.summary = Notice(), Text(muted=True)
        self.replay, self.side = Replay(workspace, self.lane()), flat_tabs()
        self.by_hand, self.shortlist = ByHand(workspace), Shortlist(workspace)
        self.shortlist.opened.connect(workspace.show_score)
        self.side.addTab(self.replay, "Replay")
        self.side.addTab(self.by_hand, "By hand")
        self.side.addTab(self.shortlist, "")
        self.export = button("Export…", "Save the words as text or CSV.", lambda: self._export(0))
        foot = row((self.summary, 1), self.export)
        middle = holding(column(self._toolbar(), self.notice, (self.results, 1), foot))
        settings = scrolling(Card(self.form), sideways=False)
        self.setLayout(row(split((settings, 21), (middle, 47), (self.side, 32))))
        self.first_stop = self.results

    def _toolbar(self) -> QLayout:
        self.beside = Choice("Beside", "Draw from a second model on the same seed.", letters=14)
        self.beside.currentIndexChanged.connect(self._choose_beside)
        self.capitals = switch("Capitalise", "Show a capital first letter.", self._restyle)
        return row((self.beside, 3), None, self.capitals)

    def forget(self) -> None:
        self._beside = None
        self._show(Drawn())

    def refresh(self) -> None:
        work, model = self.workspace.project, self.workspace.current.model
        if self.differs("form", work.sampler):
            self.form.show_settings(work.sampler)
        if self.differs("vowels", work.chosen.dataset):
            self.form.filters.show_vowels(work.chosen.dataset, self._vowels)
        self._others = [fitted for fitted in work.chosen.models if fitted.model is not model]
        chosen = next((i for i, f in enumerate(self._others, 1) if f.model is self._beside), 0)
        self._beside = self._beside if chosen else None
        names = ["One model", *(f"Beside {fitted.name}" for fitted in self._others)]
        self.beside.offer(names, chosen)
        self.beside.setVisible(bool(self._others))
        if self.differs("draw", model, self._beside, work.chosen.dataset, work.sampler):
            task = draw_beside(model, self._beside, work.chosen.dataset, work.sampler)
            self._show(Drawn())
            self.summary.setText("Drawing…")
            self._drawing.start(task, self._done, self._refuse, self._arriving)
        if self.differs("shortlist", work.shortlist):
            self._restyle()

    def exports(self) -> list[Export]:
        return [
            table_export("Samples", self.results, TEXT_OR_CSV),
            self.shortlist.export(),
        ]

    def _export(self, which: int) -> None:
        self.exports()[which].offer(self, self.workspace)

    def _settings_changed(self) -> None:
        try:
            settings = self.form.settings()
        except BigramError as error:
            self._drawing.cancel()
            self._refuse(error)
            self.note_shown("draw")
            return
        self.note_shown("form", settings)  # the form already shows them
        self.workspace.update("Change the sampler", sampler=settings)

    def _choose_beside(self, index: int) -> None:
        self._beside = self._others[index - 1].model if index else None
        self.refresh_if_shown()

    def _arriving(self, progress: Progress) -> None:
        found = progress.partial
        if isinstance(found, Samples) and self._beside is None:
            if len(found.words) > len(self._drawn.samples.words):
                self._show(Drawn(found))
            self.summary.setText(f"{counted(len(found.words), 'word')} in {found.draws:,} draws…")

    def _done(self, drawn: Drawn) -> None:
        self._show(drawn)
        words, settings = drawn.samples.words, self.workspace.project.sampler
        self.notice.warn(
            drawn.samples.shortfall or (drawn.beside.shortfall if drawn.beside else "")
        )
        rule = settings.rule_for(self.workspace.current.model.context)
        summary = f"{counted(len(words), 'word')}, drawn with {rule}."
        if drawn.samples.rarity:
            summary = f"{counted(len(words), 'word')}. {drawn.samples.rarity}"
        if len(self.workspace.dataset.whole) < _SHORT_LIST:
            summary += " “Make names” gets far better words from so short a list."
        if drawn.beside:
            same = sum(a == b for a, b in zip(words, drawn.beside.words, strict=False))
            summary += f" The models agree on {same:,}."
        self.summary.setText(summary)
        if words:
            self.results.select(0)
        if not drawn.beside:
            task = with_neighbours(drawn, self.workspace.dataset)
            self._drawing.start(task, partial(self._show, same_rows=True))

    def _stopped(self) -> None:
        self.summary.setText(f"Stopped at {counted(len(self._drawn.samples.words), 'word')}.")

    def _refuse(self, error: BigramError) -> None:
        self._show(Drawn())
        self.summary.setText("No words.")
        self.notice.warn(error)

    def _show(self, drawn: Drawn, same_rows: bool = False) -> None:
        self._drawn = drawn
        if not same_rows:
            self.notice.clear()
            self.replay.clear()
        starred = set(self.workspace.project.shortlist)
        columns = columns_of(drawn, self.workspace.dataset, starred, self._styled)
        self.results.show_columns(columns, same_rows=same_rows)
        self.export.setEnabled(bool(drawn.samples.words))

    def _restyle(self) -> None:
        shortlist = self.workspace.project.shortlist
        self._show(self._drawn, same_rows=True)
        self.shortlist.restyle(self._styled)
        self.side.setTabText(2, f"Shortlist ({len(shortlist):,})")

    @property
    def _styled(self) -> Callable[[str], str]:
        return (lambda word: word[:1].title() + word[1:]) if self.capitals.isChecked() else str

    def _replay(self, index: int) -> None:
        self.replay.show_word(self.workspace.current, self._drawn.samples.words[index])

    def _clicked(self, index: QModelIndex) -> None:
        if index.column() == 0:
            self._toggle_stars([self.results.row_at(index)])

    def _pressed(self, key: int) -> None:
        if key == Qt.Key.Key_Space:
            self._toggle_stars(self.results.selected_rows())

    def _toggle_stars(self, rows: list[int]) -> None:
        words = [self._drawn.samples.words[row] for row in rows]
        self.workspace.star(words, not set(words) <= set(self.workspace.project.shortlist))
