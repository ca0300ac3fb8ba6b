"""Letters, hyphens and apostrophes that a filter asks for, though no list has them."""

import math
import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, log_softmax
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.starter import plain_letter, romanised
from bigram_gui.core.models.translated import Translated
from bigram_gui.core.models.whole_word import step_by_step
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.vocabulary import Vocabulary
from bigram_gui.names.habits import script_of

_SHARE = 0.05  # of its stand-in's odds, so that it seldom comes up unasked
_BREAKS = ("-", "'")
_MADE_ALIKE = ("bp", "dt", "cgkqh", "fvw", "jsxz", "lr", "mn", "eiy", "aou")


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
