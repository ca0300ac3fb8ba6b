import xml.etree.ElementTree as ElementTree

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pytest import approx

from bigram_gui.ui.charts.shading import LOOKS
from scripts.driving import settle
from tests.helpers import INPUTS
from tests.ui.user import (
    LEFT,
    answer,
    choose_file,
    click,
    click_cell,
    click_row,
    dialog_of,
    drop,
    go_to,
    hover,
    pick,
    plain,
    press,
    shown,
    train,
    type_into,
    use_menu,
)


def test_cells_answer_to_keys_hover_and_zoom(window):
    table = go_to(window, "Table")
    heatmap, title = table.heatmap, table.inspector.title
    click_cell(heatmap, ".", "a")
    press(heatmap, "Right")
    press(heatmap, "Down")
    assert plain(title) == "a → b"
    hover(heatmap, heatmap.viewport().rect(17, 21).center())
    settle(window)
    assert plain(title) == "q → u"
    press(heatmap, "+")
    assert len(heatmap.viewport().rows) < 27
    click_cell(heatmap, "c", "h")
    assert plain(title) == "c → h"
    press(heatmap, "0")
    assert len(heatmap.viewport().rows) == 27


def test_the_table_follows_the_slider_while_it_is_held(window):
    table = go_to(window, "Table")
    slider = table.smoothing.slider
    slider.setSliderDown(True)
    QTest.keyClick(slider, Qt.Key.Key_End)
    settle(window)
    assert table.smoothing.field.value() == 100_000
    assert table.heatmap.table.values == approx(1 / 27, abs=0.003)
    assert window.status.loss.text().startswith("NLL 3.2")
    QTest.mouseRelease(slider, LEFT)


def test_each_view_shows_and_exports(window, tmp_path):
    train(window)
    table = go_to(window, "Table")
    for view, look in LOOKS.items():
        pick(table.view, look.name)
        use_menu(window, "File", "Export", look.name)
        choose_file(window, tmp_path / f"{view}.npy")
        assert table.heatmap.table.view == view
        assert np.array_equal(np.load(tmp_path / f"{view}.npy"), table.heatmap.table.values)
    assert "Counts, k = 1 3.77 %" in plain(table.inspector.models)


@pytest.mark.parametrize(("tab", "title"), [("Table", "Probabilities"), ("Train", "Loss")])
def test_a_picture_exports_for_a_slide(window, tmp_path, tab, title):
    train(window)
    go_to(window, tab)
    for name in ("p.png", "p.svg"):
        use_menu(window, "File", "Export", f"Picture: {title}")
        choose_file(window, tmp_path / name)
    assert QImage(tmp_path / "p.png").width() >= 1800
    texts = "".join(ElementTree.parse(tmp_path / "p.svg").getroot().itertext())
    assert ("never seen" if tab == "Table" else "NLL (nats)") in texts


def test_a_large_alphabet_opens_on_its_commonest_tokens(window, tmp_path):
    words = [chr(0x4E00 + index) + chr(0x4E00 + index % 20) for index in range(5000)]
    (tmp_path / "idioms.txt").write_text("\n".join(words), "utf-8")
    drop(window, tmp_path / "idioms.txt")
    table, rare = go_to(window, "Table"), words[-1][0]
    assert set(words[19]) <= set(table.heatmap.table.row_labels)
    assert rare not in table.heatmap.table.row_labels
    table.finder.textEdited.emit(rare)
    settle(window)
    click_cell(table.heatmap, rare, words[-1][1])
    assert plain(table.inspector.seen) == "Seen once"
    assert len(shown(go_to(window, "Sample").results, "Word")) == 20


def test_a_sampled_word_is_replayed(window):
    sample = go_to(window, "Sample")
    click_row(sample.results, 3)
    press(sample.replay.slider, "End")
    assert plain(sample.replay.word) == ".cony."
    assert sample.replay.heatmap.selected == (25, 0)


def test_a_mistake_in_the_filters_is_shown_beside_the_words(window):
    sample = go_to(window, "Sample")
    type_into(sample.form.field("seed").field, "abc")
    assert "whole number" in sample.notice.text()
    type_into(sample.form.field("seed").field, "2147483647")
    assert (sample.notice.text(), shown(sample.results, "Word")[0]) == ("", "junide")
    type_into(sample.form.field("ends_with"), "é")
    assert "“é” is not among" in sample.notice.text()
    assert shown(sample.results, "Word") == []


def test_a_table_sorts_and_copies(window):
    results = go_to(window, "Sample").results
    drawn = shown(results, "Word")
    press(results, "2")
    assert shown(results, "Word") == sorted(drawn)
    click_row(results, 0)
    press(results, "Ctrl+C")
    assert QApplication.clipboard().text().startswith(f"{min(drawn)}\t")
    press(results, "Return")
    assert window.score.word.field.text() == min(drawn)


def test_words_that_look_like_code_stay_text(window):
    drop(window, INPUTS / "looks-like-code.txt")
    click_row(window.data.words, 0)
    press(window.data.words, "Ctrl+C")
    assert QApplication.clipboard().text().startswith("'=1+1\t")
    click_row(window.data.words, 1)
    assert plain(window.data.pairs).startswith(".< <b b> >b")
    table = go_to(window, "Table")
    click_cell(table.heatmap, "o", "l")
    assert plain(table.inspector.examples) == "<b>bold</b>"


def test_an_unknown_character_gets_no_score(window):
    word = go_to(window, "Score").word
    type_into(word.field, "zoë")
    assert "“ë” is not among" in word.notice.text()
    assert (word.figures["Mean NLL"].value.text(), word.steps.values) == ("–", [])


def test_the_lists_oddest_words_are_one_click_away(window):
    score = go_to(window, "Score")
    score.pages.setCurrentIndex(1)
    click(score.many.extremes)
    nll = score.many.table.column("Mean NLL (nats)").values
    assert list(nll) == sorted(nll, reverse=True)
    assert shown(score.many.table, "Percentile")[::99] == ["0.0", "100.0"]


def test_models_are_renamed_chosen_and_deleted(window):
    train(window)
    compare = go_to(window, "Compare").models
    press(compare.table, "F2")
    dialog_of(window).setTextValue("<i>Mine</i> & co")
    answer(window, "OK")
    assert shown(compare.table, "Model") == ["Counts, k = 1", "<i>Mine</i> & co"]
    click_row(compare.table, 0)
    click(compare.make_current)
    assert window.model.currentText() == "Counts, k = 1"
    click_row(compare.table, 1)
    click(compare.delete)
    answer(window, "Delete")
    click(compare.delete)
    assert shown(compare.table, "Model") == ["Counts, k = 1"]
