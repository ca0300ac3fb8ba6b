"""The run that the Train tab shows: its phases, and every way from one to another.

    idle ──start──▶ preparing ──first step──▶ running ──pause──▶ paused ──stop──▶ done
                        ▲                        └────stop, or the plan's end────▶ done
                        └──────────────go_on, from paused or done

`recall` leads to done, and `reset` to idle, from any phase. Between two stretches of work a run is
only a RunState, so a paused run and one that was saved and reopened go on in the very same way.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal, Protocol

from bigram_gui.core.errors import BigramError
from bigram_gui.core.history import History
from bigram_gui.core.progress import Progress, Task, reported
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.kinds.training import WatchedRecipe, saved_run
from bigram_gui.neural.run_state import LiveSettings, RunState
from bigram_gui.project.choosing import may_train_on
from bigram_gui.project.project import ListEdit, Project, ProjectList
from bigram_gui.project.runs import in_their_places, runs_of, same_run_as, with_results
from bigram_gui.project.train_requests import TrainRequest

TRAINING = "Train a network"  # the label of the step to undo that a run makes as it halts

Phase = Literal["idle", "preparing", "running", "paused", "done"]
_Report = tuple[WatchedRecipe, RunState]  # the recipe has no setting left open


class Worker(Protocol):
    """Runs one task at a time, and calls back on the caller's thread. The window's is a Lane."""

    def start(
        self,
        task: Task[Any],
        on_done: Callable[[Any], object],
        on_error: Callable[[BigramError], object],
        on_progress: Callable[[Progress], object] | None = None,
    ) -> None: ...

    def cancel(self) -> None: ...

    def when_idle(self, then: Callable[[], object]) -> None: ...


class ListInView(Protocol):
    """Where a run finds its words, and leaves its models. The window's is its workspace."""

    @property
    def chosen(self) -> ProjectList: ...

    def change_list(self, label: str, edit: ListEdit) -> None: ...


