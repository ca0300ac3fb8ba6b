"""The filter fields that both pages of the Sample tab have. Each page lays them out itself."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.sampling.settings import MAX_SYLLABLES, SampleSettings
from bigram_gui.core.sampling.vowels import vowel_text
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.ui.shell.jobs import Lane
from bigram_gui.ui.widgets.controls import Text, described, silently
from bigram_gui.ui.widgets.fields import text_field, whole_number
from bigram_gui.ui.widgets.layout import holding, row

_TEMPLATE_TIP = (
    "The shape of the whole word. C is a consonant, V a vowel, ? any one letter and * any run of "
    "letters. Other letters stand for themselves, as in mV*a."
)
_VOWELS_TIP = (
    "What the template and the syllables count as vowels. Those in grey come from the list; type "
    "your own to correct them."
)
_REGEX_TIP = "A regular expression that must match somewhere in the word."
_DISTANCE_TIP = "Keep only words this many edits from every real word. 2 drops near-copies."
_MOST_VOWEL_TEXT = 200


def _find_vowels(dataset: Dataset) -> Task[str]:
    yield Progress("Finding the vowels")
    return vowel_text(dataset)[:_MOST_VOWEL_TEXT]


class FilterFields(QObject):
    """`texts` and `numbers` are named as the fields of SampleSettings are."""

    changed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.texts = {
            "starts_with": text_field(
                "Starts with", "Every word begins so. For any of several: al, el"
            ),
            "ends_with": text_field("Ends with", "Every word ends so. For any of several: a, iel"),
            "contains": text_field("Contains", "Keep words that hold all of these.", "e.g. an, el"),
            "contains_any": text_field("Contains any", "Keep words that hold one of these."),
            "excludes": text_field("Excludes", "Drop words that hold any of these.", "e.g. x, zz"),
            "template": text_field("Template", _TEMPLATE_TIP, "e.g. CVCVC"),
            "vowels": text_field("Vowels", _VOWELS_TIP),
            "regex": text_field("Regular\nexpression", _REGEX_TIP, "e.g. ^[aeiou].*n$"),
        }
        self.numbers = {
            "min_length": whole_number("Shortest", "The fewest tokens.", 0, MAX_WORD_TOKENS, "any"),
            "max_length": whole_number("Longest", "The most tokens.", 0, MAX_WORD_TOKENS, "any"),
            "syllables": whole_number(
                "Syllables", "Counted as runs of vowels.", 0, MAX_SYLLABLES, "any"
            ),
            "min_distance": whole_number("Edits from real", _DISTANCE_TIP, 0, 10, "any"),
        }
        shortest, longest = self.numbers["min_length"], self.numbers["max_length"]
        lengths = holding(row((shortest, 1), Text("to", wrap=False), (longest, 1), gap=5))
        self.everyday: list[QWidget] = [
            self.texts["starts_with"],
            self.texts["ends_with"],
            described(lengths, "Length", "In tokens."),
        ]
        self.further: list[QWidget] = [
            self.texts["contains"],
            self.texts["contains_any"],
            self.texts["excludes"],
            self.texts["template"],
            self.numbers["syllables"],
            self.texts["vowels"],
            self.texts["regex"],
            self.numbers["min_distance"],
        ]
        for text in self.texts.values():
            text.textChanged.connect(self._edited)
        for number in self.numbers.values():
            number.valueChanged.connect(self._edited)
        self._enable_vowels()

    def applied_to(self, settings: SampleSettings) -> SampleSettings:
        """The settings with these filters in place of their own."""
        values: dict[str, object] = {name: field.text() for name, field in self.texts.items()}
        values |= {name: field.value() for name, field in self.numbers.items()}
        return replace(settings, **values)  # type: ignore[arg-type]

    def show_settings(self, settings: SampleSettings) -> None:
        with silently(self):
            for name, text in self.texts.items():
                if text.text() != getattr(settings, name):  # or the cursor would jump
                    text.setText(getattr(settings, name))
            for name, number in self.numbers.items():
                number.setValue(getattr(settings, name))

    def show_vowels(self, dataset: Dataset, lane: Lane) -> None:
        lane.start(_find_vowels(dataset), self.texts["vowels"].setPlaceholderText)

    def any_further(self) -> bool:
        """Whether one of the `further` fields is set, and so should be in view."""
        texts = (field.text() for field in self.texts.values() if field in self.further)
        numbers = (field.value() for field in self.numbers.values() if field in self.further)
        return any(texts) or any(numbers)

    def _edited(self) -> None:
        self._enable_vowels()
        self.changed.emit()

    def _enable_vowels(self) -> None:
        needed = self.texts["template"].text() or self.numbers["syllables"].value()
        self.texts["vowels"].setEnabled(bool(needed))
