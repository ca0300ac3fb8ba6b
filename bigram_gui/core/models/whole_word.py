"""A model whose memory is not a window: it may depend on all of the word so far."""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, row_blocks
from bigram_gui.core.models.model import Model, State
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.vocabulary import BOUNDARY

_LONGEST_ROW = 32


class WholeWordModel(Model):
    """A model that reads a word from its start. Its table and scores follow from its state."""

    @abstractmethod
    def start(self, count: int) -> State: ...

    @abstractmethod
    def advance(self, state: State, tokens: Ints) -> State: ...

    @abstractmethod
    def next_log_probs(self, state: State) -> Floats: ...

    @property
    def reads_whole_words(self) -> bool:
        return True

    @property
    def context(self) -> int:
        """A row of its table is the start of a word, of up to this many tokens."""
        return _LONGEST_ROW

    def distinct_log_probs(self, state: State) -> tuple[Floats, Ints]:
        return self.next_log_probs(state), np.arange(len(state))

    def log_probs(self, contexts: Ints) -> Floats:
        result = np.empty((len(contexts), len(self.vocabulary)))
        for rows, state in self.states_after(contexts):
            result[rows] = self.next_log_probs(state)
        return result

    def states_after(self, contexts: Ints) -> Iterator[tuple[Ints, State]]:
        """For each length of a word's start: the contexts that hold one, and their state."""
        width = contexts.shape[1]
        lengths = np.cumprod(contexts[:, ::-1] != BOUNDARY, axis=1).sum(axis=1)
        live = np.arange(len(contexts))
        state = self.start(len(live))
        for done in range(int(lengths.max(initial=-1)) + 1):
            if (ended := np.flatnonzero(lengths[live] == done)).size:
                yield live[ended], state[ended]
            if (going := np.flatnonzero(lengths[live] > done)).size:
                live = live[going]
                state = self.advance(state[going], contexts[live, width - lengths[live] + done])

    def transition_log_probs(self, corpus: Corpus) -> Floats:
        return step_by_step(self, corpus)


def step_by_step(model: Model, corpus: Corpus) -> Floats:
    """[transitions]: log-probabilities, found by feeding the words in a token at a time."""
    result, starts = np.empty(len(corpus.targets)), corpus.starts[:-1]
    for words in row_blocks(len(corpus), len(model.vocabulary)):
        places = starts[words]  # each unfinished word's next transition
        state = model.start(len(places))
        while True:
            targets = corpus.targets[places]
            result[places] = model.next_log_probs(state)[np.arange(len(places)), targets]
            going = np.flatnonzero(targets != BOUNDARY)
            if not going.size:
                break
            state = model.advance(state[going], targets[going])
            places = places[going] + 1
    return result
