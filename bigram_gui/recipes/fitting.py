"""fit(): from a recipe and a dataset to a fitted model."""

import time
from dataclasses import replace

from bigram_gui.core.models.add_k import AddK
from bigram_gui.core.models.kneser_ney import estimate_kneser_ney
from bigram_gui.core.models.mixture import fit_mixture
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.ngrams import NGrams
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.views.tables import Tables
from bigram_gui.recipes.fitted import Fitted, evaluate
from bigram_gui.recipes.settings import MLP, Blend, Counts, KneserNey, Neural, Recipe
from bigram_gui.recipes.training import prepare


def fit(recipe: Recipe, dataset: Dataset) -> Task[Fitted]:
    """A model that needs validation words holds some out: see the result's `dataset`."""
    if isinstance(recipe, Blend):
        return (yield from blend((yield from fit(recipe.mlp, dataset)), recipe.kneser_ney))
    if isinstance(recipe, Neural | MLP):
        training = yield from prepare(recipe, dataset)
        yield from training.trainer.run()
        return (yield from training.result())
    started = time.perf_counter()
    model = yield from count(recipe, dataset)
    return (yield from evaluate(recipe, model, dataset, time.perf_counter() - started))


def count(recipe: Counts | KneserNey, dataset: Dataset) -> Task[Model]:
    return from_ngrams(recipe, dataset, (yield from dataset.ngrams(recipe.context)))


def from_ngrams(recipe: Counts | KneserNey, dataset: Dataset, ngrams: NGrams) -> Model:
    ngrams = ngrams.shortened(recipe.context)
    if isinstance(recipe, Counts):
        return AddK(dataset.vocabulary, ngrams, recipe.smoothing)
    return estimate_kneser_ney(dataset.vocabulary, ngrams)


def blend(mlp: Fitted, kneser_ney: KneserNey) -> Task[Fitted]:
    """Mix an MLP that is already trained."""
    dataset, started = mlp.dataset, time.perf_counter()
    assert isinstance(mlp.recipe, MLP)
    assert dataset.validation
    counted = yield from count(kneser_ney, dataset)
    model = yield from fit_mixture(mlp.model, counted, dataset.validation)
    seconds = mlp.seconds + time.perf_counter() - started
    recipe = Blend(mlp=mlp.recipe, kneser_ney=kneser_ney)
    fitted = yield from evaluate(recipe, model, dataset, seconds, mlp.history)
    return replace(fitted, warning=mlp.warning)


def tables_of(model: Model, dataset: Dataset, smoothing: float) -> Task[Tables]:
    """A model beside counts of the same context. A count model keeps its own smoothing."""
    if isinstance(model, AddK):
        return Tables(model, model)
    ngrams = yield from dataset.ngrams(model.context)
    return Tables(model, AddK(dataset.vocabulary, ngrams, smoothing))
