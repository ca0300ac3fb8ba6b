import json
import math

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication
from pytest import approx

from bigram_gui import KneserNey
from bigram_gui.cli.main import main
from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.progress import finish
from bigram_gui.files.saved.project_file import save_project
from bigram_gui.ui.tabs.score.summaries import scatter_of
from scripts.driving import settle
from tests.ui.user import (
    answer,
    choose_file,
    click,
    click_row,
    dialog_of,
    go_to,
    pick,
    plain,
    shown,
    type_into,
)

SHEET = """id,item,kind,rating
0042,Emma,real,6.5
0043,,real,-1
0044,jagqcob,odd,1.5
0045,marilo,odd,5
0046,=zz,odd,2
0047,olivia,real,7
"""


def turn_to(tabs, index):
    click(tabs.tabBar(), tabs.tabBar().tabRect(index).center())
    return tabs.currentWidget()


@pytest.fixture
def sheet(tmp_path):
    path = tmp_path / "items.csv"
    path.write_text(SHEET)
    return path


@pytest.fixture
def few(tmp_path, few_names):
    """A short list, since each item is compared with every word."""
    (path := tmp_path / "few.txt").write_text(
        "\n".join([*few_names.whole.words, *["emma", "ava"] * 3])
    )
    return path


def open_sheet(window, sheet):
    many = turn_to(go_to(window, "Score").pages, 1)
    click(many.stimuli.opener)
    choose_file(window, sheet)
    return many


def test_one_word_is_worked_out_measured_and_forgotten(window):
    score = go_to(window, "Score")
    word = score.word
    assert QApplication.focusWidget() is word.field
    type_into(word.field, "emma")
    steps = score_word(window.workspace.current.model, "emma").steps
    p = [math.exp(-step.surprise) for step in steps]
    table = word.worked.table
    assert [text.strip("\u200e") for text in shown(table, "Pair")][:2] == [". → e", "e → m"]
    assert list(map(float, shown(table, "p"))) == approx(p, abs=1e-6)
    assert float(shown(table, "Product")[-1]) == approx(math.prod(p), rel=1e-3)
    assert shown(table, "Sum")[-1] == f"−{-math.log(math.prod(p)):.4f}"
    assert f"the NLL is {word.figures['Mean NLL'].value.text()}" in word.worked.result.text()
    _, *copied = table.export_rows()
    assert [float(row[1]) for row in copied] == approx(
        [math.exp(row[2]) for row in copied], abs=1e-6
    )
    assert math.log(float(copied[-1][3])) == approx(copied[-1][4], abs=0.01)
    assert word.measures.figures["is_word"].value.text() == "yes"
    assert "gemma" in plain(word.measures.neighbours)
    assert (len(set(word.spread.labels)), "Likelier than" in word.spread.title) == (36, True)

    type_into(word.field, "emm§")  # a refused word keeps no percentile of the last
    assert word.figures["Percentile"].value.text() == "–"
    assert "Likelier" not in word.spread.title
    word.field.setText("q" * 200)
    settle(window)
    assert float(shown(table, "Product")[-1].split("e")[1]) < -400
    assert word.measures.figures["neighbours"].value.text() == "0"

    word.field.setText("annaqmariaxchristopherz")
    settle(window)
    assert word.edits.text().count("<a ") == 3
    word._scoring.abandoned.emit()  # as Esc does, when an own network loops
    assert word.figures["Mean NLL"].value.text() == "–"
    assert "cancelled" in word.notice.text()
    go_to(window, "Table")
    window.tabs.setFocus()
    window.go_to("Score")
    assert word.field.selectedText() == word.field.text()


def test_the_export_is_the_command_lines_and_loses_no_side_file(
    new_window, few, sheet, tmp_path, capsys
):
    def export(name):
        click(many.export)
        choose_file(window, tmp_path / name)

    many = open_sheet(window := new_window(few), sheet)
    assert shown(many.table, "id")[:2] == ["0042", "0043"]
    assert [many.table.column("item").ink(row) for row in (3, 4)] == [None, "orange"]
    for name in ("zipf", "neighbour_zipf"):
        many.ticks[name].trigger()
    click(many.with_record)
    export("all.csv")
    main(
        [
            "score",
            f"--data={few}",
            f"--file={sheet}",
            "--file-column=item",
            "--csv",
            "--measures=all",
        ]
    )
    assert (tmp_path / "all.csv").read_text("utf-8-sig") == capsys.readouterr().out
    record = json.loads((tmp_path / "all.methods.json").read_text("utf-8"))
    assert record["items"]["column"] == "item"
    assert record["list"]["sha256"] in (tmp_path / "all.methods.txt").read_text("utf-8")

    (tmp_path / "out.methods.txt").write_text("My own notes")
    export("out.xlsx")
    assert "out.methods.txt exists" in dialog_of(window).text()
    answer(window, "Cancel")
    assert [path.read_text() for path in tmp_path.glob("out*")] == ["My own notes"]
    export("out.xlsx")
    answer(window, "Replace")
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").active["A2"].value == "0042"
    export("out.json")
    assert "is the record of out.xlsx" in dialog_of(window).text()
    answer(window, "Cancel")

    click(many.with_record)
    window.workspace.set_smoothing(2)
    settle(window)
    (tmp_path / "out.xlsx").unlink()
    export("out.xlsx")
    assert "Removed out.methods.txt and out.methods.json" in window.notice.text()
    assert [path.name for path in tmp_path.glob("out*")] == ["out.xlsx"]


