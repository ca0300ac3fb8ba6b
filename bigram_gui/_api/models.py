"""Loading words, and fitting, using and saving models."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from bigram_gui._api.values import of_type, path_from, plain, settings_from, warn_of
from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.measures.scoring import score_word, score_words
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.search import sample_words
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.dataset import Dataset, WordList
from bigram_gui.core.text.reading import Reading, ReadOptions, open_source
from bigram_gui.files.lists.built_in import BUILT_IN
from bigram_gui.files.lists.loading import load, typed_source
from bigram_gui.files.overwriting import WouldLose
from bigram_gui.files.saved.project_file import is_saved_work, open_project, save_project
from bigram_gui.files.saved.saving import HoldsOtherWork, save_fit
from bigram_gui.kinds.counts import Counts
from bigram_gui.kinds.recipe import Fitted, Recipe
from bigram_gui.project.consent import all_models, allow
from bigram_gui.project.merging import with_list
from bigram_gui.project.project import list_with


@dataclass(frozen=True)
class Score:
    """A cleaned word with its mean and total NLL, in nats."""

    word: str
    nll: float
    total: float


class Words:
    """A word list, from `load_words`."""

    def __init__(self, _dataset: Dataset, _reading: Reading) -> None:
        self._dataset, self._reading = _dataset, _reading

    @property
    def words(self) -> list[str]:
        return list(self._dataset.listed.words)

    @property
    def merges(self) -> list[tuple[str, str]]:
        """The pairs that were merged into one token each, in order."""
        return list(self._dataset.vocabulary.merges)

    @property
    def notes(self) -> list[str]:
        """What the reader guessed."""
        return list(self._reading.notes)


class FittedModel:
    """A model, from `fit` or `open_models`."""

    def __init__(self, _fitted: Fitted, _words: Words) -> None:
        self._fitted, self._words = _fitted, _words

    @property
    def words(self) -> Words:
        """Its list, to fit other models on."""
        return self._words

    @property
    def name(self) -> str:
        return self._fitted.name

    @property
    def train_nll(self) -> float:
        return self._fitted.train_nll

    @property
    def validation_nll(self) -> float | None:
        return self._fitted.validation_nll

    @property
    def nll_per_letter(self) -> float:
        """The validation NLL, or else the training NLL, in a unit that merges do not change."""
        return self._fitted.nll_per_letter

    @property
    def kind(self) -> str:
        """As the command line's --model names it."""
        return self._fitted.recipe.kind

    @property
    def settings(self) -> dict[str, Any]:
        """With those that were chosen from the data. A blend's are its last network's."""
        return self._fitted.recipe.values()

    @property
    def parameters(self) -> int:
        return self._fitted.model.parameters

    @property
    def split(self) -> dict[str, Any]:
        """Its seed, if it has one, and the distinct words of each part."""
        dataset = self._fitted.dataset
        parts = {"training": dataset.train, "validation": dataset.validation, "test": dataset.test}
        words = {name: list(part.words) if part else [] for name, part in parts.items()}
        return {"seed": dataset.holdout_seed, **words}

    def nll(self, words: Words | Iterable[str]) -> float:
        """The mean over all their transitions. A word with no score gives inf, and a warning."""
        listing = words._dataset.listed if isinstance(words, Words) else WordList(texts_from(words))
        scores = finish(score_words(self._fitted.model, listing.as_spelt))
        for row, problem in scores.problems.items():
            warn_of(f"{quoted(listing.words[row])} has no score. {problem}")
            return math.inf
        weights = np.ones(len(scores.words)) if listing.weights is None else listing.weights
        counts = weights > 0  # 0 * inf has no value
        return float(weights[counts] @ scores.totals[counts] / (weights @ (scores.lengths + 1)))

    def sample(self, count: int = 20, **settings: Any) -> list[str]:
        """Draw words. Warns, with the reason, if it finds fewer than `count`."""
        chosen = SampleSettings().changed(count=count, **settings)
        samples = finish(sample_words(self._fitted.model, self._fitted.dataset, chosen))
        warn_of(samples.shortfall)
        return samples.words

    def score(self, word: str) -> Score:
        """Score one word. One that has an unknown token raises BigramError."""
        scored = score_word(self._fitted.model, of_type("The word", word, str, "text"))
        return Score(scored.word, scored.nll, scored.total)

    def save(self, path: str | PathLike[str], *, add: bool = False, replace: bool = False) -> None:
        """Save the model. `add` joins any work that the file holds, and `replace` drops that."""
        target = path_from(path)
        if add and replace:
            raise BigramError("Give add=True or replace=True, not both.")
        only = list_with(self._fitted, self._fitted.dataset, self._words._reading)
        if add and is_saved_work(target):
            finish(save_project(with_list(finish(open_project(target)), only), target))
            return
        try:
            finish(save_fit(target, only, replace=replace))
        except WouldLose as error:
            adding = "add=True or " if isinstance(error, HoldsOtherWork) else ""
            raise BigramError(
                f"{error} Choose another name, or give {adding}replace=True."
            ) from None


