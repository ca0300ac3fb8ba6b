"""What the first launch shows: what the app is for, and three ways in."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from bigram_gui.ui.widgets.controls import Action, Text, button
from bigram_gui.ui.widgets.layout import Card, column, holding, scrolling

_PURPOSE = (
    "Bigram Lab learns which letters follow which in a list of words, so that it can invent new "
    "words and judge how likely any word is."
)


class Welcome(QWidget):
    """The panel "Start here", with a button for each of the app's three jobs."""

    def __init__(self, learn: Action, go_to: Callable[[str], object]) -> None:
        super().__init__()
        ways: dict[str, tuple[Action, str]] = {
            "Learn how it works": (learn, "A guided lesson, from counting pairs to attention."),
            "Make names": (
                partial(go_to, "Names"),
                "Paste a few dozen examples, and get new ones like them.",
            ),
            "Build a study": (
                partial(go_to, "Study"),
                "Get matched words, pseudowords and trials for an experiment.",
            ),
        }
        self.buttons = {}
        page = column(Text(_PURPOSE, scale=1.05), gap=14)
        for title, (action, about) in ways.items():
            self.buttons[title] = button(title, about, action, primary=True)
            page.addLayout(column(self.buttons[title], Text(about, muted=True), gap=3))
        page.addStretch(1)
        layout = column(Card(scrolling(holding(page), sideways=False, clear=True)))
        layout.setContentsMargins(0, 4, 10, 10)
        self.setLayout(layout)
