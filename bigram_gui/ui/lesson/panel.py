"""The lesson's panel. Each step sets a scene, asks for a prediction, and then shows the answer."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtGui import QHideEvent, QStandardItemModel

from bigram_gui.core.text.dataset import Dataset
from bigram_gui.project.answers import Answers, Prediction, mark, summary
from bigram_gui.ui.jobs import task_of
from bigram_gui.ui.lesson import bigrams
from bigram_gui.ui.lesson.deeper import DEEPER
from bigram_gui.ui.lesson.figures import FlatteningFigure, SoftmaxFigure
from bigram_gui.ui.lesson.glossary import Glossary, terms_pointed_at
from bigram_gui.ui.lesson.networks import NETWORKS
from bigram_gui.ui.lesson.question import Passage, Question
from bigram_gui.ui.lesson.stage import STOPPED, TRAINING, SceneSetter
from bigram_gui.ui.lesson.steps import Chapter, Plan, Planner, RightAnswer, Scene
from bigram_gui.ui.lesson.text import Prose, as_markup, read_chapter
from bigram_gui.ui.lesson.tokens import TOKENS
from bigram_gui.ui.lesson.views import Views
from bigram_gui.ui.shell.inputs import Access
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Page
from bigram_gui.ui.widgets.controls import Choice, Notice, Text, button, silently
from bigram_gui.ui.widgets.layout import Card, column, holding, row, scrolling, soon
from bigram_gui.ui.widgets.theme import scaled

CREDIT = "This lesson follows Andrej Karpathy's makemore lectures."
CHAPTERS = (bigrams.BIGRAMS, NETWORKS, DEEPER, TOKENS)
_DISTURBED = "The window no longer shows the model that this text is about. Show me brings it back."
_WAITING = "The answer comes when the run has reached its end."


@dataclass(frozen=True)
class _Step:
    chapter: Chapter
    key: str  # such as "2.5"
    prose: Prose
    planner: Planner


def _all_steps() -> list[_Step]:
    steps = []
    for place, chapter in enumerate(CHAPTERS, start=1):
        parts = zip(read_chapter(place), chapter.planners, strict=True)
        steps += [_Step(chapter, f"{place}.{n}", *part) for n, part in enumerate(parts, start=1)]
    return steps


class _Contents(Choice):
    """Every step under its chapter, with its answer's mark. An entry holds its step's index."""

    def __init__(self, steps: list[_Step]) -> None:
        super().__init__("Step", "Jump to any step. ✓ and ✗ mark your predictions.", letters=8)
        self._steps, model = steps, self.model()
        assert isinstance(model, QStandardItemModel)
        for index, step in enumerate(steps):
            if step.key.endswith(".1"):
                self.addItem(step.chapter.title)
                model.item(self.count() - 1).setEnabled(False)
                model.item(self.count() - 1).setFont(scaled(self.font(), 1, bold=True))
            self.addItem("", index)
        self.setMaxVisibleItems(self.count())

    def show_answers(self, answers: Answers) -> None:
        for index, step in enumerate(self._steps):
            sign = f"  {mark(answers[step.key])}" if step.key in answers else ""
            self.setItemText(self.findData(index), f"{step.key}  {step.prose.title}{sign}")

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 30)
        super().showPopup()


class Lesson(Page):
    """The lesson's panel. It changes nothing in the window until one of its buttons is pressed."""

    def __init__(self, workspace: Workspace, views: Views) -> None:
        super().__init__(workspace)
        self._scrolling = soon(self, self._scroll_to_question)
        self.steps, self.index = _all_steps(), 0
        self.stage = SceneSetter(workspace, views)
        self.glossary: Glossary | None = None
        self._lane = self.lane()
        self._lane.abandoned.connect(partial(self._refuse, STOPPED))
        self._plan: Plan | None = None
        self._dataset = workspace.dataset  # that the plan is about
        self._answer: RightAnswer | None = None
        self._problem = ""
        self._tells_at_once = False  # Show me was pressed before the step was worked out
        self._was_asked = False  # for the answer
        self._lay_out()
        self.stage.shown.connect(self._scene_shown)
        self.stage.refused.connect(self._refuse)
        self.stage.delayed.connect(self._show_state)
        self._blank()
        workspace.remember({"lesson.step": Access(lambda: self._step.key, self._return_to)})

    @property
    def _step(self) -> _Step:
        return self.steps[self.index]

    def _lay_out(self) -> None:
        self.contents = _Contents(self.steps)
        self.contents.activated.connect(lambda _: self.go_to(self.contents.currentData()))
        self.score = Text(muted=True, scale=0.85, tip="Your predictions are saved with your work.")
        self.title = Text(scale=1.3, bold=True)
        self.body, self.outcome = Passage(self._explain), Passage(self._explain)
        self.question, self.notice = Question(self._show_me), Notice()
        self._flattening = FlatteningFigure(self.workspace, self.stage, self._flatten)
        self.figures: dict[Planner, Page] = {
            bigrams.as_a_network: SoftmaxFigure(self.workspace),
            bigrams.flattening: self._flattening,
        }
        tip = "Add this model to your own. Otherwise it is removed when you leave the step."
        self.keep = button("Keep this model", tip, self.stage.keep)
        self.back = button("Back", "Go to the previous step.", lambda: self.go_to(self.index - 1))
        self.next = button("Next", "Go to the next step.", lambda: self.go_to(self.index + 1))
        self.show_me = button(
            "Show me", "Show the answer in the window.", self._show_me, primary=True
        )
        parts = (self.body, self.question, self.outcome, *self.figures.values(), self.keep)
        credit = Text(CREDIT, muted=True, scale=0.85)
        page = holding(column(self.title, *parts, None, self.score, credit))
        page.setContentsMargins(0, 0, 3, 0)
        self._reader = scrolling(page, sideways=False)
        # Wrapped text takes a few rounds of layout to find its height.
        self._reader.verticalScrollBar().rangeChanged.connect(self._scroll_to_answer)
        page.setAutoFillBackground(False)
        self._reader.viewport().setAutoFillBackground(False)
        buttons = row(self.back, (self.show_me, 1), self.next, gap=5)
        layout = column(Card(self.contents, (self._reader, 1), self.notice, buttons))
        layout.setContentsMargins(0, 4, 10, 10)
        self.setLayout(layout)

    def go_to(self, index: int) -> None:
        self.index = index
        self.stage.stop()
        self._work_out(set_scene=True)

    def open_glossary(self) -> None:
        self._explain(*terms_pointed_at())

    def forget(self) -> None:
        self._plan, self._tells_at_once = None, False
        self._blank()

    def refresh(self) -> None:
        dataset = self.workspace.own.chosen.dataset
        if self.differs("list", dataset) and not self._plan_fits(dataset):
            self.stage.clear()
            self._work_out()
        if self.differs("answers", answers := self.workspace.own.answers):
            self.contents.show_answers(answers)
            self.score.setText(f"Your predictions: {summary(answers)}." if answers else "")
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

    def _return_to(self, key: str) -> None:
        """Where the work was left."""
        self.index = next((i for i, step in enumerate(self.steps) if step.key == key), self.index)
        self.note_shown("list")
        self.forget()

    def _earlier_prediction(self) -> Prediction | None:
        own = self.workspace.own
        earlier = own.answers.get(self._step.key)
        return earlier if earlier and earlier.list_id == own.chosen_id else None

    def _blank(self) -> None:
        """The step's title, while its numbers are worked out."""
        step = self._step
        self._answer, self._problem, self._was_asked = None, "", False
        with silently(self.contents):
            self.contents.setCurrentIndex(self.contents.findData(self.index))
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
            question = as_markup(step.prose.question, plan.values)
            self.question.ask(question, plan.choices, self._earlier_prediction())
            if self._tells_at_once:
                self._show_me()
            elif set_scene:
                self._set(plan.asking)

        step, dataset = self._step, self.workspace.own.chosen.dataset
        self.note_shown("list", dataset)
        self.forget()
        self._lane.start(step.chapter.plan(step.planner, dataset), planned, self._cannot_plan)

    def _set(self, scene: Scene) -> None:
        self._problem = ""
        self.stage.show(scene, self._dataset)
        self._show_state()

    def _show_me(self) -> None:
        if self._plan:
            self._answer = None
            self._was_asked = True
            self.question.close_choices()
            self._set(self._plan.telling)
            return
        if not self._lane.busy:
            self._work_out()
        self._tells_at_once = True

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
        by_hand = scene.network and scene.network == plan.telling.network
        is_wanted = by_hand or (scene is plan.telling and self._was_asked)
        if is_wanted and (models := self.stage.results()) is not None:
            self._lane.start(task_of(partial(plan.answer, models)), partial(self._tell, plan))

    def _tell(self, plan: Plan, answer: RightAnswer) -> None:
        step, self._answer = self._step, answer
        self.question.mark(answer.right)
        if (guess := self.question.guess) and not self._earlier_prediction():
            made = Prediction(guess, guess == plan.choices[answer.right], self.workspace.chosen.id)
            self.workspace.apply(f"Answer step {step.key}", lambda p: p.answering(step.key, made))
        self.outcome.show_markup(as_markup(step.prose.outcome, plan.values | answer.values))
        self.outcome.show()
        if figure := self.figures.get(step.planner):
            figure.show()
        if figure is self._flattening:
            self._flattening.rise()
        self._show_state()
        self._scroll_to_answer()

    def _scroll_to_answer(self) -> None:
        if self._answer:
            self._scrolling.start()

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
        elif self.stage.is_training:
            self.notice.tell(TRAINING)
        elif self._plan and self.stage.disturbed:
            self.notice.tell(_DISTURBED)
        elif self._plan and scene and scene.trains and not self._answer:
            self.notice.tell(_WAITING)
        else:
            self.notice.clear()
