import errno
import json
import os
import subprocess
import sys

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
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.files.saved.project_file import Work, open_work, save_work
from tests.helpers import FIXTURES, dataset_of, draw, fit

VERSION_1 = FIXTURES / "version-1.bigram"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.bigram"


def round_trip(work, path):
    finish(save_work(work, path))
    return finish(open_work(path))


def test_a_version_1_file_opens_whole():
    work = finish(open_work(VERSION_1))
    expected = json.loads(VERSION_1.with_suffix(".json").read_text("utf-8"))
    assert work.dataset.listed.words[:3] == ["emma", "olivia", "ava"]
    assert work.dataset.listed.weights[:3].tolist() == [0.5, 1.5, 2.5]
    assert work.dataset.test.words == expected["test_words"]
    assert (work.reading.name, work.reading.options.weights) == ("births.csv", "count")
    assert work.sampler == SampleSettings(count=5, seed=2**63 + 1, temperature=0.8, ends_with="a")
    assert (work.current, work.shortlist) == (4, ("emilia", "zoë"))
    for fitted, told in zip(work.models, expected["models"], strict=True):
        assert fitted.name == told["name"]
        assert len(fitted.history or ()) == told["steps"]
        assert draw(fitted, **vars(work.sampler)).words == told["samples"]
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
    work = Work(fitted.dataset, Reading(name=typed[0], options=options), (fitted,))
    opened = round_trip(work, path)
    assert (opened.dataset.listed.words, opened.reading) == (words, work.reading)
    assert draw(opened.models[0]).words == draw(fitted).words


def test_held_out_files_and_infinite_losses_survive(path):
    dataset = finish(build_dataset(WordList(["a"]), Spelling(), (WordList(["b"]), WordList(["c"]))))
    opened = round_trip(Work(dataset, Reading(name=""), (fit(Counts(smoothing=0), dataset),)), path)
    assert (opened.dataset.validation.words, opened.dataset.test.words) == (["b"], ["c"])
    assert opened.models[0].validation_nll == np.inf


def test_a_full_disk_leaves_the_previous_file_whole(path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path.write_bytes(b"before")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BigramError, match="No space left"):
        finish(save_work(finish(open_work(VERSION_1)), path))
    assert [each.read_bytes() for each in path.parent.iterdir()] == [b"before"]


def test_a_kill_leaves_the_previous_file_whole(path):
    path.write_bytes(b"before")
    code = (
        "import os, sys, bigram_gui; os.fsync = lambda _: os._exit(9);"
        "bigram_gui.open_models(sys.argv[1])[0].save(sys.argv[2])"
    )
    assert subprocess.call([sys.executable, "-c", code, VERSION_1, path]) == 9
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
        finish(open_work(path))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda told: told.update(version=99), "newer Bigram Lab"),
        (lambda told: told.update(current=17), "no current model"),
        (lambda told: told.pop("sampler"), "'sampler' is missing"),
        (lambda told: told["tokens"].pop(), "words and tokens differ"),
        (lambda told: told["sampler"].update(regex=3), "regex is wrong"),
        (lambda told: told["models"][1]["settings"].update(context=2), "do not fit"),
    ],
)
def test_an_inconsistent_or_newer_file_is_named(path, spoil, message):
    with safe_open(VERSION_1, "numpy") as file:
        told = json.loads(file.metadata()["bigram-lab"])
    spoil(told)
    tensors = safetensors.numpy.load_file(VERSION_1)
    safetensors.numpy.save_file(tensors, path, {"bigram-lab": json.dumps(told)})
    with pytest.raises(BigramError, match=message):
        finish(open_work(path))
