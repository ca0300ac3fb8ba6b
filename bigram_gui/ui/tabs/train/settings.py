"""The Train tab's settings: which network, its form, and the code of the user's own."""

import json
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.setting import Setting
from bigram_gui.kinds.blend import Blend
from bigram_gui.kinds.own import FIRST_CODE, Own
from bigram_gui.kinds.recipe import Fitted, all_kinds
from bigram_gui.kinds.training import NetworkRecipe, Offer, WatchedRecipe
from bigram_gui.neural.own_code import Code
from bigram_gui.project.runs import differing
from bigram_gui.ui.widgets.controls import Choice, Text, menu_button, silently
from bigram_gui.ui.widgets.formats import caption
from bigram_gui.ui.widgets.layout import column, form, holding
from bigram_gui.ui.widgets.settings_form import SettingsForm

_EFFORTS = {"Quick": 0.2, "Standard": 1.0, "Thorough": 3.0}  # times the default steps


def _offered_settings(offer: Offer) -> list[Setting]:
    return [each for each in offer.recipe.settings() if each.name not in offer.fixed]


class TrainSettings(QWidget):
    changed = Signal()  # a setting that needs a new run
    rate_changed = Signal(float)
    shown = Signal()  # the form was filled in, and not by the user
    edited = Signal()  # the user changed anything but the code
    draft_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        kinds = [kind for kind in all_kinds() if issubclass(kind, WatchedRecipe)]
        self._offers = {offer.title: offer for kind in kinds for offer in kind.offers()}
        networks = [t for t, o in self._offers.items() if isinstance(o.recipe, NetworkRecipe)]
        self.kind = Choice("Network", "Which network to train.", self._offers)
        self.about = Text(muted=True)
        self.blended = Choice("Of", "The network to train, and mix with Kneser-Ney.", networks)
        self.blended.setCurrentText(Blend().network_recipe.title)
        self.others = menu_button("More networks", "Mix in networks that are trained already.", {})
        self._blend = holding(column(form(self.blended), self.others))
        self.preset = Choice("Effort", "How long to train.", _EFFORTS)
        self._effort = holding(form(self.preset))
        self.form = SettingsForm(
            s for offer in self._offers.values() for s in _offered_settings(offer)
        )
        self.setLayout(column(self.kind, self.about, self._blend, self._effort, self.form, None))

        self.blanks: set[str] = set()  # the settings that the list has yet to choose
        self.typed: set[str] = set()
        self._default_steps = 0
        self._trained: dict[str, Fitted] = {}  # what a blend could take, by id
        self._ticked: set[str] = set()
        self.draft = self._code = FIRST_CODE  # what the user last wrote, and what is in view
        self._trusted = {FIRST_CODE}
        self.start_over()
        for choice in (self.kind, self.blended):
            choice.currentIndexChanged.connect(self._choose_kind)
        self.preset.currentIndexChanged.connect(self._apply_preset)
        self.form.edited.connect(self._edited)

    @property
    def is_blend(self) -> bool:
        return self.kind.currentText() == Blend.title

    @property
    def offer(self) -> Offer:
        """Of the network, which may be a blend's."""
        return self._offers[(self.blended if self.is_blend else self.kind).currentText()]

    @property
    def is_own(self) -> bool:
        return isinstance(self.offer.recipe, Own)

    @property
    def full_batch(self) -> bool:
        return self.offer.recipe.network_recipe.full_batch

    @property
    def steps(self) -> Any:
        return self.form.field("steps")

    @property
    def rate(self) -> Any:
        return self.form.field("learning_rate")

    @property
    def code(self) -> Code:
        return Code(self._code, allowed=self.is_trusted)

    @property
    def is_trusted(self) -> bool:
        """Whether the code is the user's, or has their leave, and is not just from a saved file."""
        return self._code in self._trusted

    @property
    def code_text(self) -> str:
        return self._code

    def trust(self, text: str) -> None:
        self._trusted.add(text)

    def write_code(self, text: str, *, trusted: bool) -> None:
        """The user has typed, copied or opened this."""
        if trusted:
            self.trust(text)
        self.show_draft(text)
        self.draft_changed.emit()

    def show_draft(self, text: str) -> None:
        self.draft = self._code = text
        if self.is_own:
            self.changed.emit()

    def parts(self) -> tuple[Fitted, ...]:
        """The trained networks that are to be blended with the one in the form."""
        ticked = (fitted for key, fitted in self._trained.items() if key in self._ticked)
        return tuple(ticked) if self.is_blend else ()

    def offer_parts(self, trained: list[Fitted]) -> None:
        self._trained = {fitted.id: fitted for fitted in trained}
        menu = self.others.menu()
        menu.clear()
        for fitted in trained:
            entry = menu.addAction(caption(fitted.name))
            entry.setCheckable(True)
            entry.setChecked(fitted.id in self._ticked)
            entry.triggered.connect(partial(self._tick, fitted.id))
        self._count_parts()

    def _count_parts(self) -> None:
        ticked = len(self._ticked & self._trained.keys())
        self.others.setText(f"And {counted(ticked, 'more network')}" if ticked else "More networks")
        self.others.setEnabled(bool(self._trained))

    def start_over(self) -> None:
        self._code = self.draft
        self._show(self.offer.recipe.values())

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

    def show_recipe(self, recipe: WatchedRecipe, parts: tuple[Fitted, ...] = ()) -> None:
        """Under the entry that comes nearest to it."""
        network = recipe.network_recipe

        def distance(offer: Offer) -> tuple[bool, bool, int]:
            decided = offer.recipe.values()
            others = [n for n in differing(offer.recipe, network) if decided.get(n) is not None]
            is_other_kind = offer.recipe.kind != network.kind
            return is_other_kind, any(name in offer.fixed for name in others), len(others)

        title = min(self._offers.values(), key=distance).title
        with silently(self.kind, self.blended):
            self.kind.setCurrentText(title if recipe is network else Blend.title)
            if recipe is not network:
                self.blended.setCurrentText(title)
                self._ticked = {part.id for part in parts}
        for code in network.codes:
            self._code = str(code.text)
            if code.allowed:
                self.trust(self._code)
        self._show(network.values())

    def recipe(self) -> WatchedRecipe:
        """Its blanks are left open, whatever their fields show."""
        values = self.form.values() | dict.fromkeys(self.blanks)
        network = self.offer.recipe.changed(**values, **{"code": self.code} if self.is_own else {})
        if self.is_blend:
            return Blend(network=[*(part.recipe for part in self.parts()), network])
        return network

    def as_text(self) -> str:
        """All that is chosen here, to be saved. The draft of the code is saved by itself."""
        values = {}
        with suppress(BigramError):  # a seed that is no number
            values = self.form.values() | dict.fromkeys(sorted(self.blanks))
        choices = [each.currentText() for each in (self.kind, self.blended, self.preset)]
        code = None if self._code == self.draft else self._code
        return json.dumps([choices, values, self._default_steps, sorted(self._ticked), code])

    def show_text(self, text: str) -> None:
        with suppress(ValueError, TypeError, BigramError):  # another release's form
            (kind, blended, effort), values, default_steps, ticked, code = json.loads(text)
            with silently(self.kind, self.blended):
                self.kind.setCurrentText(kind)
                self.blended.setCurrentText(blended)
            self._ticked, self._code = set(ticked), self.draft if code is None else str(code)
            self._show(self.offer.recipe.values())
            checked = {s.name: s.checked(values.get(s.name)) for s in _offered_settings(self.offer)}
            self._show(checked, effort)
            self._default_steps = int(default_steps)

    def change(self, values: dict[str, Any]) -> None:
        """As one edit of the user's, with its fields in view. Every other setting stays."""
        self.typed |= values.keys()
        self.form.show_settings(_offered_settings(self.offer), self.form.values() | values)
        if any(each.advanced and each.name in values for each in _offered_settings(self.offer)):
            self.form.more.toggle.setChecked(True)
        self.changed.emit()
        self.edited.emit()

    def lock(self, locked: bool) -> None:
        """During a run, only the learning rate can change."""
        for each in (self.kind, self._blend, self.preset):
            each.setEnabled(not locked)
        self.form.lock(locked, but="learning_rate")

    def _show(self, values: dict[str, Any], effort: str = "Standard") -> None:
        self.blanks = {name for name in values if values[name] is None}
        self.typed = set()
        self.about.setText(self._offers[self.kind.currentText()].about)
        self.form.show_settings(_offered_settings(self.offer), values)
        self._default_steps = self.steps.value()
        self._blend.setVisible(self.is_blend)
        self.offer_parts([*self._trained.values()])
        self._effort.setVisible(not self.full_batch)
        with silently(self.preset):
            self.preset.setCurrentText(effort)
        self.shown.emit()

    def _choose_kind(self) -> None:
        self.start_over()
        self.changed.emit()
        self.edited.emit()

    def _tick(self, model_id: str, *_: object) -> None:
        self._ticked ^= {model_id}
        self._count_parts()
        self.changed.emit()
        self.edited.emit()

    def _edited(self, name: str) -> None:
        self.typed.add(name)
        setting = next(each for each in self.offer.recipe.settings() if each.name == name)
        self.blanks = (self.blanks | set(setting.decides)) - self.typed
        if name == "learning_rate":
            self.rate_changed.emit(self.rate.value())
        elif name != "steps":
            self.changed.emit()
        self.edited.emit()

    def _apply_preset(self) -> None:
        with silently(self.steps):
            self.steps.setValue(self._steps_for_effort())
        self.typed.discard("steps")
        self.edited.emit()

    def _steps_for_effort(self) -> int:
        return round(self._default_steps * _EFFORTS[self.preset.currentText()])
