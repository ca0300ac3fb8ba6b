"""The Train tab: a network learns, step by step."""

from contextlib import suppress
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.files.exports.table_files import Table
from bigram_gui.kinds.own import Own
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.kinds.training import WatchedRecipe
from bigram_gui.project.choosing import blendable
from bigram_gui.project.runs import runs_of
from bigram_gui.project.training_run import TrainingRun
from bigram_gui.ui.shell.inputs import Access
from bigram_gui.ui.shell.jobs import Lane
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page, rows_export
from bigram_gui.ui.tabs.train.pages import TrainPages
from bigram_gui.ui.tabs.train.settings import TrainSettings
from bigram_gui.ui.widgets.controls import button, switch
from bigram_gui.ui.widgets.layout import Card, column, holding, row, scrolling, split

_MOST_WEIGHTS_UNASKED = 1_000_000
_START_TITLES = {
    "idle": "Start",
    "preparing": "Pause",
    "running": "Pause",
    "paused": "Resume",
    "done": "Continue",
}


def _with_defaults(recipe: WatchedRecipe, dataset: Dataset) -> Task[WatchedRecipe]:
    """They suit the words that it will train on, once Start has held some out."""
    if recipe.needs_validation:
        with suppress(BigramError):  # Start says that the list is too short
            dataset = yield from dataset.with_validation()
    return (yield from recipe.resolved(dataset))


