"""For seeded random settings and marks, the window, the command line and Python agree."""

import random
import warnings

import pytest

import bigram_gui as lab
from bigram_gui.cli.main import main
from bigram_gui.core.progress import finish
from bigram_gui.names import style
from bigram_gui.project.name_settings import NameSettings
from scripts.driving import settle
from tests.ui.test_names import add_pattern, add_style
from tests.ui.user import click, go_to, pick

FILTERS = {
    "starts_with": ["a, g, m", "k"],
    "ends_with": ["n, r, a"],
    "contains": ["r"],
    "contains_any": ["a, u"],
    "excludes": ["th", "z"],
    "regex": ["[aeiou].[aeiou]"],
    "template": ["*VC*"],
    "min_length": [5],
    "min_distance": [1, 2],
}
NAMING = {"seed": [1, 77], "boldness": [0.1, 0.85], "allow_rude": [True], "like": [("Morgan",)]}
SAMPLING = {
    "count": [3, 30],
    "seed": [1, 77],
    "temperature": [0.7, 1.3],
    "top_k": [20],
    "top_p": [0.95],
    "draw": ["fast", "exact", "torch-2.7"],
    "new": [True],
    "unique": [True],
    "max_length": [9],
}


def fill_in(page, chance, choices):
    """Through the form's own fields. It gives the values that it chose."""
    values = {name: chance.choice(choices[name]) for name in chance.sample(sorted(choices), 4)}
    for name, value in values.items():
        page.form.show_value(name, value)
        page.form.edited.emit(name)
    settle(page.window())
    return values


def saved(window, folder):
    window.documents.save_to(path := folder / "work.bigram")
    settle(window)
    return str(path)


def exported(export, path):
    finish(export.write(path))
    return path.read_text("utf-8-sig").splitlines()


def printed(capsys, *arguments):
    capsys.readouterr()
    assert main(list(arguments)) == 0
    return capsys.readouterr().out.splitlines()


@pytest.mark.parametrize("source", ["list", "blend", "join", "pattern"])
def test_names(window, source, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(style, "LONG_LIST", 0)  # so that names need no starter
    page, chance = go_to(window, "Names"), random.Random(source)
    add_style(window, "orcs")
    if source == "pattern":
        add_pattern(window, "{orcs} the {=epithets}")
    elif source != "list":
        add_style(window, "dwarves")
        click(page.lists.mixing)
        pick(page.lists.way, "space" if source == "join" else "Blend")
    values = fill_in(page, chance, NAMING | FILTERS)
    assert window.workspace.project.naming.values().items() >= values.items()
    first = page.grid.names
    assert len(first) == NameSettings().count
    if source == "list":
        assert lab.make_names(lab.load_words(built_in="orcs"), 50, **values) == first
    marks = {name: chance.choice(["kept", "rejected"]) for name in chance.sample(first, 6)}
    for name, state in marks.items():
        page.grid.mark_clicked.emit(state, name)

    work = saved(window, tmp_path)
    fresh = printed(capsys, "names", "--open", work, "-n", "50")
    assert lab.make_names(work, 50) == fresh
    click(page.more)
    names, cast, _ = page.exports()
    wanted = [name for name in first if marks.get(name) != "rejected"]
    assert exported(names, tmp_path / "names.txt") == wanted + fresh
    printed(capsys, "names", "--open", work, "--cast", "-o", str(theirs := tmp_path / "a.csv"))
    assert exported(cast, tmp_path / "b.csv") == theirs.read_text("utf-8-sig").splitlines()
    kept = [name for name, state in marks.items() if state == "kept"]
    assert [row["name"] for row in lab.open_cast(work)] == kept


def test_samples(window, tmp_path, capsys):
    page, chance, values = go_to(window, "Sample"), random.Random(0), {}
    for _ in range(4):
        values |= fill_in(page, chance, SAMPLING | FILTERS)
        work = saved(window, tmp_path)
        words = exported(page.exports()[0], tmp_path / "words.txt")
        assert words == printed(capsys, "sample", "--open", work)
        with warnings.catch_warnings(action="error"):
            assert lab.open_models(work)[0].sample(**values) == words
