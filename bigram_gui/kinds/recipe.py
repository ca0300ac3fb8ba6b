"""A recipe says how to make a model, and `Fitted` is what it made. The registry lists the kinds."""

from __future__ import annotations

import math
import secrets
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self, TypeVar

from bigram_gui.core.arrays import Tensors
from bigram_gui.core.history import History
from bigram_gui.core.measures.scoring import mean_nll
from bigram_gui.core.models.add_k import AddK
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Task
from bigram_gui.core.setting import Setting, settings_of
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.views.cells import Cell, Formula
from bigram_gui.core.views.insides import Insides, Walk
from bigram_gui.core.views.tables import Tables
from bigram_gui.neural.network import Network
from bigram_gui.neural.own_code import Code
from bigram_gui.neural.run_state import Checkpoint


@dataclass(frozen=True, kw_only=True)
class Recipe(ABC):
    """The class is a kind of model, and an instance is one choice of its settings.

    The settings are public where the class is. The methods are internal.
    """

    kind: ClassVar[str]  # its name on the command line and in saved work
    title: ClassVar[str]
    order: ClassVar[int] = 100  # its place in menus
    # A trained model is kept when its list or split changes. Any other is fitted again.
    trained: ClassVar[bool] = False
    needs_validation: ClassVar[bool] = False
    is_a_plain_table: ClassVar[bool] = False  # one row for each context, as in the lecture
    shared_notebook: ClassVar[str] = ""  # the template to use if the kind has none of its own
    first_view: ClassVar[str] = "probabilities"

    def __post_init__(self) -> None:
        for each in settings_of(type(self)):
            object.__setattr__(self, each.name, each.checked(getattr(self, each.name)))

    def __str__(self) -> str:
        return self.title

    def settings(self) -> list[Setting]:
        return list(settings_of(type(self)))

    def values(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in self.settings()}

    def changed(self, **values: Any) -> Self:
        """With other values for some of its settings."""
        return replace(self, **values)

    def saved(self) -> dict[str, Any]:
        """All that it holds, as JSON can hold it."""
        return self.values()

    @classmethod
    def restored(cls, saved: dict[str, Any]) -> Self:
        return cls(**saved)

    @property
    def codes(self) -> list[Code]:
        """The users' own code in it."""
        return []

    @property
    def components(self) -> tuple[Recipe, ...]:
        """The recipes that it is a mixture of, if any."""
        return ()

    @property
    def left_open(self) -> Self:
        """Without the settings that should follow the words when it is counted again."""
        return self

    def resolved(self, dataset: Dataset) -> Task[Self]:
        """With every open setting chosen from the data."""
        yield from ()
        return self

    @classmethod
    def suggestions(cls) -> list[Self]:
        """What "Add a model" adds: the first of these that the list does not have yet."""
        return [cls()]

    @abstractmethod
    def fit(self, dataset: Dataset) -> Task[Fitted]:
        """A kind that needs validation words holds some out: see the result's `dataset`."""

    def refit(self, chosen: Fitted, dataset: Dataset) -> Task[Fitted]:
        """As `chosen` was fitted on a split, now with no word held out."""
        return self.fit(dataset)

    def resume(self, fitted: Fitted) -> Task[Fitted]:
        """The model of a run that was stopped, taken to its planned end."""
        yield from ()
        return fitted

    def pack(self, model: Model) -> Tensors:
        """What `unpack` needs, besides the settings and the words."""
        return {}

    @abstractmethod
    def unpack(self, tensors: Tensors, dataset: Dataset) -> Task[Model]:
        """Raises ValueError if the tensors do not fit. Loads no torch."""

    @classmethod
    def reopened(
        cls, saved: dict[str, Any], tensors: Tensors, dataset: Dataset, parts: Sequence[Fitted]
    ) -> Task[tuple[Self, Model]]:
        """The recipe and the model that were saved as these settings, tensors and parts."""
        recipe = cls.restored(saved)
        return recipe, (yield from recipe.unpack(tensors, dataset))

    def recounted(self, model: Model, dataset: Dataset, parts: Sequence[Fitted]) -> Task[Model]:
        """A trained model, with any counts in it taken from these words alone."""
        yield from ()
        return model

    def training_nll(self, model: Model, dataset: Dataset) -> Task[float]:
        return mean_nll(model, dataset.train)

    def losses(self, model: Model, dataset: Dataset) -> Task[tuple[float, float | None]]:
        """The NLL on the training words, and on the validation words if there are any."""
        train_nll = yield from self.training_nll(model, dataset)
        if not dataset.validation:
            return train_nll, None
        return train_nll, (yield from mean_nll(model, dataset.validation))

    def tables(self, model: Model, dataset: Dataset, smoothing: float) -> Task[Tables]:
        """The model beside counts of the same context."""
        ngrams = yield from dataset.ngrams(model.context)
        return Tables(model, AddK(dataset.vocabulary, ngrams, smoothing))

    def explain(self, model: Model, cell: Cell) -> Formula:
        return Formula("p", "The model's probability for this token.")

    def insides(self, model: Model, walk: Walk) -> Insides | None:
        """What a word meets on its way through the model. None if there is nothing inside."""
        return None

    def shares(self, model: Model) -> list[float]:
        """How much each of its components counts, if it is a mixture."""
        return []

    def checkpoint_of(self, partial: Any, dataset: Dataset) -> Task[Fitted] | None:
        """The work of making a model from what its training last reported, if one can be made."""
        return None

    def pretraining_words(self) -> frozenset[str]:
        """The words, in lower case, that it has read before it meets any list."""
        return frozenset()

    def why_flattered(self, dataset: Dataset) -> str:
        """If its validation loss on these words is too good to rank it by: the reason."""
        return ""


