"""Seeded clicks and keys in any order, mostly without waiting for the work that they start."""

import faulthandler
import random
import sys
import time
from collections import Counter
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSlider,
    QTabWidget,
    QToolButton,
    QWidget,
)

from bigram_gui.ui.charts.pictures import Picture
from bigram_gui.ui.shell.app import user_settings
from bigram_gui.ui.tabs.base import Page
from bigram_gui.ui.tabs.study.items import ItemsPane
from bigram_gui.ui.tabs.train.experiment_form import ExperimentForm
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.fields import Seed
from scripts.driving import pause, settle
from tests.helpers import INPUTS, assert_equal_values, round_trip
from tests.ui.looking import all_in_view, differing
from tests.ui.user import LEFT, Key, dialog_of

TEXTS = ["", "a", "em", "Nora", "K AE", "(", "é", "<b>", " ", "5", "anna\nava\nemma", "a,b\nc,d"]
KEYS = [Key.Key_Down, Key.Key_Right, Key.Key_Return, Key.Key_Space, Key.Key_Delete, Key.Key_2]
SHORT_RUN = 250  # reopening takes seconds, so a run this short does it only at its end
NEEDED = {"poke", "switch", "train", "load", "save", "lists", "undo"}
OVERTIME = 1000  # actions
CONTROLS = (QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit, QSlider)


def watch_for_a_hang():
    faulthandler.dump_traceback_later(60, exit=True, file=sys.__stderr__)


def wait(window, patience=50):
    watch_for_a_hang()
    deadline = time.monotonic() + patience
    while not window.workspace.jobs.idle:
        if time.monotonic() > deadline:
            raise TimeoutError
        pause(5)
    settle(window)


