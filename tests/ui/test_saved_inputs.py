"""Whatever the user typed, set or was given comes back."""

import shutil
from dataclasses import replace
from itertools import cycle

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QTabBar,
)

from bigram_gui import Neural
from bigram_gui.core.progress import finish
from bigram_gui.core.text.reading import ReadOptions, open_source
from bigram_gui.core.text.sheet import sheet_of_rows
from bigram_gui.files.lists.loading import load
from bigram_gui.files.saved.project_file import open_project, save_project
from bigram_gui.kinds import training
from bigram_gui.kinds.recipe import all_kinds
from bigram_gui.names import style
from bigram_gui.project import edits
from bigram_gui.project.experiments import carry_out, planned
from bigram_gui.project.name_settings import NameSettings, Share
from bigram_gui.project.picks import Pick
from bigram_gui.project.project import Project
from bigram_gui.project.study_settings import Design, ItemSource, ScoreSettings, Study
from bigram_gui.study.sheets import with_sheet
from bigram_gui.ui.tabs.names import tab as names_page
from bigram_gui.ui.widgets.controls import More
from bigram_gui.ui.widgets.data_table import DataTable
from scripts.driving import settle
from tests.helpers import fit
from tests.ui.looking import (
    every_view,
    inputs_in_view,
    is_input,
    named_parts,
    turns_pages,
    value_of,
    values_in_view,
)
from tests.ui.user import (
    answer,
    click,
    go_to,
    pick,
    press,
    shown,
    type_into,
    until,
    use_menu,
)

TYPED_INTO = QLineEdit | QPlainTextEdit | QAbstractSpinBox


def change(part):
    if isinstance(part, QAbstractButton):
        part.click()
    elif isinstance(part, QAction):
        part.trigger()
    elif isinstance(part, QComboBox | QTabBar):
        part.setCurrentIndex((part.currentIndex() + 1) % part.count())
    elif isinstance(part, DataTable):
        part.sort_by(1)
    elif isinstance(part, QPlainTextEdit):
        part.insertPlainText("anna\nbela")
    elif isinstance(part, QLineEdit) and part.accessibleName().startswith("Values"):
        part.setText(part.text().rpartition(",")[0])  # text that is no list of values is not kept
    elif isinstance(part, QLineEdit):
        # No word passes a filter with §, so none is searched for.
        text = "a" if part.accessibleName() == "Word" else "§"
        part.setText(str(int(part.text()) + 1) if part.text().isdecimal() else text)
    else:
        step = part.singleStep() if part.value() < part.maximum() else -part.singleStep()
        part.setValue(part.value() + step)


@pytest.fixture
def work(names, tmp_path, monkeypatch):
    """With all that brings a control into view: weights, a skipped line, a network, and so on."""
    monkeypatch.setattr(style, "LONG_LIST", 0)  # so that names need no starter
    words = [*names.whole.words[:400], "åsa", "zoë", "josé", "günther", "søren"]
    rows = [f"{word},{count}" for count, word in enumerate(words, 1)]
    (tmp_path / "names.csv").write_text("\n".join(["name,count", ",9", *rows]), "utf-8")
    lists = []
    for source in (open_source(tmp_path / "names.csv"),) * 2:
        words = finish(edits.new_list(*finish(load(source, ReadOptions(weights="count")))))
        lists.append(words.adding(fit(Neural(steps=1), words.dataset)))
    rows = [["emma", "5", "1"], ["olo", "2", "2"], ["ana", "4", "1"], ["mia", "3", "2"]]
    sheet = sheet_of_rows("items.csv", ["item", "rating", "kind"], rows)
    project = with_sheet(Project.of(lists[0]).adding(lists[1]), sheet)
    finish(save_project(project, path := tmp_path / "work.bigram"))
    return path


def save(window, path):
    window.documents.save_to(path)
    settle(window)
    return path


