"""Drives the window in this process, and prints one measurement as JSON."""

import json
import sys
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt, QTimer

from bigram_gui.ui.shell.window import Window
from scripts.benchmark.measure import peak_megabytes
from scripts.driving import open_window, pause, settle

_STALL_AIM_MS = 50


def paint(window: Window, started: str) -> float:
    while not window.data.words.columns:
        pause(1)
    window.repaint()
    return time.time() - float(started)


def stalls(window: Window) -> dict[str, tuple[float, int]]:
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

    window.go_to("Table")
    settle(window)
    slider = window.table.smoothing.slider
    found = {
        "dragging the smoothing": (longest(lambda: drag(slider.setValue, range(82))), _STALL_AIM_MS)
    }
    window.workspace.set_smoothing(1)
    found["PyTorch loads, once"] = (longest(lambda: window.go_to("Train")), 0)
    for network in ("Neural bigram", "MLP"):
        window.train.choose(network)
        settle(window)
        window.train.settings.steps.setValue(min(window.train.settings.steps.value(), 1500))
        found[f"the {network.replace('N', 'n')} trains"] = (
            longest(window.train.start.click),
            _STALL_AIM_MS,
        )

    window.workspace.select(window.workspace.chosen.models[0].id)
    window.go_to("Score")
    window.score.pages.setCurrentIndex(1)
    window.score.many.editor.setPlainText(
        "\n".join((list(window.workspace.dataset.whole.words) * 4)[:100_000])
    )
    settle(window)
    table = window.score.many.table

    def sort_and_scroll() -> None:
        table.sort_by(3)
        drag(table.verticalScrollBar().setValue, range(0, 100_000, 1000))

    found["sorting and scrolling 100,000 scores"] = (longest(sort_and_scroll), 0)
    return found


def memory(window: Window, path: str) -> tuple[int, float]:
    window.documents.open(Path(path))
    for name in window.pages:
        settle(window)
        window.go_to(name)
    settle(window)
    return len(window.workspace.dataset.vocabulary), peak_megabytes()


if __name__ == "__main__":
    probes: dict[str, Callable[..., object]] = {"paint": paint, "stalls": stalls, "memory": memory}
    with open_window() as opened:
        print(json.dumps(probes[sys.argv[1]](opened, *sys.argv[2:])))
