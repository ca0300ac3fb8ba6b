"""All that a tab may ask of the project, under one name."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject

from bigram_gui.core.errors import listed, quoted
from bigram_gui.core.models.model import Transition
from bigram_gui.core.text.vocabulary import Pair, token_label
from bigram_gui.files.lists.built_in import BUILT_IN
from bigram_gui.kinds.counts import Counts
from bigram_gui.kinds.recipe import Fitted, Recipe
from bigram_gui.project import edits
from bigram_gui.project.name_patterns import key_of
from bigram_gui.project.picks import Pick, Picks, Topic
from bigram_gui.project.project import Edit, Project
from bigram_gui.ui.shell.experimenting import Experimenting
from bigram_gui.ui.shell.inputs import ViewState
from bigram_gui.ui.shell.judging import Judging
from bigram_gui.ui.shell.open_project import OpenProject, Then
from bigram_gui.ui.shell.selection import Selection

__all__ = ["Then", "Workspace"]


def _without_list(project: Project, list_id: str) -> Project:
    """A pattern that named the user's own list must not silently turn to a built-in namesake."""
    words = project.find(list_id)
    if words and key_of(words.name) in BUILT_IN and not words.reading.credits:
        project = project.renaming(list_id, f"removed {words.name}")
    return project.removing(list_id)


class Workspace(OpenProject):
    """The open project with its everyday edits. Its helpers do the rest."""

    def __init__(self, project: Project, parent: QObject | None = None) -> None:
        super().__init__(project, parent)
        state = ViewState(self)
        self.remember, self.view, self.restore = state.remember, state.view, state.restore
        self._selection = selection = Selection(self, state)
        self.cell_in = selection.cell_in
        self.select_cell = selection.select_cell
        self.show_cell = selection.show_cell
        self.show_score = selection.show_score
        self._judging = judging = Judging(self)
        self.searching = judging.searching
        self.set_holdout = judging.set_holdout
        self.with_validation = judging.with_validation
        self.find_best = judging.find_best
        self.refit = judging.refit
        self.train_on_the_split = judging.train_on_the_split
        self.experimenting = Experimenting(self, judging)

    @property
    def word(self) -> str:
        return self._selection.word

    @word.setter
    def word(self, word: str) -> None:
        self._selection.word = word

    @property
    def cell(self) -> Transition:
        return self._selection.cell

    def with_view(self, project: Project) -> Project:
        """For writing to a file."""
        return replace(project, view=self.view())

    def switch_list(self, list_id: str, also: Edit | None = None) -> None:
        def switch(project: Project) -> Project:
            return also(project.choosing(list_id)) if also else project.choosing(list_id)

        apply = partial(self.apply, "Switch lists", switch, costly=False)
        if list_id != self.chosen.id or not self.settled:  # a switch away may be waiting
            self.leave_list(apply)
        else:
            apply()

    def rename_list(self, list_id: str, name: str) -> None:
        self.apply("Rename the list", lambda project: project.renaming(list_id, name))

    def remove_list(self, list_id: str) -> None:
        def remove() -> None:
            words = self.project.find(list_id)
            self.apply("Remove the list", partial(_without_list, list_id=list_id))
            if words and not self.project.find(list_id):
                self.offered.emit(f"Removed {words.name}, with its models.", "Undo", self.undo)

        self.when_at_rest(remove)

    def select(self, model_id: str) -> None:
        choose = partial(self.change_list, "Choose a model", lambda w: w.selecting(model_id))
        if fitted := self.chosen.model(model_id):
            self.with_usable(fitted, choose)

    def with_usable(self, fitted: Fitted, then: Then) -> None:
        """A network with code from a file needs the user's leave first."""
        if fitted.model.why_unusable:
            self.changed.emit()  # controls go back to what is true
            self.leave_wanted.emit(fitted, then)
        else:
            then()

    def rename(self, model_id: str, name: str) -> None:
        self.change_list("Rename the model", lambda words: words.renaming(model_id, name))

    def delete(self, model_id: str) -> None:
        self.change_list("Delete the model", lambda words: words.deleting(model_id))

    def mark(self, topic: Topic, picks: list[Pick], label: str) -> None:
        self.apply(label, lambda project: project.marking(topic, picks))

    def set_picks(self, topic: Topic, picks: Picks, label: str = "") -> None:
        """A new offer needs no label, since it is no step to undo."""
        self.apply(label, lambda project: project.with_picks(topic, picks))

    def set_smoothing(self, smoothing: float) -> None:
        edit = partial(edits.smooth, smoothing=smoothing)
        self.edit_slowly("Change the smoothing", edit, gesture="smoothing")

    def set_context(self, context: int) -> None:
        edit = partial(edits.set_context, context=context)
        self.edit_slowly("Change the context", edit, gesture="context")

    def merge(self, what: Pair | int, then: Then | None = None) -> None:
        """Make one token of a pair, or given a number, of the commonest pair that many times."""

        def announce() -> None:
            vocabulary = self.dataset.vocabulary
            new = vocabulary.merges[-what if isinstance(what, int) else -1 :]
            names = listed([quoted(token_label(vocabulary.joined(pair))) for pair in new], 8)
            self.offered.emit(f"The tokens now include {names}.", "Undo", self.undo)
            if then:
                then()

        edit = partial(edits.merge, what=what)
        self.leave_list(partial(self.edit_slowly, "Merge pairs", edit, announce))

    def unmerge(self) -> None:
        self.leave_list(partial(self.edit_slowly, "Take the merges back", edits.unmerge))

    def choose(self, recipe: Recipe, then: Then | None = None) -> None:
        label = "Add a model"
        choose = partial(self.edit_slowly, label, partial(edits.choose, recipe=recipe), then)
        if recipe.needs_validation:
            self.with_validation(recipe.title, choose, label)
        else:
            choose()

    def use_counts(self, recipe: Counts, then: Then) -> None:
        """As `choose`, but a count model with the same context is smoothed again, not doubled."""
        self.edit_slowly("Use a count model", partial(edits.use_counts, recipe=recipe), then)
