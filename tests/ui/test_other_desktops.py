import itertools
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QLocale, QRectF
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QToolTip

from bigram_gui import KneserNey
from bigram_gui.files.atomic import write_text
from bigram_gui.files.exports import tables
from bigram_gui.ui import jobs
from bigram_gui.ui.charts import heatmap_painter
from bigram_gui.ui.tabs.base import Export
from bigram_gui.ui.widgets import theme
from bigram_gui.ui.widgets.dialogs import ask
from bigram_gui.ui.widgets.fields import Number, whole_number
from bigram_gui.ui.widgets.theme import apply_text_size
from scripts.driving import settle
from tests.helpers import ROOT
from tests.ui.user import Key, answer, choose_file, dialog_of, go_to, press, until, use_menu


@pytest.mark.parametrize(
    ("locale", "typed", "value", "shown"),
    [
        ("de_DE", "1,125", 1.125, "1,125"),
        ("de_DE", "1.125,5", 1125.5, "1125,5"),
        ("de_DE", "0.125", 0.125, "0,125"),
        ("de_DE", "2.5", 2.5, "2,5"),
        ("fr_FR", "1,125", 1.125, "1,125"),
        ("fr_FR", "1 125,5", 1125.5, "1125,5"),
        ("en_US", "1,125", 1125, "1125"),
        ("en_US", "1.125", 1.125, "1.125"),
        ("en_US", "0,125", 0.125, "0.125"),
        ("en_US", "1,5e-3", 0.0015, "0.0015"),
        ("en_IN", "1,00,000", 100_000, "100000"),
    ],
)
def test_numbers_follow_the_locale(qtbot, locale, typed, value, shown):
    field = Number("k", "A number.", 100_000)
    qtbot.addWidget(field)
    field.setLocale(QLocale(locale))
    field.selectAll()
    QTest.keyClicks(field, typed)
    QTest.keyClick(field, Key.Key_Return)
    assert (field.value(), field.text()) == (value, shown)
    assert field.valueFromText(shown) == value


@pytest.mark.parametrize(
    ("whole", "locale", "typed", "value", "said"),
    [
        (False, "de_DE", "1.125", 7, "1.125 could mean 1,125 or 1125"),
        (True, "de_DE", "2,5", 7, "whole number"),
        (True, "de_DE", "2,000", 7, "whole number"),
        (True, "en_US", "2.5", 7, "whole number"),
        (True, "de_DE", "2.600", 2600, ""),
        (True, "en_US", "2,600", 2600, ""),
        (True, "en_US", "1e4", 10_000, ""),
        (True, "en_US", "999999", 100_000, ""),
    ],
)
def test_a_doubtful_number_is_refused_with_its_reason(
    qtbot, monkeypatch, whole, locale, typed, value, said
):
    tips = []
    monkeypatch.setattr(QToolTip, "showText", lambda _at, text: tips.append(text))
    field = whole_number("n", "A count.", 1, 100_000) if whole else Number("k", "A rate.", 100_000)
    qtbot.addWidget(field)
    field.setLocale(QLocale(locale))
    field.setValue(7)
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, typed)
    QTest.keyClick(field, Key.Key_Return)
    assert field.value() == value
    assert bool(tips) == bool(said)
    assert all(said in tip for tip in tips)


def test_a_whole_number_keeps_its_unit_and_its_special_value(qtbot):
    field = whole_number("Share", "A share.", 0, 100, lowest_means="None")
    qtbot.addWidget(field)
    field.setSuffix(" %")
    for typed, shown in (
        ("40", "40 %"),
        ("250", "100 %"),
        ("None", "None"),
        ("7", "7 %"),
        ("0", "None"),
    ):
        field.selectAll()
        QTest.keyClicks(field, typed)
        QTest.keyClick(field, Key.Key_Return)
        assert field.text() == shown


def test_the_heatmaps_digits_follow_the_text_size(qapp):
    def digits(percent, cell):
        apply_text_size(percent)
        view = heatmap_painter.Viewport(QRectF(0, 0, cell, cell), QRectF(0, 0, 1, 1))
        return heatmap_painter._value_size(view)

    try:
        assert digits(100, 24) > 0
        assert digits(150, 24) == 0  # too small for this reader, so the key says to zoom
        assert digits(150, 100) >= 1.45 * digits(100, 100)
    finally:
        apply_text_size(100)


FROM_THE_FINDER = """
import sys
from PySide6.QtGui import QFileOpenEvent
from bigram_gui.ui.shell.app import Application, Window, greet_and_open, prepare, user_settings
from scripts.driving import settle
app = Application([])
collector, window = prepare(app), Window(user_settings())
greet_and_open(app, window, None)
for path in sys.argv[1:]:  # one before the window has greeted, and one after
    app.sendEvent(app, QFileOpenEvent(path))
    settle(window)
    print(*window.workspace.dataset.listed.words[:2])
window.close_without_asking()
"""


def test_a_document_from_the_finder_opens(tmp_path):
    (tmp_path / "a.txt").write_text("nora\ntheo\n")
    (tmp_path / "b.txt").write_text("ida\nmax\n")
    command = [sys.executable, "-c", FROM_THE_FINDER, tmp_path / "a.txt", tmp_path / "b.txt"]
    assert subprocess.check_output(command, cwd=ROOT, text=True) == "nora theo\nida max\n"


