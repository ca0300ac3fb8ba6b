"""The page "The table": the current model as a heatmap."""

from collections.abc import Iterable

from PySide6.QtWidgets import QLayout, QStackedWidget

from bigram_gui.core.models.model import Transition, padded
from bigram_gui.core.text.vocabulary import BOUNDARY
from bigram_gui.core.views.slices import (
    default_token_count,
    shown_tokens,
)
from bigram_gui.core.views.tables import NETWORK_VIEWS, VIEWS
from bigram_gui.kinds.counts import MAX_CONTEXT, MAX_SMOOTHING
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.ui.charts.heatmap import Heatmap
from bigram_gui.ui.charts.shading import LOOKS, Shading
from bigram_gui.ui.shell.inputs import Access, attribute
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page, model_table_exports
from bigram_gui.ui.tabs.table.inspector import Inspector
from bigram_gui.ui.tabs.table.ranking import CommonestCells, merge_menu
from bigram_gui.ui.tabs.table.shown import Shown, cut_table, emptiness
from bigram_gui.ui.widgets.controls import (
    Choice,
    Notice,
    Placeholder,
    Text,
    button,
    silently,
    small_button,
    switch,
)
from bigram_gui.ui.widgets.fields import LogSlider, text_field, whole_number
from bigram_gui.ui.widgets.layout import column, holding, named, row, scrolling, split

_MOST_TOKENS_SHOWN = 100


