"""How the lesson moves the window's controls, and puts back those that were the user's choice."""

from bigram_gui.core.models.model import Transition
from bigram_gui.core.views.tables import VIEWS
from bigram_gui.kinds.recipe import Recipe
from bigram_gui.kinds.training import WatchedRecipe
from bigram_gui.project.inside import LAYERS
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.data.tab import DataTab
from bigram_gui.ui.tabs.score.tab import ScoreTab
from bigram_gui.ui.tabs.table.tab import TableTab
from bigram_gui.ui.tabs.train.tab import TrainTab

_LESSON_UNIT = "nats"


class Views:
    """Moves the window's controls for the lesson, and puts the user's own choices back."""

    def __init__(
        self,
        workspace: Workspace,
        data: DataTab,
        table: TableTab,
        train: TrainTab,
        score: ScoreTab,
    ) -> None:
        self._workspace, self._data, self._table = workspace, data, table
        self._train, self._score = train, score
        self.run, self.set_up = train.run, train.set_up
        self._their_settings: WatchedRecipe | None = None
        self._lent_settings: Recipe | None = None

    def tab(self, name: str) -> None:
        self._workspace.went_to.emit(name)

    def first_word(self) -> None:
        self.tab("Data")
        self._data.search.clear()
        self._data.words.select(0)

    def table(self, view: str, cell: Transition | None = None) -> None:
        self._workspace.show_cell(*(cell or self._workspace.cell))
        self._table.view.setCurrentIndex(VIEWS.index(view))

    def inside(self, word: str, position: int, view: str = LAYERS, step: str = "") -> None:
        self._table.show_inside(word, position, view, step)

    def wait_for(self, message: str) -> None:
        """Inside the network shows this, and no model, until it is called with ""."""
        self._table.inside.wait_for(message)

    def score(self, word: str) -> None:
        self._score.lend_unit(_LESSON_UNIT)
        self._workspace.show_score(word)

    def borrow_settings(self, network: Recipe) -> None:
        """Call it before the Train tab's form shows a network of the lesson's."""
        self._their_settings, self._lent_settings = self._train.settings.recipe(), network

    def train(self, page: str = "run") -> None:
        self.tab("Train")
        self._train.show_page(page)

    def restore(self) -> None:
        """Put the user's settings back, unless they have chosen others or begun a run since."""
        self._score.lend_unit("")
        is_ours = self._their_settings and self._train.settings.recipe() == self._lent_settings
        if self._their_settings and is_ours and not self.run.under_way:
            self.set_up(self._their_settings)
        self._their_settings = None

    def forget_settings(self) -> None:
        """They were chosen for other words."""
        self._their_settings = None
