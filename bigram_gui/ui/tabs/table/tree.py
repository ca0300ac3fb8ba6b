"""Inside the network ▸ Tree: which tokens of the context are merged at each level."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPen

from bigram_gui.core.errors import counted
from bigram_gui.core.views.insides import Grid, Tree, TreeNode
from bigram_gui.ui.charts.grids import cell_image
from bigram_gui.ui.charts.pictures import Picture
from bigram_gui.ui.widgets.formats import isolated
from bigram_gui.ui.widgets.theme import LEFT, Align, Role, colour, em, ink

_TIP = (
    "Each box is a layer’s output for the tokens above it. Blue stripes are negative values, and "
    "orange ones positive."
)
_MARGIN, _BOX, _LEVEL = 4.2, 2.5, 3.6  # in lines of text


class TreePicture(Picture):
    """The context's tokens, and below them a row of boxes for each layer that merges them."""

    def __init__(self) -> None:
        super().__init__("The tree", _TIP)
        self.tree = Tree((), ())

    def show_tree(self, tree: Tree) -> None:
        self.tree = tree
        levels = counted(len(tree.levels), "level")
        self.set_title(f"The last {counted(len(tree.tokens), 'token')}, through {levels}")
        told = (", ".join(map(self.text_of, level)) for level in tree.levels)
        self.setAccessibleDescription(". ".join([_TIP, *told]))
        self.updateGeometry()

    def text_of(self, node: TreeNode) -> str:
        return " ".join(isolated(self.tree.tokens[place]) for place in node.places)

    def minimumSizeHint(self) -> QSize:
        width = _MARGIN + 1 + 1.1 * len(self.tree.tokens)
        return QSize(round(width * em()), round((len(self.tree.levels) * _LEVEL + 7) * em()))

    def box(self, level: int, places: tuple[int, ...]) -> QRectF:
        """Under the tokens that it spans. Level 0 is the tokens themselves."""
        area = self.body().adjusted(_MARGIN * em(), 1.6 * em(), 0, 0)
        width = area.width() / len(self.tree.tokens)
        pitch = min(6.0 * em(), (area.height() - _BOX * em()) / len(self.tree.levels))
        first, last = min(places, default=0), max(places, default=0)
        height = (_BOX if level else 1.5) * em()
        top = area.top() + level * pitch + (0 if level else (_BOX - 1.5) * em())
        span = QRectF(area.left() + first * width, top, (last - first + 1) * width, height)
        inset = max(2.0, (span.width() - (16 if level else 4) * em()) / 2, span.width() / 14)
        return span.adjusted(inset, 0, -inset, 0)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if not self.tree.levels:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.small_font())
        painter.setPen(ink("grey"))
        painter.drawText(QRectF(area.left() + 2, area.top(), area.width(), em()), LEFT, _TIP)
        painter.setFont(self.font())
        above: list[tuple[int, ...]] = [(place,) for place in range(len(self.tree.tokens))]
        self._name_level(painter, "Context", self.box(0, above[0]))
        for places, token in zip(above, self.tree.tokens, strict=True):
            self._draw_box(painter, self.box(0, places), isolated(token), "grey")
        for level, nodes in enumerate(self.tree.levels, start=1):
            self._name_level(painter, f"Level {level}", self.box(level, nodes[0].places))
            for node in nodes:
                self._draw_node(painter, level, node, above)
            above = [node.places for node in nodes]

    def _name_level(self, painter: QPainter, name: str, box: QRectF) -> None:
        painter.setPen(ink("grey"))
        line = QRectF(self.body().left() + 2, box.top(), _MARGIN * em(), box.height())
        painter.drawText(line, LEFT, name)

    def _draw_node(
        self, painter: QPainter, level: int, node: TreeNode, above: list[tuple[int, ...]]
    ) -> None:
        box = self.box(level, node.places)
        painter.setPen(QPen(ink("grey", 0.7), 1.5))
        for places in above:
            if set(places) <= set(node.places):
                source = self.box(level - 1, places)
                start = QPointF(source.center().x(), source.bottom())
                painter.drawLine(start, QPointF(box.center().x(), box.top()))
        self._draw_box(painter, box, self.text_of(node), "blue")
        stripes = box.adjusted(3, 1.5 * em(), -3, -3)
        painter.drawImage(stripes, cell_image(Grid("", node.values[None]), for_a_file=True))

    def _draw_box(self, painter: QPainter, box: QRectF, text: str, ink_name: str) -> None:
        painter.setPen(ink(ink_name, 0.6))
        painter.setBrush(ink(ink_name, 0.12))
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(colour(Role.Text))
        metrics = painter.fontMetrics()
        fitted = metrics.elidedText(text, Qt.TextElideMode.ElideLeft, int(box.width()))
        line = QRectF(box.left(), box.top(), box.width(), 1.5 * em())
        painter.drawText(line, Align.AlignCenter, fitted)
