"""The settings of the page Make names."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from bigram_gui.core.sampling.names.settings import NameSettings
from bigram_gui.ui.tabs.sample.filters import FilterFields
from bigram_gui.ui.widgets.controls import More, Text, described, silently, switch
from bigram_gui.ui.widgets.fields import Seed, text_field
from bigram_gui.ui.widgets.layout import column, form, row

_STEPS = 20
_ABOUT_BOLDNESS = "Familiar names keep close to the list. Bold ones take more risks."


class NameForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.boldness = described(QSlider(Qt.Orientation.Horizontal), "Boldness", _ABOUT_BOLDNESS)
        self.boldness.setMaximum(_STEPS)
        self.boldness.setPageStep(_STEPS // 5)
        self.like = text_field("Like", "Make names that resemble this one.", "a name you like")
        self.filters = FilterFields(self)
        self.filters.numbers["min_distance"].setSpecialValueText("usual")
        self.seed = Seed("Seed", "The same seed and settings give the same names.")
        self.allow_rude = switch(
            "Allow rude words", "Keep names that hold a word that may offend.", self.changed.emit
        )
        familiar, bold = (Text(t, wrap=False, tip=_ABOUT_BOLDNESS) for t in ("Familiar", "Bold"))
        shapes = [self.filters.numbers["syllables"], self.filters.texts["template"]]
        further = [field for field in self.filters.further if field not in shapes]
        self.more = More(column(form(*further, self.seed), self.allow_rude, gap=6))
        slider = row(familiar, (self.boldness, 1), bold)
        self.setLayout(column(slider, form(self.like, *self.filters.everyday, *shapes), self.more))
        self.boldness.valueChanged.connect(self.changed)
        self.like.textChanged.connect(self.changed)
        self.filters.changed.connect(self.changed)
        self.seed.changed.connect(self.changed)

    def applied_to(self, settings: NameSettings) -> NameSettings:
        return replace(
            settings,
            seed=self.seed.accepted,
            boldness=self.boldness.value() / _STEPS,
            like=self.like.text(),
            allow_rude=self.allow_rude.isChecked(),
            filters=self.filters.applied_to(settings.filters),
        )

    def show_settings(self, settings: NameSettings) -> None:
        with silently(self):
            self.boldness.setValue(round(settings.boldness * _STEPS))
            self.like.setText(settings.like)
            self.seed.setValue(settings.seed)
            self.allow_rude.setChecked(settings.allow_rude)
            self.filters.show_settings(settings.filters)
        if self.filters.any_further() or settings.allow_rude:
            self.more.toggle.setChecked(True)
