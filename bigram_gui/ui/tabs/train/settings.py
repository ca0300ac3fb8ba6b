"""The Train tab's settings."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDoubleSpinBox, QSpinBox, QWidget

from bigram_gui.core.text.dataset import Dataset
from bigram_gui.recipes.defaults import MLP_PRESETS, plan_mlp
from bigram_gui.recipes.settings import MAX_MLP_CONTEXT, MAX_RATE, MAX_STEPS, MLP, Blend, Neural
from bigram_gui.ui.widgets.controls import Choice, More, Text, silently
from bigram_gui.ui.widgets.fields import Number, Seed, whole_number
from bigram_gui.ui.widgets.layout import column, form

NETWORKS = {
    "Neural bigram": "One table of weights, W. The last token picks a row, and softmax turns the "
    "row into probabilities.",
    "Neural trigram": "The same, with a row for every two tokens.",
    "MLP": "A small network that looks further back. It makes far better names.",
    "Blend": "The MLP mixed with Kneser-Ney, which is better than either.",
}


class TrainSettings(QWidget):
    changed = Signal()  # a setting that needs a new run

    def __init__(self) -> None:
        super().__init__()
        self._default_steps = 0
        self.kind = Choice("Network", "Which network to train.", NETWORKS)
        self.about = Text(muted=True)
        self.preset = Choice("Effort", "How long to train.", MLP_PRESETS)
        self.steps = whole_number("Steps", "How many times the weights move.", 1, MAX_STEPS)
        self.rate = Number(
            "Learning rate", "How far each step goes. You can change it during a run.", MAX_RATE
        )
        self.l2 = Number("L2", "A penalty on large weights. It acts as smoothing does.", 1e6)
        self.seed = Seed("Seed", "Decides the starting weights.")
        self.mlp_rate = Number("Learning rate", "The peak of the rate's rise and fall.", 10)
        self.shape: dict[str, QSpinBox | QDoubleSpinBox] = {
            "context": whole_number(
                "Context", "How many tokens it looks back.", 1, MAX_MLP_CONTEXT
            ),
            "embedding": whole_number("Embedding", "How many numbers describe a token.", 2, 128),
            "width": whole_number("Width", "Neurons in each layer.", 2, 1024),
            "depth": whole_number("Depth", "How many layers.", 1, 6),
            "dropout": Number("Dropout", "The share of neurons silenced in each step.", 0.9, 0.05),
            "batch_size": whole_number("Batch size", "Transitions in each step.", 1, 2048),
            "l2": Number("Weight decay", "Shrinks the weights a little at each step.", 1e3),
        }
        self._form = form(self.preset, self.steps, self.rate, self.l2, self.seed)
        self.more = More(form(*self.shape.values(), self.mlp_rate))
        self.setLayout(column(self.kind, self.about, self._form, self.more, None))
        self.kind.currentIndexChanged.connect(self.changed)
        self.preset.currentIndexChanged.connect(self._apply_preset)
        self.seed.changed.connect(self.changed)
        for field in (self.l2, *self.shape.values()):
            field.valueChanged.connect(self.changed)
        for field in (self.rate, self.mlp_rate):
            field.setKeyboardTracking(False)  # a run must not see the 5 of a half-typed 50

    @property
    def is_table(self) -> bool:
        return self.kind.currentIndex() < 2

    def show_defaults(self, dataset: Dataset, table_rate: float) -> None:
        plan = plan_mlp(MLP(), dataset)
        self._default_steps = plan.steps
        self.about.setText(NETWORKS[self.kind.currentText()])
        with silently(self, self.preset, self.rate, self.mlp_rate):
            self.preset.setCurrentText("Standard")
            self.steps.setValue(Neural().steps if self.is_table else plan.steps)
            self.rate.setValue(table_rate)
            self.l2.setValue(Neural().l2)
            self.mlp_rate.setValue(plan.learning_rate)
            for name, field in self.shape.items():
                field.setValue(getattr(plan, name, MLP().l2))  # type: ignore[arg-type]
        for each, shown in ((self.preset, False), (self.rate, True), (self.l2, True)):
            self._form.setRowVisible(each, shown == self.is_table)
        self.more.setVisible(not self.is_table)

    def recipe(self) -> Neural | MLP | Blend:
        steps, seed = self.steps.value(), self.seed.value()
        if self.is_table:
            table = Neural(context=1 + self.kind.currentIndex(), steps=steps, seed=seed)
            return replace(table, learning_rate=self.rate.value(), l2=self.l2.value())
        shape = {name: field.value() for name, field in self.shape.items()}
        mlp = MLP(steps=steps, seed=seed, learning_rate=self.mlp_rate.value(), **shape)  # type: ignore[arg-type]
        return Blend(mlp=mlp) if self.kind.currentText() == "Blend" else mlp

    def lock(self, locked: bool) -> None:
        """During a run, only the learning rate can change."""
        for field in (self.kind, self.preset, self.steps, self.l2, self.seed, *self.shape.values()):
            field.setEnabled(not locked)

    def _apply_preset(self) -> None:
        self.steps.setValue(round(self._default_steps * MLP_PRESETS[self.preset.currentText()]))
