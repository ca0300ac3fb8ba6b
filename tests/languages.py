"""What is read and learnt of a language is the same every time, so the tests share it."""

from functools import cache, lru_cache

import pytest

from bigram_gui.core.text import languages
from bigram_gui.study import dictionaries
from bigram_gui.study.pseudowords import matching, real_words


def remembering(learn, key):
    """A task that learns from some words only once, for each `key` of its other arguments."""
    results = {}

    def task(words, *others):
        if (asked := (hash(tuple(words)), key(*others))) not in results:
            results[asked] = yield from learn(words, *others)
        return results[asked]

    return task


@pytest.fixture(scope="session", autouse=True)
def remembered_languages():
    """The app itself forgets these, to save memory."""
    read_bands = languages._bands
    common_bands = cache(lambda language: [*read_bands(language, "small")])

    def bands(language, size):
        return common_bands(language) if size == "small" else read_bands(language, size)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(languages, "_bands", bands)
        patch.setattr(dictionaries, "all_words", lru_cache(3)(languages.all_words))
        patch.setattr(real_words, "_endings", remembering(real_words._endings, tuple))
        sayable = remembering(matching.learn_sayable, lambda *others: others)
        patch.setattr(matching, "learn_sayable", sayable)
        yield
