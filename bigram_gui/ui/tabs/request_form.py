"""The form of a job whose settings the project holds."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Signal

from bigram_gui.core.errors import BigramError
from bigram_gui.core.setting import Settings, settings_of
from bigram_gui.project.project import Project
from bigram_gui.ui.shell.inputs import Access
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.widgets.settings_form import SettingsForm

S = TypeVar("S", bound=Settings)


class RequestForm(SettingsForm, Generic[S]):
    """A field for each declared setting, kept in step with the project in both directions.

    `get` finds the settings in a project, and `put` gives a project with other ones. An edit
    changes only its own setting, as one step to undo that has the name `undo_label`.
    """

    problem_changed = Signal()

    def __init__(
        self,
        workspace: Workspace,
        undo_label: str,
        get: Callable[[Project], S],
        put: Callable[[Project, S], Project],
    ) -> None:
        settings = get(workspace.project)
        self._settings = [each for each in settings_of(type(settings)) if each.in_form]
        super().__init__(self._settings)
        self._workspace, self._undo_label, self._get, self._put = workspace, undo_label, get, put
        self._values = settings.values()  # as the fields show them
        self._refused: dict[str, BigramError] = {}
        self.show_settings(self._settings, self._values)
        self._show_what_matters(self._values)
        self.more_is_open = Access(self.more.toggle.isChecked, self._restore_more)  # to `remember`
        self.edited.connect(self._store)
        workspace.changed.connect(self._follow)
        workspace.installed.connect(self._drop_refused)

    @property
    def problem(self) -> BigramError | None:
        """Why a field's text is not in the project. A page shows this in place of a result."""
        return next(iter(self._refused.values()), None)

    def _store(self, name: str) -> None:
        had_a_problem = self._refused.pop(name, None)
        try:
            new = self._get(self._workspace.project).changed(**{name: self.value(name)})
        except BigramError as error:
            self._refused[name] = error
        else:
            label = self._undo_label
            self._workspace.apply(label, lambda p: self._put(p, new), gesture=(label, name))
        if had_a_problem or name in self._refused:
            self.problem_changed.emit()

    def _follow(self) -> None:
        before, self._values = self._values, self._get(self._workspace.project).values()
        names = [each.name for each in self._settings]
        if changed := {n: self._values[n] for n in names if self._values[n] != before[n]}:
            for name, value in changed.items():
                self.show_value(name, value)
                if self._refused.pop(name, None):
                    self.problem_changed.emit()
            self._show_what_matters(changed)

    def _show_what_matters(self, changed: dict[str, Any]) -> None:
        """A field that does nothing is greyed, and one that was set must not stay hidden."""
        for each in self._settings:
            if each.needs:
                self.field(each.name).setEnabled(any(self._values[name] for name in each.needs))
            if each.advanced and changed.get(each.name, each.default) != each.default:
                self.more.toggle.setChecked(True)

    def _drop_refused(self) -> None:
        while self._refused:
            name, _ = self._refused.popitem()
            self.show_value(name, self._values[name])

    def _restore_more(self, is_open: bool) -> None:
        self._follow()  # first, since it may open More
        self.more.toggle.setChecked(is_open)
