"""What is read and learnt of a language is the same every time, so the tests share it."""

from functools import cache, lru_cache

import pytest

from bigram_gui.core.text import languages
from bigram_gui.study import dictionaries
from bigram_gui.study.pseudowords import matching, real_words


def remembering(work, key):
    """A task that does its work only once for each `key` of its arguments."""
    results = {}

    def task(*arguments):
        if (asked := key(*arguments)) not in results:
            results[asked] = yield from work(*arguments)
        return results[asked]

    return task


def by_words(words, *others):
    return hash(tuple(words)), others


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
        for module, name, key in (
            (dictionaries, "_english_sounds", tuple),
            (real_words, "_endings", by_words),
            (matching, "learn_sayable", by_words),
        ):
            patch.setattr(module, name, remembering(getattr(module, name), key))
        yield