class TrainingRun:
    """One network's training, as the user starts, pauses, stops, continues or recalls it."""

    def __init__(self, home: ListInView, worker: Worker, changed: Callable[[], object]) -> None:
        self._home, self._worker, self._changed = home, worker, changed
        self.live = LiveSettings(0.0, paced=True)
        self.resets = 0  # tells one run from the next
        self._after_halt: list[Callable[[], object]] = []
        self._clear()

    def _clear(self) -> None:
        self.phase: Phase = "idle"
        self.asked: Literal["", "halt", "pause", "stop"] = ""  # only the app asks for a halt
        self.recipe: WatchedRecipe | None = None
        self.others: tuple[Fitted, ...] = ()  # the further networks of its blend
        self.dataset: Dataset | None = None
        self.state: RunState | None = None
        self.dropped: History | None = None  # the course that it took before it went back
        self.published: list[Fitted] = []  # its models, as they went into the project
        self.scored: float | None = None  # how far the scoring is that follows a halt
        self.problem = ""
        self.resets += 1
        self._worker.cancel()

    # What it is

    @property
    def step(self) -> int:
        return len(self.state.history) if self.state else 0

    @property
    def end(self) -> int:
        """The step at which the plan is done."""
        return self.state.history.steps_planned if self.state else 0

    @property
    def moving(self) -> bool:
        return self.phase in ("preparing", "running")

    @property
    def under_way(self) -> bool:
        """Whether it holds on to its settings."""
        return self.moving or self.phase == "paused"

    @property
    def is_stale(self) -> bool:
        """The split or the words have changed, so going on might train on held-out words."""
        return self.dataset is not None and not may_train_on(self.dataset, self._home.chosen)

    @property
    def goes_back(self) -> bool:
        """Whether it would go on from the kept weights, as the last are bad or were not saved."""
        if not (self.state and self.state.checkpoint):
            return self.state is not None
        rate_was_lowered = self.live.learning_rate < self.state.history.last_rate
        return bool(self.state.warning) and (self.phase == "done" or rate_was_lowered)

    @property
    def is_unfinished(self) -> bool:
        """Whether going on takes it to the end of its plan, and makes no new plan."""
        went_wrong = self.phase == "done" and bool(self.state and self.state.warning)
        return self.step < self.end and not went_wrong

    def validation_at(self, step: int) -> float | None:
        """A kept network's own loss comes first: a check may lack some words, or be missing."""
        for fitted in self.published:
            if not fitted.parts and fitted.history and fitted.history.kept_step == step:
                return fitted.validation_nll
        return self.state.history.validation_at(step) if self.state else None

    def latest(self) -> Fitted | None:
        """The network with its newest weights, and no losses measured."""
        if not (self.state and (so_far := self._so_far())):
            return None
        return replace(so_far, model=self.state.frames[-1].network)

    def with_progress(self, project: Project) -> Project:
        """The project as it would be if the run halted now. It takes no time."""
        return project.changing(project.chosen_id, lambda words: self._placed_in(words)[0])

    def as_listed(self) -> Fitted | None:
        """Its network with the name and the colour that it has in the list, or will get there."""
        words = self._home.chosen
        listed = next(filter(None, (words.model(each.id) for each in self.published)), None)
        return listed or self._placed_in(words)[1]

    def _placed_in(self, words: ProjectList) -> tuple[ProjectList, Fitted | None]:
        if not (self.step and (so_far := self._so_far())):
            return words, None
        placed = in_their_places(words, [so_far], self.published)
        words = with_results(words, placed)
        return words, words.model(placed[0].id)

    def _so_far(self) -> Fitted | None:
        if not (self.recipe and self.state and self.dataset):
            return None
        return self.recipe.network_recipe.unmeasured(self.state, self.dataset)

    # What can be done with it

    def reset(self, problem: object = "") -> None:
        """Back to step 0. Its model stays in the list, with its curves."""
        self._clear()
        self.problem = str(problem)
        self._changed()

    def preview(self, recipe: WatchedRecipe) -> None:
        """Show a recipe's starting weights, and stay idle."""

        def begin() -> Task[RunState]:
            resolved = yield from recipe.network_recipe.resolved(dataset)
            return (yield from resolved.run(dataset, at_most=0))

        def show(state: RunState) -> None:
            self.dataset, self.state = dataset, state
            self._changed()

        self.recipe, dataset = recipe, self._home.chosen.dataset
        self._worker.start(begin(), show, self.reset)

    def recall(self, fitted: Fitted) -> None:
        """Show the run that made a model. That loads no torch."""
        assert isinstance(fitted.recipe, WatchedRecipe)
        self._clear()
        self.recipe, self.others, self.dataset = fitted.recipe, fitted.parts[:-1], fitted.dataset
        self.phase, self.state = "done", saved_run(fitted)
        self.published = same_run_as(fitted, self._home.chosen)
        self.live.learning_rate = self.state.history.last_rate
        self._changed()

    def start(self, request: TrainRequest, at_most: int | None = None) -> None:
        """Begin at step 0, on the list as it is now."""
        self._clear()
        self.recipe, self.others = request.recipe, request.others
        self.dataset = self._home.chosen.dataset
        self._work(request, None, at_most)

    def go_on(self, steps: int | None, at_most: int | None = None) -> None:
        """Finish the plan. If that is done, take `steps` more, by default as many as at first."""
        if self.moving or self.is_stale or not (self.state and self.recipe):
            return
        state = self.state
        if self.goes_back:
            state = state.rewound(full_batch=self.recipe.network_recipe.full_batch)
        if not self.is_unfinished:
            steps = self.recipe.values()["steps"] if steps is None else steps
            state = state.extended(steps, self.live.learning_rate)
        self._work(TrainRequest(self.recipe, others=self.others), state, at_most)

    def pause(self) -> None:
        self._ask("stop" if self.asked == "stop" else "pause")

    def stop(self) -> None:
        """The run keeps its plan, but its settings are free again."""
        if self.phase == "paused":
            self.phase = "done"
        self._ask("stop")

    def halt(self, then: Callable[[], object]) -> None:
        """Pause, put the model into the project, and call back.

        `then` must check `moving`, as an earlier caller may have resumed the run.
        """

        def call_back() -> None:  # all at once, or after a save the rest would wait for the end
            waiting, self._after_halt = self._after_halt, []
            for each in waiting:
                each()

        self._ask(self.asked or "halt")
        self._after_halt.append(then)
        self._worker.when_idle(call_back)

    def resume(self) -> None:
        """Go on after a `halt`. A pause that the user asked for stands."""
        if self.phase == "paused" and self.asked == "halt":
            self.go_on(None)

    def keep_up(self) -> Fitted | None:
        """Follow changes to the list. Gives its model, if an undo has given that another run."""
        words = self._home.chosen
        if self.moving:
            return None
        own = {fitted.id: fitted.history for fitted in self.published}
        for fitted in runs_of(words):
            is_other = own.get(fitted.id, fitted.history) is not fitted.history
            if is_other and not fitted.model.why_unusable:
                return fitted
        if own and not any(map(words.model, own)):  # its model was deleted, or undone
            self.reset()
        elif self.is_stale and self.phase != "done":
            (self.stop if self.step else self.reset)()
        return None

    # The work

    def _ask(self, what: Literal["halt", "pause", "stop"]) -> None:
        """A run that is moving ends its step and is scored. One that has not begun is dropped."""
        self.asked = what
        if self.phase == "preparing" and self.step:
            self.phase = "paused" if what != "stop" and self.step < self.end else "done"
            self._worker.cancel()
        elif self.phase == "preparing":
            self._clear()
        self._changed()

    def _work(self, request: TrainRequest, earlier: RunState | None, at_most: int | None) -> None:
        dataset = self.dataset
        assert dataset

        def train() -> Task[tuple[_Report, list[Fitted]]]:
            def report(progress: Progress, label: str, state: RunState | None) -> Progress:
                if self.asked and progress.stop:
                    progress.stop()
                return Progress(label, progress.done, progress.total, state and (resolved, state))

            resolved = yield from request.resolved(dataset)
            if not earlier:
                self.live.learning_rate = resolved.values()["learning_rate"]
            training = resolved.network_recipe.run(dataset, earlier, at_most, self.live)
            state = yield from reported(training, lambda p: report(p, "Training", p.partial))
            scoring = resolved.models_of(state, dataset, request.others)
            models = yield from reported(scoring, lambda p: report(p, "Scoring", state))
            return (resolved, state), models

        self.phase, self.asked, self.problem = "preparing", "", ""
        self._worker.start(train(), self._halted, self.reset, self._reported)
        self._changed()

    def _reported(self, progress: Progress) -> None:
        if progress.partial:
            self._take(progress.partial)
            self.phase = "running"
            if progress.label == "Scoring":
                self.scored = progress.done / (progress.total or math.inf)
            self._changed()

    def _take(self, report: _Report) -> None:
        before = self.state
        self.recipe, self.state = report
        if self.phase == "preparing" and before and not before.history.leads_to(self.state.history):
            self.dropped = before.history

    def _halted(self, outcome: tuple[_Report, list[Fitted]]) -> None:
        report, models = outcome
        self._take(report)
        state, self.scored = report[1], None
        if state.has_failed or math.isnan(models[0].train_nll):
            self.problem = models[0].warning
        can_go_on = self.step < self.end and state.checkpoint and not self.problem
        self.phase = "paused" if can_go_on and self.asked != "stop" else "done"
        placed = self.published = in_their_places(self._home.chosen, models, self.published)
        self._home.change_list(TRAINING, lambda words: with_results(words, placed))
        self._changed()
