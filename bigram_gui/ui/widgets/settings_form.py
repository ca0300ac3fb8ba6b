"""A form for any declared settings. Each setting's type decides what sort of field it gets."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from PySide6.QtCore import Qt, Signal, SignalInstance
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QFormLayout,
    QLabel,
    QLineEdit,
    QSlider,
    QSpinBox,
    QWidget,
)

from bigram_gui.core.errors import BigramError
from bigram_gui.core.setting import Setting
from bigram_gui.ui.widgets.controls import Choice, More, Text, described, silently, switch
from bigram_gui.ui.widgets.fields import Number, Seed, text_field, whole_number
from bigram_gui.ui.widgets.layout import column, form, holding, named, row

Field = QSpinBox | QDoubleSpinBox | QSlider | QLineEdit | QCheckBox | Choice | Seed
_MOST_IN_A_SPIN_BOX = 2**31 - 1


class SettingsForm(QWidget):
    """Fields for some settings, with the advanced ones behind "More".

    It makes every field that it may have to show, so that the Tab key's order holds.
    """

    edited = Signal(str)  # a setting's name

    def __init__(self, every_setting: Iterable[Setting]) -> None:
        super().__init__()
        self._shown: dict[str, Setting] = {}
        self._fields: dict[tuple[str, bool], Field] = {}
        self._rows: dict[tuple[str, bool], QWidget] = {}
        self._forms = {False: form(), True: form()}  # by whether a setting is advanced
        for setting in every_setting:
            if (key := (setting.name, setting.advanced)) not in self._fields:
                field, changed = _field_for(setting)
                changed.connect(lambda *_, name=setting.name: self.edited.emit(name))
                self._fields[key] = field
                self._rows[key] = _add_row(self._forms[setting.advanced], field, setting)
        self.further = column(self._forms[True], gap=6)  # a page may add controls of its own
        self.more = More(self.further)
        self.setLayout(column(self._forms[False], self.more))

    def field(self, name: str) -> Any:
        return self._fields[name, self._shown[name].advanced]

    def show_settings(self, settings: Iterable[Setting], values: Mapping[str, Any]) -> None:
        """Show the fields of these settings alone."""
        self._shown = {setting.name: setting for setting in settings}
        for (name, advanced), holder in self._rows.items():
            is_wanted = name in self._shown and self._shown[name].advanced == advanced
            self._forms[advanced].setRowVisible(holder, is_wanted)
        for name, setting in self._shown.items():
            with silently(self.field(name)):
                self._set_up(self.field(name), setting)
                _put(self.field(name), setting, values[name])
        self.more.setVisible(any(setting.advanced for setting in self._shown.values()))

    def show_row(self, name: str, is_wanted: bool) -> None:
        """Show or hide one field with its label."""
        advanced = self._shown[name].advanced
        self._forms[advanced].setRowVisible(self._rows[name, advanced], is_wanted)

    def show_value(self, name: str, value: Any) -> None:
        """Set one field, unless it says that already: the cursor must not jump under typing."""
        with suppress(BigramError):
            if self.value(name) == value:
                return
        with silently(self.field(name)):
            _put(self.field(name), self._shown[name], value)

    def value(self, name: str) -> Any:
        """What a field says. A seed that is no number raises BigramError."""
        field, setting = self.field(name), self._shown[name]
        if isinstance(field, Choice):
            return [*setting.choices][field.currentIndex()]
        if isinstance(field, QCheckBox):
            return field.isChecked()
        if isinstance(field, QSlider):
            return round(field.value() * setting.step, 12)
        if isinstance(field, QLineEdit) and setting.type is tuple:
            return tuple(text.strip() for text in field.text().split(",") if text.strip())
        if isinstance(field, QLineEdit):
            return field.text()
        return None if _has_none(setting) and field.value() < setting.low else field.value()

    def values(self) -> dict[str, Any]:
        return {name: self.value(name) for name in self._shown}

    def lock(self, locked: bool, but: str) -> None:
        for (name, _), field in self._fields.items():
            field.setEnabled(not locked or name == but)

    def _set_up(self, field: Field, setting: Setting) -> None:
        """Two kinds of model can share a field, each with its own words and limits."""
        described(field, setting.label, setting.about)
        if isinstance(label := self._forms[setting.advanced].labelForField(field), QLabel):
            label.setText(setting.label)
            label.setToolTip(field.toolTip())
        lowest = setting.low - (setting.step or 1) if _has_none(setting) else setting.low
        if isinstance(field, Choice):
            field.offer(list(setting.labels.values()), 0)
        elif isinstance(field, QSpinBox):
            field.setRange(int(lowest), int(setting.high))
        elif isinstance(field, QDoubleSpinBox):
            field.setRange(lowest, setting.high)
            field.setSpecialValueText(setting.zero)


def _has_none(setting: Setting) -> bool:
    """Whether its field stands for None by a word, one step below the lowest number."""
    return setting.optional and bool(setting.zero)


def _field_for(setting: Setting) -> tuple[Field, SignalInstance]:
    """A field, and the signal that tells of a change to it."""
    label, about = setting.label, setting.about
    if setting.choices:
        choice = Choice(label, about, letters=8)
        return choice, choice.currentIndexChanged
    if setting.type is bool:
        box = switch(label, about)
        return box, box.toggled
    if setting.type in (str, tuple):
        text = text_field(label, about, setting.example)
        return text, text.textChanged
    if setting.ends:
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setPageStep(4)
        slider.setRange(round(setting.low / setting.step), round(setting.high / setting.step))
        return slider, slider.valueChanged
    if setting.high > _MOST_IN_A_SPIN_BOX:
        seed = Seed(label, about)
        return seed, seed.changed
    if setting.whole:
        whole = whole_number(label, about, 0, 0, setting.zero)
        return whole, whole.valueChanged
    number = Number(label, about, setting.high, setting.step)
    number.setKeyboardTracking(bool(setting.step))  # a run must not see the 5 of a half-typed 50
    return number, number.valueChanged


def _add_row(layout: QFormLayout, field: Field, setting: Setting) -> QWidget:
    """Add a field with its label, and give the widget that fills the row."""
    if isinstance(field, QSlider):
        left, right = (Text(end, wrap=False, tip=setting.about) for end in setting.ends)
        layout.addRow(line := holding(row(left, (field, 1), right)))
        return line
    if isinstance(field, QCheckBox):
        layout.addRow(field)
    else:
        layout.addRow(named(field), field)
    return field


def _put(field: Field, setting: Setting, value: Any) -> None:
    if isinstance(field, Choice):
        field.setCurrentIndex([*setting.choices].index(value))
    elif isinstance(field, QCheckBox):
        field.setChecked(value)
    elif isinstance(field, QSlider):
        field.setValue(round(value / setting.step))
    elif isinstance(field, QLineEdit):
        field.setText(", ".join(value) if setting.type is tuple else value or "")
    elif isinstance(field, Seed):
        field.setValue(value)
    else:
        field.setValue(field.minimum() if value is None else value)  # type: ignore[arg-type]
