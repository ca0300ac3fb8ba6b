"""The Sample tab: the current model's words from a seed, and how it draws them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.measures.neighbours import Neighbours
from bigram_gui.core.measures.results import Column
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.sampling.search import Samples, sample_words
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.sampling.vowels import vowel_text
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.ui.jobs import task_of
from bigram_gui.ui.shell.inputs import attribute
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page, table_export
from bigram_gui.ui.tabs.names.cast import Cast
from bigram_gui.ui.tabs.picks import PickTable
from bigram_gui.ui.tabs.request_form import RequestForm
from bigram_gui.ui.tabs.sample.by_hand import ByHand
from bigram_gui.ui.tabs.sample.replay import Replay
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.columns import Computed
from bigram_gui.ui.widgets.controls import Choice, Notice, Text, button, switch
from bigram_gui.ui.widgets.layout import Card, column, holding, row, scrolling, split
from bigram_gui.ui.widgets.navigation import add_page, flat_tabs

_MOST_NEIGHBOURS = 5000
_SHORT_LIST = 500


@dataclass(frozen=True, eq=False)
class Drawn:
    """The sampled words in view, with their nearest real words or a second model's samples."""

    samples: Samples = field(default_factory=Samples)
    beside: Samples | None = None
    nearest: list[str] = field(default_factory=list)
    edits: Floats = field(default_factory=lambda: np.zeros(0))


def _draw_beside(
    model: Model, other: Model | None, dataset: Dataset, settings: SampleSettings
) -> Task[Drawn]:
    """Draw a model's words and, by the same rule and seed, those of a second model."""
    _ = dataset.part_of  # built here, so that painting the table need not
    samples = yield from sample_words(model, dataset, settings)
    if other is None:
        return Drawn(samples)
    rule = settings.rule_for(model.context) if samples.method == "rejection" else "exact"
    same_rule = replace(settings, draw=rule)
    return Drawn(samples, (yield from sample_words(other, dataset, same_rule)))


def _with_neighbours(drawn: Drawn, dataset: Dataset) -> Task[Drawn]:
    nearest, edits = yield from Neighbours(dataset).nearest(drawn.samples.words[:_MOST_NEIGHBOURS])
    return replace(drawn, nearest=nearest, edits=edits.astype(np.float64))


def _padded(values: Floats, count: int) -> Floats:
    return np.append(values[:count], np.full(max(0, count - len(values)), np.nan))


def _columns_of(drawn: Drawn, dataset: Dataset, styled: Callable[[str], str]) -> list[Column]:
    samples = drawn.samples
    words, count = samples.words, len(samples.words)
    nll_text = partial(formats.loss, digits=3)

    def status(row: int) -> str:
        return "cut short" if samples.cut[row] else dataset.part_of.get(words[row], "new")

    tones = {"new": "green", "cut short": "orange"}
    columns = [
        Column("Word", "Double-click a word to see its score.", words, styled),
        Column(
            "NLL",
            "The mean negative log-likelihood. A typical word has a low one.",
            samples.nll,
            nll_text,
        ),
        Column("Length", "The number of tokens in the word.", samples.lengths),
        Column(
            "Status",
            "Whether the word is new, is in the list, or was cut short for being too long.",
            Computed(count, status),
            ink=lambda row: tones.get(status(row), "grey"),
        ),
    ]
    if beside := drawn.beside:
        theirs = Computed(count, lambda row: "".join(beside.words[row : row + 1]))
        same = Computed(count, lambda row: "=" if words[row] == theirs[row] else "≠")
        return [
            *columns[:2],
            columns[3],
            Column("=", "Whether both models drew the same word.", same, exported=False),
            Column(
                "Other model",
                "The word that the second model drew.",
                theirs,
                styled,
                lambda row: "orange" if same[row] == "≠" else None,
            ),
            Column(
                "Its NLL",
                "The NLL of the other model's word.",
                _padded(beside.nll, count),
                nll_text,
            ),
        ]
    nearest = Computed(count, lambda row: "".join(drawn.nearest[row : row + 1]))
    edits, whole = _padded(drawn.edits, count), partial(formats.loss, digits=0)
    tip = f"This is worked out for the first {_MOST_NEIGHBOURS:,} words."
    return [
        *columns,
        Column("Edits", f"How many edits lead to the nearest real word. {tip}", edits, whole),
        Column("Nearest real", f"The most similar word in the list. {tip}", nearest, styled),
    ]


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
            task = _draw_beside(model, beside, work.chosen.dataset, work.sampler)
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
            task = _with_neighbours(drawn, self.workspace.dataset)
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
        columns = _columns_of(drawn, words.dataset, self._styled)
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
