"""Saved work holds the chosen words, and nothing else that stood in their file."""

import pytest
from pytest import approx

from bigram_gui.cli.main import main
from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.progress import finish
from bigram_gui.files.saved.project_file import open_project
from tests.files.lists.helpers import dropped_by
from tests.helpers import FIXTURES, round_trip

TABLE = """SECRET register 2024,,

name,n,SECRET
nora,1,SECRET
,2,SECRET
# ada,3,SECRET
theo,4,SECRET,SECRET
maya,5,SECRET
Total,12,SECRET"""


def fitted_and_saved(tmp_path, text, *options):
    (source := tmp_path / "a.txt").write_text(text)
    saved = tmp_path / "a.bigram"
    assert main(["fit", "--data", str(source), *options, "-o", str(saved)]) == 0
    return saved


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (TABLE, ["--column", "name"]),
        (TABLE, ["--column", "name", "--built-in", "gods"]),
        ("nora,314159\ntheo,2", []),
        ('{"a": ["nora"], "b": ["SECRET"], "c": "SECRET"}', ["--sheet", "a"]),
        ("[A]\nnora\n[B]\nSECRET", ["--sheet", "a"]),
        ("nora: SECRET\ntheo: SECRET\nmaya: SECRET", []),
        ("SECRET\nnora (SECRET)", ["--skip-lines", "1", "--drop-brackets"]),
    ],
)
def test_what_was_not_chosen_is_not_saved(tmp_path, text, options):
    content = fitted_and_saved(tmp_path, text, *options).read_bytes()
    assert b"SECRET" not in content
    assert b"314159" not in content


def test_a_dropped_row_keeps_its_line_and_its_reason(tmp_path):
    project = finish(open_project(fitted_and_saved(tmp_path, TABLE, "--column", "name")))
    assert dropped_by(project.chosen.reading)[2] == (5, "", "a row with no word")


def test_work_of_version_2_keeps_its_tokens_and_loses_its_other_cells(tmp_path):
    old, again = FIXTURES / "version-2-table.bigram", tmp_path / "again.bigram"
    words = round_trip(finish(open_project(old)), again).chosen
    for cell in (b" Row", b"(900"):
        assert cell in old.read_bytes()
        assert cell not in again.read_bytes()
    assert dropped_by(words.reading) == [(2, "", "a row with no word"), (3, "", "a comment")]
    assert "ː" in words.dataset.vocabulary.tokens
    assert score_word(words.current.model, "maːra").nll == approx(2.0822258)  # as 1.0 gave
