"""Any picture or table fills the window, and goes back to its place."""

from PySide6.QtCore import QEvent, QPoint, QRect
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QMenu

from bigram_gui.ui.charts.pictures import Picture
from bigram_gui.ui.widgets.filling import fillable, filler_of, toggle_filling
from scripts.driving import every_page, pause, settle
from tests.ui.user import click, go_to, press, train, until, use_menu


def place_of(widget):
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    pause(10)
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def test_everything_on_every_page_fills_the_window_and_returns(new_window, version_1):
    window, kinds = new_window(version_1), set()
    for page in every_page(window):
        settle(window)
        for widget in fillable(window, Picture):
            before = place_of(widget)
            toggle_filling(widget)
            assert (place_of(widget).width() > 1200, widget.height() > 580) == (True, True), page
            press(window.focusWidget(), "Esc")
            assert (place_of(widget), widget.isVisible()) == (before, True), page
            kinds.add(type(widget).__name__)
    assert kinds >= {"Bars", "DataTable", "Heatmap", "Grids", "LossPlot", "Plot"}


def test_keys_and_menus_lead_there(window):
    words = window.data.words
    words.setFocus()
    press(words, "F11")
    assert filler_of(window).widget is words
    for stop in (filler_of(window).back, words):
        press(window.focusWidget(), "Tab")
        assert stop.hasFocus()
    press(words, "F11")
    assert (filler_of(window), words.hasFocus()) == (None, True)

    use_menu(window, "View", "Fill it with", "Words by length")
    assert filler_of(window).widget is window.data.lengths
    click(filler_of(window).back)
    for widget, target in ((words, words.viewport()), (window.data.tokens,) * 2):
        spot = QPoint(20, 20)
        QApplication.sendEvent(
            target, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, spot)
        )
        menu = widget.findChild(QMenu)
        menu.actions()[0].trigger()
        menu.close()
        assert filler_of(window).widget is widget
        click(filler_of(window).back)


def test_a_run_goes_on_in_it_and_another_tab_ends_it(window):
    tab = train(window, steps=5)
    toggle_filling(tab.plot)
    tab.start.click()
    settle(window)
    assert (len(tab.plot.curves[-1].x), filler_of(window).widget) == (10, tab.plot)
    use_menu(window, "View", "Data")
    until(lambda: filler_of(window) is None)
    assert go_to(window, "Train").isAncestorOf(tab.plot)
    assert tab.plot.isVisible()
