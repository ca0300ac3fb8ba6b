"""The models that names are drawn from: a product of others, a leaning, and borrowed letters."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, log_softmax
from bigram_gui.core.models.mixture import States
from bigram_gui.core.models.model import Model, State
from bigram_gui.core.models.starter import plain_letter, romanised
from bigram_gui.core.models.translated import Translated, in_one_vocabulary
from bigram_gui.core.models.whole_word import WholeWordModel, step_by_step
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.vocabulary import Vocabulary
from bigram_gui.names.habits import script_of

# One model's "never" is only a strong "no", or a mix would lose every letter that one list lacks.
_NEVER = -12.0
_SHARE = 0.05  # of its stand-in's odds, so that it seldom comes up unasked
_BREAKS = ("-", "'")
_MADE_ALIKE = ("bp", "dt", "cgkqh", "fvw", "jsxz", "lr", "mn", "eiy", "aou")


@dataclass(frozen=True)
class Expert:
    """A model with its weight in a pool. A negative weight counts against what it likes."""

    model: Model
    weight: float


@dataclass(frozen=True, eq=False)
class ProductOfExperts(WholeWordModel):
    """Several models multiplied into one. Make it with `pool`.

    log p = Σ weight × log p(model), less whatever makes p sum to 1.
    A `Mixture` would give each word the style of one list or the other. This gives one half-way.
    """

    vocabulary: Vocabulary
    experts: tuple[Expert, ...]

    @property
    def parameters(self) -> int:
        return sum(expert.model.parameters for expert in self.experts)

    def start(self, count: int) -> States:
        return States(tuple(expert.model.start(count) for expert in self.experts))

    def advance(self, state: State, tokens: Ints) -> States:
        pairs = zip(self.experts, state.parts, strict=True)
        return States(tuple(expert.model.advance(part, tokens) for expert, part in pairs))

    def next_log_probs(self, state: State) -> Floats:
        total = np.zeros((len(state), len(self.vocabulary)))
        for expert, part in zip(self.experts, state.parts, strict=True):
            total += expert.weight * np.maximum(expert.model.next_log_probs(part), _NEVER)
        return log_softmax(total)


def pool(experts: Sequence[Expert]) -> Model:
    """Multiply some models. One alone stays as it is, so that a count model keeps exact filters."""
    if len(experts) == 1:
        return experts[0].model
    models = in_one_vocabulary(*(expert.model for expert in experts))
    pairs = zip(models, experts, strict=True)
    return ProductOfExperts(
        models[0].vocabulary, tuple(Expert(model, expert.weight) for model, expert in pairs)
    )


@dataclass(frozen=True, eq=False)
class Leaning(Model):
    """Leans towards some runs of up to three ids, and away from others."""

    vocabulary: Vocabulary
    logits_after: dict[tuple[int, ...], Floats]  # a run's start -> the logits [V] of its last id

    @property
    def context(self) -> int:
        return max(1, *map(len, self.logits_after))

    @property
    def parameters(self) -> int:
        return int(np.count_nonzero([*self.logits_after.values()]))

    def log_probs(self, contexts: Ints) -> Floats:
        logits = np.zeros((len(contexts), len(self.vocabulary)))
        for start, following in self.logits_after.items():
            rows = (contexts[:, self.context - len(start) :] == start).all(axis=1)
            logits[rows] += following
        return log_softmax(logits)


@dataclass(frozen=True, eq=False)
class Borrowing(Translated):
    """A model with a few more tokens, each of which may stand where a known one may.

    A new ö goes where an o can, ф where в can, and a hyphen where a word can end.
    """

    @cached_property
    def read_as(self) -> Ints:
        known = self.inner.vocabulary
        tokens = [_stand_in(token, known) for token in self.vocabulary.tokens]
        return np.array([known.ids[token] for token in tokens], dtype=np.uint16)

    def transition_log_probs(self, corpus: Corpus) -> Floats:
        return step_by_step(self, corpus)

    def _spread(self, log_probs: Floats) -> Floats:
        is_new = [token not in self.inner.vocabulary.ids for token in self.vocabulary.tokens]
        return log_softmax(log_probs[:, self.read_as] + np.where(is_new, math.log(_SHARE), 0))


def with_tokens_of(text: str, model: Model) -> Model:
    """The model, with those tokens of the text that it lacks, but has a stand-in for."""
    known = model.vocabulary
    if known.spelling.separator:  # an accent makes another phoneme
        return model
    asked = known.spelling.split(known.spelling.clean(text))
    usable = {token for token in asked if token in _BREAKS or _stand_in(token, known)}
    new = usable - set(known.tokens)
    if not new:
        return model
    return Borrowing(replace(known, tokens=tuple(sorted({*known.tokens, *new}))), model)


def _stand_in(token: str, known: Vocabulary) -> str:
    """The token itself, its plain letter, or the nearest of its script. Else "", the boundary."""
    bare = unicodedata.normalize("NFD", token)[:1]
    for each in (token, bare, plain_letter(token)):
        if each and each in known.ids:
            return each
    if not (script := script_of(token)):
        return ""
    kin = [each for each in known.tokens[1:] if script_of(each) == script]
    return max(kin, key=lambda each: _likeness(romanised(token), romanised(each)), default="")


def _likeness(one: str, other: str) -> tuple[bool, ...]:
    """Of two sounds: first by whether they end in a vowel, so that a word stays sayable."""
    is_open = [sound.endswith(tuple("aeiou")) for sound in (one, other)]
    made_alike = any(one[:1] in group and other[:1] in group for group in _MADE_ALIKE)
    return is_open[0] == is_open[1], bool(other), one == other, made_alike, one[-1:] == other[-1:]
