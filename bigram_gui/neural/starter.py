"""The starter: an LSTM that reads a style beside each letter, and works the style out from words.

style  = encoder(the share of each letter, pair of letters and length among some examples)
state  = LSTM([embedding(token), style])
logits = output([state, style])
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import TypeAlias

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from bigram_gui.core.models.starter import PLAIN, plain_letter

ACCENTED = "ßàáâãäåæçèéêëìíîïðñòóôõöøúûüýþāăąćčďđēėęěğīıļľłńņňōőřśşšţťūůűźżžșț"
TOKENS = ("", *PLAIN, *ACCENTED)
IDS = {token: index for index, token in enumerate(TOKENS)}

EMBEDDING, STYLE, WIDTH = 48, 48, 320
LONGEST = 24
_PAIRS = (len(PLAIN) + 1) ** 2
_FEATURES = _PAIRS + len(TOKENS) + LONGEST + 1
_PLAIN_IDS = [IDS[plain_letter(token)] for token in TOKENS]
_LSTM_WEIGHTS = ("weight_ih_l0", "weight_hh_l0", "bias_ih_l0", "bias_hh_l0")
_PADDING = -1

Weights: TypeAlias = Mapping[str, Tensor]


def random_weights() -> dict[str, Tensor]:
    layers = {
        "encoder": nn.Sequential(nn.Linear(_FEATURES + 1, 128), nn.GELU(), nn.Linear(128, STYLE)),
        "embedding": nn.Embedding(len(TOKENS), EMBEDDING),
        "lstm": nn.LSTM(EMBEDDING + STYLE, WIDTH),
        "output": nn.Linear(WIDTH + STYLE, len(TOKENS)),
    }
    return dict(nn.ModuleDict(layers).named_parameters())


def count_features(words: Sequence[Sequence[int]]) -> Tensor:
    """What the encoder reads of some words of ids: their pairs, their letters and their lengths."""
    found = []
    for word in words:
        plain = [0, *(_PLAIN_IDS[token] for token in word), 0]
        found += [first * (len(PLAIN) + 1) + second for first, second in pairwise(plain)]
        found += [_PAIRS + token for token in word]
        found.append(_PAIRS + len(TOKENS) + min(len(word), LONGEST))
    return torch.bincount(torch.tensor(found), minlength=_FEATURES).float()


def encode_styles(weights: Weights, counts: Tensor, examples: Tensor) -> Tensor:
    """[S, features], [S] -> [S, STYLE]. The number of examples says how far to trust them."""
    examples = examples[:, None]
    shares = (counts / examples).sqrt()  # the root lets a rare pair be heard
    hidden = _linear(torch.cat([shares, examples.rsqrt()], dim=1), weights, "encoder.0")
    return _linear(functional.gelu(hidden), weights, "encoder.2")


def surprise(
    weights: Weights,
    words: Sequence[Tensor],
    styles: Tensor,
    dropout: Callable[[Tensor], Tensor] | None = None,
) -> Tensor:
    """The summed NLL of words of ids, each ending in a boundary, in styles [B or 1, STYLE]."""
    targets = pad_sequence(list(words), padding_value=_PADDING)  # [T, B]
    previous = targets.roll(1, dims=0).clamp(min=0)  # the first token follows a boundary
    styles = styles.expand(*targets.shape, STYLE)
    embedded = functional.embedding(previous, weights["embedding.weight"])
    blank = torch.zeros(1, len(words), WIDTH)
    lstm = [weights[f"lstm.{name}"] for name in _LSTM_WEIGHTS]
    states, _, _ = torch.lstm(
        torch.cat([embedded, styles], dim=2),
        (blank, blank),
        lstm,
        has_biases=True,
        num_layers=1,
        dropout=0.0,
        train=True,
        bidirectional=False,
        batch_first=False,
    )
    if dropout:
        states = dropout(states)
    logits = _linear(torch.cat([states, styles], dim=2), weights, "output").float()
    return functional.cross_entropy(
        logits.flatten(0, 1), targets.flatten(), ignore_index=_PADDING, reduction="sum"
    )


def _linear(x: Tensor, weights: Weights, layer: str) -> Tensor:
    return functional.linear(x, weights[f"{layer}.weight"], weights[f"{layer}.bias"])
