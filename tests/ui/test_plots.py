"""Zooming, reading and hiding curves, with the mouse at data coordinates and with keys."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from pyqtgraph import ErrorBarItem, PlotCurveItem
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu
from pytest import approx

from bigram_gui import Neural
from bigram_gui.core.history import History, Segment
from bigram_gui.core.progress import finish
from bigram_gui.core.views.embeddings import TokenPlaces
from bigram_gui.files.saved.project_file import save_project
from bigram_gui.ui.charts.canvas import DOT, Curve
from bigram_gui.ui.charts.plots import Plot, run_ink
from bigram_gui.ui.charts.token_map import TokenMap
from bigram_gui.ui.tabs.train.loss_plot import Losses, LossPlot, PlottedRun
from bigram_gui.ui.widgets.theme import ink
from tests.ui.user import LEFT, Key, go_to, plain

NO_BUTTON, NO_KEY = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier


@pytest.fixture
def opened(qtbot):
    def show(plot, size=(600, 400)):
        qtbot.addWidget(plot)
        plot.resize(*size)
        with qtbot.waitActive(plot):
            plot.show()
            plot.activateWindow()
        plot.setFocus()
        return plot

    return show


@pytest.fixture
def plot(opened):
    plot, x = opened(Plot("Title", "", "step", "loss")), np.arange(1.0, 101)
    plot.show_curves([Curve("<b>up", x, x, "blue"), Curve("down", x[9::10], 1 / x[9::10], "red")])
    return plot


def at(plot, x, y):
    plot.grab()  # as a paint lays it out
    return QPointF(*plot.canvas.pixels([x], [y])[0])


def move(plot, pixel, buttons=NO_BUTTON):
    view = plot.canvas.viewport()
    places = pixel, view.mapToGlobal(pixel)
    QApplication.sendEvent(
        view, QMouseEvent(QMouseEvent.Type.MouseMove, *places, NO_BUTTON, buttons, NO_KEY)
    )


def wheel(plot, pixel, notches):
    view, turn = plot.canvas.viewport(), QPoint(0, 120 * notches)
    how = NO_BUTTON, NO_KEY, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(view, QWheelEvent(pixel, view.mapToGlobal(pixel), QPoint(), turn, *how))


def click(plot, pixel):
    QTest.mouseClick(plot.canvas.viewport(), LEFT, pos=pixel.toPoint())


def view(plot):
    return np.ravel(plot.canvas.box.viewRange()).tolist()


def lines(plot):
    items = plot.canvas.scene().items(Qt.SortOrder.AscendingOrder)
    return [each.getData() for each in items if type(each) is PlotCurveItem and each.isVisible()]


def noisy(steps):
    nll = np.random.default_rng(0).normal(2.3, 0.1, steps)
    checks = np.array([[steps / 2, 2.4], [steps, 2.35]])
    return History(
        nll, nll, nll, np.arange(1, steps + 1) / 50, checks, steps, (Segment(0, 0, steps, 1),)
    )


def test_the_first_paint_does_not_wait_for_pyqtgraph():
    code = "import sys, bigram_gui.ui.shell.app; sys.exit('pyqtgraph' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_crosshair_reads_the_step_and_every_curve(plot):
    move(plot, at(plot, 42.2, 70))
    assert plain(plot.readout) == "step 42 <b>up 42 down 0.025 at 40"
    assert plot.canvas.crosshair.value() == approx(42)
    move(plot, QPointF(1, 1))
    assert (plot.readout.isVisible(), plot.canvas.crosshair.isVisible()) == (False, False)
    for key in (Key.Key_End, Key.Key_Left, Key.Key_Down, Key.Key_Left):
        QTest.keyClick(plot, key)
    assert plain(plot.readout) == "step 90 <b>up 90 down 0.011111"


def test_a_zoom_and_a_pan_outlast_new_data_until_a_reset(plot):
    whole = view(plot)
    wheel(plot, at(plot, 50, 50), 6)
    left, right, _, top = view(plot)
    assert (35 < left < 50 < right < 65, top < 70) == (True, True)
    start, end = at(plot, 50, 50), at(plot, 45, 50)
    QTest.mousePress(plot.canvas.viewport(), LEFT, pos=start.toPoint())
    move(plot, end, LEFT)
    QTest.mouseRelease(plot.canvas.viewport(), LEFT, pos=end.toPoint())
    assert view(plot)[0] == approx(left + 5, abs=0.2)
    panned = view(plot)
    plot.show_curves(plot.curves)
    assert view(plot) == panned
    QTest.mouseClick(plot.unzoom, LEFT)
    assert view(plot) == whole
    QTest.keyClick(plot, Key.Key_Plus)
    QTest.keyClick(plot, Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    assert view(plot)[:2] == approx([34.5, 87.9], abs=0.1)
    QTest.keyClick(plot, Key.Key_0)
    assert view(plot) == whole


def test_either_axis_can_be_logarithmic_with_plain_numbers(plot):
    QTest.keyClick(plot, Key.Key_X)
    QTest.keyClick(plot, Key.Key_Y)
    assert at(plot, 10, 1).toTuple() == approx(
        ((at(plot, 1, 0.01) + at(plot, 100, 100)) / 2).toTuple()
    )
    axis = plot.canvas.up
    for low, high, wanted in ((0.009, 110, {"0.01", "1", "100"}), (2.11, 2.89, {"2.2", "2.8"})):
        ((spacing, ticks),) = axis.tickValues(np.log10(low), np.log10(high), 300)
        assert wanted <= set(axis.tickStrings(ticks, 1, spacing))


def test_the_legend_is_built_again_only_for_other_curves_or_another_style(plot):
    def labels():
        return [label for _, label in plot.canvas.legend.items]

    first = labels()
    plot.show_curves([replace(curve, y=2 * curve.y) for curve in plot.curves])
    assert labels() == first
    plot.show_curves([replace(curve, name=curve.name[-2:]) for curve in plot.curves])
    assert [label.item.toPlainText() for label in labels()] == ["up", "wn"]
    font = plot.small_font()
    font.setItalic(True)
    plot.canvas.restyle(font, plot.names)
    plot.show_curves(plot.curves)
    assert [label.item.font().italic() for label in labels()] == [True, True]


def test_the_legend_or_the_menu_hides_a_curve(plot):
    plot.grab()
    click(plot, plot.canvas.legend.items[0][1].sceneBoundingRect().center())
    assert ([len(x) for x, _ in lines(plot)], view(plot)[3] < 0.2) == ([10], True)
    plot.fill_menu(menu := QMenu(plot))
    entries = menu.findChild(QMenu).actions()
    assert [(e.text(), e.isChecked()) for e in entries] == [("<b>up", False), ("down", True)]
    entries[0].trigger()
    assert len(lines(plot)) == 2


def test_points_have_error_bars_and_can_be_picked(plot):
    x, y, picked = [10, 1000], [2.0, 3.0], []
    runs = Curve("runs", x, y, "blue", line=False, dots=DOT, spread=[0.5, 1], labels=["a", "b"])
    plot.log_x.setChecked(True)
    plot.show_curves([runs])
    plot.picked.connect(lambda curve, index: picked.append(curve.labels[index]))
    (bars,) = (each for each in plot.canvas.items() if isinstance(each, ErrorBarItem))
    assert (bars.boundingRect().top(), bars.boundingRect().bottom()) == (1.5, 4)
    assert view(plot) == approx([0.92, 3.08, 1.4, 4.1])
    click(plot, at(plot, 100, 2.5))
    click(plot, at(plot, 1000, 3))
    QTest.keyClick(plot, Key.Key_Home)
    QTest.keyClick(plot, Key.Key_Return)
    assert (picked, plain(plot.readout)) == (["b", "a"], "a: step 10 runs 2 ± 0.5")


@pytest.mark.parametrize("key", [Key.Key_Plus, Key.Key_Minus])
@pytest.mark.parametrize("y", [[0, 0], [np.nan, np.inf], [1e300, -1]])
def test_odd_values_and_endless_zooming_raise_nothing(plot, y, key):
    plot.show_curves([Curve("odd", [0, 1], y, "blue", dots=DOT)])
    for axis in (Key.Key_End, Key.Key_X, Key.Key_Y):
        for each in (axis, Key.Key_Right, *[key] * 30, Key.Key_Left):
            QTest.keyClick(plot, each)
        move(plot, QPointF(300, 200))
        assert not plot.grab().isNull()
        assert np.isfinite(view(plot)).all()


def test_embeddings_keep_their_distances_in_a_tall_picture(opened):
    tokens = opened(TokenMap("Tokens", ""), (200, 600))
    tokens.show_places(TokenPlaces(["a", "b"], np.array([[2, 0], [0, 1]]), np.array([2, 1]), ""))
    origin = at(tokens, 0, 0)
    across, up = (at(tokens, 2, 0) - origin).x(), (origin - at(tokens, 0, 1)).y()
    assert (across, 70 < across < 100) == (approx(2 * up), True)


def test_the_loss_is_smoothed_by_the_slider_and_drawn_against_seconds(opened):
    plot, history = opened(LossPlot()), noisy(1000)
    plot.show_losses(Losses(PlottedRun("", "", history, False), [], 1000, 3.3, None, 1000))
    _, training, _ = plot.curves
    assert training.y[500] == approx(history.nll[495:506].mean())
    QTest.keyClick(plot.smoothing, Key.Key_Home)
    QTest.keyClick(plot, Key.Key_S)
    _, training, validation = plot.curves
    assert np.array_equal(training.y, history.nll)
    assert (training.x[-1], [*validation.x], plot.marks[0].x) == (20, [10, 20], 20)
    assert plot.names[0] == "seconds"
    QTest.keyClick(plot.smoothing, Key.Key_End)
    assert plot.names[0] == "seconds (smoothed over 200 steps)"  # of a run of 1,000


def test_every_step_of_the_longest_run_can_be_reached_in_a_reopened_file(new_window, tmp_path):
    workspace, history = new_window().workspace, noisy(200_000)
    history.nll[123_455] = 2.9876
    fitted = finish(Neural(steps=1).fit(workspace.dataset))
    fitted = replace(fitted, history=history, checkpoint=None)
    project = workspace.project.changing(workspace.chosen.id, lambda words: words.adding(fitted))
    finish(save_project(project, path := tmp_path / "long.bigram"))

    plot = go_to(new_window(path), "Train").plot
    x, y = lines(plot)[-2]
    assert (len(x) < 2500, y.max()) == (True, 2.9876)  # thinned, and no spike is lost
    for _ in range(4):
        wheel(plot, at(plot, 123_456, np.mean(view(plot)[2:])), 8)
    move(plot, at(plot, 123_456, np.mean(view(plot)[2:])))
    assert plain(plot.readout).startswith(
        "step 123,456 with the penalty 2.9876 Neural bigram 2.9876"
    )
    assert set(np.diff(lines(plot)[-2][0])) == {1}


def test_ten_runs_have_ten_colours(qapp):
    assert len({ink(run_ink(colour)).name() for colour in range(10)}) == 10
