"""A network's traced graph as a picture, whose blocks fold and whose nodes can be chosen."""

from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QFontMetricsF,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPen,
    QShowEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QGridLayout, QMenu, QScrollArea, QWidget

from bigram_gui.core.views.graph import EXITS, Graph, Node
from bigram_gui.core.views.graph_layout import HEIGHT, TITLE, GraphLayout, Point, Rect, lay_out
from bigram_gui.ui.charts.pictures import WRAPPED, Picture
from bigram_gui.ui.widgets.controls import small_button
from bigram_gui.ui.widgets.layout import row, scrolling, soon
from bigram_gui.ui.widgets.theme import LEFT, Align, Role, colour, em, ink, scaled

_TIP = (
    "The graph shows what the network computes, from top to bottom. A blue box has weights, and "
    "says how many. In a shape, B is the number of words in a batch, and T the number of positions "
    "in a word. Arrow keys choose a box, Enter folds or unfolds a block, and + and − zoom."
)
_SPACE, _ZOOM_STEP, _SMALLEST_FIT, _LARGEST_FIT = 0.36, 1.25, 0.8, 1.2
_UNCLIPPED = LEFT | Qt.TextFlag.TextDontClip
Key = Qt.Key


class Diagram(Picture):
    """Draws a graph. It belongs in a DiagramPane, which scrolls it."""

    chosen = Signal(str)  # the key of a node or a group

    def __init__(self) -> None:
        super().__init__("The graph", _TIP)
        self.graph, self.places = Graph((), {}, 0), GraphLayout({}, {}, {}, {}, (0, 0, 1, 1))
        self.nodes: dict[str, Node] = {}  # those in view, folded groups among them
        self.with_gradient: set[str] = set()  # those of them that depend on weights
        self.opened: set[str] = set()
        self._opened_in_passing: set[str] = set()
        self.selected, self.is_back, self._pressed = "", False, ""
        self.zoom = 0.0  # 0 fits it to its pane
        self._revealing = soon(self, self._reveal)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_graph(self, graph: Graph) -> None:
        if graph == self.graph:
            return
        if any("@" not in key for key in graph.groups.keys() ^ self.graph.groups.keys()):
            self.opened = graph.first_opened()  # another network, and not just another word
        self.graph = graph
        self.set_title(f"Graph, {graph.parameters:,} parameters")
        self._lay_out()

    def select(self, key: str, *, is_back: bool = False) -> None:
        """Mark a node or a group. What hides it is unfolded, until the mark moves on."""
        if (key, is_back) == (self.selected, self.is_back) and key in self.nodes:
            return
        self.selected, self.is_back = key, is_back
        kept = self.opened - self._opened_in_passing
        self._opened_in_passing = {*self._around(key)} - kept
        if (opened := kept | self._opened_in_passing) != self.opened:
            self.opened = opened
            self._lay_out()
        self.setAccessibleDescription(self.nodes[key].describe() if key in self.nodes else _TIP)
        self._revealing.start()
        self.update()

    def toggle(self, key: str) -> None:
        """Fold or unfold a group. Given a node, fold the group that it lies in."""
        if group := key if key in self.graph.groups else "".join(self._around(key)[-1:]):
            self.opened ^= {group}
            self._opened_in_passing.clear()
            self._lay_out()
            self._choose(group)

    def open_blocks(self, is_open: bool) -> None:
        self.opened = set(self.graph.groups) if is_open else set()
        self._opened_in_passing.clear()
        self._lay_out()

    def zoom_by(self, factor: float) -> None:
        """0 fits the picture to its pane again."""
        self.zoom = factor and min(max(self._scale() * factor, 0.3), 3.0)
        self.updateGeometry()
        self._revealing.start()
        self.update()

    def rect_of(self, key: str) -> QRectF:
        """Of a box, or of an open group's title."""
        left, top, right, bottom = self.places.boxes.get(key) or self.places.frames[key]
        if key in self.places.frames:
            left, bottom = right - self._width(self._title(key)), top + TITLE
        return self._to_widget().mapRect(_in_pixels((left, top, right, bottom)))

    def minimumSizeHint(self) -> QSize:
        size = _in_pixels(self.places.bounds).size() * (self.zoom or _SMALLEST_FIT)
        return (size + (self.size().toSizeF() - self.body().size())).toSize()

    def body(self) -> QRectF:
        """Below the graph's caveat, if it has one."""
        area, metrics = super().body(), QFontMetricsF(self.small_font())
        caveat = metrics.boundingRect(area, WRAPPED, self.graph.caveat).height() + 6
        return area.adjusted(0, caveat if self.graph.caveat else 0, 0, 0)

    def image(self, credit: str) -> QImage:
        return Picture.image(self.trimmed(), credit)

    def svg(self, credit: str) -> bytes:
        return Picture.svg(self.trimmed(), credit)

    def trimmed(self) -> "Diagram":
        """A copy that is just as large as its graph, whatever the size of the pane."""
        copy = Diagram()
        copy.graph, copy.nodes, copy.places = self.graph, self.nodes, self.places
        copy.title, copy.opened, copy.zoom = self.title, self.opened, 1.0
        title = QFontMetricsF(scaled(self.font(), 1, bold=True)).horizontalAdvance(self.title)
        copy.setFixedWidth(max(copy.minimumSizeHint().width(), round(title) + 2 * em()))
        copy.setFixedHeight(copy.minimumSizeHint().height())
        return copy

    def _around(self, key: str) -> tuple[str, ...]:
        known = self.graph.groups.get(key) or next(iter(self.graph.members(key)), None)
        return known.groups if known else ()

    def _words(self, node: Node) -> list[tuple[str, str]]:
        """A box's texts, each with its ink. Within a block's frame, a name omits the block's."""
        name, count = node.name, f"{node.parameters:,}" if node.weights else ""
        for group in reversed(node.groups):
            name = name.removeprefix(f"{self.graph.groups[group].name}.")
        is_said = node.kind.lower() in (name.split(" ")[0], "input", "sequential")
        kind = "" if is_said else node.kind
        if node.key in self.graph.groups:
            mark = "▾" if node.key in self.opened else "▸"
            count *= "@" not in node.key  # a loop's steps share their weights
            words = [(mark, "grey"), (name, "text"), (kind, "grey")]
        elif node.is_named:
            words = [(kind, "grey"), (name, "text")]
        else:
            words = [(node.kind, "text")]
        return [word for word in [*words, (count, "blue")] if word[0]]

    def _title(self, group: str) -> list[tuple[str, str]]:
        return self._words(self.graph.groups[group])

    def _width(self, words: list[tuple[str, str]]) -> float:
        advance = QFontMetricsF(self.small_font()).horizontalAdvance
        return sum(advance(text) / em() + _SPACE for text, _ in words) + _SPACE

    def _lay_out(self) -> None:
        nodes = self.graph.folded(self.opened)
        self.nodes = {node.key: node for node in nodes}
        self.with_gradient = set()
        for node in nodes:
            has_weights_above = node.weights or self.with_gradient.intersection(node.inputs)
            if has_weights_above and node.kind not in ("detach", *EXITS):
                self.with_gradient.add(node.key)
        widths = {key: self._width(self._title(key)) for key in self.graph.groups}
        widths |= {node.shape: self._width([(node.shape, "")]) - 2 * _SPACE for node in nodes}
        widths |= {node.key: max(HEIGHT, self._width(self._words(node))) for node in nodes}
        self.places = lay_out(nodes, widths)
        self.updateGeometry()
        self.update()

    def _scale(self) -> float:
        whole, room = _in_pixels(self.places.bounds), self.body()
        fit = min(room.width() / whole.width(), room.height() / whole.height(), _LARGEST_FIT)
        return self.zoom or fit

    def _to_widget(self) -> QTransform:
        whole, room, scale = _in_pixels(self.places.bounds), self.body(), self._scale()
        across, down = room.center().x() - scale * whole.center().x(), room.top()
        return QTransform(scale, 0, 0, scale, across, down - scale * whole.top())

    def draw(self, painter: QPainter, area: QRectF) -> None:
        painter.save()
        painter.setFont(self.small_font())
        painter.setPen(ink("orange"))
        painter.drawText(super().body(), WRAPPED, self.graph.caveat)
        painter.setTransform(self._to_widget(), combine=True)
        selected = "" if self.exporting else self.selected
        strong = QPen(ink("orange") if self.is_back else ink("blue"), 2)
        for key, frame in self.places.frames.items():
            painter.setPen(strong if key == selected else QPen(ink("grey", 0.35)))
            painter.setBrush(ink("grey", 0.05))
            painter.drawRoundedRect(_in_pixels(frame), 7, 7)
        for edge, points in sorted(self.places.arrows.items(), key=lambda a: selected in a[0]):
            is_near = selected in edge and (edge[0] in self.with_gradient or not self.is_back)
            pen = QPen(strong.color(), 1.7) if is_near else QPen(ink("grey").lighter(115), 1.1)
            _draw_arrow(painter, points[::-1] if is_near and self.is_back else points, pen)
        for key, (_, top, right, _) in self.places.frames.items():
            words = self._title(key)  # on a tab in the frame's corner, which arrows pass behind
            rect = _in_pixels((right - self._width(words), top, right, top + TITLE))
            painter.setPen(ink("grey", 0.35))
            painter.setBrush(colour(Role.Base))
            painter.drawRoundedRect(rect, 5, 5)
            self._write(painter, rect, words)
        painter.setPen(ink("grey"))
        for key, (left, top) in self.places.shapes.items():
            line = _in_pixels((left, top, left + 20, top + TITLE))
            painter.drawText(line, _UNCLIPPED, self.nodes[key].shape)
        for key, box in self.places.boxes.items():
            node, rect = self.nodes[key], _in_pixels(box)
            is_sign = bool({*node.kind} & {*"+−×÷^@"})
            tint = "blue" if node.weights else "green" if is_sign else "grey"
            if node.kind in EXITS:
                tint = "orange"
            radius = rect.height() / 2 if is_sign else 4
            painter.setPen(strong if key == selected else QPen(ink(tint, 0.65)))
            for brush in (colour(Role.Base), ink(tint, 0.13)):
                painter.setBrush(brush)
                painter.drawRoundedRect(rect, radius, radius)
            words = self._words(node)
            rect.setLeft(rect.center().x() - self._width(words) * em() / 2)
            self._write(painter, rect, words)
        painter.restore()

    def _write(self, painter: QPainter, line: QRectF, words: list[tuple[str, str]]) -> None:
        for word in words:
            painter.setPen(colour(Role.Text) if word[1] == "text" else ink(word[1]))
            painter.drawText(line.translated(_SPACE * em(), 0), _UNCLIPPED, word[0])
            line.translate((self._width([word]) - _SPACE) * em(), 0)

    def _key_at(self, point: QPointF) -> str:
        keys = [*self.places.boxes, *self.places.frames]
        return next((key for key in keys if self.rect_of(key).contains(point)), "")

    def tip_at(self, point: QPointF) -> str:
        if not (node := self.nodes.get(self._key_at(point))):
            return ""
        is_group = node.key in self.graph.groups
        return f"{node.describe()}\n{'Double-click to unfold it.' if is_group else node.code}"

    def _choose(self, key: str) -> None:
        self.select(key)
        self.chosen.emit(key)

    def _reveal(self) -> None:
        area = viewport.parentWidget() if (viewport := self.parentWidget()) else None
        if isinstance(area, QScrollArea) and self.selected in self.nodes | self.places.frames:
            middle = self.rect_of(self.selected).center().toPoint()
            area.ensureVisible(middle.x(), middle.y(), 5 * em(), 4 * em())

    def showEvent(self, event: QShowEvent) -> None:
        self.updateGeometry()  # a scroll area does not hear of it while it is hidden
        self._revealing.start()

    def fill_menu(self, menu: QMenu) -> None:
        if self.graph.groups:
            menu.addAction("Unfold all", lambda: self.open_blocks(True))
            menu.addAction("Fold all", lambda: self.open_blocks(False))
        super().fill_menu(menu)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if event.button() == Qt.MouseButton.LeftButton and (key := self._key_at(point)):
            is_on_mark = point.x() < self.rect_of(key).left() + 1.2 * em() * self._scale()
            self._pressed = "" if is_on_mark else key
            (self.toggle if is_on_mark and key in self.graph.groups else self._choose)(key)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._pressed in self.graph.groups and self._key_at(event.position()):
            self.toggle(self._pressed)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(_ZOOM_STEP ** (event.angleDelta().y() / 120))
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, order = Key(event.key()), [*self.nodes]
        moves = {Key.Key_Down: 1, Key.Key_Right: 1, Key.Key_Up: -1, Key.Key_Left: -1}
        zooms = {Key.Key_Plus: _ZOOM_STEP, Key.Key_Equal: _ZOOM_STEP, Key.Key_Minus: 1 / _ZOOM_STEP}
        if key in moves and order:
            inside = [k for k in order if self.selected in (k, *self.nodes[k].groups)] or order
            is_a_box = self.selected in order  # or else a frame, whose first box comes next
            place = order.index(inside[0]) + (moves[key] if is_a_box else min(moves[key], 0))
            self._choose(order[min(max(place, 0), len(order) - 1)])
        elif key in (Key.Key_Return, Key.Key_Enter, Key.Key_Space):
            self.toggle(self.selected)
        elif key in zooms or key == Key.Key_0:
            self.zoom_by(zooms.get(key, 0))
        else:
            super().keyPressEvent(event)


