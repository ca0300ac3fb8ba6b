"""Byte-pair encoding, as in GPT's tokenizer: a common pair of tokens becomes one new token."""

import numpy as np

from bigram_gui.core.arrays import Ints, rank
from bigram_gui.core.errors import require_range
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.vocabulary import BOUNDARY, Pair, Vocabulary, merge_pair

MAX_MERGES = 1000


def commonest_pairs(corpus: Corpus, vocabulary: Vocabulary, times: int) -> Task[list[Pair]]:
    """Find the commonest pair and merge it, so many times or until no pair is left."""
    require_range("The number of merges", times, 0, MAX_MERGES, whole=True)
    stream, pairs = corpus.stream, []
    tokens = list(vocabulary.tokens)  # new ones go at the end, until all are known
    for done in range(times):
        yield Progress("Merging pairs", done, times)
        word_of = np.cumsum(stream[:-1] == BOUNDARY) - 1
        inside = (stream[:-1] != BOUNDARY) & (stream[1:] != BOUNDARY)
        keys: Ints = stream[:-1][inside].astype(np.int64) * len(tokens) + stream[1:][inside]
        distinct, places = rank(keys, len(tokens) ** 2)
        counts = np.bincount(places, corpus.weights[word_of[inside]])
        if not counts.any():
            break
        first, second = divmod(int(distinct[counts.argmax()]), len(tokens))
        pairs.append((tokens[first], tokens[second]))
        if (new := vocabulary.joined(pairs[-1])) not in tokens:
            tokens.append(new)
        stream = merge_pair(stream, first, second, tokens.index(new))
    return pairs
