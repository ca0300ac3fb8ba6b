"""Drives the window in this process, and prints one measurement as JSON."""

import json
import sys
import time
from collections.abc import Callable
from itertools import cycle, islice, pairwise
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from bigram_gui.core.history import History, Segment
from bigram_gui.kinds.training import MAX_STEPS
from bigram_gui.paths import DATA
from bigram_gui.ui.shell.app import load_the_starter
from bigram_gui.ui.shell.window import Window
from bigram_gui.ui.tabs.data.read_dialog import ReadDialog
from bigram_gui.ui.tabs.train.loss_plot import Losses, PlottedRun
from scripts.benchmark.measure import peak_megabytes
from scripts.driving import every_page, open_window, pause, settle

_PASTED_LINES = 320_000


def stalls(window: Window) -> dict[str, float]:
    """The longest gap between the ticks of a 1 ms timer, during each piece of work."""

    def longest(work: Callable[[], object]) -> float:
        ticks = [time.perf_counter()]
        timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
        timer.start()
        work()
        settle(window)
        timer.stop()
        return 1000 * max(later - earlier for earlier, later in pairwise(ticks))

    def drag(move: Callable[[int], object], places: range) -> None:
        for place in places:
            move(place)
            pause(16)

    settle(window)
    found = {"PyTorch loads, once": longest(lambda: window.go_to("Train"))}
    window.go_to("Table")
    settle(window)
    slider = window.table.smoothing.slider
    found["dragging the smoothing"] = longest(lambda: drag(slider.setValue, range(82)))
    window.workspace.set_smoothing(1)
    for network, steps in (("neural", 200), ("mlp", 1500), ("rnn", 100)):
        window.train.choose(network)
        settle(window)
        window.train.settings.steps.setValue(steps)
        settle(window)
        name = window.train.settings.offer.title
        found[f"training: {name}"] = longest(window.train.start.click)

    def draw_a_long_run() -> None:
        for step in range(MAX_STEPS - 2000, MAX_STEPS, 100):
            run = PlottedRun("", "", history.until(step), full_batch=False)
            window.train.plot.show_losses(Losses(run, [], MAX_STEPS, 3.3, None, None))
            pause(50)

    nll, seconds = np.random.default_rng(0).normal(2.2, 0.2, MAX_STEPS), np.arange(MAX_STEPS) / 1000
    segments = (Segment(0, 0, MAX_STEPS, 0.1),)
    history = History(nll, nll, nll, seconds, np.empty((0, 2)), MAX_STEPS, segments)
    found[f"drawing the end of a run of {MAX_STEPS:,} steps"] = longest(draw_a_long_run)

    pages, names, by_page = every_page(window), [""], {}
    while True:
        stall = longest(lambda: names.append(next(pages, "")))
        if not names[-1]:
            break
        by_page[names[-1]] = stall
    worst = max(by_page, key=by_page.__getitem__)
    found[f"opening each of {len(by_page)} pages (the worst is {worst})"] = by_page[worst]

    window.workspace.select(window.workspace.chosen.models[0].id)
    window.go_to("Score")
    window.score.pages.setCurrentIndex(1)
    many = window.score.many
    for tick in many.ticks.values():
        tick.setChecked(False)
    lines = islice(cycle(window.workspace.dataset.whole.words), _PASTED_LINES)
    QApplication.clipboard().setText("\n".join(lines))
    settle(window)
    found[f"pasting and scoring {_PASTED_LINES:,} lines"] = longest(many.editor.paste)

    def sort_and_scroll() -> None:
        many.table.sort_by(3)
        drag(many.table.verticalScrollBar().setValue, range(0, 100_000, 1000))

    found["sorting and scrolling them"] = longest(sort_and_scroll)
    return found


def pasting(window: Window) -> float:
    """The seconds from pasting 40 names to seeing 50 new ones, five seconds after the launch."""
    pause(1000)
    load_the_starter(window)  # as the app does
    pause(4000)
    window.go_to("Names")
    window.names.lists.paste.click()
    dialog = window.findChild(ReadDialog)
    assert dialog
    examples = (DATA / "invented" / "elves.txt").read_text("utf-8").split()[:40]
    started = time.perf_counter()
    dialog.editor.setPlainText("\n".join(examples))
    while not dialog.use.isEnabled():
        pause(5)
    dialog.use.click()
    while len(window.workspace.dataset.listed.words) != 40 or len(window.names.grid.names) != 50:
        pause(5)
    return time.perf_counter() - started


def memory(window: Window, path: str) -> tuple[int, float]:
    window.documents.open(Path(path))
    settle(window)
    for _ in every_page(window):
        settle(window)
    return len(window.workspace.dataset.vocabulary), peak_megabytes()


if __name__ == "__main__":
    probes: dict[str, Callable[..., object]] = {f.__name__: f for f in (stalls, pasting, memory)}
    with open_window() as opened:
        print(json.dumps(probes[sys.argv[1]](opened, *sys.argv[2:])))
