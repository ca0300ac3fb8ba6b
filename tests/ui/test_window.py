import os
import subprocess
import sys
from operator import attrgetter

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QScrollArea, QSplitter, QWidget, QWidgetItem
from shiboken6 import Shiboken

from bigram_gui.core.progress import Progress
from bigram_gui.ui.jobs import Lane, task_of
from bigram_gui.ui.shell.crashes import CrashReporter
from bigram_gui.ui.shell.window import LAB, TABS
from bigram_gui.ui.widgets import theme
from bigram_gui.ui.widgets.controls import button
from bigram_gui.ui.widgets.layout import column, holding, order_tabs, row
from scripts.driving import settle
from tests.helpers import ROOT, linux_only
from tests.ui.user import answer, click, dialog_of, go_to, until, use_menu


def test_nothing_is_clipped_at_1280_by_720(window):
    if sys.platform != "linux":
        window.dock.hide()  # other systems' controls are wider
    for name in window.pages:
        go_to(window, name)
        assert (window.width(), window.height()) == (1280, 720)
        areas = [each for each in window.findChildren(QScrollArea) if each.isVisible()]
        assert all(area.widget().width() <= area.viewport().width() for area in areas), name


@pytest.mark.parametrize("name", TABS)
def test_the_tab_key_goes_round_and_each_stop_has_a_name(window, name):
    until(window.isActiveWindow)
    QTest.keyClick(
        window, str(list(window.pages).index(name) + 1), Qt.KeyboardModifier.ControlModifier
    )
    settle(window)
    assert window.page is window.pages[name]
    stops = []
    for _ in range(150):
        stops.append(QApplication.focusWidget())
        QTest.keyClick(stops[-1], Qt.Key.Key_Tab)
    assert {window.tabs, window.lesson.show_me} <= set(stops)
    assert (window.model in stops) == (name in LAB)
    assert [stop for stop in stops if not stop.accessibleName()] == []
    controls = [
        each
        for each in window.page.findChildren(QWidget)
        if each.isVisible() and each.isEnabled() and each.focusPolicy() & Qt.FocusPolicy.TabFocus
    ]
    assert {each for each in controls if not each.focusProxy()} <= set(stops)


def test_theme_text_size_and_layout_persist(new_window):
    window = new_window()
    assert window.dock.isVisible()
    normal = theme.em()
    use_menu(window, "View", "Theme", "Dark")
    use_menu(window, "View", "Larger text")
    use_menu(window, "Help", "Guided lesson")
    window.close()
    theme.apply_theme("Light")
    theme.apply_text_size(100)
    window = new_window()
    assert (window.appearance.theme, theme.em() > normal, window.dock.isVisible()) == (
        "Dark",
        True,
        False,
    )
    assert theme.is_dark() or sys.platform != "linux"


@linux_only
@pytest.mark.parametrize(
    ("tab", "label", "ink"),
    [
        ("Data", "pairs", "blue"),
        ("Table", "inspector.examples", "orange"),
        ("Sample", "replay.word", "orange"),
    ],
)
def test_coloured_text_follows_the_theme(window, tab, label, ink):
    go_to(window, tab)
    inks = {}
    for name in ("Light", "Dark", "Light"):
        use_menu(window, "View", "Theme", name)
        settle(window)
        inks[name] = theme.ink(ink).rgb()
        image = attrgetter(label)(window.page).grab().toImage()
        painted = {image.pixel(x, y) for x in range(image.width()) for y in range(image.height())}
        assert painted & set(inks.values()) == {inks[name]}
    assert inks["Light"] != inks["Dark"]


def test_slow_work_shows_progress_and_can_be_cancelled(window):
    def endless():
        while True:
            yield Progress("Pondering", 1, 2)

    outcomes = []
    Lane(window.workspace.jobs).start(endless(), outcomes.append)
    until(window.status.cancel.isVisible)
    assert (window.status.doing.text(), window.status.bar.value()) == ("Pondering…", 500)
    click(window.status.cancel)
    assert outcomes == []


