"""A model seen through another vocabulary. Tokens are matched by their text, never by their ids."""

import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, log
from bigram_gui.core.models.model import Model, State
from bigram_gui.core.models.ngrams import NGrams
from bigram_gui.core.models.whole_word import step_by_step
from bigram_gui.core.progress import Task
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.vocabulary import BOUNDARY, Vocabulary


@dataclass(frozen=True, eq=False)
class Translated(Model):
    """A model under a wider vocabulary. A token that `inner` lacks has probability 0."""

    vocabulary: Vocabulary
    inner: Model

    @property
    def reads_whole_words(self) -> bool:
        return self.inner.reads_whole_words

    @property
    def why_unusable(self) -> str:
        return self.inner.why_unusable

    def warm_up(self) -> Task[None]:
        return self.inner.warm_up()

    @property
    def context(self) -> int:
        return self.inner.context

    @property
    def parameters(self) -> int:
        return self.inner.parameters

    def leaves(self) -> list[Model]:
        return self.inner.leaves()

    def count_tables(self) -> list[tuple[NGrams, Ints]]:
        return [(ngrams, ids[self.read_as]) for ngrams, ids in self.inner.count_tables()]

    def log_probs(self, contexts: Ints) -> Floats:
        return self._spread(self.inner.log_probs(self.read_as[contexts]))

    def start(self, count: int) -> State:
        return self.inner.start(count)

    def advance(self, state: State, tokens: Ints) -> State:
        return self.inner.advance(state, self.read_as[tokens])

    def distinct_log_probs(self, state: State) -> tuple[Floats, Ints]:
        log_probs, rows = self.inner.distinct_log_probs(state)
        return self._spread(log_probs), rows

    def transition_log_probs(self, corpus: Corpus) -> Floats:
        stream = self.read_as[corpus.stream]
        if np.count_nonzero(stream == BOUNDARY) > len(corpus) + 1:  # a stand-in would end a word
            return step_by_step(self, corpus)
        log_probs = self.inner.transition_log_probs(replace(corpus, stream=stream))
        return np.where(np.isin(corpus.targets, self._places), log_probs, -np.inf)

    def _spread(self, log_probs: Floats) -> Floats:
        spread = log(np.zeros((len(log_probs), len(self.vocabulary))))
        spread[:, self._places] = log_probs
        return spread

    @cached_property
    def _places(self) -> Ints:
        """[inner V]: each inner token's id here."""
        return np.array([self.vocabulary.ids[token] for token in self.inner.vocabulary.tokens])

    @cached_property
    def read_as(self) -> Ints:
        """[V]: each token's inner id. An unknown é is read as e, and failing that, as a start."""
        known = self.inner.vocabulary.ids
        ids = []
        for token in self.vocabulary.tokens:
            bare = unicodedata.normalize("NFD", token)[:1]
            ids.append(known.get(token, known.get(bare, BOUNDARY)))
        return np.array(ids, dtype=np.uint16)


def in_one_vocabulary(*models: Model) -> list[Model]:
    """The models over the union of their tokens, spelled as the first one's are."""
    tokens = sorted({token for model in models for token in model.vocabulary.tokens})
    union = replace(models[0].vocabulary, tokens=tuple(tokens))
    return [m if m.vocabulary == union else Translated(union, m) for m in models]
