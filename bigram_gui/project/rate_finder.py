"""Which learning rate suits a network: a short run at each, from the same weights and batches."""

from dataclasses import dataclass

from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.kinds.torch_loading import load_torch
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
    recipe = yield from recipe.resolved(dataset)
    yield from load_torch()
    from bigram_gui.neural.experiments import short_run  # noqa: PLC0415 - torch takes seconds

    rates = [rate for rate in _RATES if rate >= _LOWEST_FULL_BATCH_RATE or not recipe.full_batch]
    found = RateTrials((), (), 0.0)
    for rate in rates:
        report = Progress(f"Trying the rate {rate:g}", partial=found if found.rates else None)
        learner = yield from as_stage(recipe.learner(dataset), report)
        start_nll, nll = yield from as_stage(short_run(learner, rate, STEPS), report)
        found = RateTrials((*found.rates, rate), (*found.nlls, nll), start_nll)
        if found.has_diverged:
            break
    return found
