"""The user's filters, on texts that were put together and not drawn."""

from collections.abc import Sequence

import numpy as np

from bigram_gui.core.progress import Task
from bigram_gui.core.sampling.draws import Draws
from bigram_gui.core.sampling.filters import Sieve
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.dataset import WordList, build_dataset
from bigram_gui.core.text.rude import is_rude
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS, Spelling
from bigram_gui.project.name_settings import NameSettings


def passing(texts: Sequence[str], settings: NameSettings, spelling: Spelling) -> Task[list[str]]:
    texts = [text for text in texts if settings.allow_rude or not is_rude(text)]
    if not (texts and settings.filtered):
        return texts
    texts = [text for text in texts if len(spelling.split(text)) <= MAX_WORD_TOKENS] or [""]
    words = spelling.clean_all(texts)
    # A letter that no text has is no mistake here. It only means that none passes.
    asked = spelling.split(spelling.fold(settings.tokens_asked_for.replace(",", " ")))
    letters = [token for token in asked if token.strip()]
    dataset = yield from build_dataset(WordList([*words, *letters]), spelling)
    filters = SampleSettings(**settings.filters.changed(min_distance=0).values())
    sieve, longest = Sieve(filters, dataset.vocabulary, dataset), filters.longest
    ids = np.zeros((len(words), dataset.whole.steps.max()), dtype=np.uint16)
    for row, word in enumerate(words):
        tokens = dataset.vocabulary.encode(word)
        if tokens[: len(sieve.prefix)] == sieve.prefix:  # a sieve expects that of every draw
            ids[row, : len(tokens)] = tokens
    too_long = np.count_nonzero(ids, axis=1) > longest
    rows, _ = yield from sieve.sift(Draws(ids, np.zeros(len(ids)), too_long, 0))
    return [texts[row] for row in rows.tolist()]
