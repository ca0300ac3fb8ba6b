"""The public names. A program that uses them must keep working."""

import pytest
from pytest import approx

import bigram_gui as bg
from tests.helpers import INPUTS


def test_the_public_names():
    recipes = {"Counts", "Neural", "KneserNey", "MLP", "Blend"}
    others = {"load_words", "fit", "open_models", "Words", "FittedModel", "Score", "BigramError"}
    assert set(bg.__all__) == recipes | others


def test_the_lesson_in_four_lines(tmp_path):
    model = bg.fit(bg.load_words())
    assert (model.name, model.validation_nll) == ("Counts, k = 1", None)
    assert model.train_nll == approx(2.454854, abs=1e-6)
    assert model.sample(2) == ["junide", "janasah"]
    model.save(tmp_path / "m.bigram")
    (opened,) = bg.open_models(str(tmp_path / "m.bigram"))
    score = opened.score("Emma")
    assert score == model.score("emma") == bg.Score("emma", approx(score.total / 5), score.total)


def test_words_come_from_a_file_or_a_list():
    assert bg.load_words(["Name", "a, b"]).words == ["name", "a, b"]
    assert bg.load_words(INPUTS / "capitals-bom-crlf.txt", keep_case=True).words[0] == "Nora"
    assert "header" in bg.load_words(INPUTS / "one-column-header.csv").notes[0]
    assert bg.fit(bg.load_words(holdout_seed=1), bg.KneserNey(context=2)).validation_nll < 2.3


def test_trouble_warns_and_mistakes_raise():
    words = bg.load_words(["anna", "ava", "emma"])
    with pytest.warns(UserWarning, match="swings"):
        bg.fit(words, bg.Neural(learning_rate=50))
    with pytest.warns(UserWarning, match="Found 3 of 5"):
        bg.fit(words, bg.Counts(context=4, smoothing=0)).sample(5, unique=True)
    with pytest.raises(bg.BigramError, match="too small to split"):
        bg.fit(words, bg.MLP())
