"""The menu bar."""

# The first paint does not wait for the launcher's code.
# ruff: noqa: PLC0415

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QWidget

import bigram_gui
from bigram_gui.project.training_run import TRAINING
from bigram_gui.ui.charts.pictures import Picture
from bigram_gui.ui.jobs import Lane
from bigram_gui.ui.shell.appearance import Appearance
from bigram_gui.ui.shell.documents import Documents
from bigram_gui.ui.shell.keys import show_keys
from bigram_gui.ui.shell.lists import Lists
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export
from bigram_gui.ui.widgets.dialogs import ask
from bigram_gui.ui.widgets.filling import FILL_KEY, fillable, filler_of, toggle_filling
from bigram_gui.ui.widgets.formats import caption
from bigram_gui.ui.widgets.terms import GLOSSARY_KEY
from bigram_gui.ui.widgets.theme import THEMES

Standard = QKeySequence.StandardKey
_ABOUT = f"""Bigram Lab {bigram_gui.__version__}

See, train, sample and score character-level language models. The lesson follows Andrej \
Karpathy's makemore series.

Built-in data: names from the US Social Security Administration, Faker, mimesis, \
japanese-personal-name-dataset and Cleasby and Vigfusson; places from GeoNames; gods, animals, \
plants and minerals from WordNet; English words from SCOWL and word-list; pronunciations from \
CMUdict; frequencies from wordfreq; and rude words from Shutterstock's list and cuss. The invented \
cultures and word pools are model-written. The data folder has the full credits and licences.

The code is under the MIT licence. Built with Qt (PySide6, LGPL), pyqtgraph, PyTorch and NumPy."""


def _add(menu: QMenu, title: str, action: Callable[[], object], *keys: Standard | str) -> QAction:
    entry = menu.addAction(title)
    entry.triggered.connect(lambda: action())
    shortcuts = [QKeySequence(key) for key in keys]
    entry.setShortcuts([key for i, key in enumerate(shortcuts) if key not in shortcuts[:i]])
    return entry


def _filled_on_opening(menu: QMenu, fill: Callable[[QMenu], object]) -> None:
    def refill() -> None:
        menu.clear()
        fill(menu)
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    menu.aboutToShow.connect(refill)


