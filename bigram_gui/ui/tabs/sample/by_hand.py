"""Build a word by hand: see the odds, then pick or roll each next token."""

import random
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QGridLayout, QSlider

from bigram_gui.core.errors import quoted
from bigram_gui.core.sampling.by_hand import NextTokens, choices_after
from bigram_gui.core.sampling.settings import DrawSettings
from bigram_gui.core.setting import settings_of
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.core.text.vocabulary import BOUNDARY, Vocabulary
from bigram_gui.ui.shell.inputs import attribute
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Page
from bigram_gui.ui.tabs.sample.odds_chart import OddsChart
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.controls import Text, button, described, silently
from bigram_gui.ui.widgets.fields import text_field
from bigram_gui.ui.widgets.layout import column, named, row, scrolling
from bigram_gui.ui.widgets.theme import scale_text

_NOTCHES = 20  # of a slider, from 0 to 1
_SLIDERS = {"temperature": 3, "top_p": 1}  # the highest value of each
# Each message has two short lines, so that the bars stay put under the pointer.
_HINT = "Click a bar, type, or roll.\nTicks mark the model's odds."


class ByHand(Page):
    """The pane in which a user builds a word by picking or rolling each next token."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._lane = self.lane(quiet=True)
        self._ended = False
        self._up_to_date = False  # whether the bars belong to the word in the field
        self.word = text_field(
            "Your word", "This is your word so far. You can type here.", "Your word"
        )
        scale_text(self.word, 1.3, False)
        self.word.textChanged.connect(self._edited)
        self.story = Text(_HINT, muted=True)
        self.chart = OddsChart()
        self.chart.picked.connect(self._take)
        self.chart.pointed.connect(self._scroll_to)
        self._scroller = scrolling(self.chart, sideways=False)
        self.roll = button("Roll", "Draw the next token at random.", self._roll, primary=True)
        self.back = button("Back", "Remove the last token.", self._go_back)
        self.score = button("Score", "Open this word in the Score tab.", self._show_score)
        for each in (self.roll, self.back, self.score):
            each.setMinimumWidth(each.fontMetrics().horizontalAdvance(f"  {each.text()}  "))
        self.sliders: dict[str, QSlider] = {}
        self._values: dict[str, Text] = {}
        buttons = row(self.roll, self.back, self.score, gap=5)
        chart = (self._scroller, 1)
        self.setLayout(column(self.word, buttons, self.story, chart, self._make_sliders(), gap=5))
        workspace.remember({"by_hand.word": self.word, "by_hand.ended": attribute(self, "_ended")})

    def _make_sliders(self) -> QGridLayout:
        grid = QGridLayout()
        declared = {each.name: each for each in settings_of(DrawSettings)}
        for line, (setting, most) in enumerate(_SLIDERS.items()):
            slider = QSlider(Qt.Orientation.Horizontal)
            described(slider, declared[setting].label, declared[setting].about)
            slider.setMaximum(most * _NOTCHES)
            slider.setPageStep(2)
            slider.valueChanged.connect(lambda notch, setting=setting: self._slid(setting, notch))
            self.sliders[setting], self._values[setting] = slider, Text(wrap=False)
            for place, widget in enumerate((named(slider), slider, self._values[setting])):
                grid.addWidget(widget, line, place)
        return grid

    @property
    def _vocabulary(self) -> Vocabulary:
        return self.workspace.current.model.vocabulary

    def _tokens(self) -> list[str]:
        return self._vocabulary.split(self._vocabulary.spelling.fold(self.word.text()))

    def forget(self) -> None:
        self.word.clear()
        self._ended = False

    def refresh(self) -> None:
        model, settings = self.workspace.current.model, self.workspace.project.sampler
        for setting, slider in self.sliders.items():
            with silently(slider):
                slider.setValue(round(getattr(settings, setting) * _NOTCHES))
            self._values[setting].setText(f"{getattr(settings, setting):.2f}")
        if self.differs("model", model):
            self._up_to_date = False  # the bars hold another model's ids
            self.chart.show_choices(None, model.vocabulary)
            self.story.setText("Your word is finished.\n" if self._ended else _HINT)
        if not self.differs("odds", model, settings, self.word.text(), self._ended):
            return
        tokens = self._tokens()
        problem = self._vocabulary.unknown_in(tokens)
        if len(tokens) > MAX_WORD_TOKENS:
            problem = f"A word has {MAX_WORD_TOKENS} tokens at most."
        self.back.setEnabled(bool(tokens) or self._ended)
        self.score.setEnabled(bool(tokens) and not problem)
        self.roll.setEnabled(not problem)
        self.roll.setText("Again" if self._ended else "Roll")
        self.chart.setEnabled(not self._ended)
        if problem:
            self._lane.cancel()
            self.story.setText(problem)
            self.chart.show_choices(None, self._vocabulary)
        else:
            ids = [self._vocabulary.ids[token] for token in tokens]
            show = partial(self._show, model.vocabulary)
            self._lane.start(choices_after(model, ids, settings), show)

    def _show(self, vocabulary: Vocabulary, choices: NextTokens) -> None:
        self._up_to_date = True
        self.chart.set_title("How it ended" if self._ended else "What comes next")
        self.chart.show_choices(choices, vocabulary)

    def _edited(self) -> None:
        self._ended = self._up_to_date = False
        self.story.setText(_HINT)
        self._scroller.verticalScrollBar().setValue(0)
        self.refresh_if_shown()

    def _slid(self, setting: str, notch: int) -> None:
        settings = replace(self.workspace.project.sampler, **{setting: notch / _NOTCHES})  # type: ignore[arg-type]
        self.workspace.update("Change the sampler", sampler=settings)

    def _roll(self) -> None:
        if self._ended:
            self.word.clear()
            self._edited()  # an empty word can end too, and clearing that changes no text
        elif self.chart.choices:
            self._take(self.chart.choices.roll(random.random()))

    def _take(self, place: int) -> None:
        choices, vocabulary = self.chart.choices, self._vocabulary
        if choices is None or self._ended or not self._up_to_date:
            return
        token, chance = int(choices.tokens[place]), formats.percent(float(choices.reshaped[place]))
        if token == BOUNDARY:
            self._ended = True
            self.story.setText(f"Your word is finished.\nThe chance was {chance}.")
            self.refresh()
        else:
            self.word.setText(vocabulary.spelling.join([*self._tokens(), vocabulary.tokens[token]]))
            label = quoted(formats.isolated(vocabulary.labels[token]))
            self.story.setText(f"Next came {label}.\nThe chance was {chance}.")

    def _go_back(self) -> None:
        if self._ended:
            self._edited()
        else:
            self.word.setText(self._vocabulary.spelling.join(self._tokens()[:-1]))

    def _show_score(self) -> None:
        self.workspace.show_score(self.word.text())

    def _scroll_to(self, area: QRectF) -> None:
        self._scroller.ensureVisible(0, round(area.center().y()), 0, round(area.height()))
