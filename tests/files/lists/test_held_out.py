"""Validation words that are training words too must not choose the model."""

import json

import pytest

from bigram_gui import BigramError
from bigram_gui.cli.main import main
from bigram_gui.core.progress import finish
from bigram_gui.core.text.reading import ReadOptions
from bigram_gui.files.lists.loading import load, typed_source
from bigram_gui.project.edits import new_list, rewrite
from bigram_gui.project.joining import join

TRAINING = ["ada", "bo", "cy"]


def loaded(training, *held_out):
    return finish(load(typed_source(training), ReadOptions(), *map(typed_source, held_out)))


def test_shared_words_are_left_out_only_where_they_are_most():
    dataset, reading = loaded(TRAINING, ["ada", "bo", "di"], ["ada", "bo", "eve"])
    assert (dataset.validation.words, dataset.test.words) == (["di"], ["ada", "bo", "eve"])
    assert reading.notes[0].startswith("2 of the 3 validation words")
    assert loaded(TRAINING, ["ada", "di"])[0].validation.words == ["ada", "di"]
    with pytest.raises(BigramError, match="Every validation word"):
        loaded(TRAINING, ["ada"])


def test_a_joined_list_counts_too():
    dataset, _ = finish(join([loaded(["flo"], ["ada", "bo", "di"]), loaded(TRAINING)]))
    assert dataset.validation.words == ["di"]


def test_the_best_model_is_the_one_that_the_fresh_words_choose(names, tmp_path, capsys):
    def best(validation):
        (path := tmp_path / "validation.txt").write_text("\n".join(validation))
        options = ["--data", str(tmp_path / "train.txt"), "--validation", str(path)]
        assert main(["fit", "--model", "best", "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)["model"]

    words = names.whole.words[:320]
    (tmp_path / "train.txt").write_text("\n".join(words[:300]))
    assert best(words[200:]) == best(words[300:])


def test_an_edit_that_adds_most_validation_words_leaves_them_out():
    words = finish(new_list(*loaded(["flo"], ["ada", "bo", "di"])))
    edited = finish(rewrite(words, *loaded(TRAINING), None))(words)
    assert edited.dataset.validation.words == ["di"]
