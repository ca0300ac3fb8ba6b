"""Uses every step of the lesson and every page, and prints as JSON what it saw and what failed.

check_bundle.py runs this inside the bundle, with scripts/driving.py beside it. Pages are found as a
user finds them, so a new one needs no change here. Its argument is saved work with a network.
"""

import json
import sys
import traceback
from pathlib import Path

from driving import open_window, settle
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QComboBox,
    QLabel,
    QPushButton,
    QTabBar,
)

from bigram_gui.ui.shell.window import TABS

pages, steps, faults, used = [], [], [], []
sys.excepthook = lambda *error: faults.append("".join(traceback.format_exception(*error)))


def showing(parent, kind):
    return [each for each in parent.findChildren(kind) if each.isVisible() and each.isEnabled()]


def rest(window):
    """Waits for the window, closes any dialog, and notes a missing module that a page tells of."""
    settle(window)
    while dialog := QApplication.activeModalWidget():
        dialog.done(0)
        settle(window)
    faults.extend(each.text() for each in showing(window, QLabel) if "No module" in each.text())


def take_the_lesson(window):
    lesson = window.lesson
    window.dock.show_lesson()
    for index, step in enumerate(lesson.steps):
        lesson.go_to(index)
        rest(window)
        lesson.show_me.click()
        rest(window)
        steps.append(step.key)
        if not lesson.outcome.isVisible():
            faults.append(f"Step {step.key} has no answer. {lesson.notice.text()}")


def use_page(window, name, outer_bars=()):
    """Goes down through each row of tabs. At the bottom, tries the choices and the main buttons."""
    rest(window)
    page, tab = window.page, window.tabs.currentIndex()
    if bars := [bar for bar in showing(page, QTabBar) if bar not in outer_bars]:
        bar = min(bars, key=lambda bar: bar.mapTo(page, bar.rect().topLeft()).y())
        for index in range(bar.count()):
            bar.setCurrentIndex(index)
            use_page(window, f"{name} ▸ {bar.tabText(index)}", (*outer_bars, bar))
        return
    pages.append(name)
    pick_rows(window, page)
    for choice in showing(page, QComboBox):
        for index in [*spread(choice.count()), choice.currentIndex()]:
            if choice in showing(page, QComboBox):
                choice.setCurrentIndex(index)
                choice.activated.emit(index)
                rest(window)
                pick_rows(window, page)
    for button in showing(page, QPushButton):
        if button in showing(page, QPushButton) and "Primary" in type(button).__name__:
            button.click()
            rest(window)
    window.tabs.setCurrentIndex(tab)


def pick_rows(window, page):
    for view in showing(page, QAbstractItemView):
        if view not in used and view.model() and view.model().rowCount():
            used.append(view)
            for row in spread(view.model().rowCount()):
                view.setCurrentIndex(view.model().index(row, 0))
                rest(window)


def spread(count):
    """Up to nine indices, from the first to the last."""
    return sorted({(count - 1) * n // 8 for n in range(9)}) if count else []


with open_window() as window:
    window.workspace.jobs.failed.connect(faults.append)
    window.greet(Path(sys.argv[1]))
    rest(window)
    window.train.full_speed.setChecked(True)
    network = window.workspace.chosen.current_id
    for tab in TABS:
        window.workspace.apply(
            "Choose a model", lambda p: p.changing(p.chosen_id, lambda w: w.selecting(network))
        )
        window.go_to(tab)
        use_page(window, tab)
    take_the_lesson(window)
    print(json.dumps({"pages": pages, "steps": steps, "faults": faults}))
