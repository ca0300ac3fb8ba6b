"""The Train tab's form. It shows the project's NetworkSettings, and sends each edit there."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.setting import settings_of
from bigram_gui.kinds.own import FIRST_CODE
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.kinds.training import Offer, WatchedRecipe, all_offers
from bigram_gui.project.choosing import blendable
from bigram_gui.project.consent import all_models
from bigram_gui.project.train_requests import TrainRequest, train_request
from bigram_gui.project.train_settings import NetworkSettings
from bigram_gui.ui.tabs.base import Page
from bigram_gui.ui.widgets.controls import Choice, Text, menu_button, silently
from bigram_gui.ui.widgets.formats import caption
from bigram_gui.ui.widgets.layout import column, form, holding
from bigram_gui.ui.widgets.settings_form import SettingsForm

_EDIT = "Change the network's settings"
_FREE_IN_A_RUN = ("steps", "learning_rate")  # a change to these needs no new run


class TrainSettings(QWidget):
    """The form for the network to train. A setting that is left open shows the list's default."""

    changed = Signal()  # a setting that needs a new run
    shown = Signal()  # anything in the form, or the code
    refused = Signal(object)  # a BigramError: the network does not suit the list

    def __init__(self, tab: Page) -> None:
        super().__init__()
        self._tab, self._workspace = tab, tab.workspace
        self._defaults = tab.lane(quiet=True)  # or Esc could leave the form with blanks
        self._trusted = {FIRST_CODE}  # code that the user wrote, or has allowed to run
        self._resolved: WatchedRecipe | None = None

        offers, declared = all_offers(), {s.name: s for s in settings_of(NetworkSettings)}

        def choice(name: str, labels: dict[str, str]) -> Choice:
            return Choice.keyed(declared[name].label, declared[name].about, labels)

        networks = {k: o.title for k, o in offers.items() if o.recipe is o.recipe.network_recipe}
        self.kind = choice("network", {key: offer.title for key, offer in offers.items()})
        self.blended = choice("blended", networks)
        self.preset = choice("effort", declared["effort"].labels)
        self.others = menu_button(declared["parts"].label, declared["parts"].about, {})
        self.about = Text(muted=True)
        self.form = SettingsForm(each for offer in offers.values() for each in offer.settings)
        self._blend = holding(column(form(self.blended), self.others))
        self._effort = holding(form(self.preset))
        self.setLayout(column(self.kind, self.about, self._blend, self._effort, self.form, None))

        self.kind.currentIndexChanged.connect(lambda: self.choose(network=self.kind.currentData()))
        self.blended.currentIndexChanged.connect(
            lambda: self.choose(blended=self.blended.currentData())
        )
        self.preset.currentIndexChanged.connect(
            lambda: self._store(self.in_view.with_effort(self.preset.currentData()))
        )
        self.form.edited.connect(self._edited)
        self._workspace.changed.connect(self.refresh)
        self.refresh()

    @property
    def in_view(self) -> NetworkSettings:
        return self._workspace.project.network_in_view

    @property
    def offer(self) -> Offer:
        return self.in_view.offer

    @property
    def is_own(self) -> bool:
        return bool(self.offer.recipe.codes)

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
    def draft(self) -> str:
        return self._workspace.project.draft

    @property
    def code_text(self) -> str:
        return self._workspace.project.code_in_view

    @property
    def hides_draft(self) -> bool:
        """Whether a run's code is in view, while the user's latest code is in no run."""
        runs = (fitted.recipe for fitted in all_models(self._workspace.project))
        kept = {FIRST_CODE, self.code_text, *(code.text for run in runs for code in run.codes)}
        return self.is_own and self.draft not in kept

    @property
    def is_trusted(self) -> bool:
        """Whether the code is the user's, or has their leave, and is not just from a saved file."""
        return self.code_text in self._trusted

    @property
    def is_waiting(self) -> bool:
        """Whether the list's defaults are still being worked out."""
        return self._defaults.busy

    def request(self) -> TrainRequest:
        """What the form asks for. Raises a BigramError that names any mistake in it."""
        self.form.values()  # a seed that is no number stays in its field, out of the project
        return train_request(self._workspace.project, run_code=self.is_trusted)

    def recipe(self) -> WatchedRecipe:
        """The recipe to show: with the list's defaults once they are in, and never a mistake."""
        with suppress(BigramError):
            recipe = train_request(self._workspace.project, run_code=self.is_trusted).recipe
            return recipe.changed(**self._resolved.values()) if self._resolved else recipe
        return self.offer.recipe

    # The ways to change it

    def choose(self, **keys: str) -> None:
        self._store(self.in_view.choosing(**keys))

    def change(self, values: dict[str, Any]) -> None:
        """Make one edit for the user, with its fields in view."""
        if any(each.advanced and each.name in values for each in self.offer.settings):
            self.form.more.toggle.setChecked(True)
        self._store(self.in_view.entering(values))

    def follow(self, recipe: WatchedRecipe | None, parts: tuple[Fitted, ...] = ()) -> None:
        """Show a run's settings, or with None the user's again. That is no step to undo."""
        followed = NetworkSettings.of(recipe, parts) if recipe else None
        self._trusted |= {str(c.text) for c in (recipe.codes if recipe else []) if c.allowed}
        if followed != self._workspace.project.followed:
            self._workspace.apply("", lambda project: replace(project, followed=followed))

    def trust(self, text: str) -> None:
        self._trusted.add(text)

    def write_code(self, text: str, *, trusted: bool) -> None:
        """Make code that the user has typed, copied or opened the draft, and put it in view."""
        if trusted:
            self.trust(text)
        project = self._workspace.project
        parts = {"network": replace(project.network, code=None), "draft": text}
        followed = project.followed and replace(project.followed, code=None)
        edit = partial(replace, **parts, followed=followed)
        self._workspace.apply("Change your network's code", edit, gesture="draft")

    def _edited(self, name: str) -> None:
        with suppress(BigramError):  # Start names it
            self._store(self.in_view.entering({name: self.form.value(name)}))

    def _tick(self, model_id: str, *_: object) -> None:
        self._store(replace(self.in_view, parts=tuple(sorted({*self.in_view.parts} ^ {model_id}))))

    def _store(self, new: NetworkSettings) -> None:
        self._workspace.apply(_EDIT, partial(replace, network=new, followed=None), gesture=_EDIT)
        self.follow(None)  # edits that end where they began bring the whole project back

    # Showing it

    def lock(self, locked: bool) -> None:
        """During a run, only the learning rate can change."""
        for each in (self.kind, self._blend, self.preset):
            each.setEnabled(not locked)
        self.form.lock(locked, but="learning_rate")

    def refresh(self) -> None:
        now, words, differs = self.in_view, self._workspace.chosen, self._tab.differs
        if differs("parts", now.parts, words.models, words.dataset, len(words.usable)):
            self._offer_parts(blendable(words))
        if not differs("form", now, self.code_text, words.dataset):
            return
        values = now.offer.recipe.values() | dict(now.chosen)
        if differs("offer", now.network, now.offer.key):
            self.form.show_settings(now.offer.settings, values)
        self.show_values({name: value for name, value in values.items() if value is not None})
        keys = {self.kind: now.network, self.blended: now.blended, self.preset: now.effort}
        for choice, key in keys.items():
            with silently(choice):
                choice.setCurrentIndex(choice.findData(key))
        self.about.setText(all_offers()[now.network].about)
        self._blend.setVisible(now.is_blend)
        self._effort.setVisible(not self.full_batch)
        self._ask_for_defaults()
        fixed = {name: value for name, value in values.items() if name not in _FREE_IN_A_RUN}
        if differs("run's settings", now.network, now.parts, fixed, self.is_own and self.code_text):
            self.changed.emit()
        self.shown.emit()

    def show_values(self, values: dict[str, Any]) -> None:
        for each in self.offer.settings:
            if each.name in values:
                self.form.show_value(each.name, values[each.name])

    def _ask_for_defaults(self) -> None:
        def show(recipe: WatchedRecipe) -> None:
            self._resolved = recipe
            self.show_values({n: v for n, v in recipe.values().items() if n != "seed"})
            self.shown.emit()

        self._resolved = None
        self._defaults.cancel()
        with suppress(BigramError):  # Start names a mistake in the settings
            request = train_request(self._workspace.project, run_code=False)
            if request.effort != 1 or None in request.recipe.values().values():
                defaults = request.resolved(self._workspace.dataset)
                self._defaults.start(defaults, show, self.refused.emit)

    def _offer_parts(self, trained: list[Fitted]) -> None:
        menu, ticked = self.others.menu(), {*self.in_view.parts} & {each.id for each in trained}
        for entry in menu.actions():
            menu.removeAction(entry)
            entry.deleteLater()  # not at once: one of them may have brought us here
        for fitted in trained:
            entry = menu.addAction(caption(fitted.name))
            entry.setCheckable(True)
            entry.setChecked(fitted.id in ticked)
            entry.triggered.connect(partial(self._tick, fitted.id))
        more = counted(len(ticked), "more network")
        self.others.setText(f"And {more}" if ticked else "More networks")
        self.others.setEnabled(bool(trained))
