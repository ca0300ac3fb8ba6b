"""The word and the cell that the tabs point at. They are part of the project's view."""

from PySide6.QtCore import QObject

from bigram_gui.core.models.model import Transition
from bigram_gui.core.text.vocabulary import BOUNDARY, Vocabulary
from bigram_gui.ui.shell.inputs import Access, ViewState, attribute
from bigram_gui.ui.shell.open_project import OpenProject


class Selection(QObject):
    """The word and the cell that the tabs point at, and the links that lead to them."""

    def __init__(self, opened: OpenProject, state: ViewState) -> None:
        super().__init__(opened)
        self._opened = opened
        opened.replaced.connect(self._point_at_the_first_word)
        self._point_at_the_first_word()
        cell = Access(lambda: "\n".join(self._cell), self._restore_cell)
        state.remember({"word": attribute(self, "word"), "cell": cell})

    @property
    def cell(self) -> Transition:
        """The selected transition, in the current model's ids."""
        return self.cell_in(self._opened.current.model.vocabulary)

    def cell_in(self, vocabulary: Vocabulary) -> Transition:
        """It is kept as text, since models differ in their ids. A token they lack is a boundary."""
        *history, target = (vocabulary.ids.get(token, BOUNDARY) for token in self._cell)
        while BOUNDARY in history[1:] and history[0] != BOUNDARY:  # nothing precedes a start
            history = history[1:]
        return tuple(history), target

    def select_cell(
        self, history: tuple[int, ...], target: int, vocabulary: Vocabulary | None = None
    ) -> None:
        """The ids are those of `vocabulary`, or by default of the current model."""
        tokens = (vocabulary or self._opened.current.model.vocabulary).tokens
        self._cell = [tokens[index] for index in (*history, target) if index < len(tokens)] or [""]
        self._opened.changed.emit()

    def show_cell(
        self, history: tuple[int, ...], target: int, vocabulary: Vocabulary | None = None
    ) -> None:
        self.select_cell(history, target, vocabulary)
        self._opened.went_to.emit("Table")

    def show_score(self, word: str) -> None:
        self.word = word
        self._opened.changed.emit()
        self._opened.went_to.emit("Score")

    def _restore_cell(self, tokens: str) -> None:
        self._cell = tokens.split("\n")

    def _point_at_the_first_word(self) -> None:
        dataset = self._opened.dataset
        self.word = dataset.train.words[0]
        self._cell = [*dataset.vocabulary.split(self.word), ""][:2]
