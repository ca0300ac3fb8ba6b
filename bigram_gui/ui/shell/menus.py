"""The menu bar."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

import bigram_gui
from bigram_gui.files.lists.built_in import BUILT_IN
from bigram_gui.files.shortcut import add_shortcut, remove_shortcut
from bigram_gui.ui.charts.pictures import Picture
from bigram_gui.ui.lesson.panel import CREDIT
from bigram_gui.ui.shell.exporting import model_exports, picture_export
from bigram_gui.ui.shell.jobs import Lane
from bigram_gui.ui.widgets.dialogs import ask
from bigram_gui.ui.widgets.formats import caption
from bigram_gui.ui.widgets.theme import THEMES

if TYPE_CHECKING:
    from bigram_gui.ui.shell.window import Window

Standard = QKeySequence.StandardKey
_ABOUT = f"""Bigram Lab {bigram_gui.__version__}

See, train, sample and score character-level language models. {CREDIT}

Built-in lists: names from the US Social Security Administration, towns from GeoNames, English \
words from SCOWL, and pronunciations from CMUdict.

MIT licence. Built with Qt (PySide6, LGPL), PyTorch, NumPy and pyqtgraph."""
_KEYS = """Ctrl+1 to Ctrl+6: the tabs. Ctrl+M: the model. Esc: cancel slow work.

Heatmap: arrows select; +, − and 0 zoom; Enter goes on to the next token's row.

Bars: arrows and Enter.

Tables: Ctrl+C copies; a digit sorts by that column, and 0 undoes it; Enter opens a row; Space \
stars a sampled word."""


def _add(menu: QMenu, title: str, action: Callable[[], object], *keys: Standard | str) -> None:
    entry = menu.addAction(title)
    entry.triggered.connect(lambda: action())
    shortcuts = [QKeySequence(key) for key in keys]
    entry.setShortcuts([key for i, key in enumerate(shortcuts) if key not in shortcuts[:i]])


def _filled_on_opening(menu: QMenu, fill: Callable[[QMenu], object]) -> None:
    def refill() -> None:
        menu.clear()
        fill(menu)
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    menu.aboutToShow.connect(refill)


def build_menus(window: "Window") -> None:
    builders = {"&File": _file, "&Edit": _edit, "&View": _view, "&Help": _help}
    for title, build in builders.items():
        build(window, window.menuBar().addMenu(title))


def _file(window: "Window", menu: QMenu) -> None:
    documents, workspace = window.documents, window.workspace

    def recent(submenu: QMenu) -> None:
        for path in documents.recent():
            _add(submenu, caption(str(path)), partial(documents.open, path))

    def exports(submenu: QMenu) -> None:
        pictures = [each for each in window.findChildren(Picture) if each.isVisible()]
        groups = {
            "{}…": window.page.exports(),
            "Picture: {}…": [picture_export(picture) for picture in pictures],
            "Export as {}…": model_exports(workspace.work),
        }
        for title, group in groups.items():
            submenu.addSeparator()
            for export in group:
                name = caption(title.format(export.name))
                _add(submenu, name, partial(export.offer, window, workspace))

    _add(menu, "&Open…", documents.choose_file, Standard.Open)
    _filled_on_opening(menu.addMenu("Open &recent"), recent)
    lists = menu.addMenu("&Built-in lists")
    for key, built_in in BUILT_IN.items():
        _add(lists, built_in.title, partial(documents.open_built_in, key))
    menu.addSeparator()
    _add(menu, "&Save", documents.save, Standard.Save)
    _add(menu, "Save &as…", documents.save_as, "Ctrl+Shift+S")
    _filled_on_opening(menu.addMenu("&Export"), exports)
    menu.addSeparator()
    _add(menu, "&Quit", window.close, "Ctrl+Q")


def _edit(window: "Window", menu: QMenu) -> None:
    def to_focus(method: str) -> None:
        getattr(QApplication.focusWidget(), method, lambda: None)()

    _add(menu, "Cu&t", partial(to_focus, "cut"), Standard.Cut)
    _add(menu, "&Copy", partial(to_focus, "copy"), Standard.Copy)
    _add(menu, "&Paste", partial(to_focus, "paste"), Standard.Paste)
    _add(menu, "Select &all", partial(to_focus, "selectAll"), Standard.SelectAll)
    menu.addSeparator()
    _add(menu, "&New list…", window.documents.paste, Standard.New)
    _add(menu, "&Edit the words…", window.documents.edit, "Ctrl+E")
    _add(menu, "Find the &best model", window.workspace.find_best, "Ctrl+B")


def _view(window: "Window", menu: QMenu) -> None:
    for number, name in enumerate(window.pages, start=1):
        _add(menu, name, partial(window.go_to, name), f"Ctrl+{number}")
    _add(menu, "&Model", window.choose_model, "Ctrl+M")
    menu.addSeparator()
    themes = menu.addMenu("&Theme")
    group = QActionGroup(themes)
    for name in THEMES:
        _add(themes, name, partial(window.set_theme, name))
        group.addAction(themes.actions()[-1]).setCheckable(True)
        themes.actions()[-1].setChecked(name == window.theme)
    _add(menu, "&Larger text", partial(window.step_text_size, 1), Standard.ZoomIn, "Ctrl+=")
    _add(menu, "&Smaller text", partial(window.step_text_size, -1), Standard.ZoomOut)
    _add(menu, "&Normal text size", partial(window.set_text_size, 100), "Ctrl+0")


def _help(window: "Window", menu: QMenu) -> None:
    workspace = window.workspace

    def add() -> None:
        lane = Lane(workspace.jobs, finishes=True)
        lane.start(add_shortcut(), lambda path: workspace.told.emit(f"Added {path}."))

    def removed(path: Path | None) -> None:
        workspace.told.emit(f"Removed {path}." if path else "There was no launcher to remove.")

    lesson = window.dock.toggleViewAction()
    lesson.setText("Guided &lesson")
    lesson.setShortcut("F1")
    menu.addAction(lesson)
    _add(menu, "&Keys", partial(ask, window, _KEYS, {"Close": None}))
    menu.addSeparator()
    _add(menu, "Add a launcher to the system's &menu", add)
    _add(
        menu,
        "&Remove the launcher",
        lambda: Lane(workspace.jobs, finishes=True).start(remove_shortcut(), removed),
    )
    menu.addSeparator()
    _add(menu, "&About Bigram Lab", partial(ask, window, _ABOUT, {"Close": None}))