def new_id() -> str:
    """A random id for a model, a list or an experiment."""
    return secrets.token_hex(6)


@dataclass(frozen=True)
class Fitted:
    """A trained model, with the recipe and dataset that made it, and its losses.

    Counting the same words again gives an equal one, so that is no change to a project.
    """

    recipe: Recipe  # with no setting left open
    model: Model = field(compare=False)
    dataset: Dataset  # the words and the split that it was fitted on, in the model's vocabulary
    train_nll: float
    validation_nll: float | None
    seconds: float = field(compare=False)
    history: History | None = None
    warning: str = ""
    loss: float | None = None  # with the penalty, where the whole list makes up each batch
    custom_name: str = ""
    on_every_word: bool = False  # chosen on a split, then fitted with no word held out
    lost_words: bool = False  # some that it learned were taken out of the list, and of `dataset`
    checkpoint: Checkpoint | None = field(default=None, compare=False)  # for its run to go on
    parts: tuple[Fitted, ...] = field(default=(), compare=False)  # a blend's networks
    colour: int = field(default=0, compare=False)  # which of the plots' colours its run has
    id: str = field(default_factory=new_id)

    @property
    def name(self) -> str:
        if self.custom_name:
            return self.custom_name
        return f"{self.recipe}, on every word" if self.on_every_word else str(self.recipe)

    @property
    def trained(self) -> bool:
        return self.recipe.trained

    @property
    def network(self) -> Network:
        """Its model, where the caller knows that it is a network."""
        assert isinstance(self.model, Network)
        return self.model

    @property
    def nll_per_letter(self) -> float:
        """Its validation NLL, or with no such words its training NLL, as if nothing were merged."""
        dataset = self.dataset
        if self.validation_nll is None:
            return self.train_nll * dataset.tokens_per_letter(dataset.train)
        return self.validation_nll * dataset.tokens_per_letter(dataset.validation)

    @property
    def runs(self) -> list[History]:
        """Its own, or those of its parts."""
        return [each.history for each in self.parts or [self] if each.history is not None]

    @property
    def steps_done(self) -> int:
        return sum(len(run) for run in self.runs)

    @property
    def steps_planned(self) -> int:
        return sum(run.steps_planned for run in self.runs)

    @property
    def has_failed(self) -> bool:
        """Whether a fault in the user's code cut its run short, or kept it from being scored."""
        is_cut_short = self.steps_done < self.steps_planned and self.checkpoint is not None
        is_unscored = math.isnan(self.train_nll)
        return bool(self.recipe.codes and self.warning) and (is_cut_short or is_unscored)

    @property
    def ran_as_planned(self) -> bool:
        """Whether fitting its recipe again would take the same course."""
        return all(len(run.segments) == 1 and len(run) == run.steps_planned for run in self.runs)

    def in_place_of(self, old: Fitted) -> Fitted:
        return replace(
            self, id=old.id, custom_name=old.custom_name, on_every_word=old.on_every_word
        )

    def is_same_run(self, other: Fitted) -> bool:
        """Whether two trainings took the very same course."""
        if not (self.history and other.history and self.comparable_on(other.dataset)):
            return False
        same_end = self.history.kept_step == other.history.kept_step
        return self.recipe == other.recipe and same_end and self.history.leads_to(other.history)

    def comparable_on(self, dataset: Dataset) -> bool:
        """False if it was fitted on other words or another split: it may have seen the held-out."""
        return self.dataset.is_split_like(dataset)

    def standing(self, dataset: Dataset) -> str:
        """Why it is not comparable on a list as that is now, or "" if it is."""
        if self.dataset.listed is not dataset.listed:
            return "trained on the earlier words"
        if self.comparable_on(dataset):
            return ""
        if self.dataset.holds_out_like(dataset):
            return "trained on other tokens"
        return "fitted on every word" if self.on_every_word else "trained on another split"

    def test_nll(self) -> Task[float | None]:
        if not self.dataset.test or self.model.why_unusable:
            return None
        return (yield from mean_nll(self.model, self.dataset.test))

    def tables(self, smoothing: float = 1.0) -> Task[Tables]:
        return self.recipe.tables(self.model, self.dataset, smoothing)


def evaluate(
    recipe: Recipe, model: Model, dataset: Dataset, seconds: float, history: History | None = None
) -> Task[Fitted]:
    """Measure a model's training and validation NLL."""
    dataset = dataset.in_vocabulary(model.vocabulary)
    train_nll, validation_nll = yield from recipe.losses(model, dataset)
    return Fitted(recipe, model, dataset, train_nll, validation_nll, seconds, history)


class CountedRecipe(Recipe):
    """A kind that comes from the words in an instant, so nothing of it is stored."""

    @abstractmethod
    def count(self, dataset: Dataset) -> Task[Model]: ...

    def fit(self, dataset: Dataset) -> Task[Fitted]:
        started = time.perf_counter()
        model = yield from self.count(dataset)
        return (yield from evaluate(self, model, dataset, time.perf_counter() - started))

    def unpack(self, tensors: Tensors, dataset: Dataset) -> Task[Model]:
        return self.count(dataset)


KINDS: dict[str, type[Recipe]] = {}
_Kind = TypeVar("_Kind", bound=type[Recipe])


def register(kind: _Kind) -> _Kind:
    """Class decorator that adds a kind of model to the registry."""
    KINDS[kind.kind] = kind
    return kind


def all_kinds() -> list[type[Recipe]]:
    """Every registered kind, in the order of menus."""
    return sorted(KINDS.values(), key=lambda kind: kind.order)
