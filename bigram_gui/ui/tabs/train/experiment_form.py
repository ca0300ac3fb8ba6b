"""The form for an experiment. It shows the project's ExperimentSettings, and edits them."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from bigram_gui.core.errors import BigramError
from bigram_gui.core.setting import Setting, settings_of
from bigram_gui.kinds.recipe import all_kinds
from bigram_gui.kinds.training import all_offers
from bigram_gui.project.experiments import typed_values
from bigram_gui.project.findings import as_text
from bigram_gui.project.train_requests import other_model, variable_settings, variations
from bigram_gui.project.train_settings import ExperimentSettings, Variation
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.train.settings import TrainSettings
from bigram_gui.ui.widgets.controls import Choice, silently
from bigram_gui.ui.widgets.fields import text_field, whole_number
from bigram_gui.ui.widgets.layout import column, named, row

_EDIT = "Change the experiment's settings"
_ROWS = ("first", "second")


def _values_in(text: str, setting: Setting) -> tuple[Any, ...]:
    return tuple(map(setting.checked, typed_values(setting, text)))


class ExperimentForm(QWidget):
    """Which model to try, which one or two of its settings to vary, and over how many seeds."""

    def __init__(self, workspace: Workspace, network: TrainSettings, *buttons: QWidget) -> None:
        super().__init__()
        self._workspace, self._network = workspace, network
        self._varied: list[tuple[Setting, tuple[Any, ...]]] = []
        model, seeds = settings_of(ExperimentSettings)
        networks = {offer.recipe.kind for offer in all_offers().values()}
        kinds = {kind.kind: kind.title for kind in all_kinds() if kind.kind not in networks}
        self.model = Choice.keyed(model.label, model.about, {"": "This network", **kinds}, 9)
        self.seeds = whole_number(seeds.label, seeds.about, int(seeds.low), int(seeds.high))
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
        self.model.currentIndexChanged.connect(
            lambda: self._store(
                model=self.model.currentData(), first=Variation(), second=Variation()
            )
        )
        self.seeds.valueChanged.connect(lambda seeds: self._store(seeds=seeds))
        workspace.replaced.connect(lambda: self._varied.clear())  # so that a mistake is wiped
        top = row(named(self.model), self.model, named(self.seeds), self.seeds, None, *buttons)
        self.setLayout(column(top, row(*fields), gap=6))

    def check(self) -> None:
        """Raise a BigramError for text that is no list of values, and so is not in the project."""
        for (setting, _), field in zip(self._varied, self.values, strict=False):
            _values_in(field.text(), setting)
        if not self._workspace.project.experiment.model:
            self._network.request()

    def refresh(self) -> None:
        project, before = self._workspace.project, self._varied
        recipe = other_model(project) or self._network.recipe()
        self._varied = variations(project.experiment, recipe)
        with silently(self.model, self.seeds):
            self.model.setCurrentIndex(self.model.findData(project.experiment.model))
            if self.seeds.value() != project.experiment.seeds:
                self.seeds.setValue(project.experiment.seeds)
        self.seeds.setEnabled("seed" in recipe.values())
        labels = {name: each.label for name, each in variable_settings(recipe).items()}
        for index, entries in enumerate((labels, {"": "nothing else", **labels})):
            now, choice, field = self._varied[index:][:1], self.settings[index], self.values[index]
            choice.offer([*entries.values()], [*entries].index(now[0][0].name) if now else 0)
            for place, name in enumerate(entries):
                choice.setItemData(place, name)
            field.setEnabled(bool(now))
            if now != before[index:][:1]:  # what the user is typing stays as it is
                with silently(field):
                    field.setText(", ".join(map(as_text, now[0][1])) if now else "")

    def _chosen(self, index: int, *_: object) -> None:
        self._store(**{_ROWS[index]: Variation(self.settings[index].currentData())})

    def _typed(self, index: int, text: str) -> None:
        setting = self._varied[index][0]
        with suppress(BigramError):  # Run names the mistake
            values = _values_in(text, setting)
            self._varied[index] = setting, values
            self._store(**{_ROWS[index]: Variation(setting.name, values)})

    def _store(self, **parts: Any) -> None:
        new = replace(self._workspace.project.experiment, **parts)
        self._workspace.apply(_EDIT, partial(replace, experiment=new), gesture=_EDIT)
