"""What the three pages of the Study tab share: a job that follows the project, and its exports."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

from bigram_gui.core.progress import Task
from bigram_gui.project.project import Edit, Project
from bigram_gui.project.study_requests import chosen_model
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page
from bigram_gui.ui.tabs.request_form import RequestForm
from bigram_gui.ui.widgets.controls import Notice, Placeholder, Text, button, switch
from bigram_gui.ui.widgets.layout import Card, Item, column, row

Made = TypeVar("Made")
_RECORD_TIP = (
    "Beside each export, also save its methods: a paragraph for your paper, the command that makes "
    "the set again, and every detail. The files are NAME.methods.txt and NAME.methods.json."
)


def group_form(workspace: Workspace, group: str) -> RequestForm[Any]:
    """The form of one group of the study's settings."""
    return RequestForm(
        workspace,
        "Change the study's settings",
        lambda project: getattr(project.study, group),
        lambda project, settings: project.with_study(**{group: settings}),
    )


def _stored(project: Project) -> list[object]:
    return [(picks.offer, picks.request) for picks in (project.matched, project.pseudowords)]


def _inputs(project: Project) -> list[object]:
    """All that a study's results depend on."""
    lists = [(each.id, each.name, each.dataset) for each in project.lists]
    marks = project.matched.marked, project.pseudowords.marked
    return [project.study, project.sheets, lists, chosen_model(project), marks, _stored(project)]


class StepPage(Page, Generic[Made]):
    """One step of a study. It runs its job whenever the request changes, and shows the result.

    Its controls are in `side`, which the tab puts under the choice of lexicon.
    """

    invitation: str
    side: QWidget

    def __init__(self, workspace: Workspace, forms: Sequence[RequestForm[Any]]) -> None:
        super().__init__(workspace)
        self.made: Made | None = None
        self._forms, self._making = forms, self.lane()
        self._making.busy_changed.connect(self._offer_export)
        self._making.abandoned.connect(partial(self._refuse, "That was cancelled.", again=True))
        for form in forms:
            form.problem_changed.connect(self.refresh_if_shown)
        self.again = button("Try again", "Go on with what was cancelled.", self._try_again)
        self.notice, self.summary = Notice(self.again), Text(muted=True)
        self.with_record = switch("With methods", _RECORD_TIP)

    def _lay_out(self, starts: Sequence[QWidget], content: QWidget, *foot: Item) -> None:
        """`starts` are the buttons of the empty page."""
        self.export = button("Export…", "Save this table to a file.", self._export)
        self._starts, self._placeholder = starts, Placeholder(self.invitation, *starts)
        self._stack = QStackedWidget()
        self._stack.addWidget(Card(self._placeholder))
        self._stack.addWidget(content)
        last: QLayout = row((self.summary, 1), self.with_record, self.export, *foot)
        page = column((self._stack, 1), self.notice, last)
        page.setContentsMargins(0, 6, 0, 0)
        self.setLayout(page)
        self.forget()

    def _is_asked(self, project: Project) -> bool:
        """Whether the project has anything for this step to do."""
        raise NotImplementedError

    def _make(self, project: Project) -> Task[Made]:
        raise NotImplementedError

    def _storing(self, made: Made | None) -> Edit:
        """The edit that stores what was chosen, or with None forgets it."""
        raise NotImplementedError

    def _show(self, made: Made) -> None:
        raise NotImplementedError

    def _exports_of(self, made: Made) -> list[Export]:
        raise NotImplementedError

    def refresh(self) -> None:
        project = self.workspace.project
        problem = next((form.problem for form in self._forms if form.problem), None)
        if not self.differs("made", problem, *_inputs(project)):
            return
        self._making.cancel()
        if problem:
            self._refuse(problem)
        elif not self._is_asked(project):
            self.forget()
            self._store(project, None)
        else:
            self._say("Working…")
            self._making.start(self._make(project), partial(self._take, project), self._refuse)

    def _take(self, asked: Project, made: Made) -> None:
        if _inputs(asked) == _inputs(self.workspace.project):  # else it changed while out of view
            self._store(asked, made)
            self.made = made
            self._stack.setCurrentIndex(1)
            self.again.hide()
            self._show(made)
            self._offer_export()
        else:
            self.note_shown("made")

    def _store(self, asked: Project, made: Made | None) -> None:
        """What is on offer follows from the request, so storing it is no step to undo."""
        edit = self._storing(made)
        self.note_shown("made", None, *_inputs(stored := edit(asked)))
        if _stored(stored) != _stored(asked):
            self.workspace.apply("", edit)

    def forget(self) -> None:
        self.made = None
        self._say(self.invitation)
        self._stack.setCurrentIndex(0)
        self.summary.clear()
        self.notice.clear()
        self._offer_export()

    def _say(self, text: str) -> None:
        self._placeholder.message.setText(text)
        for each in self._starts:
            each.setVisible(text == self.invitation)

    def _refuse(self, problem: object, *, again: bool = False) -> None:
        self.forget()
        self._say("Nothing could be made. The message below says why.")
        self.again.setVisible(again)
        self.notice.warn(problem)

    def _try_again(self) -> None:
        self.note_shown("made")
        self.refresh()

    @property
    def file_name(self) -> str:
        """Of the saved project, for the command in the methods."""
        return self.workspace.path.name if self.workspace.path else "study.bigram"

    def exports(self) -> list[Export]:
        if self._making.busy or not self.made:
            return []
        subject = self.workspace.path.stem if self.workspace.path else ""
        return [
            replace(
                each, subject=subject, record=each.record if self.with_record.isChecked() else None
            )
            for each in self._exports_of(self.made)
        ]

    def _offer_export(self) -> None:
        self.export.setEnabled(bool(self.made) and not self._making.busy)

    def _export(self) -> None:
        for export in self.exports()[:1]:
            export.offer(self, self.workspace)