def test_ratings_and_conditions_are_chosen_and_saved(window, sheet, new_window, tmp_path):
    many = open_sheet(window, sheet)
    ratings = turn_to(many.views, 1)
    pick(ratings.choice, "kind")
    assert "holds no numbers" in ratings.notice.text()
    pick(ratings.choice, "rating")
    assert ratings.plot.names[0] == "Wordlikeness"
    click_row(ratings.table, 1)
    points = ratings.plot.curves[0]
    assert (sorted(points.y), points.y[points.labels.index("jagqcob")]) == ([1.5, 5, 6.5, 7], 1.5)
    r = np.corrcoef(points.x, points.y)[0, 1]
    assert ratings.plot.title.startswith(f"r = −{-r:.3f}, ρ = −0.400")
    click_row(ratings.table, 2)
    assert ratings.plot.names[0] == "Total NLL (nats)"
    conditions = turn_to(many.views, 2)
    pick(conditions.choice, "kind")
    assert shown(conditions.table, "Condition")[:2] == ["real", "odd"]
    assert shown(conditions.table, "Mean")[0] == "5.0000"
    click(many.with_record)
    click(many.export)
    choose_file(window, tmp_path / "means.csv")
    record = json.loads((tmp_path / "means.methods.json").read_text("utf-8"))
    assert (record["conditions"]["column"], "ratings" in record) == ("kind", False)
    (kept,) = window.workspace.project.sheets
    assert (kept.word_column, kept.condition_column, kept.rating_column) == (1, 2, 3)
    turn_to(many.views, 1)
    assert shown(ratings.table, "Condition")[-3:] == ["odd", "real", "odd"]
    points = ratings.plot.curves[0]
    pixels = ratings.plot.canvas.pixels(points.x, points.y)
    click(ratings.plot.canvas.viewport(), QPointF(*pixels[points.labels.index("jagqcob")]))
    assert window.score.word.field.text() == "jagqcob"

    turn_to(window.score.pages, 1)
    window.workspace.choose(KneserNey(context=2))
    click(many.form.more.toggle)
    click(many.form.field("every_model"))
    assert {"nll", "nll_counts_k_1"} <= set(ratings.results["measure"].values)
    finish(save_project(window.workspace.project, tmp_path / "study.bigram"))
    again = turn_to(go_to(new_window(tmp_path / "study.bigram"), "Score").pages, 1)
    assert shown(again.table, "id") == shown(many.table, "id")
    click_row(turn_to(again.views, 1).table, ratings.table.current_row())
    assert again.ratings.plot.title == ratings.plot.title


def test_the_line_is_the_least_squares_one():
    x, y = np.array([0, 1, 2, np.inf]), np.array([1.0, 1, 4, 9])
    points, line = scatter_of(x, y, "abcd")
    assert (points.labels, [*line.x], [*line.y]) == (["a", "b", "c"], [0, 2], [0.5, 3.5])


def test_the_weighting_changes_scores_and_a_long_paste_becomes_a_sheet(
    new_window, few, monkeypatch
):
    window = new_window(few)
    type_into(go_to(window, "Score").word.field, "blick")
    many = turn_to(window.score.pages, 1)
    type_into(many.editor, "emma")
    before = shown(many.table, "Segment")
    click(many.form.more.toggle)
    pick(many.weighting.scheme, "Type")
    assert window.workspace.dataset.whole.weights.max() == 1
    assert shown(many.table, "Segment") != before
    pick(many.weighting.scheme, "log(count)")
    click(many.weighting.rescale)
    assert window.workspace.dataset.whole.weights.mean() == approx(1)
    assert window.workspace.word == "blick"

    monkeypatch.setattr("bigram_gui.ui.tabs.study.items._MOST_PASTED_LINES", 20)
    monkeypatch.setattr("bigram_gui.ui.tabs.score.many._MOST_AT_ONCE", 30)
    words = window.workspace.dataset.whole.words[:31]
    type_into(many.editor, "")
    type_into(many.editor, "\n".join(words))
    assert many.editor.toPlainText() == ""
    assert window.workspace.project.sheets[0].words == list(words)
    assert many.table.column("OLD20").values.min() >= 1
    click(many.stimuli.remove)
    assert many.editor.isVisible()
    assert not many.export.isEnabled()
