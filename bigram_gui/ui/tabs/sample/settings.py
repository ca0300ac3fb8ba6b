"""The form of the page "How it draws"."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QSpinBox, QWidget

from bigram_gui.core.sampling.settings import DRAW_RULES, MAX_SAMPLES, SampleSettings
from bigram_gui.core.text.vocabulary import MAX_TOKENS
from bigram_gui.ui.tabs.sample.filters import FilterFields
from bigram_gui.ui.widgets.controls import Choice, More, Text, heading, silently, switch
from bigram_gui.ui.widgets.fields import Number, Seed, whole_number
from bigram_gui.ui.widgets.layout import column, form

TEMPERATURE_TIP = "Below 1 is safer, above 1 wilder."
TOP_P_TIP = "Draw among the likeliest tokens that add up to this."
_TOP_K_TIP = "Draw among this many of the likeliest tokens."
_RULES_TIP = (
    "torch-1.13 gives the video's names, torch-2.6 those of most notebooks, and torch-2.7 those "
    "of today's PyTorch. fast draws many words at once. exact draws only words that fit the "
    "filters, however rare. auto is torch-2.6 for a bigram with no filter, and otherwise fast, "
    "until that finds nothing and it turns to exact."
)
_WHY_RULES = "PyTorch changed how a seed becomes a token, so its versions draw different names."


class SampleForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.filters = FilterFields(self)
        self.numbers: dict[str, QSpinBox | QDoubleSpinBox] = {
            "count": whole_number("How many", "More words keep the first ones.", 1, MAX_SAMPLES),
            "temperature": Number("Temperature", TEMPERATURE_TIP, 100, 0.1),
            "top_k": whole_number("Top-k", _TOP_K_TIP, 0, MAX_TOKENS + 1, "all"),
            "top_p": Number("Top-p", TOP_P_TIP, 1, 0.05),
        }
        self.switches: dict[str, QCheckBox] = {
            "new": switch("Only new words", "Drop words that are in the list.", self.changed.emit),
            "unique": switch("No repeats", "Show each word once.", self.changed.emit),
        }
        self.seed = Seed("Seed", "The same seed and settings give the same words.")
        self.rule = Choice("Draw rule", _RULES_TIP, DRAW_RULES)
        further = form(
            *self.filters.further, self.numbers["top_k"], self.numbers["top_p"], self.rule
        )
        why_rules = Text(_WHY_RULES, muted=True, scale=0.9, tip=_RULES_TIP)
        self.more = More(column(further, why_rules))
        self.setLayout(
            column(
                form(self.numbers["count"], self.seed, self.numbers["temperature"]),
                heading("Filters", "A word passes whole or not at all, so the model's odds hold."),
                form(*self.filters.everyday),
                *self.switches.values(),
                self.more,
                None,
            )
        )
        for number in self.numbers.values():
            number.valueChanged.connect(self.changed)
        self.filters.changed.connect(self.changed)
        self.texts = self.filters.texts
        self.numbers |= self.filters.numbers
        self.seed.changed.connect(self.changed)
        self.rule.currentIndexChanged.connect(self.changed)

    def settings(self) -> SampleSettings:
        values: dict[str, object] = {"seed": self.seed.accepted, "draw": self.rule.currentText()}
        values |= {name: field.value() for name, field in self.numbers.items()}
        values |= {name: field.text() for name, field in self.texts.items()}
        values |= {name: field.isChecked() for name, field in self.switches.items()}
        return SampleSettings(**values)  # type: ignore[arg-type]

    def show_settings(self, settings: SampleSettings) -> None:
        with silently(self):
            for name, number in self.numbers.items():
                number.setValue(getattr(settings, name))
            for name, box in self.switches.items():
                box.setChecked(getattr(settings, name))
            self.seed.setValue(settings.seed)
            self.rule.setCurrentText(settings.draw)
            self.filters.show_settings(settings)
        unusual_draws = settings.top_k or settings.top_p < 1 or settings.draw != "auto"
        if self.filters.any_further() or unusual_draws:
            self.more.toggle.setChecked(True)
