"""One network's training, as the Train tab starts, pauses, stops, continues or recalls it."""

from dataclasses import replace
from typing import Literal

from PySide6.QtCore import QObject, Signal

from bigram_gui.core.errors import BigramError
from bigram_gui.core.history import History
from bigram_gui.core.progress import Progress, Task, showing
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.kinds.training import Training, WatchedRecipe, measured, saved_run
from bigram_gui.neural.run_state import RunState
from bigram_gui.project.choosing import may_train_on
from bigram_gui.project.project import Project
from bigram_gui.project.runs import in_their_places, same_run_as, with_results
from bigram_gui.ui.shell.jobs import Lane
from bigram_gui.ui.shell.workspace import Then, Workspace

_PACED_SECONDS, _SLOWEST_STEP = 4.0, 0.1


class TrainingRun(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._lane = Lane(workspace.jobs, quiet=True)
        self._lane.abandoned.connect(self.reset)
        self.paced, self.resets = True, 0
        self._was_moving = False
        self._after_halt: list[Then] = []
        self.changed.connect(self._report_motion)
        workspace.run = self
        workspace.replaced.connect(self.reset)
        self.reset()

    @property
    def step(self) -> int:
        return len(self.state.history) if self.state else 0

    @property
    def moving(self) -> bool:
        return self.phase in ("preparing", "running")

    @property
    def is_stale(self) -> bool:
        """The split or the words have changed, so going on might train on held-out words."""
        return self.dataset is not None and not may_train_on(self.dataset, self._workspace.chosen)

    @property
    def goes_back(self) -> bool:
        """Whether it would go on from the kept weights, as the last are bad or were not saved."""
        if not (self.state and self.state.checkpoint):
            return self.state is not None
        rate_was_lowered = self.rate < self._rate_at_halt
        return bool(self.state.warning) and (self.phase == "done" or rate_was_lowered)

    @property
    def is_unfinished(self) -> bool:
        """Whether going on takes it to the end of its plan, and makes no new plan."""
        has_failed = self.phase == "done" and bool(self.state and self.state.warning)
        return self.step < self.end and not has_failed

    def validation_at(self, step: int) -> float | None:
        """A kept network's own loss comes first: a check may lack some words, or be missing."""
        for fitted in self.published:
            is_network = self.recipe and fitted.recipe.kind == self.recipe.network_recipe.kind
            if is_network and fitted.history and fitted.history.kept_step == step:
                return fitted.validation_nll
        return self.state.history.validation_at(step) if self.state else None

    def reset(self, *, problem: str = "") -> None:
        """Back to step 0. The model stays in the workspace, with its curves."""
        self._clear()
        self.problem = problem
        self.changed.emit()

    def _clear(self) -> None:
        self.recipe: WatchedRecipe | None = None
        self.dataset: Dataset | None = None
        self.state: RunState | None = None
        self.training: Training | None = None  # a recalled run has none until it goes on
        self.dropped: History | None = None  # the course that it took before it went back
        self.published: list[Fitted] = []  # its models, as they went into the project
        self.phase: Literal["idle", "preparing", "running", "paused", "done"] = "idle"
        self.problem, self.end = "", 0  # `end` is the step at which the plan is done
        self.others: tuple[Fitted, ...] = ()  # the further networks of its blend
        self.rate = self._rate_at_halt = 0.0
        self.asked: Literal["", "pause", "stop"] = ""  # what the user has pressed during the run
        self.scored: float | None = None  # how far the scoring is that follows a halt
        self.resets += 1
        self._lane.cancel()

    def recall(self, fitted: Fitted) -> None:
        """Show the run that made a model. That loads no torch."""
        assert isinstance(fitted.recipe, WatchedRecipe)
        self._clear()
        self.recipe, self.dataset = fitted.recipe, fitted.dataset
        self.state = saved_run(fitted)
        self.published = same_run_as(fitted, self._workspace.chosen)
        self.others = fitted.parts[:-1]
        self.rate = self._rate_at_halt = fitted.recipe.values()["learning_rate"]
        self.phase, self.end = "done", self.state.history.steps_planned
        self.changed.emit()

    def set_up(self, recipe: WatchedRecipe) -> None:
        """Show the starting weights, without training them."""
        self.recipe = recipe
        task = recipe.network_recipe.prepare(self._workspace.dataset)
        self._lane.start(task, self._adopt, self.refuse)

    def start(
        self, recipe: WatchedRecipe, at_most: int | None = None, others: tuple[Fitted, ...] = ()
    ) -> None:
        """Begin at step 0."""

        def begin() -> None:
            self._clear()
            self.recipe, self.others = recipe, others
            self._prepare(recipe.network_recipe.prepare(self._workspace.dataset), at_most)

        if recipe.needs_validation:
            self._workspace.with_validation("This network", begin)
        else:
            begin()

    def go_on(self, steps: int, at_most: int | None = None) -> None:
        """Finish a paused plan, or else take so many steps more."""
        if self.moving or self.is_stale or not (self.state and self.recipe and self.dataset):
            return
        more = None if self.is_unfinished else steps
        if self.training and not self.goes_back:
            self._run(at_most, more)
            return
        recipe = self.recipe.network_recipe.changed(learning_rate=self.rate)
        task = recipe.prepare_from(self.state, self.dataset, going_back=self.goes_back)
        self._prepare(task, at_most, more)

    def pause(self) -> None:
        self.asked = self.asked or "pause"
        self._interrupt()

    def stop(self) -> None:
        """The run keeps its plan, but its settings are free again."""
        self.asked = "stop"
        if self.phase == "paused":
            self.phase = "done"
        self._interrupt()

    def halt(self, then: Then) -> None:
        """`then` must check `moving`, as an earlier caller may have resumed the run."""
        self._interrupt()
        self._after_halt.append(then)
        self._lane.when_idle(self._call_back)

    def _call_back(self) -> None:
        """All at once: after a save that resumes the run, the rest would wait for its end."""
        waiting, self._after_halt = self._after_halt, []
        for then in waiting:
            then()

    def resume(self) -> None:
        """After a `halt`. A pause that the user asked for stands."""
        if self.phase == "paused" and not self.asked:
            self.go_on(0)

    def _interrupt(self) -> None:
        if self.phase == "preparing" and self.step:
            self.phase = "done"
            self._lane.cancel()
        elif self.phase == "preparing":
            self._clear()
        elif self.training:
            self.training.trainer.stop()
        self.changed.emit()

    def latest(self) -> Fitted | None:
        if not (self.training and self.state):
            return None
        return replace(self.training.so_far(self.state), model=self.state.frames[-1].network)

    def with_progress(self, project: Project) -> Project:
        if not (self.training and self.state and self.step):
            return project
        so_far = [self.training.so_far(self.state)]
        placed = in_their_places(project.chosen, so_far, self.published)
        return project.changing(project.chosen_id, lambda words: with_results(words, placed))

    def set_rate(self, rate: float) -> None:
        self.rate = rate
        if self.training:
            self.training.trainer.learning_rate = rate

    def set_paced(self, paced: bool) -> None:
        """The table's real work takes a blink, so by default it is spread over a few seconds."""
        self.paced = paced
        if self.training:
            slowed = paced and self.training.recipe.full_batch
            seconds = _PACED_SECONDS / max(1, self.training.trainer.steps_planned)
            self.training.trainer.step_seconds = min(seconds, _SLOWEST_STEP) if slowed else 0

    def refuse(self, error: BigramError) -> None:
        self.reset(problem=str(error))

    def _prepare(self, task: Task[Training], at_most: int | None, more: int | None = None) -> None:
        def prepared(training: Training) -> None:
            if self.state and training.trainer.step < self.step:
                self.dropped = self.state.history
            self._adopt(training)
            self._run(at_most, more)

        self.phase, self.asked = "preparing", ""
        self._lane.start(task, prepared, self.refuse)
        self.changed.emit()

    def _adopt(self, training: Training) -> None:
        trainer = training.trainer
        self.rate = trainer.learning_rate
        self.training, self.dataset, self.state = training, training.dataset, trainer.state()
        self.end = trainer.step + trainer.steps_left
        assert self.recipe
        self.recipe = self.recipe.changed(**training.recipe.values())  # with nothing left open
        self.changed.emit()

    def _run(self, at_most: int | None, more: int | None) -> None:
        """With `more`, so many further steps are planned first."""
        assert self.training
        assert self.recipe
        trainer = self.training.trainer
        if more is not None:
            trainer.plan(more)
        trainer.halt, self.asked = False, ""
        self.phase, self.end = "running", trainer.step + trainer.steps_left
        self.set_paced(self.paced)
        task = _train(self.training, self.recipe, self.others, at_most)
        self._lane.start(task, self._halted, self.refuse, self._progressed)
        self.changed.emit()

    def _progressed(self, progress: Progress) -> None:
        if progress.partial:
            self.state = progress.partial
            self.scored = None if progress.stop else progress.done / (progress.total or 1)
            self._workspace.live_changed.emit()
            self.changed.emit()

    def _halted(self, outcome: tuple[RunState, list[Fitted]]) -> None:
        assert self.training
        trainer = self.training.trainer
        (self.state, results), self.scored = outcome, None
        self._rate_at_halt = trainer.learning_rate
        placed = self.published = in_their_places(self._workspace.chosen, results, self.published)
        unfinished = trainer.steps_left and self.asked != "stop" and not trainer.broken
        self.phase = "paused" if unfinished else "done"
        self._workspace.change_list("Train a network", lambda words: with_results(words, placed))
        self.changed.emit()

    def _report_motion(self) -> None:
        """A run that is going counts as unsaved work."""
        if self.moving != self._was_moving:
            self._was_moving = self.moving
            self._workspace.changed.emit()


def _train(
    training: Training, recipe: WatchedRecipe, others: tuple[Fitted, ...], at_most: int | None
) -> Task[tuple[RunState, list[Fitted]]]:
    yield from training.trainer.run(at_most)
    state = training.trainer.state()
    network = yield from showing(measured(training.so_far(state)), state)
    whole = yield from showing(recipe.built_on(network, others), state)
    return state, [network] if whole is network else [network, whole]
