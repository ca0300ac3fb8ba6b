"""Sets the window up for a scene of the lesson, and gives back all that the scene borrowed."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.course.loan import Loan, loan_of
from bigram_gui.kinds.recipe import Fitted, Recipe
from bigram_gui.project.project import ProjectList
from bigram_gui.ui.jobs import Lane
from bigram_gui.ui.lesson.steps import Scene
from bigram_gui.ui.lesson.views import Views
from bigram_gui.ui.shell.workspace import Workspace

_RUN_IN_THE_WAY = (
    "Your own run is under way, and this step would disturb it. Let it finish, or stop it in the "
    "Train tab. Then press Show me."
)
STOPPED = "The step was stopped. Press Show me to try again."
TRAINING = "Training the lesson’s network…"


class SceneSetter(QObject):
    """Sets the window up for a scene of the lesson, and later puts it back."""

    shown = Signal()  # a scene is in view
    refused = Signal(str)
    delayed = Signal()  # a scene has to wait for a network

    def __init__(self, workspace: Workspace, views: Views) -> None:
        super().__init__(workspace)
        self._workspace, self._views, self._run = workspace, views, views.run
        self._lane = Lane(workspace.jobs)
        self._lane.abandoned.connect(partial(self._refuse, STOPPED))
        self._wanted: Scene | None = None
        self.scene: Scene | None = None  # that is in view
        self.is_training = False
        self._models: list[Fitted] = []  # of that scene
        self._trained: dict[Recipe, Fitted] = {}  # so that going back to a step is quick
        workspace.replaced.connect(self._forget)

    @property
    def busy(self) -> bool:
        return self._wanted is not self.scene

    @property
    def disturbed(self) -> bool:
        """Whether the current model is no longer the one that the scene's text is about."""
        if self.busy or not (self.scene and self.scene.models):
            return False
        loan, current = self._workspace.loan, self._workspace.current
        if loan is None:
            return True
        if self.scene.network:  # the Train tab does not depend on the current model
            return False
        unchanged = self.scene.copies or current.recipe == self._models[-1].recipe
        return not (current.id == loan.current_id and unchanged)

    @property
    def can_keep(self) -> bool:
        current = self._workspace.current
        is_lent = self._workspace.own.chosen.model(current.id) is None
        return is_lent and current.trained and not self._run.moving

    def results(self) -> list[Fitted] | None:
        """The scene's models and then the one that it trains. None until that run is over."""
        workspace, loan = self._workspace, self._workspace.loan
        if self.busy or not self.scene:
            return None
        if not self.scene.network:
            return self._models
        fitted = loan and loan.finished_run(workspace.chosen, workspace.own.chosen)
        if not (fitted and fitted.history and self._run.phase == "done"):
            return None
        ran_out = len(fitted.history) == self.scene.network.values()["steps"]
        return [*self._models, fitted] if ran_out or fitted.warning else None

    def show(self, scene: Scene, dataset: Dataset) -> None:
        self._end_own_run()
        splits = scene.models and not dataset.is_split_like(self._workspace.own.chosen.dataset)
        if (scene.shown_network or splits) and self._run.under_way:
            self._refuse(_RUN_IN_THE_WAY)
            return
        self._wanted, self.scene = scene, None
        self._workspace.editing.when_idle(partial(self._begin, scene, dataset))

    def stop(self) -> None:
        """End the scene. Its loan stays in view for now, so that the next one does not flicker."""
        self._wanted = self.scene = None
        self._lane.cancel()
        self._wait(False)
        self._end_own_run()

    def clear(self) -> None:
        self.stop()
        self._views.restore()
        self._workspace.editing.when_idle(partial(self._workspace.lend, None))

    def keep(self) -> None:
        """The current model becomes the user's, with the split that it was trained on."""
        workspace = self._workspace
        words, own = workspace.chosen, workspace.own.chosen
        kept = (f for f in words.models if f is words.current or own.model(f.id))
        words = replace(words, models=tuple(kept))
        self._wanted = self.scene = None
        workspace.lend(None)
        workspace.change_list("Keep the lesson's model", lambda _: words)
        workspace.told.emit(f"{words.current.name} is now among your models.")

    def _begin(self, scene: Scene, dataset: Dataset) -> None:
        if scene is not self._wanted:
            return
        if any(recipe.trained and not self._known(recipe, dataset) for recipe in scene.models):
            self._wait(True)  # and meanwhile, nothing of the last scene may pass for this one's
            self._views.restore()
            self._workspace.lend(None)
            if scene.network:
                self._views.borrow_settings(scene.network)
                self._views.set_up(scene.network, start=False)
            scene.view(self._views)
            self.delayed.emit()
        words = self._workspace.own.chosen
        done = partial(self._enter, scene, dataset, words)
        # It takes its turn, since the scene before may be training the very same network.
        self._lane.queue("scene", self._borrow(scene, dataset, words), done, self._refuse)

    def _wait(self, is_training: bool) -> None:
        self.is_training = is_training
        self._views.wait_for(TRAINING if is_training else "")

    def _known(self, recipe: Recipe, dataset: Dataset) -> Fitted | None:
        known = self._trained.get(recipe)
        return known if known and known.comparable_on(dataset) else None

    def _borrow(
        self, scene: Scene, dataset: Dataset, words: ProjectList
    ) -> Task[tuple[list[Fitted], Loan]]:
        models = []
        for recipe in scene.models:
            data = scene.dataset or dataset
            models.append(self._known(recipe, data) or (yield from recipe.fit(data)))
        loan = yield from loan_of(words, dataset, models, copies=scene.copies)
        return models, replace(loan, sampler=scene.sampler, run=scene.network)

    def _enter(
        self,
        scene: Scene,
        dataset: Dataset,
        words: ProjectList,
        borrowed: tuple[list[Fitted], Loan],
    ) -> None:
        workspace, (models, loan) = self._workspace, borrowed
        self._trained |= {r: f for r, f in zip(scene.models, models, strict=True) if r.trained}
        if scene is not self._wanted:
            return
        started_meanwhile = scene.shown_network and self._run.moving
        if workspace.own.chosen != words or not workspace.settled or started_meanwhile:
            self.show(scene, dataset)  # the user changed something in the meantime
            return
        self._views.restore()
        # The Train tab also shows the settings of a trained model that becomes the current one.
        if network := scene.shown_network:
            self._views.borrow_settings(network)
        workspace.lend(loan if scene.models else None)
        self.scene, self._models = scene, models
        if scene.network:
            self._views.set_up(scene.network, start=scene.trains)
        scene.view(self._views)
        self._wait(False)
        self.shown.emit()

    def _end_own_run(self) -> None:
        loan, latest = self._workspace.loan, self._run.latest()
        recipe = latest.recipe if latest and self._run.step else self._run.recipe
        if loan and recipe and loan.is_its_run(recipe):
            self._run.reset()

    def _refuse(self, problem: object) -> None:
        self._wanted = self.scene = None
        self._wait(False)
        self.refused.emit(str(problem))

    def _forget(self) -> None:
        self._trained = {}
        self._views.forget_settings()
        self.clear()
