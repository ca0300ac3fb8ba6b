"""The starter: an LSTM that reads a style beside each letter, and works the style out from words.

style  = encoder(the share of each letter, pair of letters and length among some examples)
h      = LSTM([embedding(token), style])
logits = output([h, style])
"""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

PLAIN = " '-abcdefghijklmnopqrstuvwxyz"
ACCENTED = "ßàáâãäåæçèéêëìíîïðñòóôõöøúûüýþāăąćčďđēėęěğīıļľłńņňōőřśşšţťūůűźżžșț"
TOKENS = ("", *PLAIN, *ACCENTED)
IDS = {token: index for index, token in enumerate(TOKENS)}

EMBEDDING, STYLE, HIDDEN = 48, 48, 320
LONGEST = 24
_PAIRS = (len(PLAIN) + 1) ** 2
_FEATURES = _PAIRS + len(TOKENS) + LONGEST + 1
_PADDING = -1
_NO_ACCENT_TO_REMOVE = dict(zip("ßæðøþđıłœħ’ʻ‘", "sadotdiloh'''", strict=True))


def plain_letter(token: str) -> str:
    """`é` and `E` are both `e`. A token of another script gives ""."""
    letter = unicodedata.normalize("NFD", token.lower())[:1]
    letter = _NO_ACCENT_TO_REMOVE.get(letter, letter)
    return letter if letter in PLAIN else ""


_PLAIN_IDS = [IDS[plain_letter(token)] for token in TOKENS]


def features(word: Sequence[int]) -> list[int]:
    """What the encoder counts in a word of ids: its pairs, its letters and its length."""
    plain = [0, *(_PLAIN_IDS[token] for token in word), 0]
    pairs = [a * (len(PLAIN) + 1) + b for a, b in pairwise(plain)]
    letters = [_PAIRS + token for token in word]
    return [*pairs, *letters, _PAIRS + len(TOKENS) + min(len(word), LONGEST)]


class StarterNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = nn.Sequential(
            nn.Linear(_FEATURES + 1, 128), nn.GELU(), nn.Linear(128, STYLE)
        )
        self.embedding = nn.Embedding(len(TOKENS), EMBEDDING)
        self.lstm = nn.LSTM(EMBEDDING + STYLE, HIDDEN)
        self.output = nn.Linear(HIDDEN + STYLE, len(TOKENS))

    def styles(self, counts: Tensor, examples: Tensor) -> Tensor:
        """[S, features], [S] -> [S, STYLE]. The number of examples says how far to trust them."""
        examples = examples[:, None]
        shares = (counts / examples).sqrt()  # the root lets a rare pair be heard
        style: Tensor = self.encoder(torch.cat([shares, examples.rsqrt()], dim=1))
        return style

    def surprise(self, words: Sequence[Tensor], styles: Tensor, dropout: float) -> Tensor:
        """The summed NLL of words of ids, each ending in a boundary, in styles [B, STYLE]."""
        targets = pad_sequence(list(words), padding_value=_PADDING)  # [T, B]
        previous = targets.roll(1, dims=0).clamp(min=0)  # a word's last id is the boundary
        styles = styles.expand(len(targets), -1, -1)
        hidden, _ = self.lstm(torch.cat([self.embedding(previous), styles], dim=2))
        hidden = functional.dropout(hidden, dropout)
        logits = self.output(torch.cat([hidden, styles], dim=2)).float()
        return functional.cross_entropy(
            logits.flatten(0, 1), targets.flatten(), ignore_index=_PADDING, reduction="sum"
        )


def count_features(words: Sequence[Sequence[int]]) -> Tensor:
    found = torch.tensor([feature for word in words for feature in features(word)])
    return torch.bincount(found, minlength=_FEATURES).float()
