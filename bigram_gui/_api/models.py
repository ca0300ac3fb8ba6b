"""Loading words, and fitting, using and saving models."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from bigram_gui._api.values import of_type, path_from, plain, settings_from
from bigram_gui.core.errors import BigramError
from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.search import sample_words
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.reading import Reading, ReadOptions, open_source
from bigram_gui.files.lists.built_in import BUILT_IN
from bigram_gui.files.lists.loading import load, typed_source
from bigram_gui.files.saved.project_file import open_project, save_project
from bigram_gui.kinds.counts import Counts
from bigram_gui.kinds.fitted import Fitted
from bigram_gui.kinds.recipe import Recipe
from bigram_gui.project.project import Project, list_with


@dataclass(frozen=True)
class Score:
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
    def notes(self) -> list[str]:
        """What the reader guessed."""
        return list(self._reading.notes)


class FittedModel:
    """A model, from `fit` or `open_models`."""

    def __init__(self, _fitted: Fitted, _reading: Reading) -> None:
        self._fitted, self._reading = _fitted, _reading

    @property
    def name(self) -> str:
        return self._fitted.name

    @property
    def train_nll(self) -> float:
        return self._fitted.train_nll

    @property
    def validation_nll(self) -> float | None:
        return self._fitted.validation_nll

    def sample(self, count: int = 20, **settings: Any) -> list[str]:
        """Warns, with the reason, if it finds fewer words than `count`."""
        chosen = settings_from(SampleSettings, {"count": count, **settings})
        samples = finish(sample_words(self._fitted.model, self._fitted.dataset, chosen))
        if samples.shortfall:
            warnings.warn(samples.shortfall, stacklevel=2)
        return samples.words

    def score(self, word: str) -> Score:
        scored = score_word(self._fitted.model, of_type("The word", word, str, "text"))
        return Score(scored.word, scored.nll, scored.total)

    def save(self, path: str | PathLike[str]) -> None:
        only = list_with(self._fitted, self._fitted.dataset, self._reading)
        finish(save_project(Project.of(only), path_from(path)))


def load_words(
    source: str | PathLike[str] | Iterable[str] | None = None,
    *,
    holdout_seed: int | None = None,
    log_weights: bool | None = False,
    **options: Any,
) -> Words:
    """Read a file, take the given words, or with no source load the built-in names."""
    if log_weights and options.get("weights") and not options.get("weighting"):
        options["weighting"] = "log1p"
    if source is None:
        opened, options = BUILT_IN["names"].source(), vars(BUILT_IN["names"].options) | options
    elif isinstance(source, str | PathLike):
        opened = open_source(Path(source))
    else:
        if not isinstance(source, Iterable):
            raise BigramError(f"The source must be a path or some words, not {source!r:.60}.")
        words = [of_type("Each word", word, str, "text") for word in source]
        opened, options = typed_source(words), {"encoding": "utf-8"} | options
    dataset, reading = finish(load(opened, settings_from(ReadOptions, options)))
    return Words(finish(dataset.with_holdout(plain(holdout_seed))), reading)


def fit(words: Words, recipe: Recipe | None = None) -> FittedModel:
    """Warns if a network's training went wrong."""
    of_type("The words", words, Words, "what load_words gives")
    recipe = of_type("The recipe", recipe or Counts(), Recipe, "one such as Counts()")  # type: ignore[type-abstract]
    fitted = finish(recipe.fit(words._dataset))
    if fitted.warning:
        warnings.warn(fitted.warning, stacklevel=2)
    return FittedModel(fitted, words._reading)


def open_models(path: str | PathLike[str]) -> list[FittedModel]:
    """The models in a .bigram file, the current one first."""
    project = finish(open_project(path_from(path)))
    lists = sorted(project.lists, key=lambda each: each.id != project.chosen_id)
    return [FittedModel(fitted, each.reading) for each in lists for fitted in each.current_first]
