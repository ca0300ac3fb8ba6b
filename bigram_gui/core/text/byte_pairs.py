"""Byte-pair encoding, as in GPT's tokenizer: a common pair of tokens becomes one new token."""

from collections.abc import Iterable

import numpy as np

from bigram_gui.core.arrays import Ints, rank
from bigram_gui.core.errors import BigramError, require_range
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.vocabulary import BOUNDARY, MAX_TOKENS, Pair, merge_pair

MAX_MERGES = 1000


def merge_commonest(dataset: Dataset, times: int) -> Task[Dataset]:
    """Merge the commonest pair of the training words, so many times or until none is left."""
    require_range("The number of merges", times, 0, MAX_MERGES, whole=True)
    vocabulary, stream, pairs = dataset.vocabulary, dataset.train.stream, []
    tokens = list(vocabulary.tokens)  # new ones go at the end, until all are known
    for done in range(times):
        yield Progress("Merging pairs", done, times)
        word_of = np.cumsum(stream[:-1] == BOUNDARY) - 1
        inside = (stream[:-1] != BOUNDARY) & (stream[1:] != BOUNDARY)
        keys: Ints = stream[:-1][inside].astype(np.int64) * len(tokens) + stream[1:][inside]
        distinct, places = rank(keys, len(tokens) ** 2)
        counts = np.bincount(places, dataset.train.weights[word_of[inside]])
        if not counts.any():
            break
        first, second = divmod(int(distinct[counts.argmax()]), len(tokens))
        pairs.append((tokens[first], tokens[second]))
        if (new := vocabulary.joined(pairs[-1])) not in tokens:
            tokens.append(new)
        stream = merge_pair(stream, first, second, tokens.index(new))
    return (yield from with_merges(dataset, pairs))


def with_merges(dataset: Dataset, pairs: Iterable[Pair]) -> Task[Dataset]:
    """The same words and split, with these pairs merged too. Unknown tokens are passed over."""
    wider = dataset.vocabulary.merging(pairs)
    if len(wider.merges) > MAX_MERGES or len(wider) > MAX_TOKENS + 1:
        raise BigramError(f"A list can have {MAX_MERGES:,} merges and {MAX_TOKENS:,} tokens.")
    if wider == dataset.vocabulary:
        return dataset
    ids = np.array([wider.ids[token] for token in dataset.vocabulary.tokens], dtype=np.uint16)
    streams: list[Ints] = [ids[part.stream] for part in dataset.parts]
    new = wider.merges[len(dataset.vocabulary.merges) :]
    for done, pair in enumerate(new):
        yield Progress("Merging pairs", done, len(new))
        streams = [wider.merged(stream, [pair]) for stream in streams]
    return dataset.recoded(wider, streams)
