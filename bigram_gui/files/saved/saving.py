"""Saving a new fit from the command line or from Python, where the file may hold work already."""

from dataclasses import replace
from functools import partial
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


def work_to_keep(targets: Targets, recipe: Recipe, dataset: Dataset) -> Task[Project | None]:
    """None if the file may be written over. Its project, if that is this very fit, carried on.

    A script that fits a model and then adds others finds them all there on its second run.
    """
    path = _path(targets)
    if not (loss := targets.losses().get(path)):
        return None
    if not is_saved_work(path):
        raise WouldLose(loss.text)
    old = yield from open_project(path)
    if is_one_bare_list(old) and (yield from fitted_already(old.chosen, recipe, dataset)):
        return old
    models = counted(sum(len(each.models) for each in old.lists), "model")
    raise HoldsOtherWork(
        f"{path} holds other work: {counted(len(old.lists), 'list')}, with {models}."
    )


def save_fit(targets: Targets, new: ProjectList) -> Task[int]:
    """Gives how many other models the file had, and keeps."""
    first = new.models[0]
    if (old := (yield from work_to_keep(targets, first.recipe, new.dataset))) is None:
        yield from targets.write({_path(targets): partial(save_project, Project.of(new))})
        return 0
    both = with_list(old, new)
    others = len(both.chosen.models) - len(new.models)
    if others or any(fitted.custom_name for fitted in both.chosen.models):
        yield from save_project(both, _path(targets))  # no receipt: this fit did not make it all
    else:
        yield from replace(targets, replace=True).write(
            {_path(targets): partial(save_project, both)}
        )
    return others


def _path(targets: Targets) -> Path:
    assert targets.result
    return targets.result
