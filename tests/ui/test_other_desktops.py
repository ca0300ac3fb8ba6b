import subprocess
import sys

import pytest
from PySide6.QtCore import QLocale, QRectF
from PySide6.QtTest import QTest

from bigram_gui.ui.charts import heatmap_painter
from bigram_gui.ui.widgets.fields import Number
from bigram_gui.ui.widgets.theme import apply_text_size
from tests.helpers import ROOT
from tests.ui.user import Key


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