class Walk:
    """Changes each input in one window, and looks for the change in another."""

    def __init__(self, new_window, work, done):
        self.window, self.other = new_window(work), new_window()
        self.files = cycle([work.with_stem("one"), work.with_stem("two")])
        self.done = done

    def through(self, page):
        changed, file = {}, None
        while name := self.next_input(page):
            self.done.add(name)
            part = inputs_in_view(page)[name]
            before = value_of(part)
            change(part)
            settle(self.window)
            assert value_of(part) != before, f"{name} did not take the change"
            now = values_in_view(page)
            if not changed.items() <= now.items():  # it hid an earlier one, or changed it
                self.compare(file, changed)
                changed = {}
            changed[name] = now[name]
            file = save(self.window, next(self.files))
        if changed:
            self.compare(file, changed)

    def next_input(self, page):
        """Sorting, typing, choosing, ticking, unticking: so none takes a later one away."""
        parts = inputs_in_view(page)
        left = [name for name, part in parts.items() if part.isEnabled() and name not in self.done]

        def turn(name):
            part = parts[name]
            is_choice = isinstance(part, QComboBox)
            is_typed, is_table = isinstance(part, TYPED_INTO), isinstance(part, DataTable)
            return not is_table, not is_typed, not is_choice, value_of(part) is True

        return min(left, key=turn, default="")

    def compare(self, file, changed):
        self.other.documents.open(file)
        settle(self.other)
        reopened = values_in_view(self.other.page)
        assert {name: reopened.get(name, "not in view") for name in changed} == changed


def set_otherwise(work):
    """For the inputs that need a network, a mix of lists, ratings, a pool, or experiments."""
    project = finish(open_project(work))
    words, (sheet,) = project.chosen, project.sheets
    for l2 in (0, 1):
        asked = planned(Neural(steps=1, l2=l2), [("learning_rate", [1, 2])])
        asked = replace(asked, glance=True).begun_on(words.dataset)
        words = words.with_experiment(finish(carry_out(asked, words.dataset)))
    project = replace(
        project.changing(words.id, lambda _: words.selecting(words.models[1].id)),
        naming=NameSettings(mix=tuple(Share(each.id) for each in project.lists), count=1),
        sheets=(replace(sheet, rating_column=1), replace(sheet, name="pool", condition_column=2)),
        scoring=ScoreSettings(items=ItemSource(sheet=sheet.name)),
        study=Study(
            lexicon=words.id,
            pool=ItemSource(sheet="pool"),
            design=Design(conditions="kind", count=2),
            words=ItemSource(typed="emma"),
        ),
        view={"pseudowords.more": True},
    )
    finish(save_project(project, path := work.with_stem("otherwise")))
    return path


def is_an_unused_more(part):
    """A form with no advanced settings never shows its More."""
    return isinstance(part.parent(), More) and part.parent().isHidden()


def test_every_input_of_every_page_comes_back(new_window, work, small_rounds, monkeypatch):
    monkeypatch.setattr("bigram_gui.names.rules._PATIENCE", 25)  # no name passes its filters
    monkeypatch.setattr("bigram_gui.names.filling._FRUITLESS_ROUNDS", 1)
    done = set()
    for start in (work, set_otherwise(work)):
        walk = Walk(new_window, start, done)
        for page in every_view(window := walk.window):
            walk.through(page)
    train = go_to(window, "Train")
    for network in range(train.settings.kind.count()):  # each has settings of its own
        train.settings.kind.setCurrentIndex(network)
        train.settings.form.more.toggle.setChecked(True)
        train.show_page("code" if train.settings.is_own else "run")
        settle(window)
        walk.through(train)
    pages = window.pages.values()
    inputs = [named_parts(page, lambda p: is_input(p) and not turns_pages(p)) for page in pages]
    names = {name for parts in inputs for name, p in parts.items() if not is_an_unused_more(p)}
    never_reached = names - done
    assert not never_reached


def test_work_reopens_the_same_with_every_label_changed(new_window, work, monkeypatch):
    def choices(window):
        rows = [each for each in window.findChildren(QTabBar) if each.tabData(0)]
        keyed = [window.compare.models.cost, window.table.inside.view, window.train.settings.kind]
        return [*rows, *keyed], [window.train.plot.log_y, window.train.plot.by_seconds]

    def state(window):
        rows, switches = choices(window)
        return [each.currentIndex() for each in rows], [each.isChecked() for each in switches]

    window = new_window(work)
    rows, switches = choices(window)
    for each in rows:
        each.setCurrentIndex(1 if isinstance(each, QComboBox) else each.count() - 1)
    for each in switches:
        each.toggle()
    pick(window.train.settings.kind, "MLP")
    before, saved = state(window), window.workspace.own
    save(window, work)

    for kind in all_kinds():
        monkeypatch.setattr(kind, "title", kind.title[::-1])
    monkeypatch.setattr(training, "_offers_of", lambda kind: kind.offers())
    other = new_window()
    rows, switches = choices(other)
    for each in rows:
        rename = each.setTabText if isinstance(each, QTabBar) else each.setItemText
        for index in range(each.count()):
            rename(index, f"Label {each.count() - index}")
    for each in switches:
        each.setText("A switch")
    assert state(other) != before
    other.documents.open(work)
    settle(other)
    assert state(other) == before
    assert other.workspace.own.network == saved.network


