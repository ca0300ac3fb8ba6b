"""The runs of a list. Each is a trained model with its curves, so it is saved and undone as one."""

from dataclasses import replace

from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.kinds.recipe import Fitted, Recipe
from bigram_gui.kinds.training import WatchedRecipe, measured
from bigram_gui.neural.run_state import Frame, RunState
from bigram_gui.project.experiments import label_of
from bigram_gui.project.findings import as_text
from bigram_gui.project.project import ProjectList

_MOST_NAMED = 3  # settings in a name or a legend
_SHORT_LABELS = {"learning rate": "rate"}


def runs_of(words: ProjectList) -> list[Fitted]:
    """The list's models that have a training run to show."""
    return [f for f in words.models if f.history and isinstance(f.recipe, WatchedRecipe)]


def differing(recipe: Recipe, other: Recipe) -> list[str]:
    """The names of the settings that both have, with different values."""
    theirs = other.values()
    return [name for name, value in recipe.values().items() if theirs.get(name, value) != value]


def in_words(recipe: Recipe, names: list[str]) -> list[str]:
    """Some of a recipe's settings, such as "rate 5"."""
    values, phrases = recipe.values(), []
    for setting in recipe.settings():
        if setting.name in names:
            label = _SHORT_LABELS.get(label_of(setting), label_of(setting))
            phrases.append(f"{label} {as_text(values[setting.name])}")
    return phrases


def what_differs(recipe: Recipe, *others: Recipe) -> str:
    """Say how a recipe differs from some others.

    In a few words, but never so few that two of the recipes would get the same.
    The steps count only if nothing else does: a curve shows its own length.
    """
    differ = {name for other in others for name in differing(recipe, other)}
    names = [each.name for each in recipe.settings() if each.name in (differ - {"steps"} or differ)]
    every = [each.values() for each in (recipe, *others)]

    def told_by(some: list[str]) -> int:
        return len({tuple(str(values.get(name)) for name in some) for values in every})

    chosen: list[str] = []
    for name in [*names, "steps"]:
        if told_by([*chosen, name]) > told_by(chosen):
            chosen.append(name)
    spare = [name for name in names if name not in chosen]
    is_crowded = len(chosen) > 1 and len(names) > _MOST_NAMED  # so the others would only distract
    room = 0 if is_crowded else max(0, _MOST_NAMED - len(chosen))
    return ", ".join(in_words(recipe, chosen + spare[:room]) + ["…"] * (len(spare) > room))


def same_run_as(fitted: Fitted, words: ProjectList) -> list[Fitted]:
    """The model, and the blend or the plain network that the same run left beside it."""

    def is_twin(other: Fitted) -> bool:
        if not (fitted.history and other.history) or other.recipe.kind == fitted.recipe.kind:
            return False
        return len(fitted.history) == len(other.history) and fitted.history.leads_to(other.history)

    return [fitted, *filter(is_twin, runs_of(words))]


def in_their_places(words: ProjectList, results: list[Fitted], old: list[Fitted]) -> list[Fitted]:
    """Give a run's new models the ids of those that they replace.

    A run has one place in the list, however often it halts or is repeated.
    `old` are the models that it made when it last halted.
    """
    placed = []
    for new in results:
        places = [f for f in old if f.recipe.kind == new.recipe.kind and words.model(f.id)]
        places += [fitted for fitted in words.models if fitted.is_same_run(new)]
        if places:
            placed.append(replace(new, id=places[0].id, on_every_word=places[0].on_every_word))
        else:
            placed.append(new)
    return placed


def with_results(words: ProjectList, results: list[Fitted]) -> ProjectList:
    """The list with a run's models added or brought up to date, and the last one current."""
    has_network = any(fitted.trained for fitted in words.models)
    for new in results:
        words = _with_run(words, new)
        # A run that went wrong does not take over from a network, nor at all if its code may hang.
        if not (new.warning and (has_network or new.recipe.codes)):
            words = words.selecting(new.id)
    return words


def _with_run(words: ProjectList, new: Fitted) -> ProjectList:
    """Add a run, or bring it up to date. A second of its kind is named for what differs."""
    old = words.model(new.id)
    if old is None:
        return words.adding(replace(new, custom_name=_telling_name(words, new)))
    words = words.replacing(new)
    if old.custom_name and old.custom_name == _telling_name(words, old):
        name = _telling_name(words, new)
        if name not in {other.name for other in words.models}:
            return words.renaming(new.id, name)
    return words


def _telling_name(words: ProjectList, fitted: Fitted) -> str:
    title = str(fitted.recipe)
    others = {other.name: other.recipe for other in words.models if other.id != fitted.id}
    name, rivals = title, []
    while name in others:  # more settings are named, until no other model has the name
        rivals.append(others.pop(name))
        name = ", ".join(filter(None, [title, what_differs(fitted.recipe, *rivals)]))
    return "" if name == title else name


def model_at(
    frame: Frame,
    state: RunState,
    recipe: WatchedRecipe,
    dataset: Dataset,
    others: tuple[Fitted, ...],
) -> Task[Fitted]:
    """One step of a run as a model of its own. `others` are a blend's further networks."""
    history = state.history.until(frame.step)
    ended = RunState(history, (frame,), frame, warning="")
    network = yield from measured(recipe.network_recipe.unmeasured(ended, dataset))
    if network.loss is not None and frame.step < len(state.history):
        network = replace(network, loss=float(state.history.loss[frame.step]))
    fitted = yield from recipe.built_on(network, others)
    return replace(fitted, custom_name=f"{fitted.recipe}, at step {frame.step:,}")
