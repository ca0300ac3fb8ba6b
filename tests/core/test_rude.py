import pytest

from bigram_gui.core.text.rude import is_rude


@pytest.mark.parametrize(
    "word",
    ["ass", "Fuckwell", "mashitel", "Little Arse", "Sexara", "Fück", "Ana-L", "Пиздоград", "merde"],
)
def test_rude_words_are_caught_whole_inside_and_in_other_languages(word):
    assert is_rude(word)


@pytest.mark.parametrize("word", ["raped", "anuses", "pukes", "pricks"])
def test_their_plain_inflections_are_too(word):
    assert is_rude(word)


@pytest.mark.parametrize(
    "word",
    [
        *("Cassandra", "Essex", "Scunthorpe", "Hancock", "Yamashita", "Analia", "Silvanus"),
        *("Cumbria", "Titania", "Bassford", "Grapeton", "therapist", "Fukuoka", "Мария", ""),
    ],
)
def test_innocent_words_pass(word):
    assert not is_rude(word)


@pytest.mark.parametrize(
    "phrase",
    ["The Blow Job Inn", "Dalion (Arse)", "The Wanker's Rest", "North Balls", "The Two Bastards"],
)
def test_a_rude_word_is_caught_within_a_phrase(phrase):
    assert is_rude(phrase)
    assert is_rude("the jolly wanker", phonemes=True)


def test_phonemes_are_judged_as_whole_words():
    assert is_rude("SH IH T", phonemes=True)
    assert not is_rude("SH IH P", phonemes=True)
    assert not is_rude("B AH T", phonemes=True)  # also "but"
