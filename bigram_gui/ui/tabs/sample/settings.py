"""The Sample tab's settings."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QLineEdit, QSpinBox, QWidget

from bigram_gui.core.sampling.settings import DRAW_RULES, MAX_SAMPLES, SampleSettings
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.core.text.vocabulary import MAX_TOKENS
from bigram_gui.ui.widgets.controls import Choice, More, Text, described, heading, silently, switch
from bigram_gui.ui.widgets.fields import Number, Seed, text_field, whole_number
from bigram_gui.ui.widgets.layout import column, form, holding, row

_RULES_TIP = (
    "torch-1.13 gives the video's names, torch-2.6 those of most notebooks, and torch-2.7 those "
    "of today's PyTorch. fast draws many words at once. auto is torch-2.6 for a bigram with no "
    "filter, and fast otherwise."
)
_WHY_RULES = "PyTorch changed how a seed becomes a token, so its versions draw different names."


class SampleForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        longest = MAX_WORD_TOKENS
        self.numbers: dict[str, QSpinBox | QDoubleSpinBox] = {
            "count": whole_number("How many", "More words keep the first ones.", 1, MAX_SAMPLES),
            "temperature": Number("Temperature", "Below 1 is safer, above 1 wilder.", 100, 0.1),
            "min_length": whole_number("Shortest", "The fewest tokens.", 0, longest, "any"),
            "max_length": whole_number("Longest", "The most tokens.", 0, longest, "any"),
            "top_k": whole_number(
                "Top-k", "Draw among this many of the likeliest tokens.", 0, MAX_TOKENS + 1, "all"
            ),
            "top_p": Number(
                "Top-p", "Draw among the likeliest tokens that add up to this.", 1, 0.05
            ),
            "min_distance": whole_number(
                "Edits from real",
                "Keep only words this many edits from every real word. 2 drops near-copies.",
                0,
                10,
                "any",
            ),
        }
        self.texts: dict[str, QLineEdit] = {
            "starts_with": text_field("Starts with", "Every word begins so."),
            "ends_with": text_field("Ends with", "Keep only words that end so."),
            "contains": text_field("Contains", "Keep words that hold all of these.", "an, el"),
            "excludes": text_field("Excludes", "Drop words that hold any of these.", "x, zz"),
            "regex": text_field("Pattern", "A regular expression that must match.", "^[aeiou].*n$"),
        }
        self.switches: dict[str, QCheckBox] = {
            "new": switch("Only new words", "Drop words that are in the list.", self.changed.emit),
            "unique": switch("No repeats", "Show each word once.", self.changed.emit),
        }
        self.seed = Seed("Seed", "The same seed and settings give the same words.")
        self.rule = Choice("Draw rule", _RULES_TIP, DRAW_RULES)
        self._lay_out()
        for number in self.numbers.values():
            number.valueChanged.connect(self.changed)
        for text in self.texts.values():
            text.textChanged.connect(self.changed)
        self.seed.changed.connect(self.changed)
        self.rule.currentIndexChanged.connect(self.changed)

    def _lay_out(self) -> None:
        numbers, texts = self.numbers, self.texts
        to = Text("to", wrap=False)
        lengths = holding(row((numbers["min_length"], 1), to, (numbers["max_length"], 1), gap=5))
        described(lengths, "Length", "In tokens.")
        further = [texts[name] for name in ("contains", "excludes", "regex")]
        self.more = More(form(*further, *(numbers[n] for n in ("min_distance", "top_k", "top_p"))))
        self.setLayout(
            column(
                form(numbers["count"], self.seed, numbers["temperature"], self.rule),
                Text(_WHY_RULES, muted=True, scale=0.9, tip=_RULES_TIP),
                heading("Filters", "Words that fail are dropped whole, so the model's odds hold."),
                form(texts["starts_with"], texts["ends_with"], lengths),
                *self.switches.values(),
                self.more,
                None,
            )
        )

    def settings(self) -> SampleSettings:
        values: dict[str, object] = {"seed": self.seed.value(), "draw": self.rule.currentText()}
        values |= {name: field.value() for name, field in self.numbers.items()}
        values |= {name: field.text() for name, field in self.texts.items()}
        values |= {name: field.isChecked() for name, field in self.switches.items()}
        return SampleSettings(**values)  # type: ignore[arg-type]

    def show_settings(self, settings: SampleSettings) -> None:
        with silently(self):
            for name, number in self.numbers.items():
                number.setValue(getattr(settings, name))
            for name, text in self.texts.items():
                text.setText(getattr(settings, name))
            for name, box in self.switches.items():
                box.setChecked(getattr(settings, name))
            self.seed.setValue(settings.seed)
            self.rule.setCurrentText(settings.draw)
        hidden = (settings.contains, settings.excludes, settings.regex, settings.min_distance)
        if any(hidden) or settings.top_k or settings.top_p < 1:
            self.more.toggle.setChecked(True)
