"""One network's training, as the Train tab starts, pauses, stops, continues or recalls it."""

from dataclasses import replace
from typing import Literal

from PySide6.QtCore import QObject, Signal

from bigram_gui.core.errors import BigramError
from bigram_gui.core.history import History, RunState
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.kinds.fitted import Fitted
from bigram_gui.kinds.training import MAX_STEPS, Training, WatchedRecipe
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
        if not (self.state and self.training):
            return self.state is not None
        rate_was_lowered = self.rate < self._rate_at_halt
        return bool(self.state.warning) and (self.phase == "done" or rate_was_lowered)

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
        self.rate = self._rate_at_halt = self.seconds = 0.0
        self._stopping = False
        self.resets += 1
        self._lane.cancel()

    def recall(self, fitted: Fitted) -> None:
        """Show the run that made a model. That loads no torch."""
        assert isinstance(fitted.recipe, WatchedRecipe)
        self._clear()
        self.recipe, self.dataset = fitted.recipe, fitted.dataset
        self.state = fitted.recipe.saved_run(fitted)
        self.published = same_run_as(fitted, self._workspace.chosen)
        self.rate, self.seconds = fitted.recipe.values()["learning_rate"], fitted.seconds
        self.phase, self.end = "done", self.step
        self.changed.emit()

    def set_up(self, recipe: WatchedRecipe) -> None:
        """Show the starting weights, without training them."""
        self.recipe = recipe
        task = recipe.network_recipe.prepare(self._workspace.dataset)
        self._lane.start(task, self._adopt, self.refuse)

    def start(self, recipe: WatchedRecipe, at_most: int | None = None) -> None:
        """Begin at step 0."""

        def begin() -> None:
            self._clear()
            self.recipe = recipe
            self._prepare(recipe.network_recipe.prepare(self._workspace.dataset), at_most)

        if recipe.needs_validation:
            self._workspace.with_validation("This network", begin)
        else:
            begin()

    def go_on(self, steps: int, at_most: int | None = None) -> None:
        """Finish a paused plan, or else take so many steps more."""
        if self.moving or self.is_stale or not (self.state and self.recipe and self.dataset):
            return
        if self.goes_back:
            if self.phase == "paused":
                steps = min(self.end - self.state.kept.step, MAX_STEPS)
            recipe = self.recipe.network_recipe.changed(steps=steps, learning_rate=self.rate)
            self._prepare(recipe.prepare_from(self.state, self.dataset), at_most)
            return
        assert self.training
        if self.phase == "done":
            self.training.trainer.plan(steps)
            self.end = self.step + steps
        self._run(at_most)

    def pause(self) -> None:
        if self.phase == "preparing" and self.step:
            self.phase = "done"
            self._lane.cancel()
            self.changed.emit()
        elif self.phase == "preparing":
            self.reset()
        elif self.training:
            self.training.trainer.halt = True

    def halt(self, then: Then) -> None:
        self.pause()
        self._lane.when_idle(then)

    def resume(self) -> None:
        if self.phase == "paused":
            self.go_on(0)

    def stop(self) -> None:
        self._stopping = True
        if self.phase == "paused":
            self.phase, self.end = "done", self.step
            self.changed.emit()
        else:
            self.pause()

    def latest(self) -> Fitted | None:
        if not (self.training and self.state):
            return None
        return replace(self.training.checkpoint(self.state), model=self.state.frames[-1].network)

    def with_progress(self, project: Project) -> Project:
        if not (self.training and self.state and self.step):
            return project
        so_far = [self.training.checkpoint(self.state)]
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

    def _prepare(self, task: Task[Training], at_most: int | None) -> None:
        def prepared(training: Training) -> None:
            if self.state and self.state.kept.step < self.step:
                self.dropped = self.state.history
            self._adopt(training)
            self._run(at_most)

        self.phase = "preparing"
        self._lane.start(task, prepared, self.refuse)
        self.changed.emit()

    def _adopt(self, training: Training) -> None:
        trainer = training.trainer
        trainer.seconds, self.rate = self.seconds, trainer.learning_rate
        self.training, self.dataset, self.state = training, training.dataset, trainer.state()
        self.end = trainer.step + trainer.steps_left
        assert self.recipe
        self.recipe = self.recipe.changed(**training.recipe.values())  # with nothing left open
        self.changed.emit()

    def _run(self, at_most: int | None) -> None:
        assert self.training
        assert self.recipe
        self.training.trainer.halt = self._stopping = False
        self.phase = "running"
        self.set_paced(self.paced)
        task = _train(self.training, self.recipe, at_most)
        self._lane.start(task, self._halted, self.refuse, self._progressed)
        self.changed.emit()

    def _progressed(self, progress: Progress) -> None:
        if progress.partial:
            self.state = progress.partial
            self._workspace.live_changed.emit()
            self.changed.emit()

    def _halted(self, results: list[Fitted]) -> None:
        assert self.training
        trainer = self.training.trainer
        self.state, self.seconds = trainer.state(), trainer.seconds
        self._rate_at_halt = trainer.learning_rate
        placed = self.published = in_their_places(self._workspace.chosen, results, self.published)
        unfinished = trainer.steps_left and not (self._stopping or trainer.broken)
        self.phase = "paused" if unfinished else "done"
        if self._stopping:
            self.end = self.step
        self._workspace.change_list("Train a network", lambda words: with_results(words, placed))
        self.changed.emit()

    def _report_motion(self) -> None:
        """A run that is going counts as unsaved work."""
        if self.moving != self._was_moving:
            self._was_moving = self.moving
            self._workspace.changed.emit()


def _train(training: Training, recipe: WatchedRecipe, at_most: int | None) -> Task[list[Fitted]]:
    yield from training.trainer.run(at_most)
    fitted = yield from training.result()
    finished = yield from recipe.built_on(fitted)
    return [fitted] if finished is fitted else [fitted, finished]
