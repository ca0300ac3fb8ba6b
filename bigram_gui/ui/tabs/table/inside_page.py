"""The page "Inside the network": one word on its way through the current model."""

import math
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QStackedWidget

from bigram_gui.core.errors import BigramError
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.core.text.vocabulary import BOUNDARY
from bigram_gui.core.views.insides import Insides, Walk, walk_through
from bigram_gui.kinds.fitted import Fitted
from bigram_gui.ui.shell.inputs import attribute
from bigram_gui.ui.shell.jobs import task_of
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Page
from bigram_gui.ui.tabs.table.stages import Stages
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.chips import Chips, escaped
from bigram_gui.ui.widgets.controls import Placeholder, Text, button, silently
from bigram_gui.ui.widgets.fields import text_field, whole_number
from bigram_gui.ui.widgets.layout import column, named, row


@dataclass(frozen=True, eq=False)
class _Look:
    name: str
    walk: Walk
    insides: Insides | None


def _look_inside(fitted: Fitted, name: str, word: str, position: int) -> _Look:
    walk = walk_through(fitted.model, word, position)
    return _Look(name, walk, fitted.recipe.insides(fitted.model, walk))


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
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._looking = self.lane(quiet=True)
        self._walk: Walk | None = None
        self._position = 0
        self.word = text_field("Word", "The word to follow through the network.", "Type a word")
        self.word.textChanged.connect(self.refresh_if_shown)
        self.position = whole_number(
            "Position", "Which token of the word the network has to guess.", 1, MAX_WORD_TOKENS + 1
        )
        self.position.valueChanged.connect(lambda number: self._go_to(number - 1))
        self.transitions = Chips("Transitions", "Each with its loss. Click one to follow it.")
        self.transitions.picked.connect(self._pick_transition)
        self.to_cell = button("Its cell", "Show this transition in the table.", self._show_cell)
        self.outcome = Text(tip="The loss is the surprise at the token that really comes next.")
        self.stages = Stages()
        self.stages.picked.connect(self._go_to)
        self.train = button(
            "Train a network",
            "Go to the Train tab.",
            partial(workspace.went_to.emit, "Train"),
            primary=True,
        )
        self.use_network = button(
            "Use the latest network", "Make it the current model.", self._use_network
        )
        self.placeholder = Placeholder("", self.use_network, self.train)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.placeholder)
        self._stack.addWidget(self.stages)
        controls = row(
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
        workspace.remember({"inside.word": self.word, "inside.read": attribute(self, "_position")})

    def follow(self, word: str, position: int) -> None:
        with silently(self.word):
            self.word.setText(word)
        self._go_to(position)

    def forget(self) -> None:
        self._position = 1
        with silently(self.word):
            self.word.setText(self.workspace.word)
        self._show_instead("")

    def refresh(self) -> None:
        live, word = self.workspace.live, self.word.text()
        fitted = live or self.workspace.current
        name = f"{fitted.name}, in training" if live else fitted.name
        self.use_network.setVisible(self._latest_network() is not None and not fitted.trained)
        self.train.setVisible(not fitted.trained)
        if self.differs("look", fitted.model, name, word, self._position):
            task = task_of(partial(_look_inside, fitted, name, word, self._position))
            self._looking.queue("look", task, self._show, self._refuse)

    def _show(self, look: _Look) -> None:
        walk, name = look.walk, formats.isolated(look.name)
        if look.insides is None:
            self._show_instead(f"There is no network to look into in “{name}”.")
            return
        self._walk = walk
        self.stages.show_insides(look.insides)
        self.outcome.setText(f"{_outcome(name, walk)} {look.insides.remark}".strip())
        self._stack.setCurrentWidget(self.stages)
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
            chips.append((text, formats.loss(walk.losses[position], 2)))
        self.transitions.show_chips(chips)

    def _refuse(self, error: BigramError) -> None:
        typed = self.word.text().strip()
        self._show_instead(str(error) if typed else "Type a word to follow it through the network.")

    def _show_instead(self, message: str) -> None:
        self._walk = None
        self.placeholder.message.setText(message)
        self._stack.setCurrentWidget(self.placeholder)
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

    def _latest_network(self) -> Fitted | None:
        return next((f for f in reversed(self.workspace.chosen.models) if f.trained), None)

    def _use_network(self) -> None:
        if network := self._latest_network():
            self.workspace.select(network.id)
