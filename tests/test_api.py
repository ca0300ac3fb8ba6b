"""The public names. A program that uses them must keep working."""

import numpy as np
import pytest
import torch
from pytest import approx

import bigram_gui as bg
from tests.helpers import INPUTS


def test_the_public_names():
    recipes = {"Counts", "Neural", "KneserNey", "MLP", "Blend", "RNN", "Starter", "Transformer"}
    recipes |= {"Own", "WaveNet"}
    others = {"load_words", "fit", "open_models", "Words", "FittedModel", "Score", "BigramError"}
    course = {"sweep", "compare", "task"}
    assert set(bg.__all__) == recipes | others | {
        "make_names",
        "open_cast",
        "tracery",
        "match",
        "measure",
        "pseudowords",
        *course,
    }


def test_each_public_name_loads():
    assert [getattr(bg, name).__name__ for name in bg.__all__] == bg.__all__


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
    with pytest.warns(UserWarning, match="No word can pass “ends with” and “excludes” together"):
        assert bg.fit(words).sample(5, ends_with="a", excludes="a") == []
    with pytest.raises(bg.BigramError, match="too small to split"):
        bg.fit(words, bg.MLP())


def test_numpy_numbers_are_numbers(tmp_path):
    words = bg.load_words(
        np.array([a + b for a in "abcd" for b in "abc"]), holdout_seed=np.int32(1)
    )
    model = bg.fit(words, bg.Counts(context=np.int64(2), smoothing=np.float32(0.5)))
    model.save(tmp_path / "m.bigram")
    (opened,) = bg.open_models(tmp_path / "m.bigram")
    assert opened.name == "Counts, context 2, k = 0.5"
    drawn = opened.sample(np.uint8(3), seed=np.int64(4), top_p=np.float32(0.5), new=np.False_)
    assert drawn == model.sample(3, seed=4, top_p=0.5)


@pytest.mark.parametrize(
    "call",
    [
        lambda _: bg.Counts(context=None),
        lambda _: bg.Counts(smoothing="1"),
        lambda _: bg.Neural(steps=None),
        lambda _: bg.MLP(seed=None),
        lambda _: bg.Blend(kneser_ney=None),
        lambda _: bg.fit(None),
        lambda _: bg.fit(bg.load_words(["a"]), bg.Counts),
        lambda _: bg.load_words(["a", None]),
        lambda _: bg.open_models(None),
        lambda model: model.sample(None),
        lambda model: model.sample(seed=None),
        lambda model: model.sample(unique=None),
        lambda model: model.sample(starts_with=None),
        lambda model: model.score(None),
        lambda model: model.save(None),
    ],
)
def test_a_wrong_none_is_a_bigram_error(call):
    model = bg.fit(bg.load_words(["anna"]))
    with pytest.raises(bg.BigramError):
        call(model)


def test_training_leaves_the_callers_thread_count():
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    bg.fit(bg.load_words(["anna"]), bg.Neural(steps=1))
    after = torch.get_num_threads()
    torch.set_num_threads(before)
    assert after == 3


def test_a_column_can_be_given_as_a_number(tmp_path):
    path = tmp_path / "herbs.csv"
    path.write_text("green,rue,3\ngrey,sage,5\n")
    assert bg.load_words(path, column=2, weights=np.int64(3)).words == ["rue", "sage"]
