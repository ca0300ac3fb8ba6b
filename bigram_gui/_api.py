"""The public functions: blocking wrappers that expose none of the internal types."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.search import sample_words
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.reading import Reading, ReadOptions, open_source
from bigram_gui.files.lists.built_in import BUILT_IN
from bigram_gui.files.lists.loading import load, typed_source
from bigram_gui.files.saved.project_file import Work, open_work, save_work
from bigram_gui.recipes import fitting
from bigram_gui.recipes.fitted import Fitted
from bigram_gui.recipes.settings import Counts, Recipe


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
        chosen = SampleSettings(count=count, **settings)
        samples = finish(sample_words(self._fitted.model, self._fitted.dataset, chosen))
        if samples.shortfall:
            warnings.warn(samples.shortfall, stacklevel=2)
        return samples.words

    def score(self, word: str) -> Score:
        scored = score_word(self._fitted.model, word)
        return Score(scored.word, scored.nll, scored.total)

    def save(self, path: str | PathLike[str]) -> None:
        finish(save_work(Work(self._fitted.dataset, self._reading, (self._fitted,)), Path(path)))


def load_words(
    source: str | PathLike[str] | Iterable[str] | None = None,
    *,
    holdout_seed: int | None = None,
    **options: Any,
) -> Words:
    """Read a file, take the given words, or with no source load the built-in names."""
    if source is None:
        opened, options = BUILT_IN["names"].source(), vars(BUILT_IN["names"].options) | options
    elif isinstance(source, str | PathLike):
        opened = open_source(Path(source))
    else:
        opened, options = typed_source(source), {"encoding": "utf-8"} | options
    dataset, reading = finish(load(opened, ReadOptions(**options)))
    return Words(finish(dataset.with_holdout(holdout_seed)), reading)


def fit(words: Words, recipe: Recipe | None = None) -> FittedModel:
    """Warns if a network's training went wrong."""
    fitted = finish(fitting.fit(recipe or Counts(), words._dataset))
    if fitted.warning:
        warnings.warn(fitted.warning, stacklevel=2)
    return FittedModel(fitted, words._reading)


def open_models(path: str | PathLike[str]) -> list[FittedModel]:
    """The models in a .bigram file, the current one first."""
    work = finish(open_work(Path(path)))
    return [FittedModel(fitted, work.reading) for fitted in work.current_first]
