"""The page "Inside the network": one word on its way through the current model."""

import math
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QStackedWidget

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Task
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.core.text.vocabulary import BOUNDARY
from bigram_gui.core.views.graph import dot_lines
from bigram_gui.core.views.insides import Insides, Passes, Tree, Walk
from bigram_gui.files.atomic import write_text
from bigram_gui.files.exports.notebook import write_exercise
from bigram_gui.kinds.recipe import Fitted, Recipe
from bigram_gui.kinds.transformer import Transformer
from bigram_gui.kinds.wavenet import WaveNet
from bigram_gui.project.inside import ATTENTION, LAYERS, PASSES, TREE, Look, look_inside
from bigram_gui.ui.shell.inputs import attribute
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page
from bigram_gui.ui.tabs.table.attention import AttentionPane
from bigram_gui.ui.tabs.table.passes import PassesPane
from bigram_gui.ui.tabs.table.stages import Stages
from bigram_gui.ui.tabs.table.tree import TreePicture
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.chips import Chips, escaped
from bigram_gui.ui.widgets.controls import Choice, Placeholder, Text, button, silently
from bigram_gui.ui.widgets.fields import text_field, whole_number
from bigram_gui.ui.widgets.layout import column, named, row, scrolling

_VIEWS = {LAYERS: "Layers", PASSES: "Graph", ATTENTION: "Attention", TREE: "Tree"}
# By view: what a model lacks for it, and the network to train instead.
_LACKING: dict[str, tuple[str, type[Recipe]]] = {
    ATTENTION: ("There is no attention in “{}”. A transformer has it.", Transformer),
    TREE: ("“{}” does not merge a fixed context in layers, as WaveNet does.", WaveNet),
}
_STOPPED = "Stopped. Type another word to try again."
_NO_NETWORK = ("There is no network to look into in “{}”.", None)


def _outcome(name: str, walk: Walk) -> str:
    labels, loss = walk.vocabulary.labels, walk.losses[walk.position]
    so_far = walk.vocabulary.label((BOUNDARY, *walk.ids[: walk.position])[-12:])
    if walk.position >= 12:
        so_far = f"…{so_far}"
    target = "the end" if walk.target == BOUNDARY else f"“{formats.isolated(labels[walk.target])}”"
    return (
        f"{name}: after “{formats.isolated(so_far)}”, {target} gets p = {math.exp(-loss):.3g}, "
        f"so the loss is −log p = {formats.loss(loss, 3)}."
    )


