"""Looks at a network that leave its run alone. Each is given a learner of its own."""

import math

from bigram_gui.core.models.networks import Network
from bigram_gui.core.progress import Task
from bigram_gui.neural.learner import Learner, Probe
from bigram_gui.neural.threads import one_thread
from bigram_gui.neural.trainer import Trainer


def probe(learner: Learner, network: Network) -> Probe:
    with one_thread():
        learner.load(network)
        return learner.probe()


def short_run(learner: Learner, rate: float, steps: int) -> Task[tuple[float, float]]:
    """The NLL at the start, and over the last third. That is infinite if the weights overflow."""
    trainer = Trainer(learner, rate, validation=None)
    trainer.plan(steps)
    yield from trainer.run()
    nll = trainer.state().history.nll
    first = float(nll[0]) if len(nll) else math.inf
    return first, math.inf if trainer.broken else float(nll[-steps // 3 :].mean())
