"""The pictures in docs/, taken from the real window."""

import os
import tempfile
from pathlib import Path

from bigram_gui import Counts
from bigram_gui.kinds.transformer import Transformer
from bigram_gui.ui.shell.window import Window
from scripts.display import virtual_display
from scripts.driving import open_window, pause, settle

FOLDER = Path(__file__).resolve().parent.parent / "docs" / "images"


def take(window: Window, name: str) -> None:
    settle(window)
    window.notice.clear()
    window.tabs.setFocus()
    window.tabs.clearFocus()
    settle(window)
    pause(100)  # the status bar drops finished work on its next tick
    if not window.grab().save(str(FOLDER / f"{name}.png")):
        raise SystemExit(f"Cannot write {name}.png.")


def show(window: Window, tab: str) -> None:
    window.go_to(tab)
    settle(window)


def tour(window: Window) -> None:
    workspace = window.workspace
    window.appearance.set_theme("Light")
    settle(window)
    window.lesson.go_to(6)
    settle(window)
    window.lesson.show_me.click()
    take(window, "lesson")
    window.dock.hide()
    take(window, "table")
    show(window, "Data")
    take(window, "data")

    window.appearance.set_theme("Dark")
    show(window, "Train")
    window.train.full_speed.setChecked(True)
    window.train.start.click()
    take(window, "train")

    window.appearance.set_theme("Light")
    workspace.use_counts(Counts(), lambda: workspace.show_score("andrejq"))
    take(window, "score")

    workspace.delete(workspace.chosen.models[1].id)
    workspace.choose(Counts(context=2))
    show(window, "Compare")
    window.find_best.click()
    take(window, "compare")

    look_inside(window)
    make_stimuli(window)
    make_names(window)


def look_inside(window: Window) -> None:
    window.train.set_up(Transformer(steps=200), start=True)
    settle(window)
    window.table.show_inside("emma", 1, "graph", "back add 3")
    take(window, "graph")


def make_stimuli(window: Window) -> None:
    show(window, "Study")
    window.study.matched.use_the_example()
    take(window, "study")


def make_names(window: Window) -> None:
    show(window, "Names")
    grid = window.names.grid
    for style, kept in (("taverns", (1, 7)), ("dwarves", (0, 6, 13))):
        window.documents.lists.add_built_in(style)
        settle(window)
        for row in kept:
            grid.mark_clicked.emit("kept", grid.names[row])
    grid.mark_clicked.emit("rejected", grid.names[4])
    take(window, "names")


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    with virtual_display() as variables, tempfile.TemporaryDirectory() as home:
        os.environ.update(variables, BIGRAM_LAB_HOME=home)
        with open_window() as opened:
            tour(opened)
