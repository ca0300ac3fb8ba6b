"""Adapting the pretrained starter to a list: read off its style, then take a few small steps.

An encoder works the style out from the share of each letter, pair of letters and length among some
examples. It was pretrained together with the starter, by scripts/pretrain_starter.py.
"""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
import torch
from safetensors.numpy import load_file
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from bigram_gui.core.arrays import Tensors, log
from bigram_gui.core.models.starter import PLAIN, is_latin, lent_letter, plain_letter, with_a_to_z
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.neural.adapter import PADDING, build, load_weights, one_thread, seeded, weights_of
from bigram_gui.neural.blueprint import Blueprint
from bigram_gui.neural.network import Network, network_of
from bigram_gui.neural.optimisers import AdamW
from bigram_gui.paths import DATA

ACCENTED = "ßàáâãäåæçèéêëìíîïðñòóôõöøúûüýþāăąćčďđēėęěğīıļľłńņňōőřśşšţťūůűźżžșț"
TOKENS = ("", *PLAIN, *ACCENTED)
IDS = {token: index for index, token in enumerate(TOKENS)}
LONGEST = 24
STYLE_RATE, NETWORK_RATE, DROPOUT = 0.02, 7e-4, 0.25

_SIZES = {"embedding": 48, "width": 320, "style": 48}
_PAIRS = (len(PLAIN) + 1) ** 2
_FEATURES = _PAIRS + len(TOKENS) + LONGEST + 1
_PLAIN_IDS = [IDS[plain_letter(token)] for token in TOKENS]
_WORDS_A_STEP = 48
_MOST_EXAMPLES = 120  # the most that the encoder was shown in pretraining
_TOKENS_A_WORD = 40  # a longer word is cut, so that one step is always quick


def new_encoder() -> nn.Module:
    """Make the untrained network that turns counts of letters into a style."""
    return nn.Sequential(nn.Linear(_FEATURES + 1, 128), nn.GELU(), nn.Linear(128, _SIZES["style"]))


def count_features(words: Sequence[Sequence[int]]) -> Tensor:
    """What the encoder reads of some words of ids: their pairs, their letters and their lengths."""
    found = []
    for word in words:
        plain = [0, *(_PLAIN_IDS[token] for token in word), 0]
        found += [first * (len(PLAIN) + 1) + second for first, second in pairwise(plain)]
        found += [_PAIRS + token for token in word]
        found.append(_PAIRS + len(TOKENS) + min(len(word), LONGEST))
    return torch.bincount(torch.tensor(found), minlength=_FEATURES).float()


def encode_styles(encoder: nn.Module, counts: Tensor, examples: Tensor) -> Tensor:
    """[S, features], [S] -> [S, style]. The number of examples says how far to trust them."""
    examples = examples[:, None]
    shares = (counts / examples).sqrt()  # the root lets a rare pair be heard
    styles: Tensor = encoder(torch.cat([shares, examples.rsqrt()], dim=1))
    return styles


def surprise(starter: nn.Module, words: Sequence[Tensor], styles: Tensor) -> Tensor:
    """The summed NLL of words of ids, each ending in a boundary, in styles [B or 1, style]."""
    targets = pad_sequence(list(words), batch_first=True, padding_value=PADDING)  # [B, T]
    ids = targets.roll(1, dims=1).clamp(min=0)  # the first token follows a boundary
    logits = torch.func.functional_call(starter, {"style": styles}, ids).float()
    return functional.cross_entropy(logits.flatten(0, 1), targets.flatten(), reduction="sum")


@cache
def _pretrained() -> tuple[nn.Module, Tensors]:
    """The encoder, and the starter's weights."""
    stored = {n: w.astype(np.float32) for n, w in load_file(DATA / "starter.safetensors").items()}
    with seeded(0):
        encoder = new_encoder()
    load_weights(encoder, {name: stored.pop(f"encoder.{name}") for name in encoder.state_dict()})
    return encoder.requires_grad_(False), stored


def adapt_starter(dataset: Dataset, steps: int, seed: int, pace: float) -> Task[Network]:
    """Adapt the pretrained starter to the dataset's training words."""
    vocabulary = with_a_to_z(dataset.vocabulary) if is_latin(dataset) else dataset.vocabulary
    train = dataset.in_vocabulary(vocabulary).train
    chance = np.random.default_rng(seed % 2**64)
    known = [_known_id(token) for token in vocabulary.tokens]

    examples = [[known[i] for i in word[:-1]] for word in _some(train, 2000, chance)]
    trusted = min(len(examples), _MOST_EXAMPLES)
    counts = count_features(examples) * trusted / len(examples)
    starter = build(Blueprint("starter.Starter", len(vocabulary), 0, {"dropout": DROPOUT}))
    with one_thread():
        style = encode_styles(_pretrained()[0], counts[None], torch.tensor([trusted]))
        load_weights(starter, _in_vocabulary(known, train) | {"style": style.numpy()})

    weights: dict[str, Tensor] = dict(starter.named_parameters())
    style = weights.pop("style")
    quick, slow = AdamW({"style": style}, decay=0.0), AdamW(weights, decay=0.0)
    for step in range(steps):
        yield Progress("Learning the list's style", step, steps)
        words = [torch.tensor(word) for word in _some(train, _WORDS_A_STEP, chance)]
        ease = pace * min(1.0, 2 * (1 - step / steps))
        with one_thread(), torch.enable_grad():
            with seeded(int(chance.integers(2**32))):
                loss = surprise(starter, words, style) / sum(map(len, words))
            torch.autograd.backward(loss)
            quick.step(STYLE_RATE * ease)
            slow.step(NETWORK_RATE * ease)

    adapted = weights_of(starter)
    blueprint = Blueprint("starter.Starter", len(vocabulary), 0, _SIZES)
    return network_of(vocabulary, blueprint, adapted, 0, sum(w.size for w in adapted.values()))


def _known_id(token: str) -> int:
    """The token that stands in: `ǎ` starts as `a`, `д` as `d`, and a digit as a hyphen."""
    return IDS[token] if token in IDS else IDS[plain_letter(token) or lent_letter(token) or "-"]


def _in_vocabulary(known: list[int], train: Corpus) -> Tensors:
    """The pretrained weights, with one row for each of the list's tokens."""
    weights = dict(_pretrained()[1])
    for name in ("embedding.weight", "output.weight", "output.bias"):
        weights[name] = weights[name][known]
    # Tokens with the same stand-in share its probability, as often as the list has each.
    counts = np.bincount(train.targets, minlength=len(known)) + 0.5
    weights["output.bias"] += log(counts / np.bincount(known, counts)[known])
    return weights


def _some(corpus: Corpus, most: int, chance: np.random.Generator) -> list[list[int]]:
    """All the words if they are few and count alike, else a draw by weight. Boundaries follow."""
    chosen = np.flatnonzero(corpus.weights)
    if len(chosen) > most or np.ptp(corpus.weights[chosen]):
        chosen = chance.choice(len(corpus), most, p=corpus.weights / corpus.weights.sum())
    spans = zip(corpus.starts[chosen] + 1, corpus.starts[chosen + 1], strict=True)
    return [[*corpus.stream[start:end][:_TOKENS_A_WORD].tolist(), 0] for start, end in spans]
