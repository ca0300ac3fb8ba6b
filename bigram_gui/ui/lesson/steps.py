"""What a step of the lesson is made of. It is worked out in a job, for the list in view."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, TypeAlias

from bigram_gui.core.progress import Task
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.course.lesson import typical_word
from bigram_gui.kinds.recipe import Fitted, Recipe
from bigram_gui.kinds.training import NetworkRecipe
from bigram_gui.ui.widgets.formats import loss

if TYPE_CHECKING:
    from bigram_gui.ui.lesson.views import Views

_LONGEST_SHOWN = 24  # a word does not wrap, so it has to fit the panel


@dataclass(frozen=True)
class Scene:
    """What the window must show for a text to be true, and all that it borrows for that."""

    view: Callable[["Views"], object]
    models: tuple[Recipe, ...] = ()  # the last becomes the current one
    copies: bool = False  # the step changes its models, so the user's own will not do
    sampler: SampleSettings | None = None
    network: NetworkRecipe | None = None  # the Train tab is set up for it
    trains: bool = False  # and starts
    dataset: Dataset | None = None  # that the models are fitted on, if not the list in view

    @property
    def shown_network(self) -> Recipe | None:
        return self.network or next((recipe for recipe in self.models if recipe.trained), None)


@dataclass(frozen=True)
class RightAnswer:
    """The right choice for a step's prediction, with the figures that its text quotes."""

    right: int  # among the choices
    values: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Plan:
    """One step of the lesson as it goes for this list: its figures, choices and scenes."""

    values: dict[str, str]  # for the prose
    choices: list[str]
    asking: Scene
    telling: Scene
    # From the models of `telling`, with the one that it trained as the last. No answer is
    # written down beforehand unless it holds for every list.
    answer: Callable[[list[Fitted]], RightAnswer]


Planner: TypeAlias = Callable[[Dataset], Task[Plan]]


@dataclass(frozen=True)
class Chapter:
    """A titled run of the lesson's steps."""

    title: str
    planners: tuple[Planner, ...]
    holds_out: bool = False

    def plan(self, planner: Planner, dataset: Dataset) -> Task[tuple[Dataset, Plan]]:
        """Work out one of its steps, with the values that any step's prose may use."""
        if self.holds_out:
            dataset = yield from dataset.with_validation()
        plan = yield from planner(dataset)
        shared = {
            "tokens": f"{len(dataset.vocabulary):,}",
            "uniform": loss(dataset.uniform_nll),
            "word": shortened(typical_word(dataset)),
            "counted_words": "the training words" if dataset.validation else "this list",
        }
        return dataset, replace(plan, values=shared | plan.values)


def known(right: int) -> Callable[[list[Fitted]], RightAnswer]:
    """An answer that does not depend on the step's models."""
    return lambda _: RightAnswer(right)


def band(value: float, *limits: float) -> int:
    """Which of the ranges between rising limits holds a value."""
    return sum(value >= limit for limit in limits)


def shortened(word: str) -> str:
    """A word, cut to fit the panel."""
    return word if len(word) <= _LONGEST_SHOWN else f"{word[:_LONGEST_SHOWN]}…"
