"""Trying many settings on the validation words."""

from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.models.add_k import AddK
from bigram_gui.core.models.kneser_ney import KneserNeyModel, Order, estimate_order
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.kinds.counts import MAX_CONTEXT, Counts
from bigram_gui.kinds.kneser_ney import KneserNey
from bigram_gui.kinds.neural import Neural
from bigram_gui.kinds.recipe import Recipe

SMOOTHINGS = (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)
PENALTIES = (0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)


@dataclass(frozen=True)
class Trial:
    recipe: Recipe
    train_nll: float
    validation_nll: float


@dataclass(frozen=True)
class Family:
    """Models that differ only in the setting that holds them back."""

    title: str
    recipe: Recipe  # any one of them
    setting: str
    symbol: str  # for that setting

    def has(self, recipe: Recipe) -> bool:
        others = {self.setting: None}
        same_kind = recipe.kind == self.recipe.kind
        return same_kind and recipe.values() | others == self.recipe.values() | others


FAMILIES = (
    *(
        Family(f"Counts, context {context}", Counts(context=context), "smoothing", "k")
        for context in range(MAX_CONTEXT + 1)
    ),
    *(Family(str(recipe), recipe, "l2", "L2") for recipe in (Neural(), Neural(context=2))),
)


def best(trials: list[Trial]) -> Trial:
    return min(trials, key=lambda trial: trial.validation_nll)


def best_of_each_kind(trials: list[Trial]) -> list[Trial]:
    kinds = dict.fromkeys(trial.recipe.kind for trial in trials)
    return [best([trial for trial in trials if trial.recipe.kind == kind]) for kind in kinds]


def best_by_context(trials: list[Trial]) -> dict[str, list[Trial]]:
    """By each kind's title: its best trial for every context, from the shortest."""
    groups: dict[str, dict[int, list[Trial]]] = {}
    for trial in trials:
        of_kind = groups.setdefault(trial.recipe.title, {})
        of_kind.setdefault(trial.recipe.values()["context"], []).append(trial)
    return {title: [best(group[n]) for n in sorted(group)] for title, group in groups.items()}


def sweep_counts(dataset: Dataset) -> Task[list[Trial]]:
    """Every context, with every smoothing and with Kneser-Ney.

    The training words are counted once, and the validation words are looked up once.
    """
    assert dataset.validation
    validation = dataset.validation.subset(np.flatnonzero(dataset.validation.weights))
    weights = validation.transition_weights
    ngrams = yield from dataset.ngrams(MAX_CONTEXT)
    places = ngrams.locate(validation.contexts(MAX_CONTEXT), validation.targets)

    def validation_nll(log_probs: Floats) -> float:
        return float(0.0 - np.average(log_probs, weights=weights))

    trials = []
    lower_orders: list[Order] = []  # which every longer context shares
    for context in range(MAX_CONTEXT + 1):
        progress = Progress("Trying models", context, MAX_CONTEXT + 1)
        counts = ngrams.shortened(context)
        looked_up = counts.top.lookup(places[context])
        for smoothing in SMOOTHINGS:
            yield progress
            add_k = AddK(dataset.vocabulary, counts, smoothing)
            losses = add_k.training_nll(), validation_nll(add_k.smoothed(*looked_up))
            trials.append(Trial(Counts(context=context, smoothing=smoothing), *losses))
        yield progress
        if context:
            lower_orders.append(estimate_order(counts, context - 1))
        orders = (*lower_orders, estimate_order(counts, context))
        model = KneserNeyModel(dataset.vocabulary, counts, orders)
        yield progress
        losses = model.training_nll(), validation_nll(model.log_probs_at(places[: context + 1]))
        trials.append(Trial(KneserNey(context=context), *losses))
    return trials


def sweep_l2(recipe: Recipe, dataset: Dataset) -> Task[list[Trial]]:
    """The same network, trained again under each penalty."""
    trials = []
    for done, l2 in enumerate(PENALTIES):
        progress = Progress("Trying penalties", done, len(PENALTIES))
        penalised = recipe.changed(l2=l2)
        fitted = yield from as_stage(penalised.fit(dataset), progress)
        assert fitted.validation_nll is not None
        trials.append(Trial(fitted.recipe, fitted.train_nll, fitted.validation_nll))
    return trials
