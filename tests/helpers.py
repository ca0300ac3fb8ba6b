import sys
from dataclasses import fields, is_dataclass
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.search import sample_words
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.dataset import WordList, build_dataset
from bigram_gui.core.text.reading import Reading, ReadOptions, open_source
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.files.lists.loading import load
from bigram_gui.files.saved.project_file import open_project, save_project
from bigram_gui.project.project import Project, list_with

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
INPUTS = FIXTURES / "inputs"

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
word_lists = st.lists(st.text("abcde", min_size=1, max_size=6), min_size=1, max_size=25)


def outside(name):
    """A file of outside data, which is no part of the project."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"needs the outside file {name}")
    return path


def dataset_of(words, weights=None, **spelling):
    weights = None if weights is None else np.array(weights, dtype=float)
    return finish(build_dataset(WordList(list(words), weights), Spelling(**spelling)))


def dataset_in(path, *held_out, **options):
    sources = map(open_source, held_out)
    return finish(load(open_source(path), ReadOptions(**options), *sources))[0]


def fit(recipe, dataset):
    return finish(recipe.fit(dataset))


def draw(fitted, **settings):
    return finish(sample_words(fitted.model, fitted.dataset, SampleSettings(**settings)))


def project_of(fitted, reading=None):
    return Project.of(list_with(fitted, fitted.dataset, reading or Reading(name="x")))


def round_trip(project, path):
    finish(save_project(project, path))
    return finish(open_project(path))


def assert_equal_values(one, other, where="project"):
    """Field by field, down to every array. A list's file, and leave to run code, are not saved."""
    if isinstance(one, Reading):
        one, other = one.to_save(), other.to_save()
    if is_dataclass(one):
        assert type(one) is type(other), where
        for name in {each.name for each in fields(one)} - {"origin", "place", "allowed"}:
            assert_equal_values(getattr(one, name), getattr(other, name), f"{where}.{name}")
    elif isinstance(one, np.ndarray):
        assert np.array_equal(one, other, equal_nan=True), where
    elif isinstance(one, dict):
        assert one.keys() == other.keys(), where
        for key in one:
            assert_equal_values(one[key], other[key], f"{where}[{key}]")
    elif isinstance(one, tuple | list) and one and not isinstance(one[0], str):
        for index, pair in enumerate(zip(one, other, strict=True)):
            assert_equal_values(*pair, f"{where}[{index}]")
    else:
        assert one == other, where


def fits_distribution(observed, probs):
    """A chi-square test at about the 0.1 % level (Wilson and Hilferty's approximation)."""
    observed, probs = np.asarray(observed, dtype=float), np.asarray(probs)
    if observed[probs == 0].any():
        return False
    expected = observed.sum() * probs[probs > 0] / probs.sum()
    statistic = ((observed[probs > 0] - expected) ** 2 / expected).sum()
    freedom = len(expected) - 1
    return statistic < freedom * (1 - 2 / (9 * freedom) + 3.09 * (2 / (9 * freedom)) ** 0.5) ** 3
