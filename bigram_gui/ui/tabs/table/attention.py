"""Inside the network ▸ Attention: one head's work, with each number linked to its sources."""

from functools import partial

from PySide6.QtWidgets import QWidget

from bigram_gui.core.views.attention import PARTS, Head
from bigram_gui.core.views.insides import Walk
from bigram_gui.ui.tabs.table.stages import Cards
from bigram_gui.ui.widgets.chips import Chips, escaped
from bigram_gui.ui.widgets.layout import column, holding, row, scrolling

_ROWS = (PARTS[:2], PARTS[2:5], PARTS[5:])


class AttentionPane(Cards):
    """A card for each part of the chosen head, from its queries to its weighted values."""

    hint = "Point at a number to outline the numbers that it is made from, or goes into."

    def __init__(self) -> None:
        super().__init__()
        self.chosen = ""  # the key of a head
        self.head: Head | None = None
        self._heads: list[Head] = []
        self._walk: Walk | None = None
        self.heads = Chips("Heads", "Click a head to see its work.")
        self.heads.picked.connect(self._pick_head)
        self.cards = {name: self.new_card() for name in PARTS}
        for name, card in self.cards.items():
            card.pointed.connect(partial(self._link, name))
        rows = (row(*((self.cards[name], 1) for name in names)) for names in _ROWS)
        area: QWidget = scrolling(holding(column(*rows)))
        self.setLayout(column(self.heads, (area, 1), self.readout, gap=4))

    def show_heads(self, heads: list[Head], walk: Walk) -> None:
        self._heads, self._walk = heads, walk
        self.head = head = next((each for each in heads if each.key == self.chosen), heads[0])
        chips = []
        for each in heads:
            text = f"{escaped(each.name)}: " * (each.number == 1) + f"head {each.number}"
            chips.append((f"<b>{text}</b>" if each is head else text, ""))
        self.heads.show_chips(chips)
        stages = head.stages(walk)
        for name, card in self.cards.items():
            card.setVisible(name in stages)
            if name in stages:
                card.show_stage(stages[name])

    def _pick_head(self, index: int) -> None:
        self.chosen = self._heads[index].key
        if self._walk:
            self.show_heads(self._heads, self._walk)

    def _link(self, name: str, text: str) -> None:
        head, place = self.head, self.cards[name].place
        linked = head.linked(name, *place[1:]) if head and place else {}
        for other, card in self.cards.items():
            card.outline(linked.get(other))
        if head and place and (sum_ := head.worked_out(name, *place[1:])):
            self.readout.setText(f"{text} = {sum_}".replace("-", "−"))
