"""A form for any recipe, made from the settings that its kind declares."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QLabel, QSpinBox, QWidget

from bigram_gui.core.setting import Setting
from bigram_gui.ui.widgets.controls import Choice, More, described, silently
from bigram_gui.ui.widgets.fields import Number, Seed, whole_number
from bigram_gui.ui.widgets.layout import column, form, named

Field = QSpinBox | QDoubleSpinBox | QComboBox | Seed
_MOST_IN_A_SPIN_BOX = 2**31 - 1


class SettingsForm(QWidget):
    """It makes every field that it may have to show, so that the Tab key's order holds."""

    edited = Signal(str)  # a setting's name

    def __init__(self, every_setting: Iterable[Setting]) -> None:
        super().__init__()
        self._shown: list[Setting] = []
        self._fields: dict[tuple[str, bool], Field] = {}
        self._forms = {False: form(), True: form()}  # by whether a setting is advanced
        for setting in every_setting:
            if (key := (setting.name, setting.advanced)) not in self._fields:
                self._fields[key] = field = self._field_for(setting)
                self._forms[setting.advanced].addRow(named(field), field)
        self.more = More(self._forms[True])
        self.setLayout(column(self._forms[False], self.more))

    def field(self, name: str) -> Any:
        return next(self._fields[name, s.advanced] for s in self._shown if s.name == name)

    def show_settings(self, settings: list[Setting], values: dict[str, Any]) -> None:
        self._shown = settings
        wanted = {(setting.name, setting.advanced): setting for setting in settings}
        for (name, advanced), field in self._fields.items():
            setting = wanted.get((name, advanced))
            self._forms[advanced].setRowVisible(field, setting is not None)
            if setting:
                with silently(field):
                    self._set_up(field, setting, values[name])
        self.more.setVisible(any(setting.advanced for setting in settings))

    def values(self) -> dict[str, Any]:
        fields = {setting.name: self.field(setting.name) for setting in self._shown}
        return {
            name: field.currentText() if isinstance(field, QComboBox) else field.value()
            for name, field in fields.items()
        }

    def lock(self, locked: bool, but: str) -> None:
        for (name, _), field in self._fields.items():
            field.setEnabled(not locked or name == but)

    def _field_for(self, setting: Setting) -> Field:
        def report() -> None:
            self.edited.emit(setting.name)

        field: Field
        if setting.choices:
            field = Choice(setting.label, setting.about)
            field.currentIndexChanged.connect(report)
        elif setting.high > _MOST_IN_A_SPIN_BOX:
            field = Seed(setting.label, setting.about)
            field.changed.connect(report)
        elif setting.whole:
            field = whole_number(setting.label, setting.about, 0, 0)
            field.valueChanged.connect(report)
        else:
            field = Number(setting.label, setting.about, setting.high)
            field.setKeyboardTracking(False)  # a run must not see the 5 of a half-typed 50
            field.valueChanged.connect(report)
        return field

    def _set_up(self, field: Field, setting: Setting, value: Any) -> None:
        described(field, setting.label, setting.about)
        label = self._forms[setting.advanced].labelForField(field)
        assert isinstance(label, QLabel)
        label.setText(setting.label)
        label.setToolTip(field.toolTip())
        if isinstance(field, QComboBox):
            field.clear()
            field.addItems(setting.choices)
            field.setCurrentText(value)
            return
        if isinstance(field, QSpinBox):
            field.setRange(int(setting.low), int(setting.high))
        elif isinstance(field, QDoubleSpinBox):
            field.setRange(setting.low, setting.high)
        field.setValue(setting.low if value is None else value)  # type: ignore[arg-type]