def test_a_newer_job_replaces_an_older_one(window):
    outcomes, lane = [], Lane(window.workspace.jobs)
    for number in range(20):
        lane.start(task_of(lambda number=number: number), outcomes.append)
    settle(window)
    assert outcomes == [19]


def test_an_unexpected_error_gives_a_dialog_and_a_log(window, home, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "excepthook", CrashReporter(window))
        Lane(window.workspace.jobs).start(task_of(lambda: 1 / 0), print)
        until(lambda: dialog_of(window))
    assert "ZeroDivisionError" in dialog_of(window).text()
    assert "Traceback" in (home / "errors.log").read_text()
    answer(window, "Close")
    assert go_to(window, "Table").heatmap.table


def test_the_window_opens_without_torch():
    code = (
        "import sys; from scripts.driving import open_window, settle\n"
        "with open_window() as window: settle(window); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"False"


@linux_only
@pytest.mark.parametrize(
    "variables", [{}, {"QT_QPA_PLATFORM": "xcb"}], ids=["unset", "unreachable"]
)
def test_with_no_display_it_says_so_in_one_line(variables):
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    bare = {name: value for name, value in os.environ.items() if name not in screens}
    ended = subprocess.run(
        [sys.executable, ROOT / "main.py"], env=bare | variables, capture_output=True
    )
    (line,) = ended.stderr.splitlines()
    assert (ended.returncode, b"`bigram` command" in line) == (1, True)


def test_a_primary_button_shows_the_keyboards_focus(window):
    start = button("Start", "", lambda: None, primary=True)
    window.status.addPermanentWidget(start)
    start.show()

    def is_ringed():
        image = start.grab().toImage()
        return image.pixelColor(3, image.height() // 2).lightness() > 240

    assert not is_ringed()
    for _ in range(100):
        if not start.hasFocus():
            QTest.keyClick(QApplication.focusWidget() or window, Qt.Key.Key_Tab)
    assert is_ringed()


def test_the_side_panel_closes_by_its_own_button(window):
    window.dock.show_lesson()
    click(window.dock.closer)
    assert not window.dock.isVisible()


def test_ordering_the_tab_key_keeps_no_layout_item(qtbot):
    """Qt frees an item with its widget. A wrapper that outlives it has crashed the app."""

    def items():
        return sum(isinstance(each, QWidgetItem) for each in Shiboken.getAllValidWrappers())

    last, middle, first = (button(name, "", list) for name in "cba")
    page = holding(column(first, row(middle, None, last)))
    qtbot.addWidget(page)
    before = items()
    order_tabs(page)
    assert items() == before
    assert (first.nextInFocusChain(), middle.nextInFocusChain()) == (middle, last)


def test_a_pane_keeps_its_width_though_another_tab_gains_a_pane(new_window, monkeypatch):
    window = new_window()
    go_to(window, "Study").findChild(QSplitter).setSizes([350, 650])
    window.close()
    build = type(window.data).__init__

    def with_a_pane_more(page, *args):
        build(page, *args)
        QSplitter(page)

    monkeypatch.setattr(type(window.data), "__init__", with_a_pane_more)
    window = new_window()
    left, right = go_to(window, "Study").findChild(QSplitter).sizes()
    assert left / (left + right) == pytest.approx(0.35, abs=0.03)


def test_a_pane_keeps_its_width_whichever_page_is_on_top(new_window, monkeypatch):
    def widths(window):
        go_to(window, "Train").show_page("code")
        settle(window)
        return window.train.pages.code.findChild(QSplitter).sizes()

    window = new_window()
    before, build = widths(window), type(window.train).__init__
    window.close()

    def on_the_code_page(page, *args):
        build(page, *args)
        page.show_page("code")

    monkeypatch.setattr(type(window.train), "__init__", on_the_code_page)
    assert widths(new_window()) == before
