"""Inside the network ▸ Graph: the traced graph, and the tensors of the chosen node."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QFontDatabase

from bigram_gui.core.views.insides import Passes
from bigram_gui.ui.charts.diagram import Diagram, DiagramPane
from bigram_gui.ui.tabs.table.stages import CardColumn
from bigram_gui.ui.widgets.controls import Action, Text, button, heading
from bigram_gui.ui.widgets.layout import column, holding, row, split


class PassesPane(CardColumn):
    """Steps through a word's way forward to its loss, and back."""

    stepped = Signal()

    def __init__(self, export: Action) -> None:
        super().__init__()
        self.step = ""  # the key of the one that is wanted
        self.passes: Passes | None = None
        self.diagram = Diagram()
        self.diagram.chosen.connect(lambda key: self._go_to(f"forward {key}"))
        self.earlier = button("Earlier", "Go to the previous step.", lambda: self._move(-1))
        tip = "Go to the next step. The steps lead forward to the loss, and then backward."
        self.later = button("Later", tip, lambda: self._move(1), primary=True)
        tip = "Switch between this box’s forward step and its backward step."
        self.turn = button("Its backward step", tip, self._turn)
        tip = "Save a notebook in which you write the backward pass, with a check for each part."
        self.exercise = button("Export the exercise…", tip, export)
        self.heading, self.about = heading(""), Text()
        self.code = Text(muted=True, tip="The line of the network’s code that runs this.")
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        self.code.setStyleSheet(f'font-family: "{fixed.family()}"')
        top = row(self.earlier, self.later, self.turn, None, self.exercise, gap=4)
        right = holding(column(top, self.heading, self.code, self.about, (self.area, 1), gap=4))
        panes = split((DiagramPane(self.diagram), 36), (right, 64))
        self.setLayout(column((panes, 1), self.readout, gap=4))

    def show_passes(self, passes: Passes) -> None:
        self.passes, graph = passes, passes.graph
        way, _, key = passes.shown.partition(" ")
        node = graph.groups.get(key) or graph.members(key)[0]
        step = f", step {key.partition('@')[2]}" if "@" in key and key not in graph.groups else ""
        self.heading.setText(f"{way.capitalize()} through {node.name}{step}")
        self.code.setText(f"Line {node.line}:  {node.code}" if node.line else "")
        self.code.setVisible(bool(node.line))
        self.about.setText(passes.about)
        self.diagram.show_graph(graph)
        self.show_stages(passes.stages)
        self._show_place()

    @property
    def _place(self) -> str:
        """The user may be a step ahead of the look that is shown."""
        assert self.passes
        is_group = self.step.partition(" ")[2] in self.passes.graph.groups
        return self.step if is_group or self.step in self.passes.steps else self.passes.shown

    def _show_place(self) -> None:
        assert self.passes
        steps, (way, _, key) = self.passes.steps, self._place.partition(" ")
        self.diagram.select(key, is_back=way == "back")
        self.earlier.setEnabled(self._place != steps[0])
        self.later.setEnabled(self._place != steps[-1])
        self.turn.setText("Its forward step" if way == "back" else "Its backward step")
        self.turn.setEnabled(f"back {key}" in steps)

    def _move(self, by: int) -> None:
        assert self.passes
        steps, (way, _, key) = self.passes.steps, self._place.partition(" ")
        if key in self.passes.graph.groups:  # Later enters it
            key, by = self.passes.graph.members(key)[0].key, min(by, 0)
        self._go_to(steps[max(0, steps.index(f"{way} {key}") + by)])

    def _turn(self) -> None:
        way, _, key = self._place.partition(" ")
        self._go_to(f"{'forward' if way == 'back' else 'back'} {key}")

    def _go_to(self, step: str) -> None:
        self.step = step
        self._show_place()
        self.area.verticalScrollBar().setValue(0)
        self.stepped.emit()
