"""What the three pages of the Study tab share: a job that follows the project, and its exports."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

from bigram_gui.core.progress import Task, finish
from bigram_gui.project.picks import Topic
from bigram_gui.project.project import Edit, Project
from bigram_gui.project.study_requests import chosen_model
from bigram_gui.study.command import record_of
from bigram_gui.study.methods import Record
from bigram_gui.study.stimuli import Stimuli, with_chosen, with_offer
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page
from bigram_gui.ui.tabs.request_form import RequestForm
from bigram_gui.ui.tabs.score.shared import results_export
from bigram_gui.ui.widgets.controls import Notice, Placeholder, Text, button, switch
from bigram_gui.ui.widgets.data_table import DataTable
from bigram_gui.ui.widgets.layout import Card, Item, column, row

Made = TypeVar("Made", bound=Stimuli)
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

    name: str  # of its table, as an export
    key: str  # begins the names under which saved work holds how the page looks
    group: str  # the field of `Study` that holds its settings
    topic: Topic | None = None  # the picks that it chooses
    invitation: str
    side: QWidget
    table: DataTable

    def __init__(self, workspace: Workspace, shared: RequestForm[Any]) -> None:
        super().__init__(workspace)
        self.made: Made | None = None
        self.form = group_form(workspace, self.group)
        self._forms, self._making = (shared, self.form), self.lane()
        self._making.busy_changed.connect(self._offer_export)
        self._making.abandoned.connect(partial(self._refuse, "That was cancelled.", again=True))
        for form in self._forms:
            form.problem_changed.connect(self.refresh_if_shown)
        self.again = button("Try again", "Start the cancelled work again.", self._try_again)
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
        looks = {f"{self.key}.order": self.table, f"{self.key}.with_record": self.with_record}
        self.workspace.remember(looks)
        self.forget()

    def _is_asked(self, project: Project) -> bool:
        """Whether the project has anything for this step to do."""
        return project.study.has_words

    def _make(self, project: Project) -> Task[Made]:
        raise NotImplementedError

    def _show(self, made: Made) -> None:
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
            if self.topic:
                self._store(project, partial(with_offer, topic=self.topic, offer=(), request=""))
        else:
            self._say("Working…")
            self._making.start(self._make(project), partial(self._take, project), self._refuse)

    def _take(self, asked: Project, made: Made) -> None:
        if _inputs(asked) == _inputs(self.workspace.project):  # else it changed while out of view
            self._store(asked, partial(with_chosen, made=made))
            self.made = made
            self._stack.setCurrentIndex(1)
            self.again.hide()
            self._show(made)
            self._offer_export()
        else:
            self.note_shown("made")

    def _store(self, asked: Project, edit: Edit) -> None:
        """What is on offer follows from the request, so storing it is no step to undo."""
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
        if self._making.busy or not (made := self.made):
            return []
        project, file_name = self.workspace.project, self.file_name

        def record() -> Record:
            return finish(record_of(project, made, file_name))

        wanted = record if self.with_record.isChecked() else None
        subject = self.workspace.path.stem if self.workspace.path else ""
        tables = {self.name: made.table, "Balance": made.balance}
        return [replace(results_export(*each, wanted), subject=subject) for each in tables.items()]

    def _offer_export(self) -> None:
        self.export.setEnabled(bool(self.made) and not self._making.busy)

    def _export(self) -> None:
        for export in self.exports()[:1]:
            export.offer(self, self.workspace)
