"""All that a tab may ask of the project, under one name."""

from functools import partial

from PySide6.QtCore import QObject

from bigram_gui.core.models.model import Transition
from bigram_gui.kinds.counts import Counts
from bigram_gui.kinds.recipe import Recipe
from bigram_gui.project import edits
from bigram_gui.project.project import Project
from bigram_gui.project.sweep import Trial
from bigram_gui.ui.shell.judging import Judging
from bigram_gui.ui.shell.open_project import OpenProject, Then
from bigram_gui.ui.shell.selection import Selection

__all__ = ["Then", "Workspace"]


class Workspace(OpenProject):
    """The open project with its everyday edits. It hands the rest to `Selection` and `Judging`."""

    def __init__(self, project: Project, parent: QObject | None = None) -> None:
        super().__init__(project, parent)
        self._selection = selection = Selection(self)
        self.cell_in = selection.cell_in
        self.select_cell = selection.select_cell
        self.show_cell = selection.show_cell
        self.show_score = selection.show_score
        self._judging = judging = Judging(self)
        self.searching = judging.searching
        self.set_holdout = judging.set_holdout
        self.with_validation = judging.with_validation
        self.sweep = judging.sweep
        self.find_best = judging.find_best
        self.refit = judging.refit

    @property
    def word(self) -> str:
        return self._selection.word

    @word.setter
    def word(self, word: str) -> None:
        self._selection.word = word

    @property
    def cell(self) -> Transition:
        return self._selection.cell

    @property
    def trials(self) -> list[Trial] | None:
        return self._judging.trials

    def switch_list(self, list_id: str) -> None:
        switch = partial(Project.choosing, list_id=list_id)
        if list_id != self.chosen.id or not self.settled:  # a switch away may be waiting
            self.leave_list(lambda: self.apply("Switch lists", switch, costly=False))

    def rename_list(self, list_id: str, name: str) -> None:
        self.apply("Rename the list", lambda project: project.renaming(list_id, name))

    def remove_list(self, list_id: str) -> None:
        def remove() -> None:
            words = self.project.find(list_id)
            self.apply("Remove the list", lambda project: project.removing(list_id))
            if words and not self.project.find(list_id):
                self.offered.emit(f"Removed {words.name}, with its models.", "Undo", self.undo)

        self.when_at_rest(remove)

    def select(self, model_id: str) -> None:
        self.change_list("Choose a model", lambda words: words.selecting(model_id))

    def rename(self, model_id: str, name: str) -> None:
        self.change_list("Rename the model", lambda words: words.renaming(model_id, name))

    def delete(self, model_id: str) -> None:
        self.change_list("Delete the model", lambda words: words.deleting(model_id))

    def star(self, words: list[str], starred: bool) -> None:
        label = "Add to the shortlist" if starred else "Remove from the shortlist"
        self.apply(label, lambda project: project.starring(words, starred))

    def set_smoothing(self, smoothing: float) -> None:
        edit = partial(edits.smooth, smoothing=smoothing)
        self.edit_slowly("Change the smoothing", edit, gesture="smoothing")

    def set_context(self, context: int) -> None:
        edit = partial(edits.set_context, context=context)
        self.edit_slowly("Change the context", edit, gesture="context")

    def choose(self, recipe: Recipe, then: Then | None = None) -> None:
        choose = partial(
            self.edit_slowly, "Add a model", partial(edits.choose, recipe=recipe), then
        )
        if recipe.needs_validation:
            self.with_validation(recipe.title, choose)
        else:
            choose()

    def use_counts(self, recipe: Counts, then: Then) -> None:
        """As `choose`, but a count model with the same context is smoothed again, not doubled."""
        self.edit_slowly("Use a count model", partial(edits.use_counts, recipe=recipe), then)
