"""Which lists the starter can be adapted to, and how."""

import string
import unicodedata

import numpy as np

from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.vocabulary import Vocabulary

PLAIN = " '-" + string.ascii_lowercase
_NO_ACCENT_TO_REMOVE = dict(zip("ßæðøþđıłœħ’ʻ‘", "sadotdiloh'''", strict=True))
_LEAST_LATIN = 0.95  # of a list's tokens: a few digits or full stops do no harm


def default_steps(dataset: Dataset) -> int:
    """More words can bear more steps of adapting before the network learns them by heart."""
    return min(13 + int(np.count_nonzero(dataset.train.weights)) // 12, 40)


def plain_letter(token: str) -> str:
    """`é` and `E` are both `e`. A token of another script gives ""."""
    letter = unicodedata.normalize("NFD", token.lower())[:1]
    letter = _NO_ACCENT_TO_REMOVE.get(letter, letter)
    return letter if letter in PLAIN else ""


def starter_vocabulary(vocabulary: Vocabulary) -> Vocabulary:
    """A list's tokens, and whichever of a to z it lacks."""
    tokens = sorted({*vocabulary.tokens, *string.ascii_lowercase})
    return Vocabulary(tuple(tokens), vocabulary.spelling)


def unsuited_to_starter(dataset: Dataset) -> str:
    """Why the starter cannot read this list, or "" if it can."""
    if dataset.vocabulary.spelling.separator:
        return "its words are symbols, not letters"
    counts = dataset.frequencies[1:]
    latin = [bool(plain_letter(token)) for token in dataset.vocabulary.tokens[1:]]
    if counts[latin].sum() < _LEAST_LATIN * counts.sum():
        return "it is not in the Latin alphabet"
    return ""