class InsidePage(Page):
    """Follows a typed word through the current model, in the view that is chosen."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._looking = self.lane()
        self._looking.abandoned.connect(partial(self._show_instead, _STOPPED))
        self._walk: Walk | None = None
        self._position = 0
        self._awaited = ""
        self.word = text_field("Word", "The word to follow through the network.", "Type a word")
        self.word.textChanged.connect(self.refresh_if_shown)
        self.position = whole_number(
            "Position", "Which token of the word the network has to guess.", 1, MAX_WORD_TOKENS + 1
        )
        self.position.valueChanged.connect(lambda number: self._go_to(number - 1))
        self.transitions = Chips(
            "Transitions", "Click a transition to look at it. Its loss is beside it."
        )
        self.transitions.picked.connect(self._pick_transition)
        self.to_cell = button("Its cell", "Show this transition in the table.", self._show_cell)
        self.outcome = Text(tip="The loss is the surprise at the token that really comes next.")
        tip = (
            "Layers shows each layer’s values. Graph steps through the forward and backward pass. "
            "Attention shows one head’s work. Tree shows which tokens each layer combines."
        )
        self.view = Choice.keyed("Show", tip, _VIEWS)
        self.view.currentIndexChanged.connect(self.refresh_if_shown)
        self.stages, self.attention, self.tree = Stages(), AttentionPane(), TreePicture()
        self.passes = PassesPane(lambda: self.exercise().offer(self, workspace))
        self.passes.stepped.connect(self.refresh_if_shown)
        for pane in (self.stages, self.passes, self.attention):
            pane.picked.connect(self._go_to)
        self.train = button("Train a network", "Go to the Train tab.", self._train, primary=True)
        self.use_network = button(
            "Use the latest network", "Make it the current model.", self._use_network
        )
        self.placeholder = Placeholder("", self.use_network, self.train)
        self._stack = QStackedWidget()
        self._tree_area = scrolling(self.tree)
        for part in (self.placeholder, self.stages, self.passes, self.attention, self._tree_area):
            self._stack.addWidget(part)
        controls = row(
            self.view,
            named(self.word),
            (self.word, 1),
            named(self.position),
            self.position,
            (self.transitions, 4),
            self.to_cell,
        )
        page = column(controls, self.outcome, (self._stack, 1), gap=4)
        page.setContentsMargins(0, 6, 0, 0)
        self.setLayout(page)
        self.first_stop = self.word
        workspace.live_changed.connect(self.refresh_if_shown)
        self.forget()
        workspace.remember(
            {
                "inside.word": self.word,
                "inside.read": attribute(self, "_position"),
                "inside.step": attribute(self.passes, "step"),
                "inside.head": attribute(self.attention, "chosen"),
                "inside.view": self.view,
            }
        )

    def follow(self, word: str, position: int, view: str = LAYERS, step: str = "") -> None:
        with silently(self.word, self.view):
            self.word.setText(word)
            self.view.setCurrentIndex(self.view.findData(view))
        self.passes.step, self.attention.chosen = step, ""
        self._go_to(position)

    def wait_for(self, message: str) -> None:
        """Show this in place of the current model, until it is called with ""."""
        if message != self._awaited:
            self._awaited = message
            self.note_shown("look")
            self.refresh_if_shown()

    def exports(self) -> list[Export]:
        if not (self.passes.isVisible() and self.passes.passes):
            return [self.exercise()]
        lines = partial(dot_lines, self.passes.passes.graph)
        dot = Export("Graph", {".dot": "Graphviz file"}, lambda path: write_text(path, lines()))
        return [self.exercise(), dot]

    def exercise(self) -> Export:
        def write(path: Path) -> Task[None]:
            return write_exercise(path, self.workspace.chosen)

        return Export("Exercise on the backward pass", {".ipynb": "Jupyter notebook"}, write)

    def forget(self) -> None:
        self._position = 1
        with silently(self.word):
            self.word.setText(self.workspace.word)
        self._show_instead("")

    def refresh(self) -> None:
        if self._awaited:
            self._looking.cancel()
            self._show_instead(self._awaited)
            return
        live, word, view = self.workspace.live, self.word.text(), self.view.currentData()
        fitted = live or self.workspace.current
        name = f"{fitted.name}, in training" if live else fitted.name
        wanted = word, self._position, view, self.passes.step
        if self.differs("look", fitted.model, name, self._better_network(), *wanted):
            show = partial(self._show, formats.isolated(name))
            self._looking.queue("look", look_inside(fitted, *wanted), show, self._refuse)

    def _show(self, name: str, look: Look) -> None:
        walk, outcome = look.walk, _outcome(name, look.walk)
        match look.found:
            case None:
                self._offer_a_network(name)
                return
            case Insides() as insides:
                self.stages.show_insides(insides)
                self._stack.setCurrentWidget(self.stages)
                outcome = f"{outcome} {insides.remark}".strip()
            case Passes() as passes:
                self.passes.show_passes(passes)
                self._stack.setCurrentWidget(self.passes)
                outcome = (
                    f"{name}: the word is run as one small batch, with a row for each transition."
                )
            case Tree() as tree:
                self.tree.show_tree(tree)
                self._stack.setCurrentWidget(self._tree_area)
            case heads:
                self.attention.show_heads(heads, walk)
                self._stack.setCurrentWidget(self.attention)
        self._walk = walk
        self.outcome.setText(outcome)
        self.position.setEnabled(True)
        self.to_cell.setEnabled(True)
        with silently(self.position):
            self.position.setMaximum(len(walk.losses))
            self.position.setValue(self._position + 1)  # which may be ahead of this walk
        labels, chips = (*walk.read, walk.read[0]), []
        for position in walk.shown:
            text = escaped(formats.arrow(labels[position], labels[position + 1]))
            if position == walk.position:
                text = f"<b>{text}</b>"
            # In a batch, batch norm makes the losses other than these.
            is_batch = isinstance(look.found, Passes)
            chips.append((text, "" if is_batch else formats.loss(walk.losses[position], 2)))
        self.transitions.show_chips(chips)

    def _refuse(self, error: BigramError) -> None:
        typed = self.word.text().strip()
        self._show_instead(str(error) if typed else "Type a word to follow it through the network.")

    def _show_instead(self, message: str) -> None:
        self._walk = None
        self.placeholder.message.setText(message)
        self._stack.setCurrentWidget(self.placeholder)
        self.use_network.hide()
        self.train.hide()
        self.outcome.clear()
        self.transitions.show_chips([])
        self.position.setEnabled(False)
        with silently(self.position):
            self.position.setValue(1)
        self.to_cell.setEnabled(False)

    def _go_to(self, position: int) -> None:
        self._position = position
        self.refresh_if_shown()

    def _pick_transition(self, index: int) -> None:
        if self._walk:
            self._go_to(self._walk.shown[index])

    def _show_cell(self) -> None:
        if walk := self._walk:
            self.workspace.show_cell(walk.ids[: walk.position], walk.target, walk.vocabulary)

    @property
    def _lack(self) -> tuple[str, type[Recipe] | None]:
        return _LACKING.get(self.view.currentData(), _NO_NETWORK)

    def _offer_a_network(self, name: str) -> None:
        message, kind = self._lack
        self._show_instead(message.format(name))
        self.use_network.setText(f"Use the latest {kind.title if kind else 'network'}")
        self.use_network.setVisible(self._better_network() is not None)
        self.train.setText(f"Train a {kind.title if kind else 'network'}")
        self.train.show()

    def _better_network(self) -> Fitted | None:
        """The latest that has what this view shows."""
        kind, networks = self._lack[1], (f for f in self.workspace.chosen.models[::-1] if f.trained)
        return next((f for f in networks if kind in (None, type(f.recipe))), None)

    def _use_network(self) -> None:
        if network := self._better_network():
            self.workspace.select(network.id)

    def _train(self) -> None:
        if kind := self._lack[1]:
            self.workspace.training_wanted.emit(kind.kind)
        else:
            self.workspace.went_to.emit("Train")
