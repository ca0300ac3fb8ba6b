"""The Train tab's pages. The one in view follows the run, no more often than the eye can."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from bigram_gui.kinds.training import NetworkRecipe
from bigram_gui.project.health import Examiner
from bigram_gui.project.training_run import TrainingRun
from bigram_gui.project.watching import Watcher
from bigram_gui.ui.shell.inputs import attribute
from bigram_gui.ui.tabs.base import Page
from bigram_gui.ui.tabs.train.code_page import CodePage
from bigram_gui.ui.tabs.train.earlier import EarlierRuns
from bigram_gui.ui.tabs.train.experiments_page import ExperimentsPage
from bigram_gui.ui.tabs.train.health_page import HealthPage
from bigram_gui.ui.tabs.train.loss_plot import Losses, PlottedRun
from bigram_gui.ui.tabs.train.run_page import ParameterCount, RunPage
from bigram_gui.ui.tabs.train.scrubber import Scrubber
from bigram_gui.ui.tabs.train.settings import TrainSettings
from bigram_gui.ui.widgets.controls import Action, Notice
from bigram_gui.ui.widgets.layout import column
from bigram_gui.ui.widgets.navigation import add_page, flat_tabs

_FIRST_PAINT_MS = 100
_LOOK_MS, _PLOT_MS = 140, 50


class TrainPages(QWidget):
    """The four pages beside the form, with the notice and the slider below them."""

    def __init__(self, tab: Page, run: TrainingRun, settings: TrainSettings, start: Action) -> None:
        super().__init__()
        workspace = self._workspace = tab.workspace
        self._tab, self._run, self._settings = tab, run, settings
        self._looking = tab.lane(quiet=True)
        self._lookers: tuple[Watcher, Examiner] | None = None
        # PyTorch loads after it: while its library does, starting a job takes 30 ms.
        self.first_paint = QTimer(tab, singleShot=True, interval=_FIRST_PAINT_MS)
        self.first_paint.timeout.connect(tab.refresh_if_shown)
        self._plot_timer = QTimer(tab, singleShot=True)
        self._plot_timer.timeout.connect(self._draw_losses)
        self._look_timer = QTimer(tab, singleShot=True)
        self._look_timer.timeout.connect(self._look)
        self.scrubber, self.earlier = Scrubber(workspace, run), EarlierRuns(workspace, run)
        self.the_run, self.health = RunPage(tab), HealthPage(tab, run, settings, start)
        self.experiments = ExperimentsPage(workspace, settings)
        self.code = CodePage(workspace, settings, run)
        self.tabs = flat_tabs()
        add_page(self.tabs, "run", "The run", self.the_run)
        add_page(self.tabs, "code", "Code", self.code)
        add_page(self.tabs, "health", "Its health", self.health)
        add_page(self.tabs, "experiments", "Experiments", self.experiments)
        self.parameters = ParameterCount(tab)
        self.tabs.setCornerWidget(self.parameters)
        self.notice = Notice()  # below the pages, where it moves no control
        self.setLayout(column((self.tabs, 1), self.notice, self.scrubber, gap=6))
        self.tabs.currentChanged.connect(tab.refresh_if_shown)
        for signal in (self.scrubber.moved, self.earlier.changed, self.the_run.found_best_nll):
            signal.connect(self._schedule)
        workspace.replaced.connect(partial(self.the_run.show_glimpse, None))
        workspace.remember(
            {
                "train.loss_scale_chosen": attribute(self.the_run.plot, "scale_was_chosen"),
                "train.loss_window": attribute(self.the_run.plot, "chosen_window"),
                "train.loss": self.the_run.plot,
                "train.activations": self.health.activations,
                "train.gradients": self.health.gradients,
                "train.weight_gradients": self.health.weight_gradients,
                "train.biases": self.health.biases,
                "train.updates": self.health.updates,
            }
        )

    def show_page(self, key: str) -> None:
        keys = [self.tabs.tabBar().tabData(index) for index in range(self.tabs.count())]
        self.tabs.setCurrentIndex(keys.index(key))

    def refresh(self) -> None:
        run = self._run
        if self._tab.differs("run", run.resets, run.state is None):
            self._looking.cancel()
            self._lookers = self.the_run.glimpse = None
            self.health.wait(is_coming=run.moving or run.state is not None)
        is_coming = run.recipe is not None and run.state is None
        if self._tab.differs("coming", is_coming):
            self.the_run.wait(is_coming, has_come=run.state is not None)
        if not self.first_paint.isActive():
            self.parameters.follow(self._network_in_view(), run.state)
        self.the_run.suit(self._settings.full_batch)
        self.scrubber.follow_run()
        self.scrubber.setVisible(self.tabs.currentWidget() not in (self.experiments, self.code))
        self.earlier.setEnabled(bool(self.earlier.others()))
        self._schedule()

    def _schedule(self) -> None:
        # A long run costs more to draw, and moves fewer pixels in the same time.
        pause = _PLOT_MS + self._run.moving * self._run.step // 1000
        for timer, milliseconds in ((self._plot_timer, pause), (self._look_timer, _LOOK_MS)):
            if not timer.isActive():
                timer.start(milliseconds)

    def _network_in_view(self) -> NetworkRecipe:
        return self._settings.recipe().network_recipe

    def _name(self) -> str:
        """Of the run in view, as the list of models has it."""
        listed = self._run.as_listed()
        return listed.name if listed else str(self._network_in_view())

    def _draw_losses(self) -> None:
        run, page = self._run, self.the_run
        if not page.isVisible():
            return
        history = run.state.history if run.state and run.step else None
        network = self._network_in_view()
        own, earlier = None, self.earlier.drawn()
        if history and (listed := run.as_listed()):
            own = PlottedRun(listed.name, "training", history, network.full_batch, listed.colour)
        if own and run.dropped:
            earlier.append(
                replace(own, name="before going back", key="dropped", history=run.dropped)
            )
        if self._tab.differs("zoom", run.resets):
            page.plot.show_all()
        page.plot.subject = "; ".join(each.name for each in (own, *earlier) if each)
        planned = run.end if run.step else self._settings.steps.value()
        page.plot.show_losses(
            Losses(
                own,
                earlier,
                end=run.step if run.step and not run.moving else planned,
                guessing=(run.dataset or self._workspace.dataset).uniform_nll,
                best_possible=page.best_nll,
                scrubbed=None if run.moving else self.scrubber.step,
            )
        )
        if not network.full_batch:
            step = self.scrubber.step
            page.show_batch_losses(
                history.recent_nll(step) if history else None, run.validation_at(step)
            )

    def _look(self) -> None:
        run, frame = self._run, self.scrubber.frame
        if not (frame and run.state and run.recipe and run.dataset and self.isVisible()):
            return
        if self._lookers is None:
            network = run.recipe.network_recipe
            self._lookers = Watcher(network, run.dataset), Examiner(network, run.dataset)
        watcher, examiner = self._lookers
        seed = self._workspace.project.sampler.seed
        if self.the_run.isVisible() and self._tab.differs("glimpse", watcher, frame, seed):
            name = f"{self._name()}, at step {frame.step:,}"
            self.the_run.learned.subject = self.the_run.embedding.subject = name
            outcome = run.state.kept if run.phase == "done" else run.state.frames[-1]
            glimpse = watcher.glimpse(frame.network, outcome.network, seed)
            self._looking.queue("glimpse", glimpse, self.the_run.show_glimpse)
        if self.health.isVisible() and self._tab.differs("health", examiner, frame, run.moving):
            end = max(run.end, run.step)
            show = partial(self.health.show_health, name=self._name(), step=frame.step, end=end)
            self._looking.queue("health", examiner.examine(frame, run.state), show, self.health.say)
