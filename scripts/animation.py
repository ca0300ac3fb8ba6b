"""The README's animation, filmed from the real window: the table, a run, samples and a score."""

import os
import tempfile
from io import BytesIO

from PIL import Image
from PySide6.QtCore import QBuffer

from bigram_gui.ui.shell.window import Window
from scripts.display import virtual_display
from scripts.driving import open_window, pause, settle
from scripts.screenshots import FOLDER, show

_RUN_FRAME_MS, _DRAW_MS = 180, 650


class Film:
    """Pictures of the window, each with the time for which it is shown."""

    def __init__(self, window: Window) -> None:
        self._window = window
        self._frames: list[Image.Image] = []
        self._milliseconds: list[int] = []

    def take(self, milliseconds: int) -> None:
        """Add the window as it is now."""
        buffer = QBuffer()
        self._window.grab().save(buffer, "BMP")
        self._frames.append(Image.open(BytesIO(buffer.data().data())).convert("RGB"))
        self._milliseconds.append(milliseconds)

    def take_at_rest(self, milliseconds: int) -> None:
        """Add the window once its work is done."""
        settle(self._window)
        self._window.notice.clear()
        pause(100)  # the status bar drops finished work on its next tick
        self.take(milliseconds)

    def save(self) -> None:
        """Write a GIF. With one palette, a frame need hold only the pixels that have changed."""
        width, height = self._frames[0].size
        strip = Image.new("RGB", (width, height * len(self._frames)))
        for number, frame in enumerate(self._frames):
            strip.paste(frame, (0, height * number))
        # This method keeps rare colours, such as the orange, and a round of k-means makes common
        # ones exact. `kmeans` is how many pixels may still change. One index is kept free for
        # the pixels that stay as they were.
        method, one_round = Image.Quantize.MAXCOVERAGE, strip.width * strip.height
        strip = strip.quantize(255, method, kmeans=one_round, dither=Image.Dither.NONE)
        tops = range(0, strip.height, height)
        first, *others = (strip.crop((0, top, width, top + height)) for top in tops)
        first.save(FOLDER / "tour.gif", append_images=others, duration=self._milliseconds, loop=0)


def film_the_tour(window: Window) -> Film:
    film, workspace = Film(window), window.workspace
    window.appearance.set_theme("Light")
    settle(window)
    window.dock.hide()

    show(window, "Table")
    tokens = workspace.chosen.current.model.vocabulary.tokens
    for before, after in ("an", "qu"):
        workspace.select_cell((tokens.index(before),), tokens.index(after))
        film.take_at_rest(1500)

    show(window, "Train")
    window.train.start.click()
    run, step = window.train.run, 0
    pause(1)
    while run.moving or not workspace.jobs.idle:
        pause(_RUN_FRAME_MS)
        if run.step > step:
            step = run.step
            film.take(_RUN_FRAME_MS)
    film.take_at_rest(1500)

    show(window, "Sample")
    film.take_at_rest(_DRAW_MS)
    for _ in range(4):  # the page replays the first word's draws
        pause(_DRAW_MS)
        film.take(_DRAW_MS)

    show(window, "Score")
    word = "andrejq"
    for length in range(3, len(word) + 1):
        workspace.show_score(word[:length])
        film.take_at_rest(2500 if length == len(word) else 400)
    return film


if __name__ == "__main__":
    with virtual_display() as variables, tempfile.TemporaryDirectory() as home:
        os.environ.update(variables, BIGRAM_LAB_HOME=home)
        with open_window() as opened:
            film_the_tour(opened).save()
