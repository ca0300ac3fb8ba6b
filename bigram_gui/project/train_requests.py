"""From a project's settings to the network or the experiment that they ask for.

The window and the command line both come this way, so they cannot differ.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Task
from bigram_gui.core.setting import Setting
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.kinds.blend import Blend
from bigram_gui.kinds.recipe import KINDS, Fitted, Recipe
from bigram_gui.kinds.training import MAX_STEPS, WatchedRecipe
from bigram_gui.neural.own_code import Code
from bigram_gui.project.choosing import blendable
from bigram_gui.project.experiments import Experiment, planned, values_around
from bigram_gui.project.project import Project
from bigram_gui.project.train_settings import EFFORTS, ExperimentSettings

_TELLING = ("width", "smoothing", "l2", "context", "steps")  # the first that a kind has is varied


@dataclass(frozen=True)
class TrainRequest:
    """A network to train, before the list has decided the settings that were left open."""

    recipe: WatchedRecipe
    effort: float = 1.0  # multiplies the steps
    others: tuple[Fitted, ...] = ()  # trained networks to blend it with, as they are

    def resolved(self, dataset: Dataset) -> Task[WatchedRecipe]:
        """With no setting left open. They suit the words that remain once some are held out."""
        if self.recipe.needs_validation:
            with suppress(BigramError):  # training says that the list is too short
                dataset = yield from dataset.with_validation()
        recipe = yield from self.recipe.resolved(dataset)
        return recipe.changed(steps=min(round(recipe.values()["steps"] * self.effort), MAX_STEPS))


def train_request(project: Project, *, run_code: bool) -> TrainRequest:
    """What the Train tab's form asks for. `run_code` says whether its code may run."""
    form = project.network_in_view
    recipe: WatchedRecipe = form.offer.recipe
    code = {"code": Code(project.code_in_view, allowed=run_code)} if recipe.codes else {}
    recipe = recipe.changed(**form.chosen, **code)
    others: tuple[Fitted, ...] = ()
    if form.is_blend:
        others = tuple(each for each in blendable(project.chosen) if each.id in form.parts)
        recipe = Blend(network=[*(each.recipe for each in others), recipe])
    has_own_steps = form.chosen.get("steps") is not None
    return TrainRequest(recipe, 1.0 if has_own_steps else EFFORTS[form.effort], others)


def experiment_request(project: Project, *, run_code: bool) -> Task[Experiment]:
    """What the Experiments page asks for."""
    if not (recipe := other_model(project)):
        request = train_request(project, run_code=run_code)
        recipe = yield from request.resolved(project.chosen.dataset)
    vary = variations(project.experiment, recipe)
    # As in the form itself, another optimiser brings its own rate, unless one is typed.
    follow = {name for each, _ in vary for name in each.decides}
    recipe = recipe.changed(**dict.fromkeys(follow - {*project.network_in_view.typed}))
    return planned(recipe, [(each.name, values) for each, values in vary], project.experiment.seeds)


def other_model(project: Project) -> Recipe | None:
    """The model that an experiment varies, where that is not the network in the form."""
    if not (kind := project.experiment.model):
        return None
    alike = (each.recipe for each in project.chosen.current_first if each.recipe.kind == kind)
    return next(alike, KINDS[kind]())


def variable_settings(recipe: Recipe) -> dict[str, Setting]:
    """The settings of a recipe that an experiment can vary, by name."""
    return {each.name: each for each in recipe.settings() if each.name != "seed"}


def variations(asked: ExperimentSettings, recipe: Recipe) -> list[tuple[Setting, tuple[Any, ...]]]:
    """The one or two settings of this recipe to vary, each with its values."""
    offered, found = variable_settings(recipe), []
    usual = next((name for name in (*_TELLING, *offered) if name in offered), "")
    for each, otherwise in ((asked.first, usual), (asked.second, "")):
        if setting := offered.get(each.name) or offered.get(otherwise):
            values = each.values if each.name == setting.name else None
            around = values_around(setting, recipe.values()[setting.name])
            found.append((setting, around if values is None else values))
    return found