def texts_from(words: Any) -> list[str]:
    if isinstance(words, str) or not isinstance(words, Iterable):
        raise BigramError(f"Give a list of words, or what load_words gives, not {words!r:.60}.")
    if not (texts := [of_type("Each word", word, str, "text") for word in words]):
        raise BigramError("There are no words to score.")
    return texts


def load_words(
    source: str | PathLike[str] | Iterable[str] | None = None,
    *,
    built_in: str | None = None,
    holdout_seed: int | None = None,
    merges: int = 0,
    log_weights: bool = False,
    **options: Any,
) -> Words:
    """Read a file, take the given words, or load a built-in list: by default the names."""
    if log_weights and options.get("weights") and not options.get("weighting"):
        options["weighting"] = "log1p"
    if source is None:
        if not (found := BUILT_IN.get("names" if built_in is None else str(built_in))):
            raise BigramError(f"There is no built-in list {built_in!r:.60}. One is 'words-es'.")
        opened, options = found.source(), vars(found.options) | options
    elif built_in is not None:
        raise BigramError("Give a source or built_in, not both.")
    elif isinstance(source, str | PathLike):
        if is_saved_work(Path(source)):
            raise BigramError(f"{source} is saved work, not a word list. Use open_models.")
        opened = open_source(Path(source))
    else:
        if not isinstance(source, Iterable):
            raise BigramError(f"The source must be a path or some words, not {source!r:.60}.")
        words = [of_type("Each word", word, str, "text") for word in source]
        opened, options = typed_source(words), {"encoding": "utf-8"} | options
    dataset, reading = finish(load(opened, settings_from(ReadOptions, options)))
    dataset = finish(dataset.with_holdout(plain(holdout_seed)))
    return Words(finish(dataset.merged(plain(merges) or 0)), reading)


def fit(words: Words, recipe: Recipe | None = None) -> FittedModel:
    """Fit a model to the words, by default a bigram of counts. Warns if training went wrong."""
    of_type("The words", words, Words, "what load_words gives")
    recipe = of_type("The recipe", recipe or Counts(), Recipe, "one such as Counts()")  # type: ignore[type-abstract]
    fitted = finish(recipe.fit(words._dataset))
    warn_of(fitted.warning)
    return FittedModel(fitted, words)


def open_models(path: str | PathLike[str], *, run_code: bool = False) -> list[FittedModel]:
    """The models in a .bigram file, the current one first. `run_code` lets own networks run."""
    project = finish(open_project(path_from(path)))
    if run_code:
        project = finish(allow(all_models(project)))(project)
    lists = sorted(project.lists, key=lambda each: each.id != project.chosen_id)
    return [
        FittedModel(fitted, Words(each.dataset, each.reading))
        for each in lists
        for fitted in each.current_first
    ]
