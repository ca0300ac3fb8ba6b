"""A writer's project: what it remembers, and how it goes into a game."""

import csv
import json
import random
from dataclasses import replace

import openpyxl
import pytest
import tracery

import bigram_gui as lab
from bigram_gui.cli.main import main
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.settings import Filters
from bigram_gui.core.text.reading import Reading
from bigram_gui.files.saved.project_file import save_project
from bigram_gui.names.cast import cast_of, respelling, with_typed_names
from bigram_gui.paths import DATA
from bigram_gui.project.edits import new_list
from bigram_gui.project.name_settings import NameSettings
from bigram_gui.project.picks import Pick, Picks
from bigram_gui.project.project import Project
from bigram_gui.project.world import SavedPattern
from tests.helpers import dataset_in, round_trip

PATTERN = "#1 [{wood-elves}] the {=epithets} \\o/ {=metals}{=trees}"
SHORT = NameSettings(filters=Filters(max_length=6))


@pytest.fixture
def world(quick_names):
    elves, orcs = (
        finish(new_list(dataset_in(DATA / "invented" / f"{key}.txt"), Reading(name=name)))
        for key, name in (("elves", "Wood elves.txt"), ("orcs", "origin"))
    )
    project = replace(Project.of(elves).adding(orcs), naming=SHORT)
    project = project.with_pattern(pattern := SavedPattern(PATTERN))
    cast = [
        Pick("Zugra", orcs.id, "kept", "=the cook"),
        Pick("Ilwë", elves.id, "kept"),
        Pick("Ugh", orcs.id, "rejected"),
        Pick("Bo the Red", pattern.id, "kept"),
        Pick("Nemo", "gone", "kept"),
    ]
    return project.marking("names", cast)


def saved(project, folder):
    finish(save_project(project, path := folder / "world.bigram"))
    return str(path)


def test_settings_belong_to_their_list_and_patterns_follow_its_name(world, tmp_path):
    elves, orcs = world.lists
    world = round_trip(world, tmp_path / "x.bigram")
    assert [world.choosing(each.id).naming for each in (elves, orcs)] == [NameSettings(), SHORT]
    assert world.choosing(elves.id).choosing(orcs.id).choosing_pattern(world.naming_id) == world
    renamed = world.renaming(elves.id, "High {elves}")
    assert renamed.world.pattern.text == PATTERN.replace("wood", "high")
    assert (world.without_pattern().naming, world.removing(orcs.id).world.settings) == (SHORT, {})


def test_kept_people_follow_the_respelling_of_their_town(world):
    folk, ships = SavedPattern("{elves} of {*origin}", name="Folk"), SavedPattern("{*folk}'s Pride")
    kept = [("Ashley of Ash", folk.id), ("Bo of Ashford", folk.id), ("Ash", world.lists[1].id)]
    kept += [("Ashley of Ash's Pride", ships.id), ("Ash Gang", "gone")]
    world = world.with_pattern(folk).with_pattern(ships)
    world = world.marking("names", [Pick(text, source, "kept", "tall") for text, source in kept])
    after = respelling(world, "Ash", "Esk").names.marked[-5:]
    wanted = ["Ashley of Esk", "Bo of Ashford", "Esk", "Ashley of Esk's Pride", "Ash Gang"]
    assert [(pick.text, pick.note) for pick in after] == [(text, "tall") for text in wanted]


def test_typed_names_join_the_list_in_view_unless_they_are_kept_under_another(world):
    world = with_typed_names(world.choosing(world.lists[0].id), ["Nemo", "Ugh", "Zugra", " Al  Bo"])
    cast = {title: [pick.text for pick in picks] for title, picks in cast_of(world).items()}
    assert cast["Wood elves.txt"] == ["Ilwë", "Nemo", "Ugh", "Al Bo"]
    assert cast["origin"] == ["Zugra"]


def test_each_sources_last_offer_outlasts_a_drag_of_the_slider():
    picks = Picks().offering([Pick("Ilwë", "elves")], "elves")
    for step in range(100):
        picks = picks.turning_to(f"{step}").offering([Pick(f"Orc {step}", "orcs")], f"{step}")
    assert picks.turning_to("elves").offer == (Pick("Ilwë", "elves"),)
    assert len(picks.ever_offered) < 30


def test_the_command_goes_on_with_fresh_names(world, tmp_path, capsys):
    def names(project):
        assert main(["names", "--open", saved(project, tmp_path), "--list", "origin"]) == 0
        return capsys.readouterr().out.split()

    first = names(world)
    assert max(map(len, first)) <= 6
    offer = world.names.offering([Pick(name, world.lists[1].id) for name in first[:10]], "request")
    offer = offer.marking([Pick(name, "another list", "kept") for name in first[10:15]])
    offer = offer.marking([Pick(name, "another list", "rejected") for name in first[15:]])
    assert set(first).isdisjoint(names(replace(world, names=offer)))


def test_the_cast_is_exported_with_its_lists_and_notes(world, tmp_path):
    with pytest.raises(lab.BigramError, match="in the cast already"):
        respelling(world, "Zugra", "Nemo")
    work = saved(respelling(world, "Zugra", " Zugrah "), tmp_path)
    rows = [
        ["name", "list", "note"],
        ["Ilwë", "Wood elves.txt", ""],
        ["Zugrah", "origin", "=the cook"],
        ["Bo the Red", PATTERN, ""],
        ["Nemo", "Other names", ""],
    ]
    files = [tmp_path / f"cast.{suffix}" for suffix in ("json", "xlsx", "csv")]
    assert [main(["names", "--open", work, "--cast", "-o", str(f)]) for f in files] == [0] * 3
    records = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    assert json.loads(files[0].read_bytes())["cast"] == lab.open_cast(work) == records
    cells = openpyxl.load_workbook(files[1]).active.values
    assert [[cell or "" for cell in row] for row in cells] == rows
    assert list(csv.reader(files[2].read_text("utf-8-sig").splitlines()))[:2] == rows[:2]


def test_a_real_tracery_library_runs_the_grammar(world, tmp_path):
    orc = lab.tracery(saved(world, tmp_path), 30)["origin_"][0]
    work, out = (
        saved(world.marking("names", [Pick(orc, "", "kept")]), tmp_path),
        tmp_path / "x.json",
    )
    assert main(["export", "--open", work, "--format", "tracery", "-n", "30", "-o", str(out)]) == 0
    rules = json.loads(out.read_bytes())
    assert rules == lab.tracery(work, 30)
    assert (len(rules["origin_"]), orc in rules["origin_"]) == (30, False)
    assert max(map(len, rules["origin_"])) <= 6
    random.seed(0)
    grammar = tracery.Grammar(rules)
    for _ in range(20):
        number, elf, the, epithet, cheer, place = grammar.flatten("#origin#").split()
        assert (number, the, cheer, elf[0] + elf[-1]) == ("#1", "the", "\\o/", "[]")
        assert (elf[1:-1] in rules["wood_elves"], epithet in rules["epithets_words"]) == (
            True,
            True,
        )
        assert place.istitle()
    assert grammar.errors == []
