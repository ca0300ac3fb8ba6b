"""What the recurrent network and the transformer share: they read a word a token at a time."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, log_softmax, rank
from bigram_gui.core.models.layers import layer_norm, linear
from bigram_gui.core.models.networks import ROWS_IN_CACHE, Network, Trace
from bigram_gui.core.models.whole_word import WholeWordModel
from bigram_gui.core.text.vocabulary import BOUNDARY


@dataclass(frozen=True, eq=False)
class Prefixes:
    """Unfinished words of one length. Those that start alike share their numbers, and the work."""

    memory: Floats  # [distinct prefixes, ...]: what the network carries to the next token
    features: Floats  # [distinct prefixes, width]: what it predicts from
    rows: Ints  # [words]: each one's prefix

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, words: Ints) -> "Prefixes":
        return replace(self, rows=self.rows[words])


class SequenceNetwork(WholeWordModel, Network):
    """A subclass says how one token is read. A norm and a linear layer then give the logits."""

    @abstractmethod
    def blank_memory(self) -> Floats:
        """[1, ...]: before anything is read."""

    @abstractmethod
    def read(self, memory: Floats, tokens: Ints, trace: Trace) -> tuple[Floats, Floats]:
        """The memory after one more token, and the features [B, width]."""

    def start(self, count: int) -> Prefixes:
        memory, features = self.read(self.blank_memory(), np.array([BOUNDARY]), {})
        return Prefixes(memory, features, np.zeros(count, dtype=np.intp))

    def advance(self, state: Prefixes, tokens: Ints) -> Prefixes:
        if not len(state):
            return state
        size = len(self.vocabulary)
        pairs = state.rows.astype(np.int64) * size + tokens
        distinct, rows = rank(pairs, len(state.memory) * size)
        blocks = np.split(distinct, range(ROWS_IN_CACHE, len(distinct), ROWS_IN_CACHE))
        results = [self.read(state.memory[block // size], block % size, {}) for block in blocks]
        memories, features = zip(*results, strict=True)
        return Prefixes(np.concatenate(memories), np.concatenate(features), rows)

    def distinct_log_probs(self, state: Prefixes) -> tuple[Floats, Ints]:
        used, rows = rank(state.rows, len(state.features))
        return log_softmax(self._logits_from(state.features[used])), rows

    def next_log_probs(self, state: Prefixes) -> Floats:
        log_probs, rows = self.distinct_log_probs(state)
        return log_probs[rows]

    def logits(self, contexts: Ints) -> Floats:
        lengths = np.cumprod(contexts[:, ::-1] != BOUNDARY, axis=1).sum(axis=1)
        logits = np.empty((len(contexts), len(self.vocabulary)), dtype=np.float32)
        for length in np.unique(lengths).tolist():
            words = np.flatnonzero(lengths == length)
            state = self.start(len(words))
            for tokens in contexts[words, contexts.shape[1] - length :].T:
                state = self.advance(state, tokens)
            logits[words] = self._logits_from(state.features[state.rows])
        return logits

    def traces(self, ids: Sequence[int]) -> list[Trace]:
        """What happens as the boundary, and then each token of one word, is read."""
        memory, traces = self.blank_memory(), []
        for token in (BOUNDARY, *ids):
            trace: Trace = {}
            memory, features = self.read(memory, np.array([token]), trace)
            trace["logits"] = self._logits_from(features)
            traces.append(trace)
        return traces

    def _logits_from(self, features: Floats) -> Floats:
        return linear(layer_norm(features, self.weights, "norm"), self.weights, "output")
