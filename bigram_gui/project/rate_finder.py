"""Which learning rate suits a network: a short run at each, from the same weights and batches."""

import math
from dataclasses import dataclass, replace

from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.kinds.training import NetworkRecipe

STEPS = 30
_RATES = [float(f"{digit}e{power}") for power in range(-4, 6) for digit in (1, 3)]
_LOWEST_FULL_BATCH_RATE = 0.1  # plain descent on a mean over the whole list needs far larger ones
_CLEARLY = 0.02  # nats


@dataclass(frozen=True)
class RateTrials:
    rates: tuple[float, ...]  # rising
    nlls: tuple[float, ...]  # that each run reached
    start_nll: float

    @property
    def fastest(self) -> float:
        return self.rates[self.nlls.index(min(self.nlls))]

    @property
    def suggested(self) -> float | None:
        """One below the fastest, as a short run flatters a high rate. None if nothing learned."""
        if min(self.nlls) > self.start_nll - _CLEARLY:
            return None
        return self.rates[max(0, self.rates.index(self.fastest) - 1)]

    @property
    def has_diverged(self) -> bool:
        return self.nlls[-1] > self.start_nll + 25 * _CLEARLY


def try_rates(recipe: NetworkRecipe, dataset: Dataset) -> Task[RateTrials]:
    """Upward, until a run ends far worse than it began. Its progress carries the trials so far."""
    rates = [rate for rate in _RATES if rate >= _LOWEST_FULL_BATCH_RATE or not recipe.full_batch]
    found = RateTrials((), (), 0.0)
    for rate in rates:
        report = Progress(f"Trying the rate {rate:g}", partial=found if found.rates else None)
        start_nll, nll = yield from as_stage(_short_run(recipe, rate, dataset), report)
        found = RateTrials((*found.rates, rate), (*found.nlls, nll), start_nll)
        if found.has_diverged:
            break
    return found


def _short_run(recipe: NetworkRecipe, rate: float, dataset: Dataset) -> Task[tuple[float, float]]:
    """The NLL at the start, and over the last third. That is infinite if the weights overflow."""
    short = recipe.changed(steps=STEPS, learning_rate=rate)
    trainer = (yield from short.prepare(replace(dataset, validation=None))).trainer
    yield from trainer.run()
    nll = trainer.state().history.nll
    first = float(nll[0]) if len(nll) else math.inf
    return first, math.inf if trainer.broken else float(nll[-STEPS // 3 :].mean())