def test_a_large_table_is_announced_and_a_larger_one_refused(window, monkeypatch, tmp_path):
    def answers():
        use_menu(window, "File", "Export", "Probabilities…")
        return {button.text() for button in dialog_of(window).buttons()}

    go_to(window, "Table")
    monkeypatch.setattr(tables, "LARGE_CELLS", 100)
    assert answers() == {"Seen cells alone", "Export anyway", "Cancel"}
    answer(window, "Cancel")
    monkeypatch.setattr(tables, "MAX_CELLS", 500)
    assert answers() == {"Seen cells alone", "Cancel"}
    answer(window, "Seen cells alone")
    choose_file(window, tmp_path / "seen.csv")
    header, *cells = (tmp_path / "seen.csv").read_text("utf-8-sig").splitlines()
    assert header == "context,next,count,probabilities"
    assert len(cells) == window.workspace.dataset.pairs.top.cells_seen


def test_a_long_export_stops_when_the_window_closes(window, monkeypatch, tmp_path):
    monkeypatch.setattr(jobs, "_LINGER_MS", 10)
    endless = Export(
        "Endless", {".csv": "CSV"}, lambda path: write_text(path, itertools.repeat(""))
    )
    endless.offer(window, window.workspace)
    dialog_of(window).selectFile(str(tmp_path / "endless.csv"))
    dialog_of(window).accept()
    until(lambda: list(tmp_path.iterdir()))
    until(lambda: window.workspace.jobs.exporting)
    assert not window.close()
    assert "still being written" in dialog_of(window).text()
    stop = next(each for each in dialog_of(window).buttons() if each.text() == "Stop it and quit")
    stop.click()
    assert not window.isVisible()
    assert not list(tmp_path.iterdir())


def test_an_export_is_proposed_under_the_lists_name_in_the_last_folder(window, tmp_path):
    go_to(window, "Table")
    use_menu(window, "File", "Export", "Probabilities…")
    assert not Path(dialog_of(window).selectedFiles()[0]).is_relative_to(ROOT)
    choose_file(window, tmp_path / "first.csv")
    use_menu(window, "File", "Export", "Probabilities…")
    proposed = Path(dialog_of(window).selectedFiles()[0])
    assert proposed == tmp_path / "US names 2018 - Probabilities"


@pytest.mark.parametrize("action", [None, "Refit on every word"])
def test_a_message_does_not_move_the_page(window, action):
    before = window.page.size()
    if action:
        window.workspace.offered.emit("It has not seen a fifth of the list.", action, list)
    else:
        window.workspace.told.emit("Saved /home/someone/Documents/names for the north.csv.")
    settle(window)
    assert window.notice.isVisible()
    assert window.page.size() == before


def test_a_macs_delete_key_deletes_and_escape_answers_a_risky_question(window):
    window.workspace.choose(KneserNey())
    table = go_to(window, "Compare").table
    table.select(1)
    press(table, "Backspace")
    assert len(window.workspace.chosen.models) == 1

    ask(window, "Replace it?", {"Replace": None, "Cancel": None}, risky=True)
    assert dialog_of(window).testOption(QMessageBox.Option.DontUseNativeDialog)
    press(dialog_of(window), "Esc")
    assert dialog_of(window) is None


@pytest.mark.parametrize(
    ("window_colour", "base", "faint", "grey", "expected"),
    [
        ("#f3f3f3", "#b3ffffff", "#09000000", "#80000000", (242, 125, False)),
        ("#202020", "#0fffffff", "#0fffffff", "#80ffffff", (57, 150, True)),
    ],
)
def test_translucent_palette_colours_are_blended(
    window, window_colour, base, faint, grey, expected
):
    """As in Windows 11's style, where a pair that was never seen came out solid black."""
    before, palette, role = QApplication.palette(), QApplication.palette(), theme.Role
    roles = role.Window, role.Base, role.AlternateBase, role.PlaceholderText
    for each, colour in zip(roles, (window_colour, base, faint, grey), strict=True):
        palette.setColor(each, QColor(colour))
    QApplication.setPalette(palette)
    try:
        window.workspace.set_smoothing(0)
        heatmap = go_to(window, "Table").table.heatmap
        place = heatmap.table.row_labels.index("q"), heatmap.table.column_labels.index("q")
        cell = heatmap.viewport().rect(*place).adjusted(2, 2, 0, 0)
        never_seen = heatmap.grab().toImage().pixelColor(cell.topLeft().toPoint())
        seen = never_seen.lightness(), theme.ink("grey").lightness(), theme.is_dark()
    finally:
        QApplication.setPalette(before)
    assert seen == pytest.approx(expected, abs=2)


def test_a_style_with_no_dark_look_gives_way_to_one_that_has(qapp):
    QApplication.setStyle("windows")
    try:
        theme.apply_theme("Dark")
        assert (QApplication.style().name(), theme.is_dark()) == ("fusion", True)
    finally:
        theme.apply_theme("Light")
