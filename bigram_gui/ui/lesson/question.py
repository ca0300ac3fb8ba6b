"""The lesson's text, and the prediction that each step asks for."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from bigram_gui.project.answers import Prediction, mark
from bigram_gui.ui.widgets.chips import Markup
from bigram_gui.ui.widgets.controls import Text, button
from bigram_gui.ui.widgets.formats import caption, isolated
from bigram_gui.ui.widgets.layout import column

_MOST_CHOICES = 3


class Passage(Markup):
    """Prose whose links are terms of the glossary."""

    def __init__(self, explain: Callable[[str], object]) -> None:
        super().__init__(scale=1.05)
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.LinksAccessibleByMouse | flags.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # so that a line of code can be copied
        self.linkActivated.connect(explain)


class Question(QWidget):
    """The choices for a step's prediction, and the verdict on it."""

    def __init__(self, guessed: Callable[[], object]) -> None:
        super().__init__()
        self._guessed = guessed
        self._choices: list[str] = []
        self.guess = ""  # the text of the choice
        self.text, self.verdict = Markup(scale=1.05), Text(muted=True)
        self.buttons = [
            button(
                "",
                "Choose this as your prediction, and see the answer.",
                partial(self._pick, index),
            )
            for index in range(_MOST_CHOICES)
        ]
        for each in self.buttons:  # a long choice must not widen the panel
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(column(self.text, *self.buttons, self.verdict, gap=4))

    def ask(self, markup: str, choices: list[str], earlier: Prediction | None) -> None:
        """A prediction that was made before stands."""
        self._choices, self.guess = choices, ""
        self.text.show_markup(markup.replace("<p>", "<p><b>Predict:</b> ", 1))
        for index, each in enumerate(self.buttons):
            each.setVisible(index < len(choices))
            if index < len(choices):
                each.setText(caption(choices[index]))
                each.setAccessibleName(choices[index])
        self.verdict.hide()
        if earlier:
            self.guess = earlier.text
            self.close_choices()
            self._say(f"{mark(earlier)} You said: {isolated(earlier.text)}")
        self.show()

    def close_choices(self) -> None:
        for each in self.buttons:
            each.hide()
        if self.guess:
            self._say(f"You say: {isolated(self.guess)}")

    def mark(self, right: int) -> None:
        self.close_choices()
        answer = isolated(self._choices[right])
        if not self.guess:
            self._say(f"Answer: {answer}")
        elif self.guess == self._choices[right]:
            self._say(f"✓ You were right: {answer}")
        else:
            self._say(f"You said: {isolated(self.guess)}\nAnswer: {answer}")

    def _pick(self, index: int) -> None:
        self.guess = self._choices[index]
        self._guessed()

    def _say(self, text: str) -> None:
        self.verdict.setText(text)
        self.verdict.show()
