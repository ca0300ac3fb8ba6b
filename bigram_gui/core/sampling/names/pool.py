"""Several models with one say: a token is likely only if all of them find it so."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, log_softmax
from bigram_gui.core.models.mixture import States
from bigram_gui.core.models.model import Model, State
from bigram_gui.core.models.translated import in_one_vocabulary
from bigram_gui.core.models.whole_word import WholeWordModel
from bigram_gui.core.text.vocabulary import BOUNDARY, Vocabulary

# One model's "never" is only a strong "no", or a mix would lose every letter that one list lacks.
_NEVER = -12.0


@dataclass(frozen=True)
class Voice:
    model: Model
    weight: float


@dataclass(frozen=True, eq=False)
class Pool(WholeWordModel):
    """log p = Σ weight × log p(model), less whatever makes p sum to 1. Make one with `pool`.

    A `Mixture` would give each word the style of one list or the other. This gives one half-way.
    """

    vocabulary: Vocabulary
    voices: tuple[Voice, ...]

    @property
    def parameters(self) -> int:
        return sum(voice.model.parameters for voice in self.voices)

    def start(self, count: int) -> States:
        return States(tuple(voice.model.start(count) for voice in self.voices))

    def advance(self, state: State, tokens: Ints) -> States:
        pairs = zip(self.voices, state.parts, strict=True)
        return States(tuple(voice.model.advance(part, tokens) for voice, part in pairs))

    def next_log_probs(self, state: State) -> Floats:
        total = np.zeros((len(state), len(self.vocabulary)))
        for voice, part in zip(self.voices, state.parts, strict=True):
            total += voice.weight * np.maximum(voice.model.next_log_probs(part), _NEVER)
        return log_softmax(total)


def pool(voices: Sequence[Voice]) -> Model:
    """One voice stays as it is, so that a count model keeps its exact filters."""
    if len(voices) == 1:
        return voices[0].model
    models = in_one_vocabulary(*(voice.model for voice in voices))
    pairs = zip(models, voices, strict=True)
    return Pool(models[0].vocabulary, tuple(Voice(model, voice.weight) for model, voice in pairs))


@dataclass(frozen=True, eq=False)
class Echo(Model):
    """Favours the tokens of one word, and more so where they go on as they do in that word."""

    vocabulary: Vocabulary
    word: tuple[int, ...]

    @property
    def context(self) -> int:
        return 2

    @property
    def parameters(self) -> int:
        return len(self.word)

    def log_probs(self, contexts: Ints) -> Floats:
        logits = np.zeros((len(contexts), len(self.vocabulary)))
        logits[:, [BOUNDARY, *self.word]] = 0.8
        for before, last, token in self._triples:
            follows = contexts[:, 1] == last
            logits[follows, token] = np.maximum(logits[follows, token], 1.8)
            logits[follows & (contexts[:, 0] == before), token] = 2.2
        return log_softmax(logits)

    @cached_property
    def _triples(self) -> list[tuple[int, int, int]]:
        padded = (BOUNDARY, BOUNDARY, *self.word, BOUNDARY)
        return list(zip(padded, padded[1:], padded[2:], strict=False))
