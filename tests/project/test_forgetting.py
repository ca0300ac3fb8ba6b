"""A word that was edited out is nowhere in a saved file or a notebook, but its models stay."""

import numpy as np
import pytest
from pytest import approx
from safetensors.numpy import load_file

from bigram_gui import MLP, Blend, Neural, Starter
from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.progress import finish
from bigram_gui.files.exports.notebook import write_code
from bigram_gui.files.saved.project_file import open_project
from bigram_gui.project import edits
from tests.helpers import FIXTURES, assert_equal_values, dataset_of, fit, project_of, round_trip

SECRET = "zyxwvuts"


def edited(project, words):
    change = finish(edits.rewrite(project.chosen, dataset_of(words), project.chosen.reading, None))
    return project.changing(project.chosen_id, change)


@pytest.mark.parametrize(
    "recipe", [Neural(steps=3), Blend(network=MLP(steps=3)), Starter(steps=1)], ids=str
)
def test_a_removed_word_is_gone_as_text_and_as_ids(few_names, recipe, tmp_path):
    words = few_names.whole.words[:40]
    fitted = fit(recipe, finish(dataset_of([SECRET, *words]).with_holdout(1)))
    project = edited(project_of(fitted), words)
    reopened = round_trip(project, path := tmp_path / "a.bigram")
    assert_equal_values(reopened, project)

    ids = np.array(fitted.model.vocabulary.encode(SECRET), dtype=np.uint16).tobytes()
    assert SECRET.encode() not in path.read_bytes()
    assert not any(ids in tensor.tobytes() for tensor in load_file(path).values())
    kept = reopened.chosen.current
    assert (kept.train_nll, kept.lost_words) == (fitted.train_nll, True)
    assert kept.standing(reopened.chosen.dataset) == "trained on the earlier words"
    assert score_word(kept.model, "emma").nll == approx(score_word(fitted.model, "emma").nll, 0.05)
    if not isinstance(recipe, Starter):
        finish(write_code(tmp_path / "a.py", project, notebook=False, words_beside=False))
        assert SECRET not in (tmp_path / "a.py").read_text("utf-8").replace("'\n    '", "")


def test_a_model_outlives_every_one_of_its_words(tmp_path):
    fitted = fit(Neural(steps=3), dataset_of([SECRET, "wuts"]))
    project = edited(project_of(fitted), ["ab"])
    reopened = round_trip(project, path := tmp_path / "a.bigram")
    assert_equal_values(reopened, project)
    assert b"wuts" not in path.read_bytes()
    assert score_word(reopened.chosen.current.model, "zyx") == score_word(fitted.model, "zyx")


def test_an_older_file_loses_its_removed_words_when_it_is_saved_again(tmp_path):
    def hidden(project):
        return {
            word
            for words in project.lists
            for fitted in words.models
            for word in set(fitted.dataset.listed.words) - set(words.dataset.listed.words)
        }

    project = finish(open_project(FIXTURES / "version-2-networks.bigram"))
    assert hidden(project)
    assert not hidden(round_trip(project, tmp_path / "again.bigram"))
