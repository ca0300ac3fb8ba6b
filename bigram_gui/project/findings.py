"""What an experiment shows: its runs gathered into points, and its result in words."""

import math
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

from bigram_gui.project.experiments import GLANCE_STEPS, Experiment, label_of, setting_of

_CLEARLY = 0.02  # nats


@dataclass(frozen=True)
class Point:
    """The runs that differ only in their seeds."""

    values: dict[str, Any]  # of the varied settings
    places: tuple[int, ...]  # in the experiment's plan
    losses: tuple[float, ...]  # that they are judged by
    training: float

    @property
    def mean(self) -> float:
        return fmean(self.losses)

    @property
    def spread(self) -> float:
        """The standard deviation over the seeds."""
        is_known = len(self.losses) > 1 and math.isfinite(self.mean)
        return float(np.std(self.losses, ddof=1)) if is_known else 0.0


def points_of(experiment: Experiment) -> list[Point]:
    """Group an experiment's runs by their varied values. A run that failed is left out."""
    groups: dict[tuple[Any, ...], list[tuple[int, float, float]]] = {}
    for place, trial in sorted(experiment.trials.items()):
        loss = trial.train_nll if experiment.glance else trial.validation_nll
        if loss is not None and trial.train_nll is not None:
            values = tuple(experiment.plan[place][name] for name in experiment.varied)
            groups.setdefault(values, []).append((place, loss, trial.train_nll))
    points = []
    for values, runs in groups.items():
        places, losses, training = zip(*runs, strict=True)
        named = dict(zip(experiment.varied, values, strict=True))
        points.append(Point(named, places, losses, fmean(training)))
    return points


def as_text(value: Any) -> str:
    """A setting's value in its shortest form."""
    return f"{value:g}" if isinstance(value, float) else str(value)


def in_words(experiment: Experiment, values: dict[str, Any]) -> str:
    """The varied values of a run in words, such as "width 64, depth 2"."""
    labels = (label_of(setting_of(experiment.recipe, name)) for name in values)
    return ", ".join(map("{} {}".format, labels, map(as_text, values.values())))


def held_fixed(experiment: Experiment) -> str:
    """The settings that all its runs share, in words."""
    runs = [t.recipe.values() for t in experiment.trials.values()] or [experiment.recipe.values()]
    shared = {
        name: value
        for name, value in runs[0].items()
        if name not in (*experiment.varied, "seed")
        and value is not None
        and all(run[name] in (value, None) for run in runs)
    }
    return f"In every run: {in_words(experiment, shared)}." if shared else ""


def start_nll(experiment: Experiment) -> float:
    """The NLL at which an experiment's short runs start, since they share their weights."""
    return next((t.training[0][1] for t in experiment.trials.values() if t.training), math.inf)


def favourite(experiment: Experiment) -> Point | None:
    """The best point; of a glance, the rate below it, since a short run flatters a high rate."""
    if not (points := points_of(experiment)):
        return None
    best = min(points, key=lambda point: point.mean)
    if not experiment.glance:
        return best
    if best.mean > start_nll(experiment) - _CLEARLY:
        return None
    return points[max(0, points.index(best) - 1)]


def verdict(experiment: Experiment) -> str:
    """Say in words what a finished experiment has found."""
    chosen, points = favourite(experiment), sorted(points_of(experiment), key=lambda p: p.mean)
    if not points:
        return f"No run worked. {experiment.trials[0].note}"
    if chosen is None:
        return f"No learning rate lowered the loss in {GLANCE_STEPS} steps."
    if experiment.glance:
        fastest, rate = (point.values["learning_rate"] for point in (points[0], chosen))
        return (
            f"The loss fell fastest at a learning rate of {fastest:g}. "
            f"Try {rate:g}: a long run does best a little below the fastest rate."
        )
    text = f"The best result is {in_words(experiment, chosen.values)}, with NLL {chosen.mean:.4f}"
    text += f" ± {chosen.spread:.4f}." if chosen.spread else "."
    if why := _against_the_next(experiment, points):
        text += f" {why}"
    if troubled := sum(bool(trial.note) for trial in experiment.trials.values()):
        text += f" {troubled} of the runs went wrong: see their notes."
    return text


def _against_the_next(experiment: Experiment, points: list[Point]) -> str:
    if len(points) < 2 or "seed" not in experiment.recipe.values() or "seed" in experiment.varied:
        return ""
    best, second = points[:2]
    gain = f"Its gain of {second.mean - best.mean:.4f} over {in_words(experiment, second.values)}"
    seeds = min(len(best.losses), len(second.losses))
    if seeds > 1 and max(best.losses) >= min(second.losses):
        return f"{gain} may be luck, since the results of their seeds overlap."
    if seeds < 3:  # by chance alone, two seeds of one beat both of the other a third of the time
        return f"{gain} may be luck. It takes three seeds or more to tell."
    return f"{gain} looks real, since even its worst seed beat the other’s best."
