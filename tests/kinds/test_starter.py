import numpy as np
import pytest
import torch

from bigram_gui.core.errors import BigramError
from bigram_gui.core.measures.scoring import mean_nll, score_word
from bigram_gui.core.progress import finish
from bigram_gui.kinds.kneser_ney import KneserNey
from bigram_gui.kinds.starter import Starter, adapt
from bigram_gui.paths import DATA
from tests.helpers import FIXTURES, dataset_in, dataset_of, fit

ELVES = (FIXTURES / "elves.txt").read_text().lower().split()


@pytest.fixture(scope="module")
def fitted():
    return fit(Starter(), dataset_of(ELVES[:30]))


def test_it_predicts_unseen_words_far_better_than_counts(fitted):
    unseen = dataset_of(ELVES[30:]).in_vocabulary(fitted.model.vocabulary).whole

    def loss(recipe):
        return finish(mean_nll(fit(recipe, fitted.dataset).model, unseen))

    counts = min(loss(KneserNey(context=context)) for context in (1, 2, 3))
    assert loss(Starter()) < counts - 0.2
    assert fitted.train_nll < fit(Starter(steps=0), fitted.dataset).train_nll - 0.1


def test_it_takes_letters_that_it_was_not_trained_on():
    words = ["nguyễn", "trần", "đặng", "o'neil", "van der berg", "smith-jones", "st. john"]
    model = fit(Starter(), dataset_of(words)).model
    assert {"ễ", ".", "z"} <= set(model.vocabulary.tokens)
    assert "é" not in model.vocabulary.tokens
    assert score_word(model, "nguyễn").nll < score_word(model, "ngầyzn").nll < np.inf


def test_it_leaves_torch_as_it_was_and_works_where_gradients_are_off():
    before = torch.get_rng_state(), torch.get_num_threads()
    with torch.no_grad():
        finish(adapt(dataset_of(ELVES), steps=1))
    assert torch.equal(torch.get_rng_state(), before[0])
    assert torch.get_num_threads() == before[1]


def test_it_reads_other_alphabets_by_lending_them_latin_letters():
    words = (DATA / "styles" / "russian-men.txt").read_text("utf-8").lower().split()
    given = dataset_of(words[::8])
    known = [word for word in words[1::2] if set(word) <= set(given.vocabulary.tokens)]
    unseen = dataset_of(known).in_vocabulary(given.vocabulary).whole
    starter, counts = fit(Starter(), given), fit(KneserNey(context=2), given)
    assert finish(mean_nll(starter.model, unseen)) < finish(mean_nll(counts.model, unseen)) - 0.3
    opened = finish(starter.recipe.unpack(starter.recipe.pack(starter.model), given))
    assert opened.vocabulary == starter.model.vocabulary == given.vocabulary
    with pytest.raises(BigramError, match="not in an alphabet"):
        fit(Starter(), dataset_of(["さくら", "ひなた"]))


def test_it_is_flattered_only_on_words_that_it_has_read():
    assert "built-in" in Starter().why_flattered(dataset_in(DATA / "styles" / "finnish-men.txt"))
    assert Starter().why_flattered(dataset_of(ELVES)) == ""


@pytest.mark.parametrize("damage", [np.ravel, lambda w: w[1:], lambda w: w * np.nan])
def test_damaged_weights_are_refused(fitted, damage):
    tensors = fitted.recipe.pack(fitted.model)
    tensors["module.output.weight"] = damage(tensors["module.output.weight"])
    with pytest.raises((ValueError, BigramError), match=r"weights (do not fit|are not numbers)"):
        finish(finish(fitted.recipe.unpack(tensors, fitted.dataset)).warm_up())


def test_the_weights_stay_under_2_mb():
    assert (DATA / "starter.safetensors").stat().st_size < 2_000_000
