"""What the first launch shows: what the app is for, and three ways in."""

from PySide6.QtWidgets import QWidget

from bigram_gui.ui.widgets.controls import Action, Text, button
from bigram_gui.ui.widgets.layout import Card, column, holding, scrolling

_PURPOSE = (
    "Bigram Lab learns which letters follow which in a list of words, so that it can invent new "
    "words and judge how likely any word is."
)


class Welcome(QWidget):
    def __init__(self, learn: Action, make_names: Action, score: Action) -> None:
        super().__init__()
        ways = {
            "Learn how it works": (learn, "A guided lesson, from counting pairs to attention."),
            "Make names": (make_names, "Paste a few dozen examples, and get new ones like them."),
            "Score words": (score, "See how typical a made-up word is, or a whole sheet of them."),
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
