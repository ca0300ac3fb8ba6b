"""The health of a network at any step of its run."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from bigram_gui.core.measures.scoring import mean_nll
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.views import health
from bigram_gui.core.views.health import Sign
from bigram_gui.kinds.training import NetworkRecipe
from bigram_gui.neural.run_state import Frame, RunState

if TYPE_CHECKING:
    from bigram_gui.neural.learner import Learner

_WORDS_FOR_THE_START = 500


@dataclass(frozen=True, eq=False)
class Health:
    start: Sign
    activations: Sign
    gradients: Sign
    stuck: Sign
    stuck_shares: dict[str, float]  # by layer
    updates: Sign

    @property
    def faults(self) -> dict[str, str]:
        signs = (self.start, self.activations, self.gradients, self.stuck, self.updates)
        return {sign.title: sign.fault for sign in signs if sign.fault}


class Examiner:
    """Follows one run, one look at a time. It has its own learner, so the run is not disturbed."""

    def __init__(self, recipe: NetworkRecipe, dataset: Dataset) -> None:
        self._recipe, self._dataset = recipe, dataset
        self._learner: Learner | None = None

    def examine(self, frame: Frame, state: RunState) -> Task[Health]:
        if self._learner is None:
            self._learner = yield from self._recipe.learner(self._dataset)
        from bigram_gui.neural.probing import probe  # noqa: PLC0415 - loads torch

        found = probe(self._learner, frame.network)
        if found.activations:
            activations = health.activations(found.activations, found.nonlinearities)
        else:
            activations = health.weights(dict(frame.network.weights))
        shares = health.stuck_shares(found.activations, found.nonlinearities)
        first_nll = yield from self._first_nll(state)
        return Health(
            health.start(first_nll, self._dataset.uniform_nll),
            activations,
            health.gradients(found.gradients or found.weight_gradients),
            health.stuck_units(shares, found.nonlinearities),
            shares,
            health.updates(state.history.updates, len(state.history), bool(state.warning)),
        )

    def _first_nll(self, state: RunState) -> Task[float]:
        if state.history:
            return float(state.history.nll[0])
        words = self._dataset.train
        some = words.subset(np.arange(0, len(words), -(-len(words) // _WORDS_FOR_THE_START)))
        return (yield from mean_nll(state.frames[0].network, some))
