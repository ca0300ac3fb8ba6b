"""The way back through a run, and keeping any step of it as a model."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from bigram_gui.core.progress import Task
from bigram_gui.core.views.numbers import time_left
from bigram_gui.neural.run_state import Frame
from bigram_gui.project.project import ListEdit, ProjectList
from bigram_gui.project.runs import model_at
from bigram_gui.project.training_run import TrainingRun
from bigram_gui.project.watching import seconds_left
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.widgets.controls import Text, button, described, silently
from bigram_gui.ui.widgets.layout import row


class Scrubber(QWidget):
    """The slider over a run's steps. While the run goes on, it shows the progress."""

    moved = Signal()

    def __init__(self, workspace: Workspace, run: TrainingRun) -> None:
        super().__init__()
        self._workspace, self._run = workspace, run
        self._shown: object = None
        self.kept_ids: set[str] = set()  # of the models that were made here
        self.slider = QSlider(Qt.Orientation.Horizontal)
        described(self.slider, "Step", "Drag to go back through the run.")
        self.slider.valueChanged.connect(self._show_place)
        self.slider.valueChanged.connect(self.moved)
        self.place = Text(wrap=False)
        tip = "Add the weights of the step in view as a model of their own."
        self.keep = button("Keep this step", tip, self._keep)
        self.setLayout(row((self.slider, 1), self.place, self.keep))

    @property
    def frame(self) -> Frame | None:
        """The weights in view."""
        if not (state := self._run.state):
            return None
        if self._run.moving:
            return state.frames[-1]
        return state.frames[min(self.slider.value(), len(state.frames) - 1)]

    @property
    def step(self) -> int:
        return self.frame.step if self.frame and not self._run.moving else self._run.step

    def follow_run(self) -> None:
        """A run that is done comes to rest on its kept step, so what is shown is what is kept."""
        run, state = self._run, self._run.state
        if self._shown != (now := (state, run.end, run.phase)):
            self._shown = now
            can_scrub = state is not None and not run.moving and len(state.frames) > 1
            if state and can_scrub:
                last = len(state.frames) - 1
                place = state.frames.index(state.kept) if run.phase == "done" else last
            else:
                last, place = run.end, self.step
            with silently(self.slider):
                self.slider.setMaximum(last)
                self.slider.setValue(place)
            self.slider.setEnabled(can_scrub)
        self._show_place()

    def _show_place(self) -> None:
        run, state = self._run, self._run.state
        is_kept = state is not None and self.frame is state.kept
        text = f"step {self.step:,} of {max(run.end, run.step):,}" if state else ""
        if is_kept and not run.moving and self.step < run.step:
            text += ", kept"
        if run.scored is not None:
            text += f", scoring it: {100 * run.scored:.0f} %"
        elif run.phase == "running":
            text += self._time_left()
        self.place.setText(text)
        self.keep.setEnabled(run.step > 0 and not run.moving and not is_kept)

    def _time_left(self) -> str:
        run = self._run
        seconds = seconds_left(run.state.history, run.end) if run.state else None
        is_paced = run.live.paced and run.recipe and run.recipe.network_recipe.full_batch
        return f", {time_left(seconds)}" if seconds and not is_paced else ""

    def _keep(self) -> None:
        run, frame = self._run, self.frame
        if not (frame and run.state and run.recipe and run.dataset):
            return
        task = model_at(frame, run.state, run.recipe, run.dataset, run.others)

        def add(words: ProjectList) -> Task[ListEdit]:
            fitted = yield from task
            self.kept_ids.add(fitted.id)
            return lambda now: now.adding(fitted).selecting(fitted.id)

        def announce() -> None:
            self._workspace.told.emit(f"The current model is now {self._workspace.current.name}.")

        self._workspace.edit_slowly("Keep a step as a model", add, announce)
