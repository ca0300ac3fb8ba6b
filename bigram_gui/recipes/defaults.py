"""Settings that follow from the data."""

import math
from dataclasses import asdict, dataclass, replace

import numpy as np

from bigram_gui.core.models.ngrams import NGrams
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.recipes.settings import MAX_RATE, MLP

MLP_PRESETS = {"Quick": 0.2, "Standard": 1.0, "Thorough": 3.0}  # times the default steps


def table_learning_rate(ngrams: NGrams, l2: float) -> float:
    """A round rate at which gradient descent is quick and steady: 50 on the lesson's lists.

    Descent swings above 2 / curvature. Near the optimum, a row's curvature is at most its share
    of the data times its largest probability, or times 1/2 if that is less.
    """
    top = ngrams.top
    steepest = np.minimum(top.counts, top.totals[top.cell_rows] / 2).max() / top.counts.sum()
    curvature = steepest + 2 * l2 / top.size ** (ngrams.context + 1)
    return min(float(f"{1.5 / curvature:.1g}"), MAX_RATE)


@dataclass(frozen=True)
class MLPPlan:
    """An MLP's settings with none left open."""

    context: int
    embedding: int
    width: int
    depth: int
    dropout: float
    batch_size: int
    steps: int
    learning_rate: float


def plan_mlp(recipe: MLP, dataset: Dataset) -> MLPPlan:
    """A short list gets a small network, more dropout and few steps, so it cannot memorise."""
    transitions = len(dataset.train.targets)
    if transitions < 10_000:
        plan = MLPPlan(4, 12, 64, 1, 0.3, 64, 0, 0.01)
    elif transitions < 80_000:
        plan = MLPPlan(8, 16, 128, 2, 0.2, 128, 0, 0.008)
    else:
        plan = MLPPlan(8, 16, 192, 3, 0.0, 256, 0, 0.006)
    passes = 20 * transitions / (recipe.batch_size or plan.batch_size)
    plan = replace(plan, steps=min(max(100 * math.ceil(passes / 100), 300), 6500))
    chosen = {name: getattr(recipe, name) for name in asdict(plan)}
    return replace(plan, **{name: value for name, value in chosen.items() if value is not None})
