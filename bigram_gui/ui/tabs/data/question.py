"""The ways to read a file that is in doubt, each with the first words that it would give."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import WordList
from bigram_gui.core.text.reading import AmbiguousFile, Answer, Reading
from bigram_gui.ui.widgets.controls import Text, button, heading
from bigram_gui.ui.widgets.layout import Card, column, holding, row, scrolling

_MOST_ANSWERS = 6  # each costs a reading of the file. The form offers the rest
_SHOWN_WORDS = 3
_LONGEST_SHOWN = 40


@dataclass(frozen=True)
class Outcome:
    """What one answer would give: its first words, and how many there are."""

    answer: Answer
    words: list[str]
    size: str  # or why there are no words


def try_answers(
    answers: list[Answer], read: Callable[[Answer], Task[tuple[WordList, Reading]]], size: str = ""
) -> Task[list[Outcome]]:
    """Read the file by each answer. `size` replaces the count, where only a part is read."""
    if len(answers) > _MOST_ANSWERS:  # the last are such as "All of them"
        answers = answers[: _MOST_ANSWERS - 2] + answers[-2:]
    tried = []
    for answer in answers:
        try:
            words = (yield from read(answer))[0].words
            tried.append(Outcome(answer, list(words[:1000]), size or counted(len(words), "word")))
        except AmbiguousFile as further:
            tried.append(Outcome(answer, [], f"One more question follows: {further.question}"))
        except BigramError as error:
            tried.append(Outcome(answer, [], str(error)))
    # Readings may agree on their first words, so each is shown from where they part.
    abreast = zip(*(each.words for each in tried if each.words), strict=False)
    start = next((at for at, words in enumerate(abreast) if len(set(words)) > 1), 0)
    for each in tried:
        lead = ["…"] if start and each.words else []
        each.words[:] = lead + [*dict.fromkeys(each.words[start:])][:_SHOWN_WORDS]
    return tried


class ReadingChoices(QWidget):
    """A card for each way to read a file. It takes no room while nothing is in doubt."""

    answered = Signal(dict)

    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[str, QPushButton] = {}  # by the answer's label
        self._area = scrolling(QWidget())
        self.setLayout(column(heading("Which is right?"), (self._area, 1)))
        self.hide()

    def offer(self, outcomes: list[Outcome]) -> None:
        self.buttons = {}
        self._area.setWidget(holding(column(*map(self._card, outcomes), None)))
        self.setVisible(bool(outcomes))

    def _card(self, outcome: Outcome) -> Card:
        label = outcome.answer.label
        choose = partial(self.answered.emit, outcome.answer.options)
        self.buttons[label] = button("Choose", label, choose)
        self.buttons[label].setAccessibleName(f"Choose: {label}")
        lines = [
            word[:_LONGEST_SHOWN] + "…" * (len(word) > _LONGEST_SHOWN) for word in outcome.words
        ]
        title = column(heading(label), Text(outcome.size, muted=True), gap=0)
        words = Text("\n".join(lines), wrap=False)
        return Card(row((title, 1), self.buttons[label]), words, margin=8, gap=4)