class Menus:
    """Builds the menu bar. Each menu is given what it acts on, and nothing else."""

    def __init__(self, window: QMainWindow, workspace: Workspace) -> None:
        self._window, self._workspace = window, workspace

    def add_file(
        self, documents: Documents, exports: Callable[[], dict[str, list[Export]]]
    ) -> None:
        def fill_recent(submenu: QMenu) -> None:
            for path in documents.recent():
                _add(submenu, caption(str(path)), partial(documents.open, path))

        def fill_exports(submenu: QMenu) -> None:
            for title, group in exports().items():
                submenu.addSeparator()
                for export in group:
                    name = caption(title.format(export.name))
                    _add(submenu, name, partial(export.offer, self._window, self._workspace))

        menu = self._window.menuBar().addMenu("&File")
        _add(menu, "New &project", documents.new_project, "Ctrl+Shift+N")
        _add(menu, "&Open…", documents.choose_file, Standard.Open)
        _filled_on_opening(menu.addMenu("Open &recent"), fill_recent)
        built_in = menu.addMenu("&Built-in lists")
        for title, action in documents.built_in_actions().items():
            _add(built_in, title, action)
        menu.addSeparator()
        _add(menu, "&Save", documents.save, Standard.Save)
        _add(menu, "Save &as…", documents.save_as, "Ctrl+Shift+S")
        _filled_on_opening(menu.addMenu("&Export"), fill_exports)
        menu.addSeparator()
        _add(menu, "&Quit", self._window.close, "Ctrl+Q")

    def add_edit(self, lists: Lists) -> None:
        workspace = self._workspace

        def to_focus(method: str) -> None:
            getattr(QApplication.focusWidget(), method, lambda: None)()

        def name_the_steps() -> None:
            past = [step.label for step in workspace.timeline.past[-1:]]
            future = [step.label for step in workspace.timeline.future[-1:]]
            if workspace.training_own:  # it halts first, and so becomes the last step
                past, future = [TRAINING], []
            for entry, verb, labels in ((undo, "&Undo", past), (redo, "&Redo", future)):
                entry.setText(f"{verb}: {labels[0]}" if labels else verb)
                entry.setEnabled(bool(labels))

        menu = self._window.menuBar().addMenu("&Edit")
        undo = _add(menu, "", workspace.undo, Standard.Undo)
        redo = _add(menu, "", workspace.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        workspace.changed.connect(name_the_steps)
        name_the_steps()
        menu.addSeparator()
        _add(menu, "Cu&t", partial(to_focus, "cut"), Standard.Cut)
        _add(menu, "&Copy", partial(to_focus, "copy"), Standard.Copy)
        _add(menu, "&Paste", partial(to_focus, "paste"), Standard.Paste)
        _add(menu, "Select &all", partial(to_focus, "selectAll"), Standard.SelectAll)
        menu.addSeparator()
        _add(menu, "&New list: paste or type…", lists.paste, Standard.New)
        _add(menu, "&Edit the words…", lists.edit, "Ctrl+E")
        _add(menu, "Find the &best model", workspace.find_best, "Ctrl+B")

    def add_view(
        self,
        tabs: list[str],
        go_to: Callable[[str], object],
        choose_model: Callable[[], object],
        appearance: Appearance,
    ) -> None:
        workspace = self._workspace

        def fill_lists(submenu: QMenu) -> None:
            for each in workspace.project.lists:
                entry = _add(submenu, caption(each.name), partial(workspace.switch_list, each.id))
                entry.setCheckable(True)
                entry.setChecked(each.id == workspace.chosen.id)

        def choices() -> list[QWidget]:
            filler = filler_of(self._window)
            return [filler.widget] if filler else fillable(self._window, Picture)

        def fill_window() -> None:
            for widget in choices()[:1]:
                toggle_filling(widget)

        def fill_choices(submenu: QMenu) -> None:
            for widget in choices():
                name = widget.title if isinstance(widget, Picture) else widget.accessibleName()
                _add(submenu, caption(name), partial(toggle_filling, widget))

        menu = self._window.menuBar().addMenu("&View")
        for number, name in enumerate(tabs, start=1):
            _add(menu, name, partial(go_to, name), f"Ctrl+{number}")
        _filled_on_opening(menu.addMenu("&Word list"), fill_lists)
        _add(menu, "&Model", choose_model, "Ctrl+L")  # on a Mac, ⌘M minimises
        menu.addSeparator()
        _add(menu, "&Fill the window, or go back", fill_window, FILL_KEY)
        _filled_on_opening(menu.addMenu("Fill &it with"), fill_choices)
        menu.addSeparator()
        themes = menu.addMenu("&Theme")
        group = QActionGroup(themes)
        for name in THEMES:
            entry = group.addAction(_add(themes, name, partial(appearance.set_theme, name)))
            entry.setCheckable(True)
            entry.setChecked(name == appearance.theme)
        _add(menu, "&Larger text", partial(appearance.step_text_size, 1), Standard.ZoomIn, "Ctrl+=")
        _add(menu, "&Smaller text", partial(appearance.step_text_size, -1), Standard.ZoomOut)
        _add(menu, "&Normal text size", partial(appearance.set_text_size, 100), "Ctrl+0")

    def add_help(
        self,
        toggle_lesson: Callable[[], object],
        open_glossary: Callable[[], object],
        show_task: Callable[[], object],
    ) -> None:
        window, workspace = self._window, self._workspace

        def add_launcher() -> None:
            from bigram_gui.files.shortcut import add_shortcut

            lane = Lane(workspace.jobs, finishes=True)
            lane.start(add_shortcut(), lambda path: workspace.told.emit(f"Added {path}."))

        def removed(path: Path | None) -> None:
            workspace.told.emit(f"Removed {path}." if path else "There was no launcher to remove.")

        def remove_launcher() -> None:
            from bigram_gui.files.shortcut import remove_shortcut

            Lane(workspace.jobs, finishes=True).start(remove_shortcut(), removed)

        menu = window.menuBar().addMenu("&Help")
        _add(menu, "Guided &lesson", toggle_lesson, "F1")
        task = _add(menu, "The &task", show_task)
        menu.aboutToShow.connect(lambda: task.setEnabled(bool(workspace.project.task)))
        _add(menu, "&Glossary", open_glossary, GLOSSARY_KEY)
        _add(menu, "&Keys", partial(show_keys, window))
        menu.addSeparator()
        _add(menu, "Add a launcher to the system's &menu", add_launcher)
        _add(menu, "&Remove the launcher", remove_launcher)
        menu.addSeparator()
        _add(menu, "&About Bigram Lab", partial(ask, window, _ABOUT, {"Close": None}))
