import json
from dataclasses import replace

import pytest

from bigram_gui import BigramError, load_words, make_names
from bigram_gui.cli.main import main
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.names.settings import NameSettings, Share
from bigram_gui.core.text.reading import Reading
from bigram_gui.files.saved.project_file import save_project
from bigram_gui.paths import DATA
from bigram_gui.project.edits import new_list
from bigram_gui.project.project import Project
from tests.helpers import FIXTURES, dataset_in

MEN, SURNAMES = (DATA / "styles" / f"russian-{part}.txt" for part in ("men", "surnames"))
BOTH = "--built-in russian-men --built-in russian-surnames"


@pytest.fixture
def names(capsys):
    def run(line, *more, status=0):
        assert main(["names", *line.split(), *map(str, more)]) == status
        return capsys.readouterr()

    return run


def test_the_command_and_python_give_the_same_names(names):
    elves = FIXTURES / "elves.txt"
    out, err = names("-n 5 --seed 3 --boldness 0.7 --ends-with iel --data", elves)
    assert out.split() == make_names(load_words(elves), 5, seed=3, boldness=0.7, ends_with="iel")
    assert all(name.istitle() and name.endswith("iel") for name in out.split())
    assert err == ""


def test_it_says_when_counts_made_the_names(names):
    out, err = names("--built-in russian-men --json")
    assert (len(json.loads(out)["names"]), json.loads(out)["models"]) == (20, ["counts"])
    assert "count model" in err


def test_lists_are_mixed_by_weight_or_joined(names):
    lists = [load_words(MEN), load_words(SURNAMES)]
    assert names(f"{BOTH} --mix 1,0").out == names("--built-in russian-men").out
    assert names(f"{BOTH} --mix 1,3").out.split() == make_names(lists, mix=[1, 3])
    assert names(f"{BOTH} --join").out.splitlines() == make_names(lists, join=" ")


def test_saved_work_gives_its_own_mix_and_settings(names, tmp_path):
    lists = [finish(new_list(dataset_in(p), Reading(name=p.stem))) for p in (MEN, SURNAMES)]
    naming = NameSettings(seed=5, mix=(Share(lists[0].id, 1), Share(lists[1].id, 3)))
    project = replace(Project(tuple(lists), lists[0].id), naming=naming)
    finish(save_project(project, path := tmp_path / "x.bigram"))
    assert names("--open", path).out == names(f"{BOTH} --mix 1,3 --seed 5").out
    alone = names("--built-in russian-surnames --seed 6").out
    assert names("--list russian-surnames --seed 6 --open", path).out == alone


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--mix 1", "1 weight for 2 lists"),
        ("--mix a,b", "takes numbers"),
        ("--mix 0,0", "weight of 0"),
        ("--mix 1,nan", "weight must be"),
        ("--boldness 2", "from 0 to 1"),
        ("-n 10001", "10,000"),
        ("--starts-with z", "not among the list's tokens"),
    ],
)
def test_mistakes_get_one_clear_message(names, line, message):
    assert message in names(f"{BOTH} {line}", status=2).err


def test_python_refuses_wrong_values_and_warns_of_too_few_names():
    men = load_words(MEN)
    for wrong in ({"mix": "1"}, {"like": 3}, {"join": 3}, {"count": 1.5}, {"boldness": None}):
        with pytest.raises(BigramError):
            make_names(men, **wrong)
    with pytest.raises(BigramError, match="load_words"):
        make_names(["emma", "ava"])
    with pytest.warns(UserWarning, match="of 100 names"):
        make_names(men, 100, template="аV")
