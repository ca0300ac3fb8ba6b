"""What an experiment is to vary. All else stays as the model has it."""

import json
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bigram_gui.core.errors import BigramError
from bigram_gui.core.setting import Setting
from bigram_gui.kinds.recipe import Recipe, all_kinds
from bigram_gui.kinds.training import WatchedRecipe
from bigram_gui.project.experiments import (
    MAX_SEEDS,
    Experiment,
    planned,
    typed_values,
    values_around,
)
from bigram_gui.project.findings import as_text
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.train.settings import TrainSettings
from bigram_gui.ui.widgets.controls import Choice, silently
from bigram_gui.ui.widgets.fields import text_field, whole_number
from bigram_gui.ui.widgets.layout import column, named, row

_NETWORK, _NOTHING = "This network", "nothing else"
_TELLING = ("width", "smoothing", "l2", "context", "steps")  # the first that a kind has is offered


class ExperimentForm(QWidget):
    edited = Signal()

    def __init__(self, workspace: Workspace, network: TrainSettings, *buttons: QWidget) -> None:
        super().__init__()
        self._workspace, self._network = workspace, network
        self._kinds = {k.title: k for k in all_kinds() if not issubclass(k, WatchedRecipe)}
        # For each of the two rows, a setting's label and its values as typed, or None for ours.
        self._asked: list[list[Any]] = [["", None], ["", None]]
        tip = "The network as the form on the left has it, or a kind that needs no training here."
        self.model = Choice("Model", tip, [_NETWORK, *self._kinds], letters=9)
        self.seeds = whole_number(
            "Seeds", "How often each is trained, from other starting weights.", 1, MAX_SEEDS
        )
        self.seeds.setValue(3)
        self.settings = [
            Choice("Vary", "The setting to vary.", letters=9),
            Choice("and", "A second setting. Every pair of values is tried.", letters=9),
        ]
        self.values = [
            text_field(name, "The values to try, with commas between them.")
            for name in ("Values", "Values of the second")
        ]
        fields: list[Any] = []
        for index, (setting, values) in enumerate(zip(self.settings, self.values, strict=True)):
            setting.currentIndexChanged.connect(partial(self._chosen, index))
            values.textChanged.connect(partial(self._typed, index))
            values.setClearButtonEnabled(False)
            fields += [named(setting), setting, (values, 1)]
        self.model.currentIndexChanged.connect(self._start_over)
        self.seeds.valueChanged.connect(self.edited)
        top = row(named(self.model), self.model, named(self.seeds), self.seeds, None, *buttons)
        self.setLayout(column(top, row(*fields), gap=6))

    def experiment(self) -> Experiment:
        recipe, vary = self._recipe(), []
        for setting, field in zip(self._varied(), self.values, strict=True):
            if setting:
                vary.append((setting.name, typed_values(setting, field.text())))
                # As in the form itself, another optimiser brings its own rate, unless one is typed.
                follows = set(setting.decides) - self._network.typed
                recipe = recipe.changed(**dict.fromkeys(follows))
        return planned(recipe, vary, self.seeds.value())

    def refresh(self) -> None:
        recipe = self._recipe_in_view()
        offered = {each.name: each.label for each in self._offered()}
        usual = next((offered[name] for name in (*_TELLING, *offered) if name in offered), _NOTHING)
        for choice, (label, _), first in zip(
            self.settings, self._asked, (usual, _NOTHING), strict=True
        ):
            labels = [*offered.values()] if first == usual else [_NOTHING, *offered.values()]
            choice.offer(labels, labels.index(label if label in labels else first))
        for setting, field, (label, text) in zip(
            self._varied(), self.values, self._asked, strict=True
        ):
            if setting and (text is None or label != setting.label):
                around = values_around(setting, recipe.values()[setting.name])
                text = ", ".join(map(as_text, around))
            field.setEnabled(setting is not None)
            if field.text() != (text := text if setting else ""):
                with silently(field):
                    field.setText(text)
        self.seeds.setEnabled("seed" in recipe.values())

    def as_text(self) -> str:
        return json.dumps([self.model.currentText(), self.seeds.value(), self._asked])

    def show_text(self, text: str) -> None:
        with suppress(ValueError, TypeError), silently(self.model, self.seeds):  # another release's
            model, seeds, (first, second) = json.loads(text)
            self._asked = [[str(a), None if b is None else str(b)] for a, b in (first, second)]
            self.model.setCurrentText(model)
            self.seeds.setValue(seeds)
        self.refresh()

    def _recipe(self) -> Recipe:
        """Of another kind: as the list's own model of that kind is, if it has one."""
        if not (kind := self._kinds.get(self.model.currentText())):
            return self._network.recipe()
        alike = (f.recipe for f in self._workspace.chosen.current_first if type(f.recipe) is kind)
        return next(alike, kind())

    def _recipe_in_view(self) -> Recipe:
        with suppress(BigramError):  # Run names a mistake in the settings
            return self._recipe()
        return self._network.offer.recipe

    def _offered(self) -> list[Setting]:
        return [each for each in self._recipe_in_view().settings() if each.name != "seed"]

    def _varied(self) -> list[Setting | None]:
        by_label = {each.label: each for each in self._offered()}
        return [by_label.get(choice.currentText()) for choice in self.settings]

    def _chosen(self, index: int, *_: object) -> None:
        self._asked[index] = [self.settings[index].currentText(), None]
        self.refresh()
        self.edited.emit()

    def _typed(self, index: int, text: str) -> None:
        self._asked[index] = [self.settings[index].currentText(), text]
        self.edited.emit()

    def _start_over(self) -> None:
        self._asked = [["", None], ["", None]]
        self.refresh()
        self.edited.emit()
