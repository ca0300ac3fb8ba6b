"""The lesson's panel. Each step sets a scene, asks for a prediction, and then shows the answer."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtGui import QHideEvent

from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.ui.lesson import bigrams
from bigram_gui.ui.lesson.figures import FlatteningFigure, SoftmaxFigure
from bigram_gui.ui.lesson.glossary import Glossary, terms_pointed_at
from bigram_gui.ui.lesson.networks import NETWORKS
from bigram_gui.ui.lesson.question import Passage, Question
from bigram_gui.ui.lesson.stage import Stage
from bigram_gui.ui.lesson.steps import Answer, Chapter, Plan, Planner, Scene
from bigram_gui.ui.lesson.text import Prose, as_markup, read_chapter
from bigram_gui.ui.lesson.views import Views
from bigram_gui.ui.shell.jobs import task_of
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Page
from bigram_gui.ui.widgets.controls import Choice, Notice, Text, button, silently
from bigram_gui.ui.widgets.layout import Card, column, holding, row, scrolling, soon

CREDIT = "This lesson follows Andrej Karpathy's makemore lecture."
CHAPTERS = (bigrams.BIGRAMS, NETWORKS)
_DISTURBED = "The window now shows another model than this text. Show me brings it back."
_WAITING = "The answer comes when the run has reached its end."


@dataclass(frozen=True)
class _Step:
    chapter: Chapter
    number: int  # in its chapter, from 1
    prose: Prose
    planner: Planner


def _all_steps() -> list[_Step]:
    steps = []
    for place, chapter in enumerate(CHAPTERS, start=1):
        parts = zip(read_chapter(place), chapter.planners, strict=True)
        steps += [_Step(chapter, number, *part) for number, part in enumerate(parts, start=1)]
    return steps


def _planned(step: _Step, dataset: Dataset) -> Task[tuple[Dataset, Plan]]:
    if step.chapter.holds_out:
        dataset = yield from dataset.with_validation()
    return dataset, (yield from step.planner(dataset))


class Lesson(Page):
    """It changes nothing in the window until one of its buttons is pressed."""

    def __init__(self, workspace: Workspace, views: Views) -> None:
        super().__init__(workspace)
        self._scrolling = soon(self, self._scroll_to_question)
        self.steps, self.index = _all_steps(), 0
        self.stage = Stage(workspace, views)
        self.glossary: Glossary | None = None
        self._lane = self.lane()
        self._lane.abandoned.connect(partial(self._refuse, "Stopped. Show me tries again."))
        self._plan: Plan | None = None
        self._dataset = workspace.dataset  # that the plan is about
        self._answer: Answer | None = None
        self._problem = ""
        self._lay_out()
        self.stage.shown.connect(self._scene_shown)
        self.stage.refused.connect(self._refuse)
        self._blank()

    def _lay_out(self) -> None:
        titles = (f"{number}. {each.title}" for number, each in enumerate(CHAPTERS, start=1))
        self.chapter = Choice("Chapter", "Go to the start of a chapter.", titles)
        self.chapter.currentIndexChanged.connect(self._open_chapter)
        self.place, self.title = Text(muted=True, wrap=False), Text(scale=1.3, bold=True)
        self.body, self.outcome = Passage(self._explain), Passage(self._explain)
        self.question, self.notice = Question(self._show_me), Notice()
        self._flattening = FlatteningFigure(self.workspace, self.stage, self._flatten)
        self.figures: dict[Planner, Page] = {
            bigrams.as_a_network: SoftmaxFigure(self.workspace),
            bigrams.flattening: self._flattening,
        }
        tip = "The lesson's models go when you leave the step. This adds this one to your own."
        self.keep = button("Keep this model", tip, self.stage.keep)
        self.back = button("Back", "The step before.", lambda: self.go_to(self.index - 1))
        self.next = button("Next", "The next step.", lambda: self.go_to(self.index + 1))
        self.show_me = button(
            "Show me", "Show the answer in the window.", self._show_me, primary=True
        )
        parts = (self.body, self.question, self.outcome, *self.figures.values(), self.keep)
        credit = Text(CREDIT, muted=True, scale=0.85)
        page = holding(column(self.title, *parts, None, credit))
        page.setContentsMargins(0, 0, 3, 0)
        self._reader = scrolling(page, sideways=False)
        page.setAutoFillBackground(False)
        self._reader.viewport().setAutoFillBackground(False)
        head = row(self.chapter, None, self.place)
        buttons = row(self.back, (self.show_me, 1), self.next, gap=5)
        layout = column(Card(head, (self._reader, 1), self.notice, buttons))
        layout.setContentsMargins(0, 4, 10, 10)
        self.setLayout(layout)

    def go_to(self, index: int) -> None:
        self.index = index
        self.stage.stop()
        self._work_out(set_scene=True)

    def open_glossary(self) -> None:
        self._explain(*terms_pointed_at())

    def forget(self) -> None:
        self._plan = None
        self._blank()

    def refresh(self) -> None:
        dataset = self.workspace.own.chosen.dataset
        if self.differs("list", dataset) and not self._plan_fits(dataset):
            self.stage.clear()
            self._work_out()
        self._take_answer()
        self._show_state()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # as it is when the window is only minimised
            self._lane.cancel()
            self.stage.clear()
            self.note_shown("list")
            self.forget()

    def _plan_fits(self, dataset: Dataset) -> bool:
        return self._plan is not None and self._dataset.is_split_like(dataset)

    def _explain(self, *names: str) -> None:
        self.glossary = self.glossary or Glossary(self.window())
        self.glossary.show_terms(list(names))

    def _open_chapter(self, chapter: int) -> None:
        self.go_to([step.chapter for step in self.steps].index(CHAPTERS[chapter]))

    def _blank(self) -> None:
        """The step's title, while its numbers are worked out."""
        step = self.steps[self.index]
        self._answer, self._problem = None, ""
        with silently(self.chapter):
            self.chapter.setCurrentIndex(CHAPTERS.index(step.chapter))
        self.place.setText(f"Step {step.number} of {len(step.chapter.planners)}")
        self.title.setText(step.prose.title)
        self.body.show_markup("<span>Working it out…</span>")
        self.back.setEnabled(self.index > 0)
        self.next.setEnabled(self.index + 1 < len(self.steps))
        for part in (self.question, self.outcome, *self.figures.values()):
            part.hide()
        self._show_state()

    def _work_out(self, *, set_scene: bool = False) -> None:
        def planned(result: tuple[Dataset, Plan]) -> None:
            self._dataset, plan = result
            self._plan = plan
            self.body.show_markup(as_markup(step.prose.opening, plan.values))
            self.question.ask(as_markup(step.prose.question, plan.values), plan.choices)
            if set_scene:
                self._set(plan.asking)

        step, dataset = self.steps[self.index], self.workspace.own.chosen.dataset
        self.note_shown("list", dataset)
        self.forget()
        self._lane.start(_planned(step, dataset), planned, self._cannot_plan)

    def _set(self, scene: Scene) -> None:
        self._problem = ""
        self.stage.show(scene, self._dataset)
        self._show_state()

    def _show_me(self) -> None:
        if self._plan:
            self._answer = None
            self.question.close_choices()
            self._set(self._plan.telling)
        else:
            self._work_out(set_scene=True)

    def _flatten(self, smoothing: float) -> None:
        self._set(replace(bigrams.flattened_by(smoothing), view=lambda views: None))

    def _scene_shown(self) -> None:
        self._take_answer()
        self._show_state()

    def _take_answer(self) -> None:
        """Once Show me was pressed, or the student has started the step's run by hand."""
        plan, scene = self._plan, self.stage.scene
        if not (plan and scene) or self._answer or self._lane.busy:
            return
        wanted = self.question.closed and scene is plan.telling
        if (wanted or scene.network) and (models := self.stage.results()) is not None:
            self._lane.start(task_of(partial(plan.answer, models)), partial(self._tell, plan))

    def _tell(self, plan: Plan, answer: Answer) -> None:
        step, self._answer = self.steps[self.index], answer
        self.question.mark(answer.right)
        self.outcome.show_markup(as_markup(step.prose.outcome, plan.values | answer.values))
        self.outcome.show()
        if figure := self.figures.get(step.planner):
            figure.show()
        if figure is self._flattening:
            self._flattening.rise()
        self._show_state()
        self._scrolling.start()  # once the text has its height

    def _scroll_to_question(self) -> None:
        self._reader.verticalScrollBar().setValue(self.question.y())

    def _cannot_plan(self, problem: object) -> None:
        self.stage.clear()
        self._refuse(problem)

    def _refuse(self, problem: object) -> None:
        self._problem = str(problem)
        if not self._plan:
            self.body.show_markup("")
        self._show_state()

    def _show_state(self) -> None:
        scene = self.stage.scene
        self.keep.setVisible(self._answer is not None and self.stage.can_keep)
        if self._problem:
            self.notice.warn(self._problem)
        elif self._plan and self.stage.disturbed:
            self.notice.tell(_DISTURBED)
        elif self._plan and scene and scene.trains and not self._answer:
            self.notice.tell(_WAITING)
        else:
            self.notice.clear()
