"""One or more styles as a single model, with the words that it must not copy."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.starter import plain_letter
from bigram_gui.core.progress import Task
from bigram_gui.core.sampling.names.borrowing import with_tokens_of
from bigram_gui.core.sampling.names.capitals import Capitals
from bigram_gui.core.sampling.names.choosing import Ids, Name
from bigram_gui.core.sampling.names.flaws import Flaws
from bigram_gui.core.sampling.names.pool import Echo, Voice, pool
from bigram_gui.core.sampling.names.style import Style
from bigram_gui.core.text.dataset import Dataset, WordList, build_dataset
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.core.text.vocabulary import Vocabulary

Weighted: TypeAlias = tuple[Style, float]

_EXAMPLES = 1000
_LEAST_SHARED = 0.2  # of a list's letters, which another must have for the two to mix


@dataclass(frozen=True, eq=False)
class Blend:
    model: Model
    dataset: Dataset  # the words of all the lists, in the model's vocabulary
    examples: list[Name]  # of those words, from each list as its weight asks
    shortest: int
    longest: int
    capitals: Capitals
    liked: Ids
    has_a_network: bool

    @cached_property
    def flaws(self) -> Flaws:
        lengths = [len(example.ids) for example in self.examples]
        return Flaws((example.word for example in self.examples), lengths)


def blend_styles(styles: Sequence[Weighted], like: str, asked: str = "") -> Task[Blend]:
    """`asked` holds the tokens that the filters ask for."""
    _check_alphabets([style for style, _ in styles])
    total = sum(weight for _, weight in styles)
    shares = [(style, weight / total) for style, weight in styles]
    voices = [Voice(v.model, v.weight * share) for style, share in shares for v in style.voices]
    model = pool(voices)
    if liked := _liked_ids(like, model.vocabulary):
        model = pool([*voices, Voice(Echo(model.vocabulary, liked), 1.0)])
    model = with_tokens_of(asked, model)
    vocabulary = model.vocabulary

    dataset = styles[0][0].dataset
    if len(styles) > 1:
        words = [word for style, _ in styles for word in style.dataset.whole.words]
        dataset = yield from build_dataset(WordList(words), vocabulary.spelling)
    examples: list[Name] = []
    spelt: list[str] = []
    lengths = []
    for style, share in shares:
        whole = style.dataset.whole
        used = np.flatnonzero(whole.weights)
        lengths += [int(whole.steps[used].min()) - 1, int(whole.steps[used].max()) - 1]
        for index in used[_spread(len(used), share)].tolist():
            word = whole.words[index]
            examples.append(Name(word, tuple(vocabulary.encode(word))))
        if len(styles) == 1:
            spelt = style.spelt
        elif any(word != word.lower() for word in style.spelt):  # a list without has no opinion
            spelt += [style.spelt[index] for index in _spread(len(style.spelt), share)]
    return Blend(
        model,
        dataset.in_vocabulary(vocabulary),
        examples,
        min(lengths),
        max(lengths),
        Capitals(spelt, vocabulary.spelling),
        _liked_ids(like, vocabulary),
        any(not style.why_counts for style, _ in styles),
    )


def _liked_ids(like: str, vocabulary: Vocabulary) -> Ids:
    """As near as the vocabulary comes: Éowyn is read as eowyn, and a stray token is skipped."""
    tokens = vocabulary.spelling.split(vocabulary.spelling.clean(like))
    if len(tokens) > MAX_WORD_TOKENS:
        raise BigramError(f"The name to be like is over the limit of {MAX_WORD_TOKENS} tokens.")
    nearest = [token if token in vocabulary.ids else plain_letter(token) for token in tokens]
    ids = tuple(vocabulary.ids[token] for token in nearest if token and token in vocabulary.ids)
    if len(ids) < len(tokens) / 2:
        raise BigramError(f"No name can be like {quoted(like)}: {vocabulary.unknown_in(tokens)}")
    return ids


def _spread(size: int, share: float) -> list[int]:
    """Evenly spaced indices, as many as the share asks. They repeat in a short list."""
    count = max(1, round(share * _EXAMPLES))
    return [index * size // count for index in range(count)]


def _check_alphabets(styles: Sequence[Style]) -> None:
    if len({style.dataset.vocabulary.spelling.tokens for style in styles}) > 1:
        raise BigramError(
            "These lists are split into tokens in different ways, so their styles cannot be "
            "mixed. Join a part from each instead."
        )
    for style in styles:
        tokens, counts = style.dataset.vocabulary.tokens[1:], style.dataset.frequencies[1:]
        for other in styles:
            known = other.voices[0].model.vocabulary.ids
            shared = counts[[token in known for token in tokens]].sum() / counts.sum()
            if shared < _LEAST_SHARED:
                raise BigramError(
                    "These lists have too few letters in common for their styles to be mixed. "
                    "Join a part from each instead."
                )
