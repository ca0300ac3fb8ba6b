"""The Sample tab: the current model's words from a seed, and how it draws them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.progress import Progress
from bigram_gui.core.sampling.search import Samples
from bigram_gui.core.sampling.vowels import vowel_text
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.ui.jobs import task_of
from bigram_gui.ui.shell.inputs import attribute
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page, table_export
from bigram_gui.ui.tabs.names.cast import Cast
from bigram_gui.ui.tabs.picks import PickTable
from bigram_gui.ui.tabs.request_form import RequestForm
from bigram_gui.ui.tabs.sample.by_hand import ByHand
from bigram_gui.ui.tabs.sample.drawn import Drawn, columns_of, draw_beside, with_neighbours
from bigram_gui.ui.tabs.sample.replay import Replay
from bigram_gui.ui.widgets.controls import Choice, Notice, Text, button, switch
from bigram_gui.ui.widgets.layout import Card, column, holding, row, scrolling, split
from bigram_gui.ui.widgets.navigation import add_page, flat_tabs

_SHORT_LIST = 500


class SampleTab(Page):
    """Shows the words that the current model draws under the project's sampler settings."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._drawing, self._drawn = self.lane(), Drawn()
        self._drawing.abandoned.connect(self._stopped)
        self._vowels = self.lane(quiet=True)
        self._others: list[Fitted] = []
        self._beside_id = ""
        self.form = RequestForm(
            workspace, "Change the sampler", lambda p: p.sampler, lambda p, s: replace(p, sampler=s)
        )
        self.form.problem_changed.connect(self.refresh_if_shown)
        self.results = PickTable("Sampled words", workspace, "names")
        self.results.chosen.connect(self._replay)
        self.results.opened.connect(lambda i: workspace.show_score(self._drawn.samples.words[i]))
        self.notice, self.summary = Notice(), Text(muted=True)
        self.replay, self.side = Replay(workspace, self.lane()), flat_tabs()
        self.by_hand, self.cast = ByHand(workspace), Cast(workspace)
        add_page(self.side, "replay", "Replay", self.replay)
        add_page(self.side, "by_hand", "By hand", self.by_hand)
        add_page(self.side, "cast", "Cast", self.cast)
        self.export = button("Export…", "Save the words to a file.", self._export)
        foot = row((self.summary, 1), self.export)
        about = "Compare with the words that a second model draws from the same seed."
        self.beside = Choice("Beside", about, letters=14)
        self.beside.currentIndexChanged.connect(self._choose_beside)
        self.capitals = switch("Capitalise", "Start each word with a capital.", self._restyle)
        toolbar = row((self.beside, 3), None, self.capitals)
        middle = holding(column(toolbar, self.notice, (self.results, 1), foot))
        settings = scrolling(Card(self.form, None), sideways=False)
        self.setLayout(row(split((settings, 21), (middle, 47), (self.side, 32)), margin=10))
        self.first_stop = self.results
        workspace.remember(
            {
                "draws.more": self.form.more_is_open,
                "draws.beside": attribute(self, "_beside_id"),
                "draws.capitals": self.capitals,
                "draws.order": self.results,
                "draws.side": self.side,
            }
        )

    def forget(self) -> None:
        self._beside_id = ""
        self._show(Drawn())

    def refresh(self) -> None:
        work, model = self.workspace.project, self.workspace.current.model
        if self.differs("vowels", work.chosen.dataset):
            show = self.form.field("vowels").setPlaceholderText
            self._vowels.start(task_of(partial(vowel_text, work.chosen.dataset)), show)
        self._others = [fitted for fitted in work.chosen.usable if fitted.model is not model]
        chosen = next((i for i, f in enumerate(self._others, 1) if f.id == self._beside_id), 0)
        beside = self._others[chosen - 1].model if chosen else None
        names = ["One model", *(f"Beside {fitted.name}" for fitted in self._others)]
        self.beside.offer(names, chosen)
        self.beside.setVisible(bool(self._others))
        if self.differs("shortlist", work.shortlist):
            self._restyle()
        if self.form.problem:
            self._drawing.cancel()
            self._refuse(self.form.problem)
            self.note_shown("draw")
            return
        if self.differs("draw", model, beside, work.chosen.dataset, work.sampler):
            task = draw_beside(model, beside, work.chosen.dataset, work.sampler)
            self._show(Drawn())
            self.summary.setText("Drawing…")
            self._drawing.start(task, self._done, self._refuse, self._arriving)

    def exports(self) -> list[Export]:
        return [table_export("Samples", self.results, "list"), *self.cast.exports()]

    def _export(self) -> None:
        self.exports()[0].offer(self, self.workspace)

    def _choose_beside(self, index: int) -> None:
        self._beside_id = self._others[index - 1].id if index else ""
        self.refresh_if_shown()

    def _arriving(self, progress: Progress) -> None:
        found = progress.partial
        if isinstance(found, Samples) and not self.beside.currentIndex():
            if len(found.words) > len(self._drawn.samples.words):
                self._show(Drawn(found))
            self.summary.setText(f"{counted(len(found.words), 'word')} in {found.draws:,} draws…")

    def _done(self, drawn: Drawn) -> None:
        self._show(drawn)
        words, settings = drawn.samples.words, self.workspace.project.sampler
        self.notice.warn(
            drawn.samples.shortfall or (drawn.beside.shortfall if drawn.beside else "")
        )
        summary = f"{counted(len(words), 'word')} from seed {settings.seed}."
        if drawn.samples.rarity:
            summary = f"{counted(len(words), 'word')}. {drawn.samples.rarity}"
        if len(self.workspace.dataset.whole) < _SHORT_LIST:
            summary += " For a list this short, the Names tab makes much better words."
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
        words = self.workspace.chosen
        columns = columns_of(drawn, words.dataset, self._styled)
        self.results.show_picks(columns, 0, lambda _: words.id, same_rows=same_rows)
        self.export.setEnabled(bool(drawn.samples.words))

    def _restyle(self) -> None:
        shortlist = self.workspace.project.shortlist
        self._show(self._drawn, same_rows=True)
        self.cast.restyle(self._styled)
        self.side.setTabText(2, f"Cast ({len(shortlist):,})")

    @property
    def _styled(self) -> Callable[[str], str]:
        return (lambda word: word[:1].title() + word[1:]) if self.capitals.isChecked() else str

    def _replay(self, index: int) -> None:
        self.replay.show_word(self.workspace.current, self._drawn.samples.words[index])
