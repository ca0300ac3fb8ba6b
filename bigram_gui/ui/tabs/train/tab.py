"""The Train tab: a network learns, step by step."""

from functools import partial

from PySide6.QtWidgets import QLayout

from bigram_gui.core.children import printed
from bigram_gui.core.errors import BigramError
from bigram_gui.files.exports.table_files import OutputTable
from bigram_gui.kinds.own import Own
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.kinds.training import WatchedRecipe, saved_run
from bigram_gui.project.runs import runs_of
from bigram_gui.project.training_run import TrainingRun
from bigram_gui.ui.jobs import Lane
from bigram_gui.ui.shell.inputs import Access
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


class TrainTab(Page):
    """Joins the form, the run and the pages. The run's phases are TrainingRun's to keep."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        lane, self.settings = Lane(workspace.jobs, quiet=True), TrainSettings(self)
        workspace.run = self.run = TrainingRun(workspace, lane, self._run_changed)
        self.pages = TrainPages(self, self.run, self.settings, self._go)
        self.plot, self.second = self.pages.the_run.plot, self.pages.the_run.second
        self.place, self.notice = self.pages.scrubber.place, self.pages.notice
        right = column(self._transport(), (self.pages, 1), gap=6)
        settings = scrolling(Card(self.settings), sideways=False)
        self.setLayout(row(split((settings, 20), (holding(right), 80)), margin=10))
        self.first_stop = self.start
        for signal in (lane.abandoned, workspace.replaced, self.settings.changed):
            signal.connect(self.run.reset)
        self.settings.refused.connect(self.run.reset)
        self.settings.shown.connect(self._follow_the_form)
        self.pages.earlier.wanted.connect(
            lambda fitted: workspace.with_usable(fitted, partial(self._recall, fitted))
        )
        self.pages.experiments.rate_chosen.connect(self._use_rate)
        self.pages.experiments.run_wanted.connect(lambda: self._turn_to("run"))
        workspace.experimenting.began.connect(lambda: self._turn_to("experiments"))
        workspace.training_wanted.connect(self.choose)
        self.pages.code.adopted.connect(self._adopt)
        workspace.remember(
            {
                "train.run": Access(self._run_id, self._return_to),
                "train.page": self.pages.tabs,
                "train.more": self.settings.form.more.toggle,
                "train.full_speed": self.full_speed,
            }
        )

    def _run_changed(self) -> None:
        self.refresh_if_shown()
        self.workspace.live_changed.emit()
        if self.differs("moving", self.run.moving) and not self.workspace.starting_over:
            self.workspace.changed.emit()  # a run that is going counts as unsaved work

    def _follow_the_form(self) -> None:
        if (rate := self.settings.recipe().values()["learning_rate"]) is not None:
            self.run.live.learning_rate = rate
        self.refresh_if_shown()

    def _transport(self) -> QLayout:
        self.start = button(
            "Start", "Start, pause or continue the training.", self._press_start, primary=True
        )
        self.step = button("Step", "Update the weights once.", lambda: self._go(at_most=1))
        self.stop = button("Stop", "End the run and keep its model.", self.run.stop)
        self.reset = button(
            "Reset", "Go back to the same starting weights.", lambda: self.run.reset()
        )
        self.full_speed = switch(
            "Full speed",
            "Train without the pauses that let you watch. It then takes under a second.",
            lambda: setattr(self.run.live, "paced", not self.full_speed.isChecked()),
        )
        for each in (self.step, self.stop, self.reset):
            each.setMinimumWidth(48)
        buttons = row(self.start, self.step, self.stop, self.reset, gap=5)
        return row(buttons, self.full_speed, None, self.pages.earlier)

    def choose(self, network: str) -> None:
        """Set up for a network by its offer's key, unless a run is under way."""
        if not self.run.moving:
            self._leave_saved_runs()
            self.run.reset()
            if network != self.settings.in_view.network:
                self.settings.choose(network=network)
        self.show_page("run")
        self.workspace.went_to.emit("Train")

    def set_up(self, recipe: WatchedRecipe, *, start: bool = False) -> None:
        """Show exactly these settings. A run under way is halted."""
        if self.run.moving:
            self.run.halt(partial(self.set_up, recipe, start=start))
            return
        self._leave_saved_runs()
        self.settings.follow(recipe)
        self.run.reset()
        if start:
            self.show_page("run")
            self._go()

    def show_page(self, key: str) -> None:
        self.pages.show_page(key)

    def refresh(self) -> None:
        self.settings.refresh()
        if self.differs("shown"):
            self.pages.first_paint.start()
        if not self.run.moving and (saved := self._run_to_recall()):
            self._recall(saved)  # which refreshes again
            return
        run = self.run
        self._show_state()
        self._follow_own_code()
        is_waiting = self.settings.is_waiting or self.pages.first_paint.isActive()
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
        return [rows_export("Loss curve", OutputTable("Loss curve", lambda: rows))]

    def _run_id(self) -> str:
        return self.run.published[-1].id if self.run.published else ""

    def _return_to(self, model_id: str) -> None:
        """Show the run that was in view when the work was saved. The form was saved by itself."""
        self._leave_saved_runs()
        self.settings.refresh()
        fitted = self.workspace.chosen.model(model_id)
        if self.run.moving or not fitted:
            return
        if fitted.history is not None and not fitted.model.why_unusable:
            for code in fitted.recipe.codes:
                self.settings.trust(str(code.text))
            self.run.recall(fitted)
            self._follow_the_form()

    def _run_to_recall(self) -> Fitted | None:
        """The tab follows the list, the current model, and an undo of its own run."""
        words, run = self.workspace.chosen, self.run
        runs = [fitted for fitted in runs_of(words) if not fitted.model.why_unusable]
        is_new_list, is_new_model = self.differs("list"), self.differs("current", words.current_id)
        made_here = {fitted.id for fitted in run.published} | self.pages.scrubber.kept_ids
        is_a_run = words.current in runs and words.current_id not in made_here
        if is_new_model and is_a_run and run.phase != "paused":
            return words.current
        if is_new_list and run.phase == "idle":
            if runs:
                return runs[-1]
            self.settings.follow(None)
        return run.keep_up()

    def _leave_saved_runs(self) -> None:
        self.note_shown("list")
        self.note_shown("current", self.workspace.chosen.current_id)

    def _recall(self, fitted: Fitted) -> None:
        assert isinstance(fitted.recipe, WatchedRecipe)
        recipe = fitted.recipe.changed(learning_rate=saved_run(fitted).history.last_rate)
        self.settings.follow(recipe, fitted.parts[:-1])
        self.run.recall(fitted)

    def _show_start(self) -> None:
        """A small table is shown at its starting weights. Anything else waits for Start."""
        size, recipe = len(self.workspace.dataset.vocabulary), self.settings.recipe()
        is_table = self.settings.full_batch and recipe is recipe.network_recipe
        if is_table and size ** (recipe.values()["context"] + 1) <= _MOST_WEIGHTS_UNASKED:
            self.run.preview(recipe)
        else:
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
            f"These curves show the network alone. {whole.name} has validation NLL "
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
            self.show_page("run")
        if self.differs("fault", run.problem) and run.problem and self.settings.is_own:
            self.show_page("code")

    def _turn_to(self, page: str) -> None:
        self.show_page(page)
        if not self.isVisible():
            self.workspace.went_to.emit("Train")

    def _use_rate(self, rate: float) -> None:
        self.settings.change({"learning_rate": rate})
        self.show_page("run")
        self.start.setFocus()

    def _press_start(self) -> None:
        if self.run.moving:
            self.run.pause()
        else:
            self._go()

    def _go(self, at_most: int | None = None) -> None:
        run, settings = self.run, self.settings
        if run.phase != "idle" and not run.is_stale:
            run.go_on(settings.recipe().values()["steps"], at_most)
            return
        if settings.is_own and not settings.is_trusted:
            self.pages.code.with_leave(partial(self._go, at_most))
            return
        try:
            request = settings.request()
        except BigramError as error:
            self.notice.warn(error)
            return
        printed.clear()
        if request.recipe.needs_validation:
            self.workspace.with_validation("This network", partial(run.start, request, at_most))
        else:
            run.start(request, at_most)
