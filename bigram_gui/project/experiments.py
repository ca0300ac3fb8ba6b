"""An experiment: a recipe with one or two of its settings varied, over several seeds."""

import re
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from threading import Event
from typing import Any, TypeAlias

import numpy as np

from bigram_gui.core.errors import BigramError, counted, listed, quoted, require_range
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.setting import Setting
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.fingerprint import split_fingerprint
from bigram_gui.core.views.numbers import time_left
from bigram_gui.kinds.counts import Counts
from bigram_gui.kinds.kneser_ney import KneserNey
from bigram_gui.kinds.neural import Neural
from bigram_gui.kinds.recipe import Fitted, Recipe, new_id
from bigram_gui.kinds.training import NetworkRecipe
from bigram_gui.project.sweep import CONTEXTS, SMOOTHINGS, SweepRun, try_all

MAX_SEEDS, MAX_RUNS = 100, 500
GLANCE_STEPS = 30
_RATES = tuple(float(f"{digit}e{power}") for power in range(-4, 6) for digit in (1, 3))
_PENALTIES = (0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)
_NUMBER = re.compile(r"-?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d+)?")  # 000 is half of 1,000


Varied: TypeAlias = Mapping[str, tuple[Any, ...]]  # settings' names, with the values to try


@dataclass(frozen=True)
class Experiment:
    """A recipe with the values to try, and the runs that are done so far."""

    recipe: Recipe  # what it leaves open, each run chooses as it would alone
    varied: Varied
    seeds: int = 1
    glance: bool = False  # its runs are short, and judged by their last batches
    words: int = 0  # the checksum of those that its trials trained and were judged on
    trials: Mapping[int, SweepRun] = field(default_factory=dict)  # by their places in `plan`
    id: str = field(default_factory=new_id)

    @cached_property
    def plan(self) -> list[dict[str, Any]]:
        """Each run's varied settings, and its seed if it has one."""
        varied = dict(self.varied)
        if (first := self.recipe.values().get("seed")) is not None:
            varied.setdefault("seed", tuple(range(first, first + self.seeds)))
        return [dict(zip(varied, values, strict=True)) for values in product(*varied.values())]

    @property
    def is_finished(self) -> bool:
        return len(self.trials) == len(self.plan)

    @property
    def title(self) -> str:
        labels = [label_of(setting_of(self.recipe, name)) for name in self.varied]
        kind, _, details = str(self.recipe).partition(", ")
        if "context" in self.varied:
            kind = self.recipe.title
        elif details.startswith("context"):
            kind += f", {details.partition(',')[0]}"
        return f"{kind}: {listed(labels)}"

    def is_on(self, dataset: Dataset) -> bool:
        return self.words == split_fingerprint(dataset)

    def begun_on(self, dataset: Dataset) -> "Experiment":
        return replace(self, words=split_fingerprint(dataset), trials={}, id=new_id())

    def is_like(self, other: "Experiment") -> bool:
        """Whether both ask for the very same runs."""
        return replace(self, trials={}, id="") == replace(other, trials={}, id="")

    def learning_from(self, earlier: Iterable["Experiment"]) -> "Experiment":
        """With those of its runs that are done already, as when only seeds are added."""
        done = {
            other.recipe_at(place): trial
            for other in earlier
            if (other.words, other.glance) == (self.words, self.glance)
            for place, trial in other.trials.items()
            if trial.train_nll is not None  # one that failed is tried again
        }
        found = {place: done.get(self.recipe_at(place)) for place in range(len(self.plan))}
        return replace(self, trials={place: trial for place, trial in found.items() if trial})

    def recipe_at(self, place: int) -> Recipe:
        return self.recipe.changed(**self.plan[place])

    def rows(self) -> list[dict[str, Any]]:
        """One for each run that is done, as the command line and Python give them."""
        figures = ("validation_nll", "train_nll", "parameters", "seconds", "note")
        return [
            {**self.plan[place], "seed": self.plan[place].get("seed")}
            | {name: getattr(trial, name) for name in figures}
            for place, trial in sorted(self.trials.items())
        ]


def planned(
    recipe: Recipe, vary: Iterable[tuple[str, Iterable[Any]]], seeds: int = 1
) -> Experiment:
    """Plan an experiment. What could not be run is refused before anything is."""
    varied: dict[str, tuple[Any, ...]] = {}
    for name, given in vary:
        setting = setting_of(recipe, name)
        values = tuple(map(setting.checked, given))
        if setting.name in varied:
            raise BigramError(f"The {label_of(setting)} is varied twice. Choose another setting.")
        if not values or None in values:
            raise BigramError(f"Give the values of the {label_of(setting)} to try.")
        if len(set(values)) < len(values):
            raise BigramError(f"A value of the {label_of(setting)} is given twice.")
        varied[setting.name] = values
    if not 1 <= len(varied) <= 2:
        raise BigramError("An experiment varies one setting, or two.")
    require_range("The number of seeds", 0 if seeds is None else seeds, 1, MAX_SEEDS, whole=True)
    if "seed" in varied and seeds > 1:
        raise BigramError("Give the seeds to try, or how many, but not both.")
    seeds = seeds if "seed" in recipe.values() else 1
    if (runs := seeds * int(np.prod([*map(len, varied.values())]))) > MAX_RUNS:
        raise BigramError(f"That makes {runs:,} runs. The limit is {MAX_RUNS}.")
    experiment = Experiment(recipe, varied, seeds)
    for place in range(runs):
        experiment.recipe_at(place)  # some values do not go together
    return experiment


