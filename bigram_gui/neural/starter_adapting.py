"""Adapt the pretrained starter to a list: read off its style, then take a few small steps."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor

from bigram_gui.core.arrays import log
from bigram_gui.core.models.starter import StarterModel, plain_letter, starter_vocabulary
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.vocabulary import Vocabulary
from bigram_gui.neural.batches import Dropout
from bigram_gui.neural.optimisers import AdamW
from bigram_gui.neural.starter import (
    EMBEDDING,
    IDS,
    WIDTH,
    Weights,
    count_features,
    encode_styles,
    surprise,
)
from bigram_gui.neural.threads import one_thread
from bigram_gui.paths import DATA

STYLE_RATE, NETWORK_RATE, DROPOUT = 0.02, 7e-4, 0.25
_WORDS_A_STEP = 48
_MOST_EXAMPLES = 120  # the most that the encoder was shown in pretraining
_TOKENS_A_WORD = 40  # a longer word is cut, so that one step is always quick


@cache
def _pretrained() -> Weights:
    stored = load_file(DATA / "starter.safetensors")
    return {name: tensor.float() for name, tensor in stored.items()}


def adapt_starter(dataset: Dataset, steps: int, seed: int) -> Task[StarterModel]:
    """It learns from the dataset's training words."""
    vocabulary = starter_vocabulary(dataset.vocabulary)
    train = dataset.in_vocabulary(vocabulary).train
    chance = np.random.default_rng(seed % 2**64)
    known = [_known_id(token) for token in vocabulary.tokens]
    with one_thread():
        weights = _in_vocabulary(vocabulary, known, train)

    examples = [[known[i] for i in word[:-1]] for word in _some(train, 2000, chance)]
    trusted = min(len(examples), _MOST_EXAMPLES)
    counts = count_features(examples) * trusted / len(examples)
    with one_thread():
        style = encode_styles(_pretrained(), counts[None], torch.tensor([trusted]))

    dropout = Dropout(DROPOUT, 0, chance)
    quick = AdamW([style.requires_grad_()], decay=0.0)
    slow = AdamW([weight.requires_grad_() for weight in weights.values()], decay=0.0)
    for step in range(steps):
        yield Progress("Learning the list's style", step, steps)
        words = [torch.tensor(word) for word in _some(train, _WORDS_A_STEP, chance)]
        ease = min(1.0, 2 * (1 - step / steps))
        with one_thread(), torch.enable_grad():
            loss = surprise(weights, words, style, dropout) / sum(map(len, words))
            torch.autograd.backward(loss)
            quick.step(STYLE_RATE * ease)
            slow.step(NETWORK_RATE * ease)
    return _with_style_folded_in(vocabulary, weights, style)


def _known_id(token: str) -> int:
    """The pretrained token that stands in: `ǎ` starts as `a`, and a digit as a hyphen."""
    return IDS[token] if token in IDS else IDS[plain_letter(token) or "-"]


def _in_vocabulary(
    vocabulary: Vocabulary, known: Sequence[int], train: Corpus
) -> dict[str, Tensor]:
    """A copy of the weights that adapt, with one row for each of the vocabulary's tokens."""
    weights = {name: w.clone() for name, w in _pretrained().items() if "encoder" not in name}
    for name in ("embedding.weight", "output.weight", "output.bias"):
        weights[name] = weights[name][list(known)]
    # Tokens with the same stand-in share its probability, as often as the list has each.
    counts = np.bincount(train.targets, minlength=len(vocabulary)) + 0.5
    shares = counts / np.bincount(known, counts)[list(known)]
    weights["output.bias"] += torch.from_numpy(log(shares)).float()
    return weights


def _some(corpus: Corpus, most: int, chance: np.random.Generator) -> list[list[int]]:
    """All the words if they are few and count alike, else a draw by weight. Boundaries follow."""
    chosen = np.flatnonzero(corpus.weights)
    if len(chosen) > most or np.ptp(corpus.weights[chosen]):
        chosen = chance.choice(len(corpus), most, p=corpus.weights / corpus.weights.sum())
    spans = zip(corpus.starts[chosen] + 1, corpus.starts[chosen + 1], strict=True)
    return [[*corpus.stream[start:end][:_TOKENS_A_WORD].tolist(), 0] for start, end in spans]


def _with_style_folded_in(vocabulary: Vocabulary, adapted: Weights, style: Tensor) -> StarterModel:
    """The style is the same at every step, so what it adds to a layer is a bias."""
    w = {name: tensor.detach().numpy() for name, tensor in adapted.items()}
    vector = style.detach().numpy()[0]
    from_token, from_style = np.hsplit(w["lstm.weight_ih_l0"], [EMBEDDING])
    out_of_state, out_of_style = np.hsplit(w["output.weight"], [WIDTH])
    weights = {
        "embedding.weight": w["embedding.weight"],
        "input.weight": from_token,
        "input.bias": w["lstm.bias_ih_l0"] + from_style @ vector,
        "state.weight": w["lstm.weight_hh_l0"],
        "state.bias": w["lstm.bias_hh_l0"],
        "output.weight": out_of_state,
        "output.bias": w["output.bias"] + out_of_style @ vector,
    }
    return StarterModel(vocabulary, {name: array.copy() for name, array in weights.items()})