class TrainTab(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        lane, self.settings = Lane(workspace.jobs, quiet=True), TrainSettings()
        workspace.run = self.run = TrainingRun(workspace, lane, self._run_changed)
        lane.abandoned.connect(self.run.reset)
        workspace.replaced.connect(self.run.reset)
        self._defaults = self.lane(quiet=True)  # or Esc could leave the form with blanks
        self._wanted = False  # Start was pressed before the defaults were in
        self._is_new_list = True
        self._was_shown = False
        self._run_in_view: str | None = None  # as the opened file says: a model's id, or ""
        self.pages = TrainPages(self, self.run, self.settings, self._go)
        self.plot, self.second = self.pages.the_run.plot, self.pages.the_run.second
        self.place, self.notice = self.pages.scrubber.place, self.pages.notice
        right = column(self._transport(), (self.pages, 1), gap=6)
        settings = scrolling(Card(self.settings), sideways=False)
        self.setLayout(row(split((settings, 20), (holding(right), 80)), margin=10))
        self.first_stop = self.start
        workspace.live_changed.connect(self.refresh_if_shown)
        self.settings.changed.connect(self.run.reset)
        self.settings.rate_changed.connect(self._set_rate)
        self.pages.earlier.wanted.connect(
            lambda fitted: workspace.with_usable(fitted, partial(self._recall, fitted))
        )
        self.pages.experiments.rate_chosen.connect(self._use_rate)
        self.pages.experiments.run_wanted.connect(lambda: self._turn_to("The run"))
        workspace.experimenting.began.connect(lambda: self._turn_to("Experiments"))
        workspace.training_wanted.connect(self.choose)
        self.pages.code.adopted.connect(self._adopt)
        self._keep_the_form()

    def _run_changed(self) -> None:
        self.workspace.live_changed.emit()
        if self.differs("moving", self.run.moving) and not self.workspace.starting_over:
            self.workspace.changed.emit()  # a run that is going counts as unsaved work

    def _set_rate(self, rate: float) -> None:
        self.run.live.learning_rate = rate

    def _keep_the_form(self) -> None:
        """An edit is work. But the form follows runs too, so the saved view has the last word."""
        settings, workspace = self.settings, self.workspace

        def undo_to(text: str) -> None:
            if self._run_in_view is None:  # or the view has just been restored
                self._show_form(text)

        def restore_run(model_id: str) -> None:
            self._run_in_view = model_id

        def run_id() -> str:
            if self._run_in_view is not None:
                return self._run_in_view
            return self.run.published[-1].id if self.run.published else ""

        draft = Access(lambda: settings.draft, settings.show_draft, settings.draft_changed)
        workspace.keep("your network's code", {"train.code": draft})
        edits = Access(settings.as_text, undo_to, settings.edited)
        workspace.keep("the network's settings", {"train.settings": edits})
        workspace.remember(
            {
                "train.form": Access(settings.as_text, self._show_form),
                "train.run": Access(run_id, restore_run),
                "train.page": self.pages.tabs,
                "train.more": settings.form.more.toggle,
                "train.full_speed": self.full_speed,
            }
        )

    def _show_form(self, text: str) -> None:
        self._defaults.cancel()
        self.settings.show_text(text)
        self.note_shown("defaults")
        self.run.reset()

    def _transport(self) -> QLayout:
        self.start = button("Start", "Train, pause, or train on.", self._press_start, primary=True)
        self.step = button("Step", "Take a single step.", lambda: self._go(at_most=1))
        self.stop = button("Stop", "Keep the model as it is, and free the settings.", self.run.stop)
        self.reset = button(
            "Reset", "Go back to the same starting weights.", lambda: self.run.reset()
        )
        self.full_speed = switch(
            "Full speed",
            "The real work takes a blink. It is slowed down so that you can watch.",
            lambda: setattr(self.run.live, "paced", not self.full_speed.isChecked()),
        )
        for each in (self.step, self.stop, self.reset):
            each.setMinimumWidth(48)
        buttons = row(self.start, self.step, self.stop, self.reset, gap=5)
        return row(buttons, self.full_speed, None, self.pages.earlier)

    def choose(self, network: str, *, start: bool = False) -> None:
        """Set up for a network by its name, unless a run is under way."""
        if not self.run.moving:
            self._leave_saved_runs()
            self.run.reset()
            self.settings.kind.setCurrentText(network)
        self.show_page("The run")
        self.workspace.went_to.emit("Train")
        if start and not self.run.moving:
            self._go()

    def set_up(self, recipe: WatchedRecipe, *, start: bool = False) -> None:
        """Show exactly these settings. A run under way is halted."""
        if self.run.moving:
            self.run.halt(partial(self.set_up, recipe, start=start))
            return
        self._leave_saved_runs()
        self._show_settings(recipe)
        self.run.reset()
        if start:
            self.show_page("The run")
            self._go()

    def show_page(self, title: str) -> None:
        self.pages.show_page(title)

    def forget(self) -> None:
        self._wanted, self._is_new_list, self._run_in_view = False, True, None
        self.settings.start_over()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._was_shown:
            self._was_shown = True
            self.pages.first_paint.start()
        super().showEvent(event)

    def refresh(self) -> None:
        run, words = self.run, self.workspace.chosen
        if self._run_in_view is not None:
            self._return_to(words.model(self._run_in_view))
            return
        if self.differs("parts", words.models, words.dataset, len(words.usable)):
            self.settings.offer_parts(blendable(words))
        if not run.moving and (saved := self._run_to_recall()):
            self._recall(saved)  # which refreshes again
            return
        self._ask_for_defaults()
        self._show_state()
        self._follow_own_code()
        is_waiting = self._defaults.busy or self.pages.first_paint.isActive()
        unprepared = run.phase == "idle" and not (run.state or run.problem or is_waiting)
        if self.differs("prepared", unprepared, run.resets) and unprepared:
            self._show_start()
        self.pages.refresh()

    def exports(self) -> list[Export]:
        for page in (self.pages.code, self.pages.experiments):
            if page.isVisible():
                return page.exports()
        if not (self.run.state and self.run.step):
            return []
        history = self.run.state.history
        checks = dict(history.validation.tolist())
        steps = range(1, len(history) + 1)
        curves = (history.nll.tolist(), history.loss.tolist(), history.rates.tolist())
        rows = [
            ("step", "NLL", "loss", "learning rate", "validation NLL"),
            *zip(steps, *curves, [checks.get(step) for step in steps], strict=True),
        ]
        return [rows_export("Loss curve", Table("Loss curve", lambda: rows))]

    def _return_to(self, fitted: Fitted | None) -> None:
        """The run that was in view when the work was saved. The form is as it was already."""
        self._run_in_view = None
        self._leave_saved_runs()
        if fitted and fitted.history is not None and not fitted.model.why_unusable:
            self.run.recall(fitted)  # which refreshes again
            self._set_rate(self.settings.rate.value())
        else:
            self.refresh()

    def _run_to_recall(self) -> Fitted | None:
        """The tab follows the current model, and an undo of its own run."""
        words = self.workspace.chosen
        runs = [fitted for fitted in runs_of(words) if not fitted.model.why_unusable]
        was_new_list, self._is_new_list = self._is_new_list, False
        own = {fitted.id for fitted in self.run.published}
        if self.differs("current", words.current_id) and self.run.phase != "paused":
            is_from_here = words.current_id in own | self.pages.scrubber.kept_ids
            if words.current in runs and not is_from_here:
                return words.current
        if was_new_list and runs and self.run.phase == "idle":
            return runs[-1]
        return self.run.keep_up()

    def _leave_saved_runs(self) -> None:
        self._is_new_list, self._run_in_view = False, None
        self.note_shown("current", self.workspace.chosen.current_id)

    def _recall(self, fitted: Fitted) -> None:
        assert isinstance(fitted.recipe, WatchedRecipe)
        self._show_settings(fitted.recipe, fitted.parts[:-1])
        self.run.recall(fitted)

    def _show_settings(self, recipe: WatchedRecipe, parts: tuple[Fitted, ...] = ()) -> None:
        self._wanted = False
        self._defaults.cancel()
        self.settings.show_recipe(recipe, parts)
        self.note_shown("defaults")

    def _ask_for_defaults(self) -> None:
        with suppress(BigramError):  # Start names a mistake in the settings
            recipe = self.settings.recipe()
            if self.differs("defaults", recipe) and self.settings.blanks:
                defaults = _with_defaults(recipe, self.workspace.dataset)
                self._defaults.start(defaults, self._show_defaults, self.run.reset)

    def _show_defaults(self, recipe: WatchedRecipe) -> None:
        self.settings.fill_in(recipe)
        self.note_shown("defaults")
        if self._wanted:
            self._wanted = False
            self._go()
        self.refresh_if_shown()

    def _show_start(self) -> None:
        """A small table is shown at its starting weights. Anything else waits for Start."""
        size = len(self.workspace.dataset.vocabulary)
        with suppress(BigramError):  # Start names a mistake in the settings
            recipe = self.settings.recipe()
            network = recipe.network_recipe
            weights = size ** (network.values().get("context") or 0) * size
            if network.full_batch and weights <= _MOST_WEIGHTS_UNASKED and recipe is network:
                self.run.preview(recipe)
                return
        self.pages.the_run.show_glimpse(None)

    def _show_state(self) -> None:
        run = self.run
        title = "Start" if run.is_stale and not run.moving else _START_TITLES[run.phase]
        is_halting = run.moving and bool(run.asked)
        self.start.setText("Pausing…" if is_halting and run.asked == "pause" else title)
        self.step.setEnabled(not run.moving)
        self.stop.setText("Stopping…" if is_halting and run.asked == "stop" else "Stop")
        self.stop.setEnabled(run.under_way)
        self.reset.setEnabled(run.phase != "idle")
        self.full_speed.setVisible(self.settings.full_batch)
        self.settings.lock(run.under_way)
        trouble = run.problem
        if run.state and not trouble:
            trouble = run.state.warning or run.state.history.overfitting()
        text = " ".join(filter(None, [trouble, self._built_on_it(), self._way_on()]))
        self.notice.tell(text, "orange" if trouble else "blue")

    def _built_on_it(self) -> str:
        """A model that is more than its network has another loss than the one in view."""
        run = self.run
        if run.moving or not run.recipe or run.recipe is run.recipe.network_recipe:
            return ""
        whole = next((f for f in run.published if f.recipe.kind == run.recipe.kind), None)
        if not (whole and whole.validation_nll):
            return ""
        return (
            f"These curves are the network’s alone. {whole.name} has validation NLL "
            f"{whole.validation_nll:.4f}."
        )

    def _way_on(self) -> str:
        """What the first button will do, where that is not simply to take the next step."""
        run = self.run
        if run.phase != "done" or not run.state:
            return ""
        if run.is_stale:
            return "The words or the split have changed since this run, so Start begins a new one."
        if run.goes_back and run.state.kept.step < run.step:
            return f"Continue goes on from step {run.state.kept.step:,}."
        if run.is_unfinished:
            return f"Continue takes this run to its planned end, step {run.end:,}."
        return ""

    def _adopt(self, own: Own) -> None:
        """The code is the user's new draft. The one before it is an undo away."""
        self.settings.write_code(str(own.code.text), trusted=True)
        self.set_up(own)

    def _follow_own_code(self) -> None:
        """Its run is watched on one page, and its faults are mended on another."""
        run, code = self.run, self.pages.code
        if self.differs("began", run.phase == "running") and run.moving and code.isVisible():
            self.show_page("The run")
        if self.differs("fault", run.problem) and run.problem and self.settings.is_own:
            self.show_page("Code")

    def _turn_to(self, title: str) -> None:
        self.show_page(title)
        if not self.isVisible():
            self.workspace.went_to.emit("Train")

    def _use_rate(self, rate: float) -> None:
        self.settings.rate.setValue(rate)
        self.show_page("The run")
        self.start.setFocus()

    def _press_start(self) -> None:
        if self.run.moving:
            self.run.pause()
        else:
            self._go()

    def _go(self, at_most: int | None = None) -> None:
        run = self.run
        if self._defaults.busy:
            self._wanted = True
        elif run.phase != "idle" and not run.is_stale:
            run.go_on(self.settings.steps.value(), at_most)
        elif self.settings.is_own and not self.settings.is_trusted:
            self.pages.code.with_leave(partial(self._go, at_most))
        else:
            try:
                recipe = self.settings.recipe()
            except BigramError as error:
                self.notice.warn(error)
                return
            start = partial(run.start, recipe, at_most, self.settings.parts())
            if recipe.needs_validation:
                self.workspace.with_validation("This network", start)
            else:
                start()
