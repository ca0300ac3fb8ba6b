"""A module's weights as a model. The module is built, and torch loaded, on its first use."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, Tensors, log_softmax, rank
from bigram_gui.core.errors import BigramError, require
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.whole_word import WholeWordModel
from bigram_gui.core.progress import Task, finish
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.vocabulary import BOUNDARY, Vocabulary
from bigram_gui.core.views.graph import Graph
from bigram_gui.neural.blueprint import MAX_WINDOW, Blueprint
from bigram_gui.neural.own_code import Code
from bigram_gui.neural.torch_loading import load_torch, why_no_torch

if TYPE_CHECKING:
    from bigram_gui.neural.adapter import Adapter


@dataclass(frozen=True, eq=False)
class Network(Model):
    """A module's weights, as a model that can be scored and sampled."""

    vocabulary: Vocabulary
    blueprint: Blueprint
    weights: Tensors  # the module's state_dict
    window: int  # how many tokens it sees; 0 for all of the word
    learned: int  # how many of its weights are parameters

    @property
    def learns_logits(self) -> bool:
        return True

    @property
    def parameters(self) -> int:
        return self.learned

    @property
    def why_unusable(self) -> str:
        source = self.blueprint.source
        return why_no_torch() or (source.why_withheld if isinstance(source, Code) else "")

    def warm_up(self) -> Task[None]:
        yield from load_torch()
        if isinstance(source := self.blueprint.source, Code):
            yield from try_code(source, self.blueprint.size)
        self.next_log_probs(self.start(1))

    @cached_property
    def adapter(self) -> "Adapter":
        finish(load_torch())
        from bigram_gui.neural.adapter import Adapter, abilities_of  # noqa: PLC0415 - loads torch

        if abilities_of(self.blueprint).window != self.window:
            raise BigramError("This network is damaged: its weights do not fit its context.")
        return Adapter(self.blueprint, self.weights)

    def __getstate__(self) -> dict[str, Any]:
        """Its module is built again, in the process that it is sent to."""
        return {name: value for name, value in vars(self).items() if name != "adapter"}

    def log_probs(self, contexts: Ints) -> Floats:
        return log_softmax(self.logits(contexts))

    def packed(self) -> Tensors:
        """With what a table of models needs to know, so that listing it builds no module."""
        facts = {"window": np.array([self.window]), "learned": np.array([self.learned])}
        return facts | {f"module.{name}": values for name, values in self.weights.items()}


class WindowNetwork(Network):
    """A network that sees a fixed number of tokens."""

    @property
    def context(self) -> int:
        return self.window

    def logits(self, contexts: Ints) -> Floats:
        return self.adapter.window_logits(contexts)


@dataclass(frozen=True, eq=False)
class Prefixes:
    """Unfinished words of one length. Those that start alike share their numbers, and the work."""

    memory: Any  # what the module carries to the next token, for each distinct prefix
    logits: Floats  # [distinct prefixes, V]
    rows: Ints  # [words]: each one's prefix

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, words: Ints) -> "Prefixes":
        return replace(self, rows=self.rows[words])


class WordNetwork(WholeWordModel, Network):
    """A network that reads each word from its start."""

    def start(self, count: int) -> Prefixes:
        first = np.array([BOUNDARY])
        return Prefixes(*self.adapter.read_on(None, first, first), np.zeros(count, dtype=np.intp))

    def advance(self, state: Prefixes, tokens: Ints) -> Prefixes:
        if not len(state):
            return state
        size = len(self.vocabulary)
        pairs, rows = rank(state.rows.astype(np.int64) * size + tokens, len(state.logits) * size)
        return Prefixes(*self.adapter.read_on(state.memory, pairs // size, pairs % size), rows)

    def distinct_log_probs(self, state: Prefixes) -> tuple[Floats, Ints]:
        used, rows = rank(state.rows, len(state.logits))
        return log_softmax(state.logits[used]), rows

    def next_log_probs(self, state: Prefixes) -> Floats:
        log_probs, rows = self.distinct_log_probs(state)
        return log_probs[rows]

    def logits(self, contexts: Ints) -> Floats:
        logits = np.empty((len(contexts), len(self.vocabulary)), dtype=np.float32)
        for words, state in self.states_after(contexts):
            logits[words] = state.logits[state.rows]
        return logits

    def transition_log_probs(self, corpus: Corpus) -> Floats:
        return self.adapter.word_log_probs(corpus)


def try_code(code: Code, size: int, longest: int = 2) -> Task[Graph]:
    """Check that a user's code is a language model. `longest` counts a word's transitions."""
    if code.why_withheld:
        raise BigramError(code.why_withheld)
    yield from load_torch()
    from bigram_gui.neural.trial import trial  # noqa: PLC0415 - loads torch

    return (yield from trial(code, size, longest))


def network_of(
    vocabulary: Vocabulary, blueprint: Blueprint, weights: Tensors, window: int, learned: int
) -> Network:
    """Make the kind of network that suits the window."""
    kind = WindowNetwork if window else WordNetwork
    return kind(vocabulary, blueprint, weights, window, learned)


def unpacked(vocabulary: Vocabulary, blueprint: Blueprint, tensors: Tensors) -> Network:
    """Make a network from its saved tensors.

    Raises ValueError for weights that are no numbers. Their shapes are checked on first use.
    """
    weights = dict(tensors)
    window, learned = (int(weights.pop(name).item()) for name in ("window", "learned"))
    require(0 <= window <= MAX_WINDOW and learned > 0, "a network's size is out of range")
    may_hold_a_mask = blueprint.is_own  # which may be infinite
    for values in weights.values():
        sound = ~np.isnan(values) if may_hold_a_mask else np.isfinite(values)
        require(bool(sound.all()), "a network's weights are not numbers")
    weights = {name.removeprefix("module."): values for name, values in weights.items()}
    return network_of(vocabulary, blueprint, weights, window, learned)
