"""The same work as a notebook does it, and as other libraries do."""

from itertools import pairwise
from pathlib import Path
from typing import Any

import markovify
import torch
from nltk import lm
from nltk.lm.preprocessing import padded_everygram_pipeline
from torch import Tensor
from torch.nn import functional

from bigram_gui.core.text.dataset import DEFAULT_SEED


def read_pairs(path: Path) -> tuple[list[tuple[int, int]], list[str]]:
    words = path.read_text().splitlines()
    tokens = [".", *sorted(set("".join(words)))]
    index = {token: i for i, token in enumerate(tokens)}
    return [(index[a], index[b]) for word in words for a, b in pairwise(f".{word}.")], tokens


def count_and_score(path: Path) -> tuple[float, Tensor]:
    pairs, tokens = read_pairs(path)
    counts = torch.zeros((len(tokens), len(tokens)), dtype=torch.int32)
    for row, column in pairs:
        counts[row, column] += 1
    probs = (counts + 1) / (counts + 1).sum(dim=1, keepdim=True)
    total = torch.zeros((), dtype=torch.float64)
    for row, column in pairs:
        total += torch.log(probs[row, column])
    return -total.item() / len(pairs), probs


def train_one_hot(path: Path, steps: int) -> list[float]:
    pairs, tokens = read_pairs(path)
    size = len(tokens)
    xs, ys = torch.tensor(pairs).T
    one_hot = functional.one_hot(xs, size).float()
    generator = torch.Generator().manual_seed(DEFAULT_SEED)
    weights = torch.randn((size, size), generator=generator, requires_grad=True)
    losses: list[float] = []
    for _ in range(steps):
        counts = (one_hot @ weights).exp()
        probs = counts / counts.sum(dim=1, keepdim=True)
        loss = -probs[torch.arange(len(ys)), ys].log().mean() + 0.01 * (weights**2).mean()
        weights.grad = None
        loss.backward()  # type: ignore[no-untyped-call]
        assert weights.grad is not None
        weights.data -= 50 * weights.grad
        losses.append(loss.item())
    return losses


def sample_by_multinomial(probs: Tensor, tokens: list[str], count: int) -> list[str]:
    generator, words = torch.Generator().manual_seed(DEFAULT_SEED), []
    for _ in range(count):
        word, token = "", 0
        while token := int(torch.multinomial(probs[token], 1, True, generator=generator).item()):
            word += tokens[token]
        words.append(word)
    return words


def fit_nltk(words: list[str], order: int) -> Any:
    model = lm.Laplace(order) if order == 2 else lm.KneserNeyInterpolated(order)
    model.fit(*padded_everygram_pipeline(order, [list(word) for word in words]))
    return model


def score_nltk(model: Any, words: list[str]) -> list[float]:
    return [model.entropy(pairwise(["<s>", *word, "</s>"])) for word in words]


def fit_markovify(words: list[str]) -> Any:
    return markovify.Chain([list(word) for word in words], state_size=5).compile()


def walks_for_new_words(chain: Any, real: set[str], count: int) -> int:
    """With no smoothing, the chain mostly spells real names, and those are drawn again."""
    found: set[str] = set()
    walks = 0
    while len(found) < count:
        walks += 1
        if (word := "".join(chain.walk())) not in real:
            found.add(word)
    return walks
