"""What every kind of model says for itself, and the registry of kinds."""

import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self, TypeVar

from bigram_gui.core.arrays import Tensors
from bigram_gui.core.measures.scoring import mean_nll
from bigram_gui.core.models.add_k import AddK
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Task
from bigram_gui.core.setting import Setting, settings_of
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.views.cells import Cell, Formula
from bigram_gui.core.views.insides import Insides, Walk
from bigram_gui.core.views.tables import Tables
from bigram_gui.kinds.fitted import Fitted, evaluate
from bigram_gui.neural.own_code import Code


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

    def training_nll(self, model: Model, dataset: Dataset) -> Task[float]:
        return mean_nll(model, dataset.train)

    def tables(self, model: Model, dataset: Dataset, smoothing: float) -> Task[Tables]:
        """The model beside counts of the same context."""
        ngrams = yield from dataset.ngrams(model.context)
        return Tables(model, AddK(dataset.vocabulary, ngrams, smoothing))

    def explain(self, model: Model, cell: Cell) -> Formula:
        return Formula("p", "The model's probability for this token.")

    def insides(self, model: Model, walk: Walk) -> Insides | None:
        """What a word meets on its way through the model. None if there is nothing inside."""
        return None

    def why_flattered(self, dataset: Dataset) -> str:
        """If its validation loss on these words is too good to rank it by: the reason."""
        return ""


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
    KINDS[kind.kind] = kind
    return kind


def all_kinds() -> list[type[Recipe]]:
    return sorted(KINDS.values(), key=lambda kind: kind.order)
