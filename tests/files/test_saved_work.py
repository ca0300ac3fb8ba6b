import errno
import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from safetensors import safe_open

from bigram_gui import BigramError, Counts
from bigram_gui.core.measures.scoring import mean_nll, score_word
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.dataset import WordList, build_dataset
from bigram_gui.core.text.reading import Reading, ReadOptions
from bigram_gui.core.text.sheet import sheet_of_rows, sheet_of_words
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.files.atomic import write_bytes
from bigram_gui.files.saved.project_file import checksum, open_project, save_project
from tests.helpers import (
    FIXTURES,
    assert_equal_values,
    dataset_of,
    draw,
    fit,
    project_of,
    round_trip,
)

VERSION_1 = FIXTURES / "version-1.bigram"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.bigram"


def rewritten(source, path, spoil, *, seal=False):
    with safe_open(source, "numpy") as file:
        metadata = file.metadata()
    told, tensors = json.loads(metadata["bigram-lab"]), safetensors.numpy.load_file(source)
    spoil(told)
    metadata["bigram-lab"] = json.dumps(told)
    if seal:
        metadata["checksum"] = checksum(metadata["bigram-lab"], tensors)
    safetensors.numpy.save_file(tensors, path, metadata)
    return path


def test_a_version_1_file_opens_whole():
    project = finish(open_project(VERSION_1))
    work = project.chosen
    expected = json.loads(VERSION_1.with_suffix(".json").read_text("utf-8"))
    assert work.dataset.listed.words[:3] == ["emma", "olivia", "ava"]
    assert work.dataset.listed.weights[:3].tolist() == [0.5, 1.5, 2.5]
    assert work.dataset.test.words == expected["test_words"]
    assert (work.reading.name, work.reading.options.weights) == ("births.csv", "count")
    assert project.sampler == SampleSettings(
        count=5, seed=2**63 + 1, temperature=0.8, ends_with="a"
    )
    assert (work.current, project.shortlist) == (work.models[4], ("emilia", "zoë"))
    for fitted, told in zip(work.models, expected["models"], strict=True):
        assert fitted.name == told["name"]
        assert len(fitted.history or ()) == told["steps"]
        assert draw(fitted, **vars(project.sampler)).words == told["samples"]
        assert score_word(fitted.model, "amelia").nll == approx(told["amelia"], abs=1e-5)
        assert finish(mean_nll(fitted.model, fitted.dataset.train)) == approx(fitted.train_nll)


@given(
    st.lists(st.text(min_size=1, max_size=12), min_size=1, max_size=20),
    st.sampled_from(["characters", "spaces"]),
    st.booleans(),
)
def test_any_unicode_words_survive(path, typed, tokens, keep_case):
    options = ReadOptions(tokens=tokens, keep_case=keep_case)
    words = [word for word in options.spelling.clean_all(typed) if word]
    assume(words)
    fitted = fit(Counts(), dataset_of(words, tokens=tokens, keep_case=keep_case))
    reading = Reading(name=typed[0], options=options)
    opened = round_trip(project_of(fitted, reading), path).chosen
    assert (opened.dataset.listed.words, opened.reading) == (words, reading)
    assert draw(opened.models[0], count=3).words == draw(fitted, count=3).words


def test_held_out_files_and_infinite_losses_survive(path):
    dataset = finish(build_dataset(WordList(["a"]), Spelling(), (WordList(["b"]), WordList(["c"]))))
    opened = round_trip(project_of(fit(Counts(smoothing=0), dataset)), path).chosen
    assert (opened.dataset.validation.words, opened.dataset.test.words) == (["b"], ["c"])
    assert opened.models[0].validation_nll == np.inf


def test_a_long_sheet_survives_outside_the_metadata(path):
    rows = [(f"wörd{number}", 'a "line"\r\nbreak\u2028', "") for number in range(8000)]
    sheets = (sheet_of_rows("long", ["a", "b", "c"], rows), sheet_of_words("empty", []))
    project = replace(project_of(fit(Counts(), dataset_of(["ab"]))), sheets=sheets)
    assert round_trip(project, path).sheets == sheets
    with safe_open(path, "numpy") as file:
        assert len(file.metadata()["bigram-lab"]) < 5000


def test_a_full_disk_leaves_the_previous_file_whole(path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path.write_bytes(b"before")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BigramError, match="No space left"):
        finish(save_project(finish(open_project(VERSION_1)), path))
    assert [each.read_bytes() for each in path.parent.iterdir()] == [b"before"]


def test_a_kill_leaves_the_previous_file_whole(path):
    path.write_bytes(b"before")
    code = (
        "import os, sys, bigram_gui; os.fsync = lambda _: os._exit(9);"
        "bigram_gui.open_models(sys.argv[1])[0].save(sys.argv[2], replace=True)"
    )
    assert subprocess.call([sys.executable, "-c", code, VERSION_1, path]) == 9
    assert path.read_bytes() == b"before"
    assert len(list(path.parent.glob(".*.part"))) == 1
    finish(save_project(finish(open_project(VERSION_1)), path.with_name("other.bigram")))
    assert not list(path.parent.glob(".*"))


def test_a_draft_that_is_being_written_is_left_alone(path):
    writing = write_bytes(path, [b"one", b"two"])
    next(writing)
    finish(write_bytes(path.with_name("other"), [b""]))
    finish(writing)
    assert path.read_bytes() == b"onetwo"


