"""Studies that the window saved in format 3, with every setting of their pages changed.

Never save the fixtures again. studies.json holds the items that the window showed.
"""

import json
import zlib

import pytest
from pytest import approx

from bigram_gui.core.progress import finish
from bigram_gui.files.lists.built_in import BUILT_IN
from bigram_gui.files.saved.project_file import open_project
from bigram_gui.study import matched_lists, stimuli
from bigram_gui.study.format_3 import earlier_source
from bigram_gui.study.pseudowords.matching import PseudowordMaker
from bigram_gui.study.scored_sheet import score_list
from bigram_gui.study.stimuli import matched_words, pseudowords_of, with_chosen
from tests.helpers import FIXTURES, assert_equal_values, round_trip
from tests.study.helpers import changed

SHOWN = json.loads((FIXTURES / "released" / "studies.json").read_text("utf-8"))


def opened(name):
    return finish(open_project(FIXTURES / "released" / f"study-{name}.bigram"))


def rows(table, *columns):
    return [" ".join(row[name] for name in columns) for row in table.records()]


@pytest.mark.parametrize("name", SHOWN)
def test_it_reopens_with_the_very_items_that_it_had(name, tmp_path, monkeypatch):
    project, shown = round_trip(opened(name), tmp_path / "unvisited.bigram"), SHOWN[name]
    matched = finish(matched_words(project))
    assert rows(matched.items, "item", "set") == shown["matched"]
    made = finish(pseudowords_of(project))
    pairs = rows(made.pairs, "word", "pseudoword")
    had = [pair for pair in shown["pseudowords"] if not pair.endswith(" ")]
    assert [pair for pair in pairs if not pair.startswith(("ім'я", "сім'я"))] == had
    scored = finish(score_list(project)).scored
    assert (scored.header, scored["nll"].cells()) == (shown["score_columns"], approx(shown["nll"]))

    project = with_chosen(with_chosen(project, matched), made)
    again = round_trip(project, tmp_path / "again.bigram")
    assert_equal_values(again, project)
    for owner, search in (
        (PseudowordMaker, "make"),
        (matched_lists, "_chosen"),
        (stimuli, "words_as_saved"),
    ):
        monkeypatch.delattr(owner, search)  # from now on the items are stored
    assert rows(finish(matched_words(again)).items, "item", "set") == shown["matched"]
    assert rows(finish(pseudowords_of(again)).pairs, "word", "pseudoword") == pairs


def test_every_setting_and_mark_is_there():
    project = opened("typed")
    study = project.study
    assert study.values() == study.values() | {
        "seed": 7,
        "per_word": 2,
        "share": 0.5,
        "match_pattern": True,
        "match_neighbours": True,
        "avoid_other_lists": True,
        "every_pseudoword": True,
        "conditions": "set",
        "on": ("length", "length_2", "neighbours", "wordlikeness"),
        "count": 6,
    }
    assert (study.words.read_as.separator, project.scoring.items.columns.rating_column) == (
        "semicolon",
        1,
    )
    assert (len(study.redrawn), study.redrawn_for) == (1, project.pseudowords.request)
    marks = [(pick.state, pick.note) for pick in project.pseudowords.marked]
    assert marks == [("kept", ""), ("rejected", ""), ("offered", "odd")]
    assert (project.view["tab"], project.view["study.page"]) == ("study", "matched")
    assert (project.scoring.every_model, opened("own").study.shared.current_model) == (True, True)


def test_another_seed_gives_other_words():
    matched = finish(matched_words(changed(opened("own"), seed=8)))
    assert rows(matched.items, "item", "set") != SHOWN["own"]["matched"]


def test_the_earlier_lexicons_are_those_of_that_release():
    checksums = {
        "english": 1793499318,
        "phonemes": 3513410910,
        "words-el": 3638502434,
        "words-fa": 2889917751,
        "words-uk": 1375044749,
        "words-ca": 2895805990,
        "words-he": 1571056701,
    }
    assert {
        key: zlib.crc32(earlier_source(BUILT_IN[key], key).data) for key in checksums
    } == checksums