def on_page(window, tab, index):
    pages = go_to(window, tab).pages
    pages.setCurrentIndex(index)
    settle(window)
    return pages.currentWidget()


def refuse_to_draw(*_):
    raise AssertionError("What was offered is drawn again.")


def test_the_names_on_offer_come_back_with_their_marks(new_window, work, monkeypatch):
    window = new_window(work)
    page = go_to(window, "Names")
    assert (len(page.grid.names), window.isWindowModified()) == (50, False)
    click(page.more)
    assert window.workspace.unsaved() == ["the names"]
    offered = page.grid.names
    click(page.grid.viewport(), page.grid.star_of(0).center())
    press(page.grid, "Right")
    page.grid.customContextMenuRequested.emit(QPoint())
    menu = page.grid.findChild(QMenu)
    next(entry for entry in menu.actions() if entry.text().startswith("Reject")).trigger()
    menu.close()

    with monkeypatch.context() as patch:
        patch.setattr(names_page, "make_names", refuse_to_draw)
        window = new_window(save(window, work))
    page, source = window.names, window.workspace.chosen.id
    assert (page.grid.names, len(offered)) == (offered, 100)
    marks = Pick(offered[0], source, "kept"), Pick(offered[1], source, "rejected")
    assert window.workspace.project.names.marked == marks
    for text in ("a", ""):
        type_into(page.form.field("starts_with"), text)
    assert page.grid.names == offered
    click(page.form.more.toggle)
    click(page.form.field("allow_rude"))
    again = set(page.grid.names).intersection(offered)  # but not the kept and the rejected one
    assert (bool(again), again.intersection(offered[:2])) == (True, set())


def test_typed_words_are_a_step_and_are_in_the_crash_copy(window, new_window):
    page = on_page(window, "Score", 1)
    pick(window.score.unit, "bits")
    assert not window.isWindowModified()
    type_into(page.editor, "blick")
    assert window.workspace.unsaved() == ["the words to score and their settings"]
    use_menu(window, "Edit", "Undo: Change the words to score")
    assert (page.editor.toPlainText(), window.score.unit.currentText()) == ("", "bits")
    use_menu(window, "Edit", "Redo")
    copy = window.documents.recovery.path
    until(copy.exists)
    go_to(window, "Table")
    until(lambda: finish(open_project(copy)).view["tab"] == "table")
    shutil.copyfile(copy, copy.with_stem("crashed"))
    window.close_without_asking()

    window = new_window()
    answer(window, "Recover")
    assert window.page is window.table
    assert go_to(window, "Score").many.isVisible()
    assert shown(window.score.many.table, window.score.many.table.columns[0].title) == ["blick"]


def test_a_launch_offers_the_last_work_as_it_was_left(new_window, work):
    window = new_window(work)
    on_page(window, "Table", 1)
    window.close()
    assert not window.isVisible()
    window = new_window()
    assert "“work.bigram”" in window.notice.text()
    click(window.notice.action)
    assert (window.workspace.path, window.table.inside.isVisible()) == (work, True)


def test_a_refused_seed_keeps_no_other_setting_out_of_the_project(window):
    page = go_to(window, "Sample")
    type_into(page.form.field("seed").field, "x")
    type_into(page.form.field("starts_with"), "em")
    assert window.workspace.project.sampler.starts_with == "em"
    assert ("whole number" in page.notice.text(), shown(page.results, "Word")) == (True, [])


def test_the_train_form_has_its_defaults_after_a_switch_of_lists(new_window, work):
    window = new_window(work)
    window.workspace.delete(window.workspace.chosen.models[1].id)
    first, second = window.workspace.project.lists
    window.workspace.switch_list(first.id)
    rate = go_to(window, "Train").settings.rate
    window.workspace.switch_list(second.id)
    settle(window)
    assert rate.value() > 0


def test_a_hidden_curve_stays_hidden_and_a_deleted_run_leaves_the_tab(new_window, work):
    window = new_window(work)
    plot = go_to(window, "Train").plot
    plot.toggle(key := plot.curves[0].key)
    window = new_window(save(window, work))
    assert (window.train.plot.hidden, window.train.run.step) == ({key}, 1)
    window.workspace.delete(window.workspace.chosen.models[1].id)
    assert window.train.run.step == 0