class HeatmapPage(Page):
    """The heatmap, with its controls, its commonest cells and the inspector."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._cutting = self.lane()
        self._shown: Shown | None = None
        self._slice_tokens: list[int] = []
        self._earlier: tuple[int, ...] = ()  # the tokens that all the slice's rows begin with
        self._found: set[int] = set()  # tokens in view beside the commonest
        self._hover: Transition | None = None
        self._compared_smoothing = -1.0  # of the counts that a network is set against, once set
        self.heatmap = Heatmap("Table", "")
        self.heatmap.picked.connect(lambda cell: workspace.select_cell(*cell))
        self.heatmap.hovered.connect(self._preview)
        self.heatmap.activated.connect(self._follow)
        self.inspector = Inspector(workspace, self.lane())
        train = button("Train a network", "Go to the Train tab.", self._train, primary=True)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.heatmap)
        self._stack.addWidget(
            Placeholder("This view shows a network, and there is none yet.", train)
        )
        self.problem = Notice()
        controls = self._view_controls()
        self.commonest = CommonestCells(workspace)
        table = row((self._stack, 1), self.commonest.table)
        left = column((table, 1), self.commonest, self.problem, self._row_controls(), gap=6)
        panes = split((holding(left), 73), (scrolling(self.inspector, sideways=False), 27))
        page = column(controls, (panes, 1), gap=6)
        page.setContentsMargins(0, 6, 0, 0)
        self.setLayout(page)
        self.first_stop = self.heatmap
        self.forget()
        workspace.remember(
            {
                "table.view": Access(lambda: self._view, self._restore_view),
                "table.log": self.log,
                "table.ranking": self.commonest.more,
                "table.ranking_order": self.commonest.table,
                "table.find": self.finder,
                "table.tokens": self.count,
                "table.compared_smoothing": attribute(self, "_compared_smoothing"),
                "table.slice": Access(lambda: self._spelt(self._earlier), self._restore_slice),
                "table.found": Access(lambda: self._spelt(self._found), self._restore_found),
            }
        )

    def _view_controls(self) -> QLayout:
        self.view = Choice("Show", "What the cells hold.", (LOOKS[view].name for view in VIEWS))
        self.view.setCurrentIndex(VIEWS.index("probabilities"))
        self.view.currentIndexChanged.connect(self._choose_view)
        self.log = switch(
            "Log scale", "Colour by the logarithm, so that rare pairs are visible.", self._recolour
        )
        self.log.setChecked(True)
        self.smoothing = LogSlider(
            "Smoothing k",
            "Added to every count, so that no pair is impossible. In the view “Network − counts”, "
            "it smooths the counts in that picture, and changes no model.",
            MAX_SMOOTHING,
        )
        self.smoothing.changed.connect(self._smooth)
        self.context = whole_number(
            "Context",
            "How many tokens the model looks back: 1 is a bigram, 2 a trigram.",
            0,
            MAX_CONTEXT,
        )
        self.context.valueChanged.connect(self.workspace.set_context)
        self._context_box = holding(row(named(self.context), self.context))
        smoothing = row(named(self.smoothing), self.smoothing)
        looks = row(named(self.view), self.view, self.log)
        self.merge = merge_menu(self, self.workspace)
        return row(looks, (smoothing, 3), self._context_box, None, self.merge, gap=18)

    def _row_controls(self) -> QLayout:
        self.finder = text_field("Find", "Type a token, or the start of a word, to see its row.")
        self.finder.setPlaceholderText("Find a row")
        self.finder.textEdited.connect(self._find)
        self.slice = Choice(
            "Slice", "Choose the token before the last one. Each choice gives another table."
        )
        self.slice.currentIndexChanged.connect(self._choose_slice)
        self.count = whole_number("Tokens", "How many of the commonest tokens to show.", 2, 2)
        self.count.valueChanged.connect(self.refresh_if_shown)
        self._slicer, self._counter = (holding(row(named(f), f)) for f in (self.slice, self.count))
        self.emptiness = Text(muted=True, tip="How much of the table the training words fill.")
        zoom = self.heatmap.zoom
        return row(
            self.finder,
            self._slicer,
            self._counter,
            (self.emptiness, 1),
            row(
                small_button("−", "Zoom out", "Zoom out (−, or the wheel).", lambda: zoom(1 / 1.5)),
                small_button(
                    "+", "Zoom in", "Zoom in (+, or the wheel). Drag to pan.", lambda: zoom(1.5)
                ),
                small_button("Fit", "Fit", "Show the whole table (0).", lambda: zoom(1e-9)),
                gap=2,
            ),
        )

    def forget(self) -> None:
        self._shown, self._earlier, self._found, self._hover = None, (), set(), None
        self._compared_smoothing = -1.0
        self.note_shown("vocabulary", self.workspace.current.model.vocabulary)
        self.heatmap.show_table(None)
        self.inspector.clear()
        self.commonest.show_cells(None)
        self.finder.clear()
        self.problem.clear()
        dataset = self.workspace.current.dataset
        with silently(self.count):
            self.count.setMaximum(min(len(dataset.vocabulary), _MOST_TOKENS_SHOWN))
            self.count.setValue(default_token_count(dataset))
        self._counter.setVisible(len(dataset.vocabulary) > 30)

    def refresh(self) -> None:
        workspace, fitted = self.workspace, self.workspace.current
        if self.differs("vocabulary", fitted.model.vocabulary):  # the ids in view mean other tokens
            self._cutting.cancel()
            self.note_shown("table")
            self.note_shown("cell")
            self.forget()
        network = fitted.model.learns_logits
        if self.differs("model", fitted.model) and not network and self._view in NETWORK_VIEWS:
            with silently(self.view):
                self.view.setCurrentIndex(VIEWS.index("probabilities"))
        self._sync_controls(fitted)
        missing = self._view in NETWORK_VIEWS and not network
        self._stack.setCurrentIndex(missing)
        history, target = workspace.cell
        context = padded(history, fitted.model.context)
        if self.differs("cell", context, target):
            self._hover = None
            if any(context):  # the start of a word is a row of every slice
                self._earlier = context[:-1]
        earlier = padded(self._earlier, max(0, fitted.model.context - 1))
        commonest = set(shown_tokens(fitted.dataset, (), self.count.value()).tolist())
        if not (wanted := {*context[-1:], target}) <= commonest | self._found:
            self._found = wanted
        tokens = sorted(commonest | self._found)
        view = "probabilities" if missing else self._view
        if self.differs("table", fitted, self._smoothing, view, earlier, tokens):
            task = cut_table(fitted, self._smoothing, view, earlier, tokens, self._shown)
            self._cutting.queue("table", task, self._show)
        else:
            self._inspect()

    def exports(self) -> list[Export]:
        if not (shown := self._shown):
            return []
        view = shown.table.view
        return model_table_exports(LOOKS[view].name, shown.tables, view)

    @property
    def _view(self) -> str:
        return VIEWS[self.view.currentIndex()]

    @property
    def _compares(self) -> bool:
        return self._view == "difference" and self.workspace.current.model.learns_logits

    @property
    def _smoothing(self) -> float:
        if self._compares and self._compared_smoothing >= 0:
            return self._compared_smoothing
        return self.workspace.smoothing

    def _smooth(self, smoothing: float) -> None:
        if self._compares:
            self._compared_smoothing = smoothing
            self.refresh_if_shown()
        else:
            self.workspace.set_smoothing(smoothing)

    def _sync_controls(self, fitted: Fitted) -> None:
        settings = fitted.recipe.values()
        self.log.setEnabled(LOOKS[self._view].can_be_log)
        self.view.setToolTip(LOOKS[self._view].tip)
        self.smoothing.setEnabled(self._compares or "smoothing" in settings)
        self.context.setEnabled("context" in settings and not fitted.trained)
        if self.workspace.settled:
            self.smoothing.show_value(self._smoothing)
            with silently(self.context):
                self.context.setMaximum(max(MAX_CONTEXT, fitted.model.context))
                self.context.setValue(fitted.model.context)
        self._context_box.setVisible(not fitted.model.reads_whole_words)

    def _show(self, shown: Shown) -> None:
        self._shown, table = shown, shown.table
        context = shown.fitted.model.context
        self.heatmap.set_title(shown.title)
        self.emptiness.setText(emptiness(shown.tables))
        self.commonest.show_cells(shown)
        self._slicer.setVisible(context > 1)
        if context > 1:
            token = padded(self._earlier, 1)[0]
            tokens = self._slice_tokens = sorted({*table.tokens.tolist(), token})
            labels = self.workspace.current.dataset.vocabulary.labels
            self.slice.offer([labels[each] for each in tokens], tokens.index(token))
        self._recolour()
        self._inspect()

    def _recolour(self) -> None:
        if shown := self._shown:
            shading = Shading(
                shown.table.values + shown.added, LOOKS[shown.table.view], self.log.isChecked()
            )
            self.heatmap.show_table(shown.table, shading)

    def _inspect(self) -> None:
        if shown := self._shown:
            self.heatmap.mark(shown.table.place(*self.workspace.cell))
            self.inspector.explain(
                shown.tables, shown.fitted, *(self._hover or self.workspace.cell)
            )

    def _preview(self, cell: Transition | None) -> None:
        self._hover = cell
        self._inspect()

    def _follow(self, cell: Transition) -> None:
        """Go on to the row that this transition leads to."""
        context, target = cell
        self.workspace.select_cell(() if target == BOUNDARY else (*context, target), target)

    def _choose_view(self) -> None:
        networks = [f for f in self.workspace.chosen.usable if f.model.learns_logits]
        if self._view in NETWORK_VIEWS and networks:
            self.workspace.select(networks[0].id)
        self.refresh_if_shown()

    def _restore_view(self, view: str) -> None:
        """Without making a network the current model."""
        if view in VIEWS:
            with silently(self.view):
                self.view.setCurrentIndex(VIEWS.index(view))
            self.note_shown("model", self.workspace.current.model)

    def _spelt(self, ids: Iterable[int]) -> str:
        return " ".join(map(str, ids))

    def _ids(self, text: str) -> list[int]:
        size = len(self.workspace.current.model.vocabulary)
        return [int(part) for part in text.split() if part.isdecimal() and int(part) < size]

    def _restore_slice(self, ids: str) -> None:
        self._earlier = tuple(self._ids(ids))
        history, target = self.workspace.cell
        self.note_shown("cell", padded(history, self.workspace.current.model.context), target)

    def _restore_found(self, ids: str) -> None:
        self._found = set(self._ids(ids))

    def _choose_slice(self, index: int) -> None:
        (history, target), token = self.workspace.cell, self._slice_tokens[index]
        self._earlier = () if token == BOUNDARY else (*self._earlier[:-1], token)
        last = padded(history, 1)[0]
        self.workspace.select_cell(() if last == BOUNDARY else (*self._earlier, last), target)

    def _find(self, typed: str) -> None:
        vocabulary = self.workspace.current.dataset.vocabulary
        tokens = vocabulary.split(vocabulary.spelling.fold(typed))
        if tokens[:1] == ["."] and "." not in vocabulary.ids:  # the boundary, as the axes show it
            tokens = tokens[1:]
        self.problem.warn(vocabulary.unknown_in(tokens))
        if typed and not self.problem.text():
            history = tuple(vocabulary.ids[token] for token in tokens)
            self.workspace.select_cell(history, self.workspace.cell[1])

    def _train(self) -> None:
        self.workspace.went_to.emit("Train")