class Monkey:
    def __init__(self, new_window, old_work, seed):
        self.new_window, self.window = new_window, new_window()
        self.old_work, self.saved = old_work, old_work.with_name("work.bigram")
        self.random = random.Random(seed)
        self.timeline = self.first = None
        self.acts, self.compared, self.has_cancelled = 0, 0, False

    def act(self):
        self.acts += 1
        if not self.window.isVisible():
            self.window = self.new_window()
        if self.timeline is not (timeline := self.window.workspace.timeline):
            self.timeline = timeline  # another project was opened
            self.first = timeline.past[0].project if timeline.past else timeline.project
        if dialog := dialog_of(self.window):
            self.answer(dialog)
            return "answer"
        if not self.window.menuBar().isEnabled():  # other work is being opened
            self.random.choice([self.cancel, self.load, self.close, partial(pause, 20)])()
            return "while opening"
        actions = {self.poke: 56, self.switch: 16, self.train: 8, self.load: 5, self.save: 3}
        actions |= {self.cancel: 3, self.delete: 3, self.restyle: 1, self.close: 1}
        actions |= {self.lists: 6, self.undo: 5, self.redo: 3, self.check: 2}
        actions[self.reopen] = int(self.acts > SHORT_RUN)
        (action,) = self.random.choices(list(actions), list(actions.values()))
        action()
        return action.__name__

    def answer(self, dialog):
        if isinstance(dialog, QFileDialog):
            dialog.reject()
        else:
            self.poke(dialog)

    def poke(self, area=None):
        choose = self.random.choice
        widget = choose(
            [
                each
                for each in (area or self.window).findChildren(QWidget)
                if isinstance(each, (*CONTROLS, Picture, DataTable))
                and each.isVisible()
                and each.isEnabled()
                and each is not self.window.status.cancel  # `cancel` does that
                and not isinstance(each.parent(), QAbstractSpinBox)
            ]
        )
        if isinstance(widget, QPushButton | QToolButton) and widget.menu():
            widget.menu().aboutToShow.emit()
            if actions := widget.menu().actions():
                choose(actions).trigger()
        elif isinstance(widget, QAbstractButton):
            widget.click()
        elif isinstance(widget, QComboBox):
            widget.setCurrentIndex(self.random.randrange(max(1, widget.count())))
        elif isinstance(widget, QAbstractSpinBox):
            widget.setValue(choose([0, 1, 2, 3, 9, 40]))
        elif isinstance(widget, QSlider):
            widget.setValue(self.random.randint(0, widget.maximum()))
        elif isinstance(widget, QLineEdit | QPlainTextEdit):
            widget.selectAll()
            (widget.insert if isinstance(widget, QLineEdit) else widget.insertPlainText)(
                choose(TEXTS)
            )
        else:
            target = widget.viewport() if isinstance(widget, DataTable) else widget
            spot = QPoint(*(self.random.randint(1, n) for n in target.size().toTuple()))
            QTest.mouseClick(target, LEFT, pos=spot)
            QTest.keyClick(widget, choose(KEYS))

    def switch(self):
        self.window.go_to(self.random.choice(list(self.window.pages)))
        for pages in self.window.page.findChildren(QTabWidget):
            pages.setCurrentIndex(self.random.randrange(pages.count()))

    def train(self):
        self.window.go_to("Train")
        self.window.train.start.click()

    def load(self):
        files = [*sorted(INPUTS.iterdir()), *[self.old_work, self.saved] * 5]
        self.window.documents.open(self.random.choice(files))

    def lists(self):
        workspace, lists = self.window.workspace, self.window.documents.lists
        other = self.random.choice(workspace.project.lists).id
        self.random.choice(
            [
                lambda: workspace.switch_list(other),
                lambda: workspace.remove_list(other),
                lambda: workspace.rename_list(other, self.random.choice(TEXTS)),
                lambda: lists.add_built_in("towns"),
                lists.paste,
            ]
        )()

    def undo(self):
        self.window.workspace.undo()

    def redo(self):
        self.window.workspace.redo()

    def check(self):
        """Saving and opening gives an equal project, and undoing everything gives the first."""
        workspace = self.window.workspace
        workspace.when_at_rest(workspace.experimenting.stop)
        settle(self.window)
        if workspace.timeline is not self.timeline or workspace.training:
            return
        last, steps = workspace.own, len(self.timeline.past)  # without what a lesson has lent
        assert_equal_values(round_trip(last, self.saved.with_name("check.bigram")), last)
        for _ in range(steps):
            workspace.undo()
        assert workspace.own == self.first
        for _ in range(steps):
            workspace.redo()
        assert workspace.own == last

    def reopen(self, patience=3):
        """Saving, and opening that file in a new window, changes nothing that the user can see."""
        window, workspace = self.window, self.window.workspace
        window.dock.hide()  # the lesson takes back what it has lent
        workspace.when_at_rest(workspace.experimenting.stop)
        settle(window)
        if workspace.training or dialog_of(window) or not window.isVisible():
            return
        if any(fitted.recipe.codes for each in workspace.own.lists for fitted in each.models):
            return  # opened code waits for the user's leave, so its models cannot look the same
        for seed in window.findChildren(Seed):
            if seed.field.text() != str(seed.accepted):  # text that was refused is no setting
                seed.setValue(seed.accepted)
        form = window.findChild(ExperimentForm)  # its values are kept, and not how they were typed
        form._varied.clear()
        form.refresh()
        window.train.pages.scrubber._shown = None  # back to the step that it rests on
        if self.has_cancelled:  # a page leaves such work undone, where a new window would do it
            for page in window.findChildren(Page):
                if page is not window.train:  # which would recall a run
                    page._seen.clear()
            for stimuli in window.findChildren(ItemsPane):
                stimuli._typed_from = None
            self.has_cancelled = False
        try:
            seen = all_in_view(window, partial(wait, patience=patience))
        except TimeoutError:  # a search for words that no model can draw, say
            return
        window.documents.save_to(path := self.saved.with_name("reopened.bigram"))
        settle(window)
        window.close_without_asking()
        user_settings().remove("left")  # so that all comes from the file
        self.window = self.new_window(path)
        assert not differing(seen, all_in_view(self.window, wait))
        assert not self.window.isWindowModified()
        self.compared += 1

    def finish(self):
        """Whether any work has been compared after reopening."""
        self.check()
        while dialog := dialog_of(self.window):
            QDialog.reject(dialog)  # its own `reject` may ask about typed words, and stay
            settle(self.window)
        if not self.window.isVisible():
            self.window = self.new_window()
        self.reopen(patience=50)
        return self.compared > 0

    def save(self):
        self.window.documents.save_to(self.saved)

    def cancel(self):
        self.has_cancelled |= not self.window.workspace.jobs.idle
        self.window.workspace.jobs.cancel_slow()
        self.window.train.stop.click()

    def delete(self):
        self.window.go_to("Compare")
        self.window.compare.models.delete.click()

    def restyle(self):
        self.window.appearance.set_theme(self.random.choice(["Light", "Dark"]))
        self.window.dock.toggleViewAction().trigger()

    def close(self):
        self.window.close()


def test_no_order_of_actions_raises_hangs_or_leaks(
    server, new_window, version_1, qtbot, request, capfd
):
    monkey, done = Monkey(new_window, version_1, request.config.getoption("seed")), Counter()
    asked = request.config.getoption("actions")
    try:
        # A hang ends the process, so its traceback must not be captured.
        with qtbot.captureExceptions() as raised, capfd.disabled():
            # The path depends on when work ends. So no seed promises each action by a given
            # step, or an end that can be compared, and a run that lacks either goes on.
            for end in range(asked, asked + OVERTIME, 50):
                while done.total() < end and not raised:
                    watch_for_a_hang()
                    done[monkey.act()] += 1
                    pause(monkey.random.choice([0, 0, 2, 10, 80]))
                if raised or (done.keys() >= NEEDED and monkey.finish()):
                    break
    finally:
        faulthandler.cancel_dump_traceback_later()
    print(dict(done), f"compared after reopening: {monkey.compared}")
    for _, error, _ in raised:
        raise error
    assert monkey.compared
    assert done.keys() >= NEEDED
