"""An experiment's loss against its setting: the mean, the spread, and a dot for each run."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Signal

from bigram_gui.core.setting import Setting
from bigram_gui.project.experiments import GLANCE_STEPS, Experiment, label_of, setting_of
from bigram_gui.project.findings import Point, in_words, points_of, start_nll
from bigram_gui.ui.charts.canvas import DASHED, DOT, Curve
from bigram_gui.ui.charts.plots import Plot, one_of_many

_TIP = (
    "Each dot is a run, which you can click. A bar shows the standard deviation over the seeds. "
    "Where the validation NLL rises while the training NLL falls, the model is overfitting."
)
_MOST_LINES = 5  # a second setting with more values is shown at its best
_TRAINING = "training"


def _axes(experiment: Experiment) -> list[Setting]:
    """Numbers go across sooner than words do."""
    settings = [setting_of(experiment.recipe, name) for name in experiment.varied]
    return sorted(settings, key=lambda setting: bool(setting.choices))


class ExperimentPlot(Plot):
    """An experiment's losses against the setting that it varies."""

    run_picked = Signal(int)  # its place in the plan

    def __init__(self) -> None:
        super().__init__("Loss against the setting", _TIP, "", "NLL (nats)")
        self._places: dict[Curve, list[int]] = {}  # of the run that each dot leads to
        self.picked.connect(lambda curve, index: self.run_picked.emit(self._places[curve][index]))

    def suit(self, experiment: Experiment) -> None:
        """A log axis, for values that span much."""
        across = _axes(experiment)[0]
        values = experiment.varied[across.name]
        self.log_x.setChecked(not across.choices and 0 < 8 * min(values) <= max(values))

    def start_over(self, experiment: Experiment) -> None:
        """A network's training loss lies so far below that it would flatten the seeds' spread."""
        self.hidden = {_TRAINING} if experiment.recipe.trained else set()
        self.show_all()

    def show_experiment(self, experiment: Experiment, chosen: int | None) -> None:
        across, *second = _axes(experiment)
        values = experiment.varied[across.name]
        x_of: dict[Any, float] = {v: n if across.choices else v for n, v in enumerate(values)}
        points = sorted(points_of(experiment), key=lambda point: x_of[point.values[across.name]])
        lines = {f"after {GLANCE_STEPS} steps" if experiment.glance else "validation": points}
        if second and len(others := experiment.varied[name := second[0].name]) <= _MOST_LINES:
            lines = {
                in_words(experiment, {name: value}): [p for p in points if p.values[name] == value]
                for value in others
            }
        elif second:
            by_loss = sorted(points, key=lambda point: point.mean, reverse=True)
            best = {point.values[across.name]: point for point in by_loss}
            name = f"validation, at the best {label_of(second[0])}"
            lines = {name: [p for p in points if best[p.values[across.name]] is p]}

        curves, self._places = [], {}
        for index, (name, line) in enumerate(lines.items()):
            xs = np.array([x_of[point.values[across.name]] for point in line], dtype=float)
            curves += self._line(experiment, index, name, xs, line)
        curves.sort(key=lambda curve: curve.name == _TRAINING)  # last in the legend
        for curve, places in [*self._places.items()]:
            if chosen is not None and chosen in places and not curve.line:
                at = places.index(chosen)
                halo = Curve("", [curve.x[at]], [curve.y[at]], curve.ink, 0.25, line=False)
                curves.append(halo := replace(halo, dots=3 * DOT, group=curve.group))
                self._places[halo] = [chosen]
        self.set_title(f"Loss against {label_of(across)}")
        self.subject, self.names = experiment.title, (label_of(across), "NLL (nats)")
        x_range, y_range = (min(x_of.values()), max(x_of.values())), None
        self.canvas.across.setTicks([[*enumerate(values)]] if across.choices else None)
        if across.choices:
            x_range = (-0.5, len(values) - 0.5)
        if experiment.glance and math.isfinite(start := start_nll(experiment)):
            curves.append(Curve("at the start", (), [start], "grey", pattern=DASHED))
            low = min(*(point.mean for point in points), 0.9 * start)
            y_range = (low, start + (start - low) / 2)  # a run that diverged leaves by the top
            in_view = [x_of[p.values[across.name]] for p in points if p.mean < y_range[1]]
            if experiment.is_finished and in_view:
                x_range = (x_range[0], min(x_range[1], 10 * in_view[-1]))
        self.show_curves(curves, x_range, y_range)

    def _line(
        self, experiment: Experiment, index: int, name: str, xs: np.ndarray, points: list[Point]
    ) -> list[Curve]:
        means = one_of_many(index, name, xs, np.array([point.mean for point in points]))
        spreads = [point.spread for point in points]
        curves = [replace(means, spread=np.array(spreads) if any(spreads) else ())]
        places = [place for point in points for place in point.places]
        runs = Curve(
            "",
            np.repeat(xs, [len(point.places) for point in points]),
            [loss for point in points for loss in point.losses],
            means.ink,
            line=False,
            dots=DOT,
            labels=[_seed_of(experiment, place) for place in places],
            group=name,
        )
        self._places[runs] = places
        if not experiment.glance:
            losses = [point.training for point in points]
            curves.append(Curve(_TRAINING, xs, losses, means.ink, 0.7, pattern=DASHED))
        return [*curves, runs] if points else [runs]  # which brings the axes, until a run is done


def _seed_of(experiment: Experiment, place: int) -> str:
    seed = experiment.plan[place].get("seed")
    return experiment.recipe.title if seed is None else f"Seed {seed}"
