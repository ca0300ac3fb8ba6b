"""The switch that holds words out. It stands on the Data and Compare tabs."""

from bigram_gui.core.errors import BigramError
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Page
from bigram_gui.ui.widgets.controls import Text, silently, switch
from bigram_gui.ui.widgets.fields import Seed
from bigram_gui.ui.widgets.layout import holding, named, row


class Holdout(Page):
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
        self.setLayout(row(self.switch, self._seeding, (self.sizes, 1), gap=12))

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

    def _apply(self) -> None:
        try:
            self.workspace.set_holdout(self.seed.value() if self.switch.isChecked() else None)
        except BigramError as error:
            self._seeding.show()
            self.sizes.setText(str(error))
