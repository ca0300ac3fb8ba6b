import json
import re
from argparse import ArgumentParser
from dataclasses import dataclass, replace

import pytest

from bigram_gui import BigramError, load_words, make_names
from bigram_gui.cli.main import main
from bigram_gui.cli.options.flags import OptionGroup, with_flags
from bigram_gui.core.progress import finish
from bigram_gui.core.setting import setting
from bigram_gui.core.text.reading import Reading
from bigram_gui.files.saved.project_file import save_project
from bigram_gui.names import style
from bigram_gui.paths import DATA
from bigram_gui.project.edits import new_list
from bigram_gui.project.name_settings import NameSettings, Share
from bigram_gui.project.project import Project
from tests.helpers import FIXTURES, dataset_in

MEN, SURNAMES = (DATA / "styles" / f"russian-{part}.txt" for part in ("men", "surnames"))
BOTH = "--built-in russian-men --built-in russian-surnames"


@pytest.fixture(autouse=True)
def long_lists_by_counts(small_rounds, monkeypatch):
    monkeypatch.setattr(style, "LONG_LIST", 60)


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
    assert json.loads(names(f"{BOTH} --mix 0,1 --json").out)["models"] == ["counts"] * 2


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
        ("--pattern {elfs}", "Similar names of lists: “elves”"),
        ("--pattern {elves", "names no list"),
        ("--pattern Bob", "names 1 to 12 lists"),
        ("--pattern {elves} --join", "drop --mix and --join"),
        ("--cast", "needs --open"),
        ("--avoid nothing.txt", "nothing.txt"),
        ("--boldness 2", "from 0 to 1"),
        ("-n 10001", "10,000"),
        ("--starts-with z", "not among the list's tokens"),
    ],
)
def test_mistakes_get_one_clear_message(names, line, message):
    assert message in names(f"{BOTH} {line}", status=2).err


def test_python_refuses_wrong_values_and_warns_of_too_few_names():
    men = load_words(MEN)
    for wrong in (
        {"mix": "1"},
        {"like": 3},
        {"avoid": 3},
        {"phrases": "no"},
        {"join": 3},
        {"count": 1.5},
        {"boldness": None},
    ):
        with pytest.raises(BigramError):
            make_names(men, **wrong)
    with pytest.raises(BigramError, match="load_words"):
        make_names(["emma", "ava"])
    with pytest.warns(UserWarning, match="of 100 names"):
        make_names(men, 100, template="аV")


def pool_of(key):
    return set((DATA / "pools" / f"{key}.txt").read_text().split())


def test_a_pattern_invents_some_parts_and_takes_others_as_they_stand(names, quick_names):
    elves, pattern = FIXTURES / "elves.txt", "{{{ Elves } the {=epithets}, of {=metals}{=trees}}}"
    made = names("--starts-with a,e --pattern", pattern, "--data", elves).out.splitlines()
    assert made == make_names(load_words(elves), pattern=pattern, starts_with="a,e")
    assert (
        made
        == make_names({"elves": load_words(elves)}, 30, pattern=pattern, starts_with="a,e")[:20]
    )
    found = [re.fullmatch(r"\{([AE]\w+) the (\w+), of (\w+)\}", name).groups() for name in made]
    own, epithets, places = map(set, zip(*found, strict=True))
    assert own.isdisjoint(elves.read_text().split())
    assert len(own) == len(epithets & pool_of("epithets")) == 20
    assert places <= {a + b.lower() for a in pool_of("metals") for b in pool_of("trees")}


def test_a_join_takes_any_scripts_and_leaves_plain_words_whole(names, quick_names):
    elves = FIXTURES / "elves.txt"
    made = names("--starts-with th --ends-with ий -n 5 --join - --data", elves, "--data", MEN).out
    assert re.fullmatch("(Th[a-z]+-[А-ЯЁ][а-яё]*ий\n){5}", made)
    made = names("--data", elves, "--data", DATA / "pools" / "epithets.txt", "--join", " the ").out
    assert {name.split()[2] for name in made.splitlines()} <= pool_of("epithets")


def test_women_get_womens_surnames():
    made = make_names(pattern="{=icelandic-women} {=icelandic-surnames}")
    assert all(name.endswith("dóttir") for name in made)
    assert all(
        name[-1] in "ая" for name in make_names(pattern="{=russian-women} {=russian-surnames}")
    )
    assert all(
        name.endswith("son") for name in make_names(pattern="{=norse-men} {=icelandic-surnames}")
    )


def test_steering_and_avoiding_are_the_same_in_python(names, quick_names, tmp_path):
    elves, used = FIXTURES / "elves.txt", tmp_path / "used.txt"
    line = "--like Morwen --like Thorgil --unlike Elara --data"
    steering = {"like": ["Morwen", "Thorgil"], "unlike": "Elara"}
    first = make_names(load_words(elves), **steering)
    used.write_text("\n".join(first))
    fresh = names(line, elves, "--avoid", used).out.split()
    assert set(fresh).isdisjoint(first)
    assert fresh == make_names(load_words(elves), **steering, avoid=first)


def test_a_switch_whose_name_starts_with_no_is_turned_on_by_its_flag():
    @dataclass(frozen=True, kw_only=True)
    class Later(NameSettings):
        no_doubles: bool = setting(False, "No doubled letters", "Drop names such as Anna.")

    OptionGroup(parser := ArgumentParser(), "names").settings(Later())
    assert with_flags(Later(), parser.parse_args(["--no-doubles"])) == Later(no_doubles=True)