def finding_a_rate(recipe: NetworkRecipe) -> Experiment:
    """An experiment of one short run at each learning rate."""
    # Plain descent on a mean over the whole list needs far larger rates than a mini-batch does.
    rates = [rate for rate in _RATES if (rate >= 0.1 if recipe.full_batch else rate <= 10)]
    short = recipe.changed(steps=GLANCE_STEPS)
    return replace(planned(short, [("learning_rate", rates)]), glance=True)


def ready_made(context: int) -> dict[str, Experiment]:
    """The lecture's exercises, by their titles. `context` is that of the counts to smooth."""
    smoothings, contexts = ("smoothing", SMOOTHINGS), ("context", CONTEXTS)
    return {
        "The best smoothing": planned(Counts(context=context), [smoothings]),
        "The best context for counts": planned(Counts(), [contexts, smoothings]),
        "The best context for Kneser-Ney": planned(KneserNey(), [contexts]),
        "The best L2 for the neural bigram": planned(Neural(), [("l2", _PENALTIES)]),
    }


def setting_of(recipe: Recipe, name: str) -> Setting:
    """The setting of a recipe that has this name or flag."""
    for setting in recipe.settings():
        if str(name).strip().replace("-", "_") in (setting.name, setting.flag):
            return setting
    names = listed([setting.name for setting in recipe.settings()])
    raise BigramError(f"{recipe.title} has no setting {quoted(str(name))}. It has {names}.")


def label_of(setting: Setting) -> str:
    """A setting's label, as it stands inside a sentence."""
    return setting.label if setting.label.isupper() else setting.label.lower()


def typed_values(setting: Setting, text: str) -> list[Any]:
    """Read values from text such as "32, 64". A comma that might be in a number is refused."""
    spaced = re.split(r",?[\s;]+", text.strip(" ,;"))
    pieces = [each for each in (spaced if len(spaced) > 1 else text.split(",")) if each.strip()]
    if setting.choices:
        return [piece.strip().lower() for piece in pieces]
    values: list[float] = []
    for piece in map(str.strip, pieces):
        if len(piece) > 40 or not _NUMBER.fullmatch(piece):
            raise BigramError(
                f"{quoted(piece)} is not a value of the {label_of(setting)}. Write numbers such as "
                "0.5, 20, 1000, with commas only between them."
            )
        number = int(piece) if piece.lstrip("-").isdecimal() else float(piece)
        values.append(int(number) if setting.whole and number % 1 == 0 else number)
    return values


def values_around(setting: Setting, value: Any) -> tuple[Any, ...]:
    """Suggest some values to try, around the setting's present one."""
    if setting.choices:
        return tuple(setting.choices)
    if setting.whole:
        around = [value // 2, value, 2 * value] if value and value > 1 else [1, 2, 3]
    elif value:
        around = [float(f"{value / 3:.1g}"), value, float(f"{value * 3:.1g}")]
    else:
        around = [0, 0.1, 0.3]
    return tuple(sorted({min(max(each, setting.low), setting.high) for each in around}))


def carry_out(
    experiment: Experiment, dataset: Dataset, on_model: Callable[[Fitted], object] = lambda _: None
) -> Task[Experiment]:
    """Do the runs that an experiment lacks. The progress carries it, and can stop it there."""
    if not experiment.is_on(dataset):
        raise BigramError("The words or the split have changed since this experiment began.")
    plan, before = experiment.plan, len(experiment.trials)
    places = [place for place in range(len(plan)) if place not in experiment.trials]
    places.sort(key=lambda place: place % experiment.seeds)  # the first seed draws a whole curve
    if not places:
        return experiment
    recipes = [experiment.recipe_at(place) for place in places]
    stopped, first = Event(), (0.0, 0.0)  # the time and the progress at the first step

    def left(done: float, total: float) -> str:
        nonlocal first
        if not first[1]:  # loading torch says nothing of the pace
            first = time.monotonic(), done
        spent, gained = time.monotonic() - first[0], done - first[1]
        return f", {time_left(spent * (total - done) / gained)}" if spent > 1 and gained > 0 else ""

    def with_trials(trials: Mapping[int, SweepRun]) -> Experiment:
        if before + len(trials) == len(experiment.trials):
            return experiment
        new = {places[index]: trial for index, trial in trials.items()}
        return replace(experiment, trials={**experiment.trials, **new})

    with closing(try_all(recipes, dataset, glance=experiment.glance, on_model=on_model)) as task:
        while not stopped.is_set():
            try:
                progress = next(task)
            except StopIteration as end:
                return with_trials(dict(enumerate(end.value)))
            if progress.partial is not None:
                experiment = with_trials(progress.partial)
                label = f"{len(experiment.trials)} of {counted(len(plan), 'run')} done"
                label += left(progress.done, progress.total)
                progress = Progress(label, before + progress.done, len(plan))
            yield replace(progress, partial=experiment, stop=stopped.set)
    return experiment
