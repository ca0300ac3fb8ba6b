"""The switch that holds words out. It stands on the Data and Compare tabs."""

from PySide6.QtGui import QResizeEvent

from bigram_gui.core.errors import BigramError
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Page
from bigram_gui.ui.widgets.controls import Text, silently, switch
from bigram_gui.ui.widgets.fields import Seed
from bigram_gui.ui.widgets.layout import column, holding, named, row

_GAP = 12
_SLACK = 40  # wider than a scroll bar, which a move can bring or take, and so undo it for ever


class Holdout(Page):
    """The switch and the seed that split a list into training, validation and test words."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.switch = switch(
            "Hold out words",
            "Set 10 % of the distinct words aside for validation and 10 % for a final test. A "
            "model never sees them, so they show whether it has learned or only memorised.",
            self._apply,
        )
        self.seed = Seed("Split seed", "The seed that decides which words are held out.")
        self.seed.changed.connect(self._apply)
        self.sizes = Text(muted=True)
        label = named(self.seed)
        label.setText("Seed")
        self._seeding = holding(row(label, self.seed))
        self._beside, self._below = row((self.sizes, 1)), row()
        self._beside.addStretch()  # holds the room while the text is below
        controls = row(self.switch, self._seeding, (self._beside, 1), gap=_GAP)
        self.setLayout(column(controls, self._below, gap=4))

    def refresh(self) -> None:
        dataset = self.workspace.dataset
        if self.workspace.settled:
            with silently(self.switch, self.seed):
                self.switch.setChecked(dataset.validation is not None)
                if dataset.holdout_seed is not None and not self.seed.field.hasFocus():
                    self.seed.setValue(dataset.holdout_seed)
        self._seeding.setVisible(dataset.holdout_seed is not None)
        parts = {"training": dataset.train, "validation": dataset.validation, "test": dataset.test}
        sizes = " · ".join(f"{len(part):,} {name}" for name, part in parts.items() if part)
        if dataset.given_parts:
            sizes += ", from files"
        self.sizes.setText(sizes if dataset.validation else "Every word is used for training.")
        self._place_sizes()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_sizes()

    def _place_sizes(self) -> None:
        """Under the controls where it would otherwise be squeezed into a column."""
        controls = [each for each in (self.switch, self._seeding) if not each.isHidden()]
        room = self.width() - sum(each.sizeHint().width() + _GAP for each in controls)
        if self._below.indexOf(self.sizes) >= 0:
            room -= _SLACK
        fits = self.sizes.fontMetrics().horizontalAdvance(self.sizes.text()) <= room
        wanted, other = (self._beside, self._below) if fits else (self._below, self._beside)
        if wanted.indexOf(self.sizes) < 0:
            other.removeWidget(self.sizes)
            wanted.insertWidget(0, self.sizes, 1)

    def _apply(self) -> None:
        try:
            self.workspace.set_holdout(self.seed.value() if self.switch.isChecked() else None)
        except BigramError as error:
            self._seeding.show()
            self.sizes.setText(str(error))
