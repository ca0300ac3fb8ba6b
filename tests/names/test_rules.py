"""One filter judges every finished name, however it was made."""

import random
import re
from dataclasses import replace

import pytest
import tracery

import bigram_gui as lab
from bigram_gui.core.progress import finish
from bigram_gui.core.text.reading import Reading
from bigram_gui.names import rules
from bigram_gui.names.exports import grammar_of_work
from bigram_gui.paths import DATA
from bigram_gui.project.edits import new_list
from bigram_gui.project.name_patterns import Pattern
from bigram_gui.project.name_settings import NameSettings
from bigram_gui.project.project import Project
from bigram_gui.project.world import SavedPattern
from tests.helpers import dataset_in
from tests.names.helpers import TYPED

pytestmark = pytest.mark.usefixtures("quick_names")


@pytest.fixture
def typed(tmp_path):
    def read(**lists):
        for name, words in lists.items():
            (tmp_path / name).write_text("\n".join(words.split(",")))
        return {name: lab.load_words(tmp_path / name, list_format="plain") for name in lists}

    return read


def every_name(lists, pattern, **settings):
    with pytest.warns(UserWarning, match="Found"):
        return set(lab.make_names(lists, 99, pattern=pattern, **settings))


def flattened(grammar):
    random.seed(0)
    return {tracery.Grammar(grammar).flatten("#origin#") for _ in range(100)}


def test_a_new_rule_holds_for_names_phrases_joins_patterns_and_grammars(monkeypatch):
    def has_a_double(text):
        return re.search(r"(\w)\1", text.lower())

    def stricter(name, settings, usual=rules.is_allowed, **more):
        """A length that never binds stands in for a new switch."""
        is_on = settings.filters.max_length == 199
        return usual(name, settings, **more) and not (is_on and has_a_double(name.text))

    monkeypatch.setattr(rules, "is_allowed", stricter)
    orcs, taverns = (lab.load_words(TYPED / f"{name}.txt") for name in ("orcs", "taverns"))
    asked = [(orcs, {}), (taverns, {}), ([orcs, taverns], {"join": ""})]
    for words, how in [*asked, ((), {"pattern": "{=metals}{=trees}"})]:
        assert any(map(has_a_double, lab.make_names(words, 50, **how)))
        assert not any(map(has_a_double, lab.make_names(words, 50, max_length=199, **how)))
    folk = finish(new_list(dataset_in(DATA / "invented" / "halflings.txt"), Reading(name="folk")))
    project = Project.of(folk)
    for work in (project, project.with_pattern(SavedPattern("{=metals}{=trees} {folk}"))):
        strict = replace(work, naming=NameSettings().changed(max_length=199))
        assert any(map(has_a_double, flattened(finish(grammar_of_work(work, count=40)))))
        assert not any(map(has_a_double, flattened(finish(grammar_of_work(strict, count=40)))))


@pytest.mark.parametrize(
    ("pattern", "filters", "shape"),
    [
        ("{=metals}{=trees}", {"max_length": 8}, ".{,8}"),
        ("{=metals}{=trees}", {"excludes": "na, ro"}, "(?!.*(na|ro)).*"),
        ("{=metals}{=trees}", {"syllables": 2}, "[^aeiouy]*([aeiouy]+[^aeiouy]*){2}"),
        ("{elves} {dwarves}", {"min_length": 16, "contains": "z"}, "(?=.*z).{16,}"),
        ("{elves} of {orcs}", {"max_length": 15, "regex": "n o"}, "(?=.*n o).{,15}"),
        ("{elves}, {=titles}", {"starts_with": "a,m", "template": "*V"}, "[am].*, .*[aeiouy]"),
        ("Sir {elves} II", {"starts_with": "m", "ends_with": "l"}, "sir m.*l ii"),
        ("{russian-men} {elves}", {"contains": "ael"}, ".* .*ael.*"),
        ("Sir {elves}", {"starts_with": "sir th"}, "sir th.*"),
    ],
)
def test_filters_hold_for_the_whole_name(pattern, filters, shape):
    names = lab.make_names(count=10, pattern=pattern, **filters)
    assert [name for name in names if not re.fullmatch(shape, name.lower())] == []
    assert len(set(names)) == 10


def test_seams_are_clean_in_names_and_in_grammars(typed):
    lists = typed(a="Moss,Fern,Oak", b="Seed,Fern", ships="The Second Petrel,Unicorn")
    for pattern, expected in {
        "{=a}{=b}": {"Mossfern", "Fernseed", "Oakseed", "Oakfern"},
        "A {=a}": {"A Moss", "A Fern", "An Oak"},
        "An {=ships}": {"A Second Petrel", "A Unicorn"},
        "Mate of the {=ships}": {"Mate of the Second Petrel", "Mate of the Unicorn"},
        "{=a}son III": {"Fernson III", "Oakson III"},
    }.items():
        assert every_name(lists, pattern) == expected

        grammar = lab.tracery(lists, 1, pattern=pattern)
        assert flattened(grammar) <= expected


def test_an_empty_alternative_leaves_no_gap(typed):
    assert every_name(typed(a="Eck"), "{Otto|} {von|} {=a}") == {
        "Otto von Eck",
        "Otto Eck",
        "von Eck",
        "Eck",
    }


def test_like_steers_words_that_stand():
    def with_or(**steering):
        return sum(
            "or" in name for name in lab.make_names(pattern="{=titles} {=trees}", **steering)
        )

    assert with_or(like="Emperor Hawthorn") > with_or() + 5


def test_a_pattern_reads_its_parts_off_a_name():
    pattern = Pattern.read("A {=trees} of {elves}, {ap|ferch}")
    assert pattern.parts_of("An Oak of Lin of Wen, ap") == ("Oak", "Lin of Wen", "ap")
    assert pattern.parts_of("Oak") == ()


def test_an_invented_part_comes_once_though_some_names_fail(typed):
    pattern = "{Sir|Captain} {elves} of {Dale|Farthing}"
    names = lab.make_names(typed(a="ab"), 30, pattern=pattern, max_length=24)
    assert len({name.split()[1] for name in names}) == 30


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"pattern": "{a} the {Red|Bold}", "hold": ["Ann"]}, "No part is invented"),
        ({"real": True, "keywords": "tide"}, "Few real names contain these key words"),
        ({"real": True}, "The list has no more"),
    ],
)
def test_a_shortfall_names_its_cause(typed, settings, advice):
    with pytest.warns(UserWarning, match=advice):
        lab.make_names(typed(a="Anna,Bert,Cleo"), 9, **settings)


@pytest.mark.parametrize("title", ["{Sir|Dame}", "{=titles}"])
def test_like_steers_the_invented_part_after_a_title(typed, title):
    def with_or(**settings):
        names = lab.make_names(typed(a="ab"), 20, pattern=title + " {elves}", **settings)
        return sum("or" in name.split()[-1] for name in names)

    assert with_or(like="Thorgor") > with_or() + 3
