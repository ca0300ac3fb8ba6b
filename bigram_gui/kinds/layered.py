"""What the networks with hidden layers share: their common settings, and defaults by list size."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.setting import setting
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.kinds.training import MAX_PENALTY, NetworkRecipe, Offer, rate_setting


def size_setting(label: str, about: str, low: int, high: int) -> Any:
    return setting(None, label, about, low, high, advanced=True)


def choice_setting(label: str, about: str, *choices: str, **details: Any) -> Any:
    """The first choice is the default."""
    return setting(choices[0], label, about, choices=choices, **({"advanced": True} | details))


def embedding_setting() -> Any:
    return size_setting("Embedding", "The size of each token’s embedding.", 2, 128)


def batch_setting(examples: str, low: int, high: int) -> Any:
    return size_setting("Batch size", f"The number of {examples.lower()} in each batch.", low, high)


def optimiser_setting() -> Any:
    about = "AdamW adapts the step to each weight. SGD steps by the rate times the gradient."
    return choice_setting("Optimiser", about, "adamw", "sgd", decides=("learning_rate",))


def dropout_setting() -> Any:
    about = "The share of neurons that are switched off at random in each step."
    return setting(None, "Dropout", about, 0, 0.9, advanced=True)


def decay_setting(default: float | None) -> Any:
    about = "Weight decay shrinks the weights a little at each step, against overfitting."
    return setting(default, "Weight decay", about, 0, MAX_PENALTY, advanced=True)


def peak_rate_setting() -> Any:
    return rate_setting("The highest learning rate of the run. It falls as the run goes on.")


def _size_of(corpus: Corpus) -> int:
    transitions = len(corpus.targets)
    return 0 if transitions < 10_000 else 1 if transitions < 80_000 else 2


def by_size(corpus: Corpus, **choices: tuple[float, float, float]) -> dict[str, Any]:
    """Each setting's value for a short, a middling or a long list, whichever this is."""
    return {name: values[_size_of(corpus)] for name, values in choices.items()}


def _steps_for(passes: float, examples: int, batch_size: int, fewest: int, most: int) -> int:
    """A round number of steps that goes through the examples about so many times."""
    steps = 100 * math.ceil(passes * examples / batch_size / 100)
    return min(max(steps, fewest), most)


def transition_batches(corpus: Corpus, batch_size: int | None) -> dict[str, Any]:
    """The batch size and the steps of a network whose examples are transitions."""
    batch_size = batch_size or (64, 128, 256)[_size_of(corpus)]
    steps = _steps_for(20, len(corpus.targets), batch_size, 300, 6500)
    return {"batch_size": batch_size, "steps": steps}


def word_batches(
    corpus: Corpus, batch_size: int | None, transitions: tuple[int, int, int], most_steps: int
) -> dict[str, int]:
    """The batch size and the steps of a network that reads whole words.

    A batch has about so many `transitions`, by the list's size. Long words thus come in smaller
    batches, and a step's time and memory stay the same.
    """
    if batch_size is None:
        words = transitions[_size_of(corpus)] / float(corpus.steps.mean())
        batch_size = max(4, 4 * round(words / 4))
    steps = _steps_for(17, len(corpus), batch_size, 200, most_steps)
    return {"batch_size": batch_size, "steps": steps}


@dataclass(frozen=True, kw_only=True)
class LayeredRecipe(NetworkRecipe):
    """A kind of network that has hidden layers, and trains on mini-batches."""

    about: ClassVar[str]
    needs_validation: ClassVar[bool] = True

    @classmethod
    def offers(cls) -> list[Offer]:
        return [Offer(cls.kind, cls.title, cls.about, cls())]

    @abstractmethod
    def defaults(self, corpus: Corpus) -> dict[str, Any]:
        """A short list gets a small network, more dropout and few steps, so it cannot memorise."""

    def resolved(self, dataset: Dataset) -> Task[Self]:
        yield Progress("Planning")
        chosen = {name: value for name, value in self.values().items() if value is not None}
        return self.changed(**self.defaults(dataset.train) | chosen)
