from itertools import product

import numpy as np
import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.automata import anything, intersect
from bigram_gui.core.sampling.patterns import Unsupported, matching
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.core.text.vocabulary import Vocabulary

LETTERS = Vocabulary(("", "-", "a", "b", "é"), Spelling())
PHONEMES = Vocabulary(("", "A", "AB", "B", "É1"), Spelling("spaces", keep_case=True))
IDS = np.array(
    [[*word, *[0] * (5 - n)] for n in range(1, 5) for word in product([1, 2, 3, 4], repeat=n)]
)

atoms = st.sampled_from(
    [*"abAÉ. -]}", "[^a]", "[]a-b]", "[[:alpha:]-]", r"\w", r"\W", r"\d", r"\-", r"\p{L}", r"\xe9"]
)
repeats = st.sampled_from(["*", "+", "?", "*?", "{2}", "{,2}", "{1,}", "{1,2}?", "*+"])
patterns = st.recursive(
    atoms | st.sampled_from(["^", "$", r"\b", r"\B", r"\A", r"\Z", r"(.)\1"]),
    lambda inner: (
        st.builds("{}{}{}".format, inner, inner, inner)
        | st.builds("{}|{}".format, inner, inner)
        | st.builds("({}{}){}".format, st.sampled_from(["", "?:"]), inner, repeats)
        | st.builds("{}{}".format, atoms, repeats)
        | st.builds("({}{})".format, st.sampled_from(["?=", "?!", "?<!", "?P<n>"]), inner)
    ),
    max_leaves=7,
)


@settings(max_examples=150)
@given(patterns, st.sampled_from([LETTERS, PHONEMES]))
def test_the_automaton_agrees_with_the_regex_module(text, vocabulary):
    try:
        pattern = regex.compile(text, regex.IGNORECASE)
    except regex.error:  # a reference to a group that is still open
        return
    automaton, loose = finish(matching(pattern, vocabulary))
    passes = finish(intersect(anything(5), automaton)).passes(IDS)
    matches = np.array([bool(pattern.search(vocabulary.label(ids[ids > 0]))) for ids in IDS])
    assert passes[matches].all()
    assert loose or not passes[~matches].any()


@pytest.mark.parametrize("text", ["(?i)a", "(?:ab){e<=1}", r"\X", "(?>a)b", "a(*SKIP)b", r"a\K"])
def test_rare_syntax_is_not_guessed_at(text):
    with pytest.raises(Unsupported):
        finish(matching(regex.compile(text), LETTERS))
