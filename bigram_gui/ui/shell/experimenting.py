"""Running an experiment in the window. Its runs go into the project as they end."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from bigram_gui.core.progress import Progress
from bigram_gui.kinds.recipe import Fitted, Recipe
from bigram_gui.project.choosing import keep_model
from bigram_gui.project.experiments import Experiment, carry_out, ready_made
from bigram_gui.ui.jobs import Lane
from bigram_gui.ui.shell.judging import Judging
from bigram_gui.ui.shell.open_project import OpenProject, Then

_RUNNING = "Run an experiment"
_MOST_WEIGHTS_HELD = 10_000_000  # with their optimisers, about 200 MB


class Experimenting(QObject):
    """Runs an experiment as a job, and puts each of its runs into the project as it ends."""

    began = Signal(str)  # an experiment's id
    failed = Signal(object)  # a BigramError, such as a fault in the user's code
    moved = Signal()  # its progress, or whether it runs

    def __init__(self, opened: OpenProject, judging: Judging) -> None:
        super().__init__(opened)
        self._opened, self._judging = opened, judging
        self._models: tuple[Fitted, ...] = ()  # the latest runs'
        self._lane, self._id = Lane(opened.jobs), ""
        self.progress = Progress("")
        self._lane.busy_changed.connect(self.moved)
        opened.changed.connect(self._stop_if_gone)

    @property
    def running_id(self) -> str:
        return self._id if self._lane.busy else ""

    @property
    def ready_made(self) -> dict[str, Then]:
        """For a menu."""

        def start(title: str) -> None:
            counts = self._opened.chosen.counts
            self.start(ready_made(counts.model.context if counts else 1)[title])

        return {title: partial(start, title) for title in ready_made(1)}

    def start(self, experiment: Experiment) -> None:
        """On the words as they are now. One that is there already goes on."""

        def begin() -> None:
            words = self._opened.chosen
            new = experiment.begun_on(words.dataset).learning_from(words.experiments)
            old = next((each for each in words.experiments if each.is_like(new)), None)
            if old and (old.id == self.running_id or (old.is_finished and new.is_finished)):
                self.began.emit(old.id)
            else:
                self._run(new)

        if experiment.glance:
            begin()
        else:
            self._judging.with_validation("An experiment", begin, _RUNNING)

    def stop(self) -> None:
        self._lane.cancel()

    def delete(self, experiment: Experiment) -> None:
        self._opened.change_list("Delete the experiment", lambda w: w.without(experiment))

    def keep(self, recipe: Recipe, then: Then) -> None:
        """Make a run the current model."""
        edit = partial(keep_model, recipe=recipe, ready=self._models)
        self._opened.edit_slowly("Keep a run", edit, then)

    def _run(self, new: Experiment) -> None:
        """Going on is a step too, with an id of its own, so that undo returns to the old one."""
        opened, list_id = self._opened, self._opened.chosen.id

        def note(now: Experiment) -> None:
            nonlocal new
            if now is not new:
                new = now
                opened.amend(lambda p: p.changing(list_id, lambda words: words.updating(now)))

        def progressed(progress: Progress) -> None:
            self.progress = progress
            note(progress.partial)
            self.moved.emit()

        self.stop()
        opened.change_list(_RUNNING, lambda words: words.with_experiment(new))
        self._id, self.progress = new.id, Progress("Starting")
        task = carry_out(new, opened.dataset, self._hold)
        self._lane.start(task, note, self.failed.emit, progressed)
        self.began.emit(new.id)

    def _hold(self, fitted: Fitted) -> None:
        """So that keeping a recent run need not train it again."""
        models = (*self._models, fitted)
        while sum(each.model.parameters for each in models) > _MOST_WEIGHTS_HELD:
            models = models[1:]
        self._models = models

    def _stop_if_gone(self) -> None:
        """It was undone or deleted, or another list is in view."""
        if self.running_id not in ("", *(each.id for each in self._opened.chosen.experiments)):
            self.stop()
