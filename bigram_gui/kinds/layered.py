"""What the networks with hidden layers share: their common settings, and defaults by list size."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.kinds.setting import setting
from bigram_gui.kinds.training import MAX_PENALTY, NetworkRecipe, rate_setting


def size_setting(label: str, about: str, low: int, high: int) -> Any:
    return setting(None, label, about, low, high, whole=True, advanced=True)


def choice_setting(label: str, about: str, *choices: str, **details: Any) -> Any:
    """The first choice is the default."""
    return setting(choices[0], label, about, choices=choices, **({"advanced": True} | details))


def dropout_setting() -> Any:
    about = "The share of neurons silenced in each step."
    return setting(None, "Dropout", about, 0, 0.9, advanced=True)


def decay_setting(default: float | None) -> Any:
    about = "Shrinks the weights a little at each step."
    return setting(default, "Weight decay", about, 0, MAX_PENALTY, advanced=True)


def peak_rate_setting() -> Any:
    return rate_setting("How far a step goes at most. The rate falls later in the run.")


def by_size(corpus: Corpus, **choices: tuple[float, float, float]) -> dict[str, Any]:
    """Each setting's value for a short, a middling or a long list, whichever this is."""
    transitions = len(corpus.targets)
    size = 0 if transitions < 10_000 else 1 if transitions < 80_000 else 2
    return {name: values[size] for name, values in choices.items()}


def steps_for(passes: float, examples: int, batch_size: int, fewest: int, most: int) -> int:
    """A round number of steps that goes through the examples about so many times."""
    steps = 100 * math.ceil(passes * examples / batch_size / 100)
    return min(max(steps, fewest), most)


def words_per_batch(corpus: Corpus, transitions: int) -> int:
    """Long words come in smaller batches, so that a step's time and memory stay the same."""
    return max(4, 4 * round(transitions / float(corpus.steps.mean()) / 4))


@dataclass(frozen=True, kw_only=True)
class LayeredRecipe(NetworkRecipe):
    needs_validation: ClassVar[bool] = True

    @abstractmethod
    def defaults(self, corpus: Corpus) -> dict[str, Any]:
        """A short list gets a small network, more dropout and few steps, so it cannot memorise."""

    def resolved(self, dataset: Dataset) -> Task[Self]:
        yield Progress("Planning")
        chosen = {name: value for name, value in self.values().items() if value is not None}
        return self.from_values(self.defaults(dataset.train) | chosen)

    def pick(self, *names: str) -> dict[str, Any]:
        """Some settings of a resolved recipe, as keyword arguments."""
        return {name: getattr(self, name) for name in names}

    def training_options(self) -> dict[str, Any]:
        """What every one of their learners takes."""
        return self.pick("dropout", "batch_size", "seed") | {"weight_decay": self.values()["l2"]}
