"""Which lists the starter can be adapted to, and how."""

import string
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
import regex
from anyascii import anyascii

from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.vocabulary import Vocabulary

PLAIN = " '-" + string.ascii_lowercase
_NO_ACCENT_TO_REMOVE = dict(zip("ßæðøþđıłœħ’ʻ‘", "sadotdiloh'''", strict=True))
_ONE_LETTER_FOR = {"zh": "ž", "sh": "š", "shch": "ś", "ch": "č", "kh": "h", "ts": "c", "th": "þ"}
_ALPHABET = regex.compile(r"[\p{Cyrillic}\p{Greek}\p{Armenian}\p{Georgian}\p{Hebrew}\p{Arabic}]")
_MOST = 0.95  # of a list's tokens: a few digits or full stops do no harm


def default_steps(dataset: Dataset) -> int:
    """The steps to adapt for. More words bear more before the network learns them by heart."""
    return min(13 + int(np.count_nonzero(dataset.train.weights)) // 12, 40)


def plain_letter(token: str) -> str:
    """A token's letter from a to z: `é` and `E` are `e`. Another script gives ""."""
    letter = unicodedata.normalize("NFD", token.lower())[:1]
    letter = _NO_ACCENT_TO_REMOVE.get(letter, letter)
    return letter if letter in PLAIN else ""


@cache
def romanised(token: str) -> str:
    """A token's sound in a to z. It is "" for one with none of its own, such as `ь` or `ー`."""
    return regex.sub("[^a-z]", "", anyascii(token).lower())


def lent_letter(token: str) -> str:
    """The Latin letter that stands in for one of another alphabet: `ж` is `ž`, and `ά` is `á`."""
    if not _ALPHABET.match(token):
        return ""
    sound = romanised(token)
    letter = _ONE_LETTER_FOR.get(sound) or regex.sub("^[iy](?=[aeou])", "", sound)[:1] or "j"
    if letter in "aeiouy" and "\u0301" in unicodedata.normalize("NFD", token):
        return unicodedata.normalize("NFC", letter + "\u0301")
    return letter


def share_of(dataset: Dataset, has: Callable[[str], object]) -> float:
    """How much of a list's text is tokens that pass this test."""
    counts = dataset.frequencies[1:]
    passes = [bool(has(token)) for token in dataset.vocabulary.tokens[1:]]
    return float(counts[passes].sum() / counts.sum())


def is_latin(dataset: Dataset) -> bool:
    """Whether nearly all of a list is written in Latin letters."""
    return share_of(dataset, plain_letter) >= _MOST


def with_a_to_z(vocabulary: Vocabulary) -> Vocabulary:
    """The vocabulary with any of the letters a to z that it lacks."""
    tokens = sorted({*vocabulary.tokens, *string.ascii_lowercase})
    return replace(vocabulary, tokens=tuple(tokens))


def unsuited_to_starter(dataset: Dataset) -> str:
    """Why the starter cannot read this list, or "" if it can."""
    if dataset.vocabulary.spelling.separator:
        return "its words are symbols, not letters"
    if share_of(dataset, lambda token: plain_letter(token) or lent_letter(token)) < _MOST:
        return "it is not in an alphabet that the starter can read"
    return ""
