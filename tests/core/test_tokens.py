"""Tokens of several letters: between dots, declared as segments, or with IPA's marks."""

import re

import pytest

from bigram_gui import BigramError
from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.progress import finish
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.kinds.counts import Counts
from tests.helpers import dataset_of, draw, project_of, round_trip

DOTTED = ["b.l.i.k", "sh.i.p", "b.i.th", "k.l.i.p"]
WELSH = ["angel", "llong", "nant", "gwyn", "lleng", "golan"]
IPA = ["kʰaːlo", "taːmi", "pʰelu", "kʷaʃi"]


def fitted(words, **spelling):
    return finish(Counts().fit(dataset_of(words, **spelling)))


@pytest.mark.parametrize(
    ("spelling", "typed", "tokens"),
    [
        (Spelling("dots"), " .B.l..i sh.", "b l i sh"),
        (Spelling(segments="NG, wh"), "Whangnga", "wh a ng ng a"),
        (Spelling(segments="dz,dzs,zs"), "dzsadzazs", "dzs a dz a zs"),
        (Spelling(segments="n',(a"), "n'(a(", "n' (a ("),
        (Spelling(join_marks=True), "ˈkʷʰaːⁿdatʼ˥", "ˈ kʷʰ aː ⁿd a tʼ ˥"),
        (Spelling(join_ties=True, join_marks=True, segments="aɪ"), "t͡ʃʰaɪː", "t͡ʃʰ aɪː"),
        (Spelling(), "kʰaː", "k ʰ a ː"),  # as earlier saved work has it
    ],
)
def test_what_a_token_is(spelling, typed, tokens):
    word = spelling.clean(typed)
    assert (spelling.split(word), spelling.join(tokens.split())) == (tokens.split(), word)
    distinct, indices = spelling.split_all([word])
    assert [distinct[index] for index in indices] == [*tokens.split(), "\n"]


def test_the_order_of_dotted_symbols_counts():
    model = fitted(DOTTED, tokens="dots").model
    blik, bilk, spaced = (score_word(model, w).nll for w in ("b.l.i.k", "b.i.l.k", "b l i k"))
    assert blik == spaced < bilk
    assert model.vocabulary.label([0, model.vocabulary.ids["sh"]]) == ". sh"
    with pytest.raises(BigramError, match="symbols with dots between them"):
        score_word(model, "blik")


@pytest.mark.parametrize(
    ("words", "spelling", "filters", "shape"),
    [
        (DOTTED, {"tokens": "dots"}, {"template": "sh.V.C"}, "sh i .+"),
        (DOTTED, {"tokens": "dots"}, {"ends_with": "i.th", "max_length": 3}, r"(\w+ )?i th"),
        (WELSH, {"segments": "ng,ll"}, {"template": "llVng"}, "ll [aeoyw] ng"),
        (WELSH, {"segments": "ng,ll"}, {"template": "CC"}, r"\w+ \w+"),
        (WELSH, {"segments": "ng,ll"}, {"starts_with": "l"}, "l( .*)?"),
        (IPA, {"join_marks": True}, {"template": "kʰVːCʷ"}, "kʰ aː kʷ"),
    ],
)
def test_filters_use_the_lists_own_tokens(words, spelling, filters, shape):
    drawn = draw(fitted(words, **spelling), count=200, seed=1, **filters).words
    assert len(drawn) == 200
    assert all(re.fullmatch(shape, " ".join(Spelling(**spelling).split(word))) for word in drawn)


def test_a_letter_that_stands_only_in_a_segment_is_explained():
    with pytest.raises(BigramError, match="only inside “wh”"):
        score_word(fitted(["whare"], segments="wh").model, "hare")


def test_saved_work_keeps_its_segments(tmp_path):
    before = fitted(WELSH, segments="ng,ll")
    after = round_trip(project_of(before), tmp_path / "a.bigram").chosen.current
    assert score_word(after.model, "llang").nll == score_word(before.model, "llang").nll
    assert after.model.vocabulary.spelling.split("llang") == ["ll", "a", "ng"]
