"""One step of training: a batch, its loss, the gradients and the update. See `Learner.step`.

A step's batch and its dropout follow from the seed and the step's number alone. So a run that is
saved and resumed meets the same ones as a run that never stopped.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from bigram_gui.core.arrays import Floats, Ints, Tensors
from bigram_gui.core.errors import BigramError
from bigram_gui.core.models.ngrams import NGrams
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.vocabulary import Vocabulary
from bigram_gui.neural.adapter import (
    PADDING,
    abilities_of,
    as_ids,
    build,
    load_weights,
    seeded,
    weights_of,
    word_groups,
)
from bigram_gui.neural.blueprint import Blueprint
from bigram_gui.neural.network import Network, network_of
from bigram_gui.neural.optimisers import SGD, AdamW


class Batches:
    """The mini-batches of a run. In each pass, an example comes up in proportion to its weight."""

    def __init__(self, weights: Floats, size: int, seed: int) -> None:
        self._cumulative, self._size, self._seed = np.cumsum(weights), size, seed
        self._in_a_pass = -(-len(weights) // size)
        self._pass = -1
        self._batches: Ints = np.empty(0, dtype=np.intp)

    def at(self, step: int) -> Ints:
        this_pass, place = divmod(step, self._in_a_pass)
        if this_pass != self._pass:
            random = np.random.default_rng([self._seed % 2**64, this_pass])
            count = self._in_a_pass * self._size
            marks = (np.arange(count) + random.random()) * (self._cumulative[-1] / count)
            picks = random.permutation(np.searchsorted(self._cumulative[:-1], marks, "right"))
            self._pass, self._batches = this_pass, picks.reshape(-1, self._size)
        batch: Ints = self._batches[place]
        return batch


class Learner:
    """A module with its training data and its optimiser, which takes one step at a time.

    Given counts, it takes the whole list as each batch. Given words, it draws mini-batches.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        blueprint: Blueprint,
        data: Corpus | NGrams,
        *,
        plain_descent: bool,
        l2: float,
        batch_size: int = 0,
        warm_up: float = 0.0,
    ) -> None:
        """`batch_size` counts transitions if the module can `predict`, and else words."""
        self.module: Any = build(blueprint)
        self.weights: dict[str, Tensor] = dict(self.module.named_parameters())
        self._learned = sum(weight.numel() for weight in self.weights.values())
        self.is_own = blueprint.is_own
        self.abilities = abilities_of(blueprint)
        # A full-batch loss is exact, so it can tell a swing and pick the best weights. A mini-batch
        # loss is noisy, so validation words do that.
        self.full_batch = isinstance(data, NGrams)
        self._vocabulary, self._blueprint = vocabulary, blueprint
        self._plain_descent, self._l2, self._warm_up = plain_descent, l2, warm_up
        self._optimiser = SGD(self.weights) if self._plain_descent else AdamW(self.weights, l2)
        if isinstance(data, NGrams):
            # Equal contexts give equal logits, so the mean over transitions is a sum over counts.
            contexts = data.seen_contexts()
            self._contexts, counts = as_ids(contexts), data.table(contexts)
            self._shares = torch.from_numpy(counts / counts.sum()).float()
            return
        self._corpus, self._importance = data, data.weights
        if self.abilities.predicts:
            self._windows = data.contexts(self.abilities.window)
            self._importance = data.transition_weights
        self._batches = Batches(self._importance, batch_size, blueprint.seed)

    def step(self, number: int, rate: float) -> tuple[float, float]:
        """Take one step of gradient descent. Gives the NLL and the loss from before the update."""
        nll, loss = self.losses(number)  # pick a batch, run it forward, and measure the surprise
        if math.isfinite(loss.item()):
            torch.autograd.backward(loss)  # how each weight affects the loss: its gradient
            self._optimiser.step(rate)  # move each weight a little way against its gradient
        return nll.item(), loss.item()

    def losses(self, step: int) -> tuple[Tensor, Tensor]:
        """On this step's batch: the mean NLL, and the loss to descend."""
        if self.full_batch:
            logits = self.module.predict(self._contexts)
            nll = functional.cross_entropy(logits, self._shares, reduction="sum")
        else:
            with seeded((self._blueprint.seed + 1 + step * 2654435761) % 2**32):
                nll = self.nll_of(self._batches.at(step))
        loss = nll
        if self._plain_descent and self._l2:  # AdamW applies its weight decay itself
            for weight in self.weights.values():
                if weight.dim() == 2:
                    loss = loss.add(weight.square().mean(), alpha=self._l2)
        return nll, loss

    def nll_of(self, examples: Ints) -> Tensor:
        """The mean over their transitions."""
        total, transitions = torch.zeros(()), 0
        for logits, targets in self.logits_of(examples):
            total = total + functional.cross_entropy(logits, targets, reduction="sum")
            transitions += int((targets != PADDING).sum())
        return total / transitions

    def logits_of(self, examples: Ints) -> Iterator[tuple[Tensor, Tensor]]:
        """Logits [N, V] and their targets [N], from each call of the module."""
        if self.abilities.predicts:
            windows, targets = self._windows[examples], self._corpus.targets[examples]
            yield self.module.predict(as_ids(windows)), as_ids(targets)
        else:
            for ids, wanted, _ in word_groups(self._corpus, examples):
                yield self.module(ids).flatten(0, 1), wanted.flatten()

    def fixed_batch(self, size: int) -> Ints:
        """The same examples each time, whatever the seed."""
        return Batches(self._importance, size, seed=0).at(0)

    def schedule(self, fraction: float) -> float:
        """The share of the learning rate to use, this far into a plan."""
        if self.full_batch:
            return 1.0
        if self._plain_descent:
            return 1.0 if fraction < 0.5 else 0.1  # as in the lecture
        return min(fraction / self._warm_up, 1 - fraction)

    def snapshot(self) -> Network:
        """A copy of the weights, as a model."""
        weights, window = weights_of(self.module), self.abilities.window
        return network_of(self._vocabulary, self._blueprint, weights, window, self._learned)

    def memory(self) -> Tensors:
        """A copy of what the optimiser knows of earlier steps."""
        return {name: values.numpy().copy() for name, values in self._optimiser.memory.items()}

    def load(self, network: Network, memory: Tensors) -> None:
        """With an empty `memory`, it goes on as if these weights were the first."""
        load_weights(self.module, network.weights)
        live = self._optimiser.memory
        shapes = {name: tuple(values.shape) for name, values in live.items()}
        if memory and shapes != {name: values.shape for name, values in memory.items()}:
            raise BigramError("This run is damaged: its optimiser does not fit its network.")
        for name, values in live.items():
            values.copy_(torch.tensor(memory.get(name, 0)))
        self.module.zero_grad()