def test_a_read_only_file_is_not_replaced(path):
    path.write_bytes(b"before")
    path.chmod(0o444)
    with pytest.raises(BigramError, match="read-only"):
        finish(write_bytes(path, [b"after"]))
    assert path.read_bytes() == b"before"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[:-10], "cut short"),
        (lambda data: b"", "cut short"),
        (lambda data: b"emma\nolivia\n", "not a Bigram Lab file"),
        (lambda data: safetensors.numpy.save({"x": np.ones(2)}), "holds tensors, but is not"),
        (lambda data: data[:-1] + b"?", "checksum does not match"),
    ],
)
def test_a_cut_or_foreign_file_is_named(path, spoil, message):
    path.write_bytes(spoil(VERSION_1.read_bytes()))
    with pytest.raises(BigramError, match=message):
        finish(open_project(path))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda told: told.update(version=99), "newer Bigram Lab"),
        (lambda told: told.update(current=17), "no current model"),
        (lambda told: told.pop("sampler"), "missing required field `sampler`"),
        (lambda told: told["tokens"].pop(), "words and tokens differ"),
        (lambda told: told["sampler"].update(regex=3), "Expected `str`, got `int`.*regex"),
    ],
)
def test_an_inconsistent_or_newer_file_is_named(path, spoil, message):
    with pytest.raises(BigramError, match=message):
        finish(open_project(rewritten(VERSION_1, path, spoil)))


def test_weights_that_do_not_fit_their_settings_are_named_at_their_first_use(path):
    rewritten(VERSION_1, path, lambda told: told["models"][1]["settings"].update(context=2))
    with pytest.raises(BigramError, match="damaged: its weights do not fit"):
        finish(finish(open_project(path)).chosen.models[1].model.warm_up())


@pytest.mark.parametrize("value", [np.nan, np.inf])
@pytest.mark.parametrize("number", [1, 3, 4])
def test_weights_that_are_no_numbers_are_refused(path, number, value):
    project = finish(open_project(VERSION_1))
    fitted = project.chosen.models[number]
    next(iter((fitted.parts or [fitted])[0].model.weights.values())).flat[0] = value
    with pytest.raises(BigramError, match="damaged: a network's weights are not numbers"):
        round_trip(project, path)


def test_without_torch_a_file_of_networks_opens_and_saves_whole(path):
    code = (
        "import sys; sys.modules['torch'] = None; from bigram_gui.cli.main import main;"
        "assert main(['fit', '--open', sys.argv[1], '-o', sys.argv[2]]) == 0;"
        "assert main(['compare', '--open', sys.argv[2]]) == 0;"
        "assert main(['sample', '--open', sys.argv[2]]) == 2"
    )
    original = FIXTURES / "version-2.bigram"
    done = subprocess.run([sys.executable, "-c", code, original, path], capture_output=True)
    assert (done.returncode, b"PyTorch is not installed" in done.stderr) == (0, True), done.stderr
    expected = round_trip(finish(open_project(original)), path.with_stem("with torch"))
    assert_equal_values(finish(open_project(path)), expected)


def test_a_version_1_file_is_the_same_once_saved_again(path):
    project = finish(open_project(VERSION_1))
    opened = round_trip(project, path)
    assert_equal_values(opened, project)
    assert (opened.shortlist, opened.chosen.dataset.holdout_seed) == (("emilia", "zoë"), 7)
    comparable = [fitted.comparable_on(opened.chosen.dataset) for fitted in opened.chosen.models]
    assert comparable == [True, False, True, True, True]


def test_open_settings_of_version_1_are_filled_in_as_that_release_did(path):
    def leave_open(told):
        settings = told["models"][0]["settings"]
        settings.update(dict.fromkeys(settings.keys() - {"width", "l2", "seed"}))

    old = rewritten(FIXTURES / "released" / "mlp-seed.bigram", path, leave_open)
    recipe = finish(open_project(old)).chosen.current.recipe
    assert (recipe.context, recipe.embedding, recipe.width, recipe.steps) == (4, 12, 16, 400)


@pytest.mark.parametrize(
    ("spoil", "seal", "message"),
    [
        (lambda told: told["datasets"][0].update(holdout_seed=8), False, "checksum does not match"),
        (lambda told: told["names"]["marked"].pop(), False, "checksum does not match"),
        (lambda told: told.update(version=1), False, "damaged"),
        (lambda told: told.update(chosen="x"), True, "no current list"),
        (lambda told: told["lists"][0].update(dataset=-1), True, "Expected `int` >= 0"),
        (lambda told: told["lists"][0]["models"][0].update(kind="oracle"), True, "unknown kind"),
    ],
)
def test_a_change_to_version_2s_description_is_noticed(path, spoil, seal, message):
    finish(save_project(finish(open_project(VERSION_1)), path))
    with pytest.raises(BigramError, match=message):
        finish(open_project(rewritten(path, path.with_name("x.bigram"), spoil, seal=seal)))


def test_a_setting_that_a_file_lacks_takes_its_default(path):
    finish(save_project(finish(open_project(VERSION_1)), path))
    older = rewritten(
        path, path.with_name("x"), lambda told: told["sampler"].pop("top_k"), seal=True
    )
    assert finish(open_project(older)).sampler == finish(open_project(path)).sampler