class DiagramPane(QWidget):
    """A diagram that scrolls, with its zoom buttons in a corner."""

    def __init__(self, diagram: Diagram) -> None:
        super().__init__()
        zoom = diagram.zoom_by
        self.smaller = small_button("−", "Zoom out", "Zoom out.", lambda: zoom(1 / _ZOOM_STEP))
        self.larger = small_button("+", "Zoom in", "Zoom in.", lambda: zoom(_ZOOM_STEP))
        self.fit = small_button("Fit", "Fit", "Fit the graph to its pane.", lambda: zoom(0))
        diagram.tools = (self.smaller, self.larger, self.fit)
        buttons, layers = row(*diagram.tools, gap=2), QGridLayout(self)
        buttons.setContentsMargins(0, 4, em() + 2, 0)
        layers.setContentsMargins(0, 0, 0, 0)
        layers.addWidget(area := scrolling(diagram), 0, 0)
        layers.addLayout(buttons, 0, 0, Align.AlignTop | Align.AlignRight)
        area.lower()


def _in_pixels(rect: Rect) -> QRectF:
    return QRectF(QPointF(*rect[:2]) * em(), QPointF(*rect[2:]) * em())


def _draw_arrow(painter: QPainter, points: list[Point], pen: QPen) -> None:
    """With rounded corners."""
    corners = [QPointF(*point) * em() for point in points]
    path, legs = QPainterPath(corners[0]), [QLineF(*ends) for ends in pairwise(corners)]
    for before, after in pairwise(legs):
        radius = min(5.0, before.length() / 2, after.length() / 2)
        path.lineTo(before.pointAt(1 - radius / before.length()))
        path.quadTo(before.p2(), after.pointAt(radius / after.length()))
    path.lineTo(tip := corners[-1])
    painter.strokePath(path, pen)
    head = QPainterPath(tip)
    for turn in (145, -145):
        head.lineTo(tip + QLineF.fromPolar(5, legs[-1].angle() + turn).p2())
    painter.fillPath(head, pen.color())
