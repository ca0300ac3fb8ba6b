"""How like a word an item is: the mean of three standard scores, with no fitted weight.

They are for minus the mean NLL under Kneser-Ney with context 2, minus OLD20, and
log(1 + neighbours). Each is measured from the mean of the lexicon's own words, in their standard
deviation among words of one length. Across lengths, OLD20's would mostly measure length.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Floats, Ints
from bigram_gui.core.measures.neighbours import Neighbourhoods, Neighbours
from bigram_gui.core.measures.scoring import word_totals
from bigram_gui.core.models.kneser_ney import estimate_kneser_ney
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.ngrams import count_ngrams
from bigram_gui.core.progress import Task
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.vocabulary import BOUNDARY, Vocabulary

CONTEXT = 2
STANDARD_WORDS = 500  # evenly spaced in the sorted lexicon
_ANY_OTHER = "\U0010ffff"  # one more token, never seen, stands for each that the lexicon lacks


@dataclass(frozen=True, eq=False)
class Wordlikeness:
    model: Model
    means: Floats  # [3]. OLD20's is NaN in a list too short to have one, and it is left out
    deviations: Floats  # [3]

    def score(self, words: Sequence[str], around: Neighbourhoods) -> Task[Floats]:
        terms, _ = yield from _terms(self.model, words, around)
        scores: Floats = np.nanmean((terms - self.means) / self.deviations, axis=1)
        return scores


def standardise(types: Dataset, neighbours: Neighbours) -> Task[Wordlikeness]:
    """`types` holds each of the lexicon's words once."""
    vocabulary = Vocabulary((*types.vocabulary.tokens, _ANY_OTHER), types.vocabulary.spelling)
    ngrams = yield from count_ngrams(types.whole, len(vocabulary), CONTEXT)
    model = yield from estimate_kneser_ney(vocabulary, ngrams)
    words = sorted(types.whole.words)
    places = np.linspace(0, len(words) - 1, min(len(words), STANDARD_WORDS)).round()
    words = [words[int(place)] for place in places]
    terms, lengths = yield from _terms(model, words, (yield from neighbours.around(words)))
    apart = terms.copy()
    for length in np.unique(lengths):
        apart[lengths == length] -= terms[lengths == length].mean(axis=0)
    deviations = apart.std(axis=0)
    return Wordlikeness(model, terms.mean(axis=0), np.where(deviations > 1e-9, deviations, 1))


def _terms(model: Model, words: Sequence[str], around: Neighbourhoods) -> Task[tuple[Floats, Ints]]:
    """[words, 3], and each word's length."""
    ids, split = model.vocabulary.ids, model.vocabulary.spelling.split
    stream = [BOUNDARY]
    for word in words:
        stream += [*(ids.get(token, ids[_ANY_OTHER]) for token in split(word)), BOUNDARY]
    corpus = Corpus(words, np.array(stream), np.ones(len(words)))
    nll = (yield from word_totals(model, corpus)) / corpus.steps
    return np.column_stack([-nll, -around.old20, np.log1p(around.counts)]), corpus.steps - 1
