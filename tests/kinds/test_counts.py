"""The default smoothing."""

import numpy as np
import pytest

from bigram_gui import Counts
from bigram_gui.core.progress import finish
from bigram_gui.core.text.reading import Reading
from bigram_gui.project import edits
from bigram_gui.project.project import Project
from tests.helpers import dataset_in, dataset_of, draw, fit, outside, round_trip


@pytest.fixture(scope="module")
def wide():
    """2,000 words of four tokens, from about 1,000."""
    points = np.random.default_rng(1).integers(0x4E00, 0x4E00 + 1000, (2000, 4))
    return dataset_of("".join(map(chr, word)) for word in points)


def edited(words, edit, *arguments):
    return finish(edit(words, *arguments))(words)


@pytest.mark.parametrize("context", [1, 2])
def test_a_large_alphabet_is_not_swamped(wide, few_names, context):
    assert draw(fit(Counts(context=context, smoothing=1), wide), count=50).cut.mean() > 0.5
    assert draw(fit(Counts(context=context), wide), count=50).cut.mean() <= 0.02
    assert fit(Counts(context=context), few_names).recipe.smoothing == 1


def test_idioms_come_out_about_as_long_as_they_are():
    fitted = fit(Counts(), dataset_in(outside("lists/chinese_idioms.txt")))
    assert fitted.name == "Counts, k = 0.001"
    assert max(map(len, draw(fitted).words)) < 20


def test_the_default_follows_the_words_and_a_chosen_smoothing_stays(wide, few_names, tmp_path):
    words = finish(edits.new_list(few_names, Reading(name="x")))
    words = edited(words, edits.rewrite, wide, words.reading, None)
    assert words.smoothing == 0.001
    assert edited(words, edits.set_context, 2).smoothing == 0.000001
    chosen = round_trip(Project.of(edited(words, edits.smooth, 1)), tmp_path / "w.bigram").chosen
    assert edited(chosen, edits.set_context, 2).smoothing == 1
    assert edited(chosen, edits.smooth, None).smoothing == 0.001


def test_each_added_count_model_has_a_new_context(wide):
    words = finish(edits.new_list(wide, Reading(name="x")))
    for _ in range(2):
        words = edited(words, edits.choose, edits.next_suggestion(words, Counts))
    words = edited(words, edits.choose, Counts())
    assert [fitted.model.context for fitted in words.models] == [1, 2, 3]
