"""One network's training, as the Train tab starts, pauses, steps, stops and continues it."""

from dataclasses import replace
from itertools import zip_longest
from typing import Literal

from PySide6.QtCore import QObject, Signal

from bigram_gui.core.errors import BigramError
from bigram_gui.core.history import History, RunState
from bigram_gui.core.progress import Progress, Task
from bigram_gui.kinds.fitted import Fitted
from bigram_gui.kinds.training import NetworkRecipe, Training, WatchedRecipe
from bigram_gui.project.choosing import may_train_on
from bigram_gui.project.project import Project, ProjectList
from bigram_gui.ui.shell.jobs import Lane
from bigram_gui.ui.shell.workspace import Then, Workspace

_PACED_SECONDS, _SLOWEST_STEP = 4.0, 0.1
_MOST_EARLIER_RUNS = 5


class TrainingRun(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._lane = Lane(workspace.jobs, quiet=True)
        self._lane.abandoned.connect(self.reset)
        self.earlier: list[tuple[str, History]] = []  # the kind of each run, and its curves
        self.paced, self.resets = True, 0
        self.training: Training | None = None
        self.state: RunState | None = None
        self._was_moving = False
        self.changed.connect(self._report_motion)
        workspace.run = self
        workspace.replaced.connect(self._forget)
        self.reset()

    @property
    def step(self) -> int:
        return len(self.state.history) if self.state else 0

    @property
    def moving(self) -> bool:
        return self.phase in ("preparing", "running")

    def reset(self, *, problem: str = "") -> None:
        """Back to step 0. The curve stays as a faint one, and the model stays in the workspace."""
        if self.training and self.state and self.step:
            earlier = [*self.earlier, (self.training.recipe.kind, self.state.history)]
            self.earlier = earlier[-_MOST_EARLIER_RUNS:]
        self.training, self.state = None, None
        self.phase: Literal["idle", "preparing", "running", "paused", "done"] = "idle"
        self.problem, self.end = problem, 0  # `end` is the step at which the plan is done
        self._published: list[str] = []  # the ids of the models that it has made
        self._recipe: WatchedRecipe | None = None
        self._stopping = False
        self.resets += 1
        self._lane.cancel()
        self.changed.emit()

    def set_up(self, recipe: NetworkRecipe) -> None:
        """Show the starting weights, without training them."""
        self._lane.start(recipe.prepare(self._workspace.dataset), self._adopt, self.refuse)

    def start(self, recipe: WatchedRecipe, at_most: int | None = None) -> None:
        """Begin at step 0."""

        def begin() -> None:
            self.reset()
            self.phase = "preparing"
            self._recipe = recipe
            task = recipe.network_recipe.prepare(self._workspace.dataset)
            self._lane.start(task, prepared, self.refuse)
            self.changed.emit()

        def prepared(training: Training) -> None:
            self._adopt(training)
            self._run(at_most)

        if recipe.needs_validation:
            self._workspace.with_validation("This network", begin)
        else:
            begin()

    def go_on(self, steps: int, at_most: int | None = None) -> None:
        """Finish a paused plan, or else take so many steps more."""
        if self.training and not may_train_on(self.training.dataset, self._workspace.chosen):
            return
        if self.training and not self.moving:
            if self.phase == "done":
                self.training.trainer.plan(steps)
                self.end = self.step + steps
            self._run(at_most)

    def pause(self) -> None:
        if self.phase == "preparing":
            self.reset()
        elif self.training:
            self.training.trainer.halt = True

    def halt(self, then: Then) -> None:
        self.pause()
        self._lane.when_idle(then)

    def resume(self) -> None:
        if self.phase == "paused":
            self.go_on(0)

    def latest(self) -> Fitted | None:
        if not (self.training and self.state):
            return None
        return replace(self.training.checkpoint(self.state), model=self.state.frames[-1].network)

    def with_progress(self, project: Project) -> Project:
        if not (self.training and self.state and self.step):
            return project
        so_far = self.training.checkpoint(self.state)
        return project.changing(project.chosen_id, lambda words: self._with_models(words, [so_far]))

    def stop(self) -> None:
        self._stopping = True
        if self.phase == "paused":
            self.phase = "done"
            self.changed.emit()
        else:
            self.pause()

    def set_rate(self, rate: float) -> None:
        if self.training:
            self.training.trainer.learning_rate = rate

    def set_paced(self, paced: bool) -> None:
        """The table's real work takes a blink, so by default it is spread over a few seconds."""
        self.paced = paced
        if self.training:
            slowed = paced and self.training.recipe.full_batch
            seconds = _PACED_SECONDS / max(1, self.training.trainer.steps_planned)
            self.training.trainer.step_seconds = min(seconds, _SLOWEST_STEP) if slowed else 0

    def _forget(self) -> None:
        self.state, self.earlier = None, []
        self.reset()

    def _adopt(self, training: Training) -> None:
        self.training, self.state = training, training.trainer.state()
        self.end = training.trainer.steps_left
        self.changed.emit()

    def refuse(self, error: BigramError) -> None:
        self.reset(problem=str(error))

    def _run(self, at_most: int | None) -> None:
        assert self.training
        self.training.trainer.halt = self._stopping = False
        self.phase = "running"
        self.set_paced(self.paced)
        task = self._train(self.training, self._recipe or self.training.recipe, at_most)
        self._lane.start(task, self._halted, self.refuse, self._progressed)
        self.changed.emit()

    @staticmethod
    def _train(
        training: Training, recipe: WatchedRecipe, at_most: int | None
    ) -> Task[list[Fitted]]:
        yield from training.trainer.run(at_most)
        fitted = yield from training.result()
        finished = yield from recipe.built_on(fitted)
        return [fitted] if finished is fitted else [fitted, finished]

    def _progressed(self, progress: Progress) -> None:
        if progress.partial:
            self.state = progress.partial
            self._workspace.live_changed.emit()
            self.changed.emit()

    def _halted(self, results: list[Fitted]) -> None:
        assert self.training
        trainer = self.training.trainer
        self.state = trainer.state()
        unfinished = trainer.steps_left and not (self._stopping or trainer.broken)
        self.phase = "paused" if unfinished else "done"
        results = self._in_their_places(self._workspace.chosen, results)
        self._published = [fitted.id for fitted in results]
        self._workspace.change_list("Train a network", lambda now: self._with_models(now, results))
        self.changed.emit()

    def _in_their_places(self, words: ProjectList, results: list[Fitted]) -> list[Fitted]:
        """A run has one place in the project, however often it halts or is repeated."""
        placed = []
        for new, old_id in zip_longest(results, self._published[: len(results)], fillvalue=None):
            assert new
            same = (fitted for fitted in words.models if fitted.is_same_run(new))
            old = words.model(old_id or "") or next(same, None)
            placed.append(replace(new, id=old.id) if old else new)
        return placed

    def _with_models(self, words: ProjectList, results: list[Fitted]) -> ProjectList:
        has_network = any(fitted.trained for fitted in words.models)
        for new in self._in_their_places(words, results):
            words = words.replacing(new) if words.model(new.id) else words.adding(new)
            if not (new.warning and has_network):  # a run that went wrong does not take over
                words = words.selecting(new.id)
        return words

    def _report_motion(self) -> None:
        """A run that is going counts as unsaved work."""
        if self.moving != self._was_moving:
            self._was_moving = self.moving
            self._workspace.changed.emit()
