"""The matched words of a study that was saved in format 3, which did not store them.

They are chosen once more with that release's lexicons and wordlikeness, and are stored from then
on. Nothing else uses this module, and nothing in it may change.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bigram_gui.core.arrays import Floats, Ints
from bigram_gui.core.measures.scoring import word_totals
from bigram_gui.core.models.kneser_ney import estimate_kneser_ney
from bigram_gui.core.models.ngrams import count_ngrams
from bigram_gui.core.progress import Task
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.reading import Source
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.core.text.vocabulary import BOUNDARY, Vocabulary
from bigram_gui.files.lists.built_in import BuiltIn
from bigram_gui.files.lists.loading import load
from bigram_gui.project.edits import new_list
from bigram_gui.project.picks import Pick, Picks
from bigram_gui.project.project import Project
from bigram_gui.project.study_requests import chosen_model
from bigram_gui.study.matched_lists import match_words
from bigram_gui.study.study_lexicon import StudyLexicon, built_in_lexicon

_LINES = {"english": 40_483, "phonemes": 36_273}  # before the swear words were added
_LATER_LETTERS = set("'·\u200cΐΰ")  # the frequency lists had no word with one of these
_ANY_OTHER = "\U0010ffff"  # one more token, never seen, stood for each that the lexicon lacks


class _EarlierLexicon(StudyLexicon):
    def respelt(self, typed: str) -> str:
        return typed.replace("ß", "ss")

    def values(self, words: Sequence[str], names: Sequence[str]) -> Task[dict[str, Floats]]:
        values = yield from super().values(words, names)
        if "wordlikeness" in names:
            values["wordlikeness"] = yield from self._earlier_wordlikeness(words)
        return values

    def _earlier_wordlikeness(self, typed: Sequence[str]) -> Task[Floats]:
        """Each term was standardised on 500 words, with their pooled within-length deviation."""
        types = yield from self.types()
        vocabulary = Vocabulary((*types.vocabulary.tokens, _ANY_OTHER), self.spelling)
        ngrams = yield from count_ngrams(types.whole, len(vocabulary), 2)
        model, ids = (yield from estimate_kneser_ney(vocabulary, ngrams)), vocabulary.ids

        def terms(words: list[str]) -> Task[tuple[Floats, Ints]]:
            stream = [BOUNDARY]
            for tokens in map(self.spelling.split, words):
                stream += [*(ids.get(token, ids[_ANY_OTHER]) for token in tokens), BOUNDARY]
            corpus = Corpus(words, np.array(stream), np.ones(len(words)))
            nll = (yield from word_totals(model, corpus)) / corpus.steps
            around = yield from self.neighbours.around(words)
            return np.column_stack([-nll, -around.old20, np.log1p(around.counts)]), corpus.steps

        words = sorted(types.whole.words)
        places = np.linspace(0, len(words) - 1, min(len(words), 500)).round()
        own, lengths = yield from terms([words[int(place)] for place in places])
        apart = own.copy()
        for length in np.unique(lengths):
            apart[lengths == length] -= own[lengths == length].mean(axis=0)
        deviations = np.where(apart.std(axis=0) > 1e-9, apart.std(axis=0), 1)
        items, _ = yield from terms([self.key_of(word) or _ANY_OTHER for word in typed])
        scores: Floats = np.nanmean((items - own.mean(axis=0)) / deviations, axis=1)
        return scores


def earlier_source(built_in: BuiltIn, key: str) -> Source:
    """A built-in lexicon without the words that it has gained since."""
    source = built_in.source()
    lines = source.data.decode().splitlines(keepends=True)[: _LINES.get(key)]
    return replace(source, data="".join(filter(_LATER_LETTERS.isdisjoint, lines)).encode())


def words_as_saved(project: Project, pool: Sheet) -> Task[tuple[Pick, ...]]:
    """The matched words that the project showed when it was saved."""
    study = project.study
    if not (words := project.find(study.lexicon)):
        built_in = built_in_lexicon(project)
        source = earlier_source(built_in, study.lexicon)
        words = yield from new_list(*(yield from load(source, built_in.options)))
    lexicon, seed = _EarlierLexicon(words, chosen_model(project)), study.shared.seed
    made = yield from match_words(lexicon, pool, study.design, seed, Picks(), allow_shared=True)
    return made.offer
