"""A kind that registers itself works everywhere, with no other change."""

import importlib
import json
import sys

import numpy as np
import pytest
from pytest import approx

from bigram_gui.cli.main import main
from bigram_gui.kinds.recipe import KINDS
from scripts.driving import settle
from tests.ui.user import choose_file, click_cell, go_to, plain, shown, type_into, use_menu


@pytest.fixture(autouse=True)
def toy():
    importlib.import_module("tests.ui.toy_kind")
    yield
    del KINDS["toy"], sys.modules["tests.ui.toy_kind"]


def nll_of_a(reach):
    """The steps . → a and a → . are each one place long."""
    sums = [np.exp(-np.abs(token - np.arange(27)) / reach).sum() for token in (0, 1)]
    return 1 / reach + np.log(sums).mean()


def test_on_the_command_line(capsys, tmp_path):
    def bigram(line, *more):
        assert main([*line.split(), *map(str, more), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    toy, saved = "--model toy --reach 3", tmp_path / "toy.bigram"
    assert bigram(f"fit {toy} -o", saved)["model"] == "Toy"
    assert bigram(f"score a {toy}")["words"][0]["nll"] == approx(nll_of_a(3))
    for command in ("table", "sample", "score a"):
        assert bigram(f"{command} --open", saved) == bigram(f"{command} {toy}")
    assert bigram(f"compare --built-in towns {toy}")["models"][-1]["name"] == "Toy"


def test_in_the_window(new_window, tmp_path):
    window = new_window()
    compare = go_to(window, "Compare").models
    next(each for each in compare.add.menu().actions() if each.text() == "Toy").trigger()
    settle(window)
    assert shown(compare.table, "Model") == ["Counts, k = 1", "Toy"]
    table = go_to(window, "Table")
    click_cell(table.heatmap, "e", "m")
    assert plain(table.inspector.formula).startswith("exp(−distance / 2)")
    words = shown(go_to(window, "Sample").results, "Word")
    assert len(words) == 20
    use_menu(window, "File", "Save")
    choose_file(window, tmp_path / "toy")
    window.close()

    window = new_window(tmp_path / "toy.bigram")
    assert shown(go_to(window, "Sample").results, "Word") == words
    word = go_to(window, "Score").word
    type_into(word.field, "a")
    assert word.figures["Mean NLL"].value.text() == f"{nll_of_a(2):.4f}"
