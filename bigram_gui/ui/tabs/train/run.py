"""One network's training, as the Train tab starts, pauses, steps, stops and continues it."""

from dataclasses import replace
from itertools import zip_longest
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QObject, Signal

from bigram_gui.core.errors import BigramError
from bigram_gui.core.history import History
from bigram_gui.core.progress import Progress, Task
from bigram_gui.recipes.fitted import Fitted
from bigram_gui.recipes.fitting import blend
from bigram_gui.recipes.settings import MLP, Blend, Neural
from bigram_gui.recipes.training import Training, prepare
from bigram_gui.ui.shell.edits import Change
from bigram_gui.ui.shell.jobs import Lane
from bigram_gui.ui.shell.workspace import Workspace

if TYPE_CHECKING:
    from bigram_gui.neural.trainer import RunState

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
        self._lane.cancel()
        if self.training and self.state and self.step:
            earlier = [*self.earlier, (self.training.recipe.kind, self.state.history)]
            self.earlier = earlier[-_MOST_EARLIER_RUNS:]
        self.training, self.state = None, None
        self.phase: Literal["idle", "preparing", "running", "paused", "done"] = "idle"
        self.problem, self.end = problem, 0  # `end` is the step at which the plan is done
        self._published: list[Fitted] = []
        self._blend: Blend | None = None
        self._stopping = False
        self.resets += 1
        self.changed.emit()

    def set_up(self, recipe: Neural) -> None:
        """Show the starting weights, without training them."""
        self._lane.start(prepare(recipe, self._workspace.dataset), self._adopt, self._fail)

    def start(self, recipe: Neural | MLP | Blend, at_most: int | None = None) -> None:
        """Begin at step 0."""
        network = recipe.mlp if isinstance(recipe, Blend) else recipe

        def begin() -> None:
            self.reset()
            self.phase = "preparing"
            self._blend = recipe if isinstance(recipe, Blend) else None
            self._lane.start(prepare(network, self._workspace.dataset), prepared, self._fail)
            self.changed.emit()

        def prepared(training: Training) -> None:
            self._adopt(training)
            self._run(at_most)

        if isinstance(network, MLP):
            self._workspace.with_validation("The MLP", begin)
        else:
            begin()

    def go_on(self, steps: int, at_most: int | None = None) -> None:
        """Finish a paused plan, or else take so many steps more."""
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
            slowed = paced and isinstance(self.training.recipe, Neural)
            seconds = _PACED_SECONDS / max(1, self.training.trainer.steps_planned)
            self.training.trainer.step_seconds = min(seconds, _SLOWEST_STEP) * slowed

    def _forget(self) -> None:
        self.state, self.earlier = None, []
        self.reset()

    def _adopt(self, training: Training) -> None:
        self.training, self.state = training, training.trainer.state()
        self.end = training.trainer.steps_left
        self.changed.emit()

    def _fail(self, error: BigramError) -> None:
        self.reset(problem=str(error))

    def _run(self, at_most: int | None) -> None:
        assert self.training
        self.training.trainer.halt = self._stopping = False
        self.phase = "running"
        self.set_paced(self.paced)
        task = self._train(self.training, self._blend, at_most)
        self._lane.start(task, self._halted, self._fail, self._progressed)
        self.changed.emit()

    @staticmethod
    def _train(training: Training, mix: Blend | None, at_most: int | None) -> Task[list[Fitted]]:
        yield from training.trainer.run(at_most)
        fitted = yield from training.result()
        return [fitted, (yield from blend(fitted, mix.kneser_ney))] if mix else [fitted]

    def _progressed(self, progress: Progress) -> None:
        if progress.partial:
            self.state = progress.partial
            self.changed.emit()

    def _halted(self, results: list[Fitted]) -> None:
        assert self.training
        trainer = self.training.trainer
        self.state = trainer.state()
        unfinished = trainer.steps_left and not (self._stopping or trainer.broken)
        self.phase = "paused" if unfinished else "done"
        previous, self._published = self._published, results
        for old, new in zip_longest(previous, results):
            self._publish(old, new)
        self.changed.emit()

    def _publish(self, old: Fitted | None, new: Fitted) -> None:
        """A run has one place in the workspace. One that went wrong does not take over."""
        models = self._workspace.work.models
        if old is None or all(fitted.model is not old.model for fitted in models):
            old = next((fitted for fitted in models if fitted.is_same_run(new)), None)
        change = Change(replaced={old.model: new}) if old else Change(added=new)
        has_network = any(fitted.trained for fitted in models)
        selected = None if new.warning and has_network else new.model
        self._workspace.apply(replace(change, selected=selected))
