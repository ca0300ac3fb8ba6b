"""One or more styles as a single model, with all that a new name is judged by."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from bigram_gui.core.errors import BigramError
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.starter import share_of
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset, WordList, build_dataset
from bigram_gui.names.capitals import Capitals
from bigram_gui.names.pool import Expert, pool, with_tokens_of
from bigram_gui.names.style import Examples, Style

Weighted: TypeAlias = tuple[Examples, float]

_EXAMPLES = 1000
_LEAST_SHARED = 0.2  # of a list's letters, which another must have for the two to mix


@dataclass(frozen=True, eq=False)
class StyleMix:
    """The styles of some lists as one model, with the words and capitals that go with it."""

    model: Model
    styles: list[Style]
    dataset: Dataset  # the words of all the lists, in the model's vocabulary
    examples: list[str]  # of those words, from each list as its weight asks
    shortest: int
    longest: int
    capitals: Capitals


def blend_styles(lists: Sequence[Weighted], asked: str = "") -> Task[StyleMix]:
    """Mix the lists' styles by their weights. `asked` holds the tokens that filters ask for."""
    total = sum(weight for _, weight in lists)
    styles, experts, examples, spelt, lengths = [], [], [], [], []
    for each, weight in lists:
        share, whole = weight / total, each.dataset.whole
        styles.append((yield from each.style()))
        experts += [Expert(expert.model, expert.weight * share) for expert in styles[-1].experts]
        examples += spread(whole.words, share)
        lengths += [int(whole.steps.min()) - 1, int(whole.steps.max()) - 1]
        if len(lists) == 1:
            spelt = each.spelt
        elif any(word != word.lower() for word in each.spelt):  # a list without has no opinion
            spelt += spread(each.spelt, share)
    _check_alphabets([each.dataset for each, _ in lists], styles)
    model = with_tokens_of(asked, pool(experts))
    dataset, spelling = lists[0][0].dataset, model.vocabulary.spelling
    if len(lists) > 1:
        words = [word for each, _ in lists for word in each.dataset.whole.words]
        dataset = yield from build_dataset(WordList(words), spelling)
    dataset = dataset.in_vocabulary(model.vocabulary)
    capitals = Capitals(spelt, spelling)
    return StyleMix(model, styles, dataset, examples, min(lengths), max(lengths), capitals)


def spread(words: Sequence[str], share: float) -> list[str]:
    """Evenly spaced words, as many as the share asks. They repeat in a short list."""
    count = max(1, round(share * _EXAMPLES))
    return [words[index] for index in (np.arange(count) * len(words) // count).tolist()]


def _check_alphabets(datasets: Sequence[Dataset], styles: Sequence[Style]) -> None:
    if len({dataset.vocabulary.spelling.tokens for dataset in datasets}) > 1:
        raise BigramError(
            "These lists are split into tokens in different ways, so their styles cannot be "
            "blended. Join the lists instead, which takes a part from each."
        )
    for dataset in datasets:
        for style in styles:
            if share_of(dataset, style.experts[0].model.vocabulary.ids.get) < _LEAST_SHARED:
                raise BigramError(
                    "These lists have too few letters in common for their styles to be blended. "
                    "Join the lists instead, which takes a part from each."
                )
