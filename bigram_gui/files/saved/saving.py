"""Saving a new fit from the command line or from Python, where the file may hold work already."""

from pathlib import Path

from bigram_gui.core.errors import counted
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.files.overwriting import Targets, WouldLose
from bigram_gui.files.saved.project_file import is_saved_work, open_project, save_project
from bigram_gui.kinds.recipe import Recipe
from bigram_gui.project.merging import fitted_already, is_one_bare_list, with_list
from bigram_gui.project.project import Project, ProjectList


class HoldsOtherWork(WouldLose):
    """The file is saved work, which the model could be added to."""

    def __init__(self, path: Path, work: Project, *, has_the_words: bool) -> None:
        lists = counted(len(work.lists), "list") + ("" if has_the_words else " of other words")
        models = counted(sum(len(each.models) for each in work.lists), "model")
        super().__init__(f"{path} holds other work: {lists}, with {models}.")
        self.has_the_words = has_the_words


def work_to_join(path: Path, recipe: Recipe, dataset: Dataset) -> Task[Project | None]:
    """The saved work that a new fit joins, or None if the file holds nothing.

    A fit joins the work that holds its like, so a script that fits a model and then adds others
    finds them all there on its second run. An own network joins the earlier versions of its code.
    Any other file is refused.
    """
    if not is_saved_work(path):
        Targets("", path).check()
        return None
    old = yield from open_project(path)
    same_words = [each for each in old.lists if each.dataset.has_words_of(dataset)]
    models = [fitted for each in same_words for fitted in each.models]
    if recipe.codes and any(fitted.recipe.codes for fitted in models):
        return old
    if is_one_bare_list(old):
        is_refitted = any(fitted.on_every_word and fitted.recipe == recipe for fitted in models)
        if is_refitted or (yield from fitted_already(old.chosen, recipe, dataset)):
            return old
    raise HoldsOtherWork(path, old, has_the_words=bool(same_words))


def save_fit(path: Path, new: ProjectList, *, replace: bool = False) -> Task[None]:
    """Save a list with its one model, and keep whatever the file holds unless told to replace."""
    old = None if replace else (yield from work_to_join(path, new.current.recipe, new.dataset))
    yield from save_project(with_list(old, new) if old else Project.of(new), path)
