"""The settings of the page Make names."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QSlider, QWidget

from bigram_gui.project.name_settings import NameSettings
from bigram_gui.ui.tabs.names.avoid_dialog import ABOUT_AVOIDING
from bigram_gui.ui.tabs.sample.filters import FilterFields
from bigram_gui.ui.widgets.controls import Choice, More, Text, button, described, silently, switch
from bigram_gui.ui.widgets.fields import Seed, text_field
from bigram_gui.ui.widgets.layout import column, form, row

_STEPS = 20
_ABOUT_BOLDNESS = "Familiar names keep close to the list. Bold ones take more risks."
_WORDS = {"Guess": None, "Whole words": True, "Invented words": False}
_ABOUT_WORDS = (
    "In a list of phrases or full names: whether its words are used again as they stand, or new "
    "ones are invented in their style."
)


def _names_in(field: QLineEdit, before: tuple[str, ...]) -> tuple[str, ...]:
    if field.text() == ", ".join(before):  # one of them may hold a comma
        return before
    return tuple(name.strip() for name in field.text().split(",") if name.strip())


class NameForm(QWidget):
    changed = Signal()
    avoid_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.boldness = described(QSlider(Qt.Orientation.Horizontal), "Boldness", _ABOUT_BOLDNESS)
        self.boldness.setMaximum(_STEPS)
        self.boldness.setPageStep(_STEPS // 5)
        self.like = text_field("Like", "Make names that resemble these.", "names you like")
        self.unlike = text_field("Unlike", "Steer away from names such as these.")
        self.phrases = Choice("Phrases", _ABOUT_WORDS, _WORDS, letters=6)
        self.avoid = button("Names to avoid…", ABOUT_AVOIDING, self.avoid_wanted.emit)
        self.filters = FilterFields(self)
        self.filters.numbers["min_distance"].setSpecialValueText("usual")
        self.seed = Seed("Seed", "The same seed and settings give the same names.")
        self.allow_rude = switch(
            "Allow rude words", "Keep names that hold a word that may offend.", self.changed.emit
        )
        familiar, bold = (Text(t, wrap=False, tip=_ABOUT_BOLDNESS) for t in ("Familiar", "Bold"))
        shapes = [self.filters.numbers["syllables"]]
        further = [field for field in self.filters.further if field not in shapes]
        fields = form(self.unlike, self.phrases, *further, self.seed)
        self.more = More(column(fields, self.allow_rude, self.avoid, gap=6))
        slider = row(familiar, (self.boldness, 1), bold)
        self.setLayout(column(slider, form(self.like, *self.filters.everyday, *shapes), self.more))
        self.boldness.valueChanged.connect(self.changed)
        self.like.textChanged.connect(self.changed)
        self.unlike.textChanged.connect(self.changed)
        self.phrases.currentIndexChanged.connect(self.changed)
        self.filters.changed.connect(self.changed)
        self.seed.changed.connect(self.changed)

    def applied_to(self, settings: NameSettings) -> NameSettings:
        return replace(
            settings,
            seed=self.seed.accepted,
            boldness=self.boldness.value() / _STEPS,
            like=_names_in(self.like, settings.like),
            unlike=_names_in(self.unlike, settings.unlike),
            phrases=_WORDS[self.phrases.currentText()],
            allow_rude=self.allow_rude.isChecked(),
            filters=self.filters.applied_to(settings.filters),
        )

    def show_settings(self, settings: NameSettings) -> None:
        with silently(self):
            self.boldness.setValue(round(settings.boldness * _STEPS))
            self.like.setText(", ".join(settings.like))
            self.unlike.setText(", ".join(settings.unlike))
            self.phrases.setCurrentIndex(list(_WORDS.values()).index(settings.phrases))
            self.seed.setValue(settings.seed)
            self.allow_rude.setChecked(settings.allow_rude)
            self.filters.show_settings(settings.filters)
        unusual = settings.allow_rude or settings.unlike or settings.phrases is not None
        if self.filters.any_further() or unusual:
            self.more.toggle.setChecked(True)
