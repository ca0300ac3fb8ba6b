"""A built-in list's credit and licence go wherever its words go."""

import json
from dataclasses import replace

import pytest
import safetensors.numpy
from safetensors import safe_open

from bigram_gui.cli.main import main
from bigram_gui.core.progress import finish
from bigram_gui.core.text.reading import ReadOptions
from bigram_gui.files.lists.built_in import BUILT_IN
from bigram_gui.files.lists.loading import load, typed_source
from bigram_gui.files.saved.project_file import checksum, open_project, save_project
from bigram_gui.project.edits import rewrite
from bigram_gui.project.world import SavedPattern
from tests.helpers import FIXTURES


def credits_in(path):
    with safe_open(path, "numpy") as file:
        return file.metadata().get("credits", "")


def test_every_built_in_list_names_a_licence():
    assert [key for key, each in BUILT_IN.items() if each.notice.endswith(": .")] == []
    assert "Robyn Speer" in BUILT_IN["words-is"].source().credit


def test_the_credits_survive_a_join_an_edit_and_a_save(tmp_path):
    path = tmp_path / "w.bigram"
    assert main(["fit", "--built-in", "gods", "--built-in", "irish-places", "-o", str(path)]) == 0
    project = finish(open_project(path))
    edit = finish(
        rewrite(project.chosen, *finish(load(typed_source(["zeus"]), ReadOptions())), None)
    )
    project = project.changing(project.chosen_id, edit)
    finish(save_project(replace(project, study=replace(project.study, lexicon="words-es")), path))
    gods, places, lexicon = credits_in(path).splitlines()
    assert ("Princeton" in gods, "/by/4.0" in places, "/by-sa/4.0" in lexicon) == (True,) * 3
    assert finish(open_project(path)).chosen.reading.credits == (gods, places)


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize(
    ("read_from", "credited"),
    [("Spanish frequency list", True), ("Typed list", True), ("mine.txt", False)],
)
def test_earlier_work_gains_its_credit(tmp_path, version, read_from, credited):
    old, path = FIXTURES / f"version-{version}.bigram", tmp_path / "w.bigram"
    with safe_open(old, "numpy") as file:
        description = json.loads(file.metadata()["bigram-lab"])
    first = description["lists"][0]
    first["name"], first["reading"]["name"] = "Spanish frequency list", read_from
    text, tensors = json.dumps(description), safetensors.numpy.load_file(old)
    metadata = {"bigram-lab": text, "checksum": checksum(text, tensors)}
    safetensors.numpy.save_file(tensors, path, metadata)
    finish(save_project(finish(open_project(path)), path))
    assert ("CC BY-SA 4.0" in credits_in(path)) == credited


def test_a_list_that_only_a_pattern_names_is_credited(tmp_path):
    project = finish(open_project(FIXTURES / "version-1.bigram"))
    project = project.with_pattern(SavedPattern("{=gods} of {no-such-list}"))
    finish(save_project(project, path := tmp_path / "work.bigram"))
    assert BUILT_IN["gods"].notice in credits_in(path)
