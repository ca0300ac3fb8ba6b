"""No text is cut off, on any page, on a small screen or with large text."""

import pytest
from PySide6.QtWidgets import QAbstractButton, QLabel, QScrollArea

from scripts.driving import every_page, pause, settle
from tests.helpers import linux_only
from tests.ui.user import plain


def clipped_in(window):
    found = []
    for label in window.findChildren(QLabel):
        if label.isVisible() and label.text():
            if label.wordWrap():
                fits = label.height() >= label.heightForWidth(label.width())
            else:
                fits = label.width() >= label.sizeHint().width()
            found += [] if fits else [plain(label)]
    for button in window.findChildren(QAbstractButton):
        needed = button.fontMetrics().horizontalAdvance(button.text())
        if button.isVisible() and button.width() < needed:
            found.append(button.text())
    if window.tabs.tabRect(window.tabs.count() - 1).right() > window.tabs.width():
        found.append("the last tab")
    return found


@linux_only
@pytest.mark.parametrize(("size", "text"), [((1280, 720), 100), ((1350, 712), 150)])
def test_no_page_clips_its_text_with_the_lesson_open(new_window, version_1, size, text):
    window = new_window(version_1)
    window.appearance.set_text_size(text)
    window.resize(*size)
    problems = {}
    for page in every_page(window):
        settle(window)
        pause(20)
        assert window.size().toTuple() == size
        problems[page] = clipped_in(window)
        areas = [each for each in window.findChildren(QScrollArea) if each.isVisible()]
        if any(a.widget().width() > a.viewport().width() for a in areas):
            problems[page].append("it scrolls sideways")
    window.appearance.set_text_size(100)
    assert {page: found for page, found in problems.items() if found} == {}
