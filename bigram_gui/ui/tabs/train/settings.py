"""The Train tab's settings."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bigram_gui.kinds.recipe import all_kinds
from bigram_gui.kinds.setting import Setting
from bigram_gui.kinds.training import Offer, WatchedRecipe
from bigram_gui.project.runs import differing
from bigram_gui.ui.widgets.controls import Choice, Text, silently
from bigram_gui.ui.widgets.layout import column, form, holding
from bigram_gui.ui.widgets.settings_form import SettingsForm

_EFFORTS = {"Quick": 0.2, "Standard": 1.0, "Thorough": 3.0}  # times the default steps


def _offered_settings(offer: Offer) -> list[Setting]:
    return [each for each in offer.recipe.settings() if each.name not in offer.fixed]


class TrainSettings(QWidget):
    changed = Signal()  # a setting that needs a new run
    rate_changed = Signal(float)
    shown = Signal()  # the form was filled in, and not by the user

    def __init__(self) -> None:
        super().__init__()
        kinds = [kind for kind in all_kinds() if issubclass(kind, WatchedRecipe)]
        self._offers = {offer.title: offer for kind in kinds for offer in kind.offers()}
        self.kind = Choice("Network", "Which network to train.", self._offers)
        self.about = Text(muted=True)
        self.preset = Choice("Effort", "How long to train.", _EFFORTS)
        self._effort = holding(form(self.preset))
        self.form = SettingsForm(
            s for offer in self._offers.values() for s in _offered_settings(offer)
        )
        self.setLayout(column(self.kind, self.about, self._effort, self.form, None))
        self.blanks: set[str] = set()  # the settings that the list has yet to choose
        self._typed: set[str] = set()
        self._default_steps = 0
        self.start_over()
        self.kind.currentIndexChanged.connect(self._choose_kind)
        self.preset.currentIndexChanged.connect(self._apply_preset)
        self.form.edited.connect(self._edited)

    @property
    def offer(self) -> Offer:
        return self._offers[self.kind.currentText()]

    @property
    def full_batch(self) -> bool:
        return self.offer.recipe.network_recipe.full_batch

    @property
    def steps(self) -> Any:
        return self.form.field("steps")

    @property
    def rate(self) -> Any:
        return self.form.field("learning_rate")

    def start_over(self) -> None:
        self._show(self.offer.recipe)

    def fill_in(self, resolved: WatchedRecipe) -> None:
        """Show what the list has chosen for the blanks."""
        values = resolved.values()
        if "steps" in self.blanks:
            self._default_steps = values["steps"]
            values["steps"] = self._steps_for_effort()
        for name in self.blanks:
            with silently(field := self.form.field(name)):
                field.setValue(values[name])
        self.blanks = set()
        self.shown.emit()

    def show_recipe(self, recipe: WatchedRecipe) -> None:
        """Under the entry that comes nearest to it."""

        def distance(offer: Offer) -> tuple[bool, bool, int]:
            decided = offer.recipe.values()
            others = [name for name in differing(offer.recipe, recipe) if decided[name] is not None]
            is_other_kind = offer.recipe.kind != recipe.kind
            return is_other_kind, any(name in offer.fixed for name in others), len(others)

        with silently(self.kind):
            self.kind.setCurrentText(min(self._offers.values(), key=distance).title)
        self._show(recipe)

    def recipe(self) -> WatchedRecipe:
        """Its blanks are left open, whatever their fields show."""
        offered = self.offer.recipe
        values = offered.values() | self.form.values() | dict.fromkeys(self.blanks)
        return offered.from_values(values)

    def lock(self, locked: bool) -> None:
        """During a run, only the learning rate can change."""
        self.kind.setEnabled(not locked)
        self.preset.setEnabled(not locked)
        self.form.lock(locked, but="learning_rate")

    def _show(self, recipe: WatchedRecipe) -> None:
        values = recipe.values()
        self.blanks = {name for name in values if values[name] is None}
        self._typed = set()
        self.about.setText(self.offer.about)
        self.form.show_settings(_offered_settings(self.offer), values)
        self._default_steps = self.steps.value()
        self._effort.setVisible(not self.full_batch)
        with silently(self.preset):
            self.preset.setCurrentText("Standard")
        self.shown.emit()

    def _choose_kind(self) -> None:
        self.start_over()
        self.changed.emit()

    def _edited(self, name: str) -> None:
        self._typed.add(name)
        setting = next(each for each in self.offer.recipe.settings() if each.name == name)
        self.blanks = (self.blanks | set(setting.decides)) - self._typed
        if name == "learning_rate":
            self.rate_changed.emit(self.rate.value())
        elif name != "steps":
            self.changed.emit()

    def _apply_preset(self) -> None:
        with silently(self.steps):
            self.steps.setValue(self._steps_for_effort())
        self._typed.discard("steps")

    def _steps_for_effort(self) -> int:
        return round(self._default_steps * _EFFORTS[self.preset.currentText()])
