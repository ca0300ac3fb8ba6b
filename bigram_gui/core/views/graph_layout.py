"""Where a graph's boxes and arrows go: the longest path straight down, and the rest beside it.

Lengths are in lines of text. An open group has rows of its own, so its frame holds no other node.
"""

from dataclasses import dataclass
from itertools import groupby

from bigram_gui.core.views.graph import Node

HEIGHT, TITLE = 1.05, 0.85  # of a box, and of a line of text without one
_TRACK, _MARGIN, _CLEARANCE = 0.28, 0.3, 0.6
_MOST_ROOMY_ROWS = 17
Point = tuple[float, float]
Edge = tuple[str, str]  # the keys of a source and of its reader
Rect = tuple[float, float, float, float]  # left, top, right, bottom


@dataclass(frozen=True)
class GraphLayout:
    """The place of everything in a picture of a graph, by key."""

    boxes: dict[str, Rect]
    frames: dict[str, Rect]  # of the open groups, the outer ones first
    arrows: dict[Edge, list[Point]]  # the corners, from a source to its reader
    shapes: dict[str, Point]  # the top left of a node's shape, where that differs from its inputs'
    bounds: Rect


def lay_out(nodes: list[Node], widths: dict[str, float]) -> GraphLayout:
    """Place a graph. `widths` has those of the nodes, their shapes, and the groups' titles."""
    by_key, rows = {node.key: node for node in nodes}, _rows(nodes)
    row_of = {node.key: index for index, row in enumerate(rows) for node in row}
    # A new shape stands beside its box, or below it if the box has neighbours.
    reshaping = [n for n in nodes if n.shape not in ("[]", *(by_key[k].shape for k in n.inputs))]
    beside = {n.key: widths[n.shape] + _MARGIN for n in reshaping if len(rows[row_of[n.key]]) == 1}
    below = {node.key for node in reshaping} - beside.keys()

    # Across: each box goes as near to its reader as it can, and each arrow finds a free lane.
    taken, x = _Taken(len(rows)), dict[str, float]()
    for node in _spine_first(nodes):
        key, half, row = node.key, widths[node.key] / 2, row_of[node.key]
        readers = [x[each.key] for each in nodes if key in each.inputs and each.key in x]
        x[key] = taken.nearest(range(row, row + 1), half, readers or [0.0])
        taken.add(range(row, row + 1), x[key] - half, x[key] + half + beside.get(key, 0))
    edges = [(source, node.key) for node in nodes for source in node.inputs]
    lanes: dict[Edge, float] = {}
    forks: list[list[str]] = [[] for _ in rows]  # the sources whose arrows run across below a row
    joins: list[list[float]] = [[] for _ in rows]  # the lanes that do so above it
    longest = {source: row_of[reader] - row_of[source] for source, reader in edges}
    joining: set[Edge] = set()
    for source, reader in sorted(edges, key=lambda edge: (longest[edge[0]], -row_of[edge[1]])):
        first, last, half = row_of[source], row_of[reader], widths[reader] / 2
        between, edge = range(first + 1, last), (source, reader)
        lane = taken.nearest(between, 0, [x[source], x[reader]], edge)
        if lane not in (x[source], x[reader]):  # join a lane on that side, rather than add one
            side = lane > x[reader]
            kin = [at for e, at in lanes.items() if _are_kin(e, edge) and (at > x[reader]) == side]
            lane = taken.nearest(between, 0, [*kin, lane], edge)
        is_over = abs(lane - x[reader]) <= half - _MARGIN
        if not is_over and not taken.claim_side(last, lane, x[reader], half):
            joining.add(edge)
            joins[last] += {lane} - {*joins[last]}
        if lane != x[source] and source not in forks[first]:
            forks[first].append(source)
        taken.add(between, lane, lane, edge)
        lanes[edge] = lane

    # Down: a gap grows by a track for each arrow that runs across in it.
    labels = [TITLE * any(node.key in below for node in row) for row in rows]
    under = [label + _TRACK * len(each) for label, each in zip(labels, forks, strict=True)]
    tops, bands = _heights(rows, [_TRACK * len(each) for each in joins], under)
    boxes = {
        key: (x[key] - widths[key] / 2, tops[row], x[key] + widths[key] / 2, tops[row] + HEIGHT)
        for key, row in row_of.items()
    }
    shapes = {key: (x[key] + _MARGIN, boxes[key][3]) for key in below}
    shapes |= {k: (boxes[k][2] + _MARGIN, boxes[k][1] + (HEIGHT - TITLE) / 2) for k in beside}
    arrows = {}
    for (source, reader), lane in lanes.items():
        first, last, (left, top, right, _) = row_of[source], row_of[reader], boxes[reader]
        points = [(x[source], boxes[source][3])]
        if lane != x[source]:
            y = boxes[source][3] + labels[first] + _TRACK * (1 + forks[first].index(source))
            points += [(x[source], y), (lane, y)]
        if (source, reader) in joining:
            y = top - 0.2 - _TRACK * (1 + joins[last].index(lane))
            end = min(max(lane, left + _MARGIN), right - _MARGIN)
            points += [(lane, y), (end, y), (end, top)]
        elif left < lane < right:
            points += [(lane, top)]
        else:
            points += [(lane, top + HEIGHT / 2), (left if lane < left else right, top + HEIGHT / 2)]
        arrows[source, reader] = [point for point, _ in groupby(points)]

    def reach(keys: list[str]) -> list[float]:
        sides = [side for key in keys for side in boxes[key][::2]]
        sides += [shapes[key][0] + widths[by_key[key].shape] for key in keys if key in shapes]
        return sides + [lane for (_, reader), lane in lanes.items() if reader in keys]

    frames: dict[str, Rect] = {}
    for group, (top, bottom) in sorted(bands.items(), key=lambda band: band[1][1] - band[1][0]):
        sides = reach([node.key for node in nodes if group in node.groups])
        sides += [s for f in frames.values() if top < f[1] and f[3] < bottom for s in f[::2]]
        right = max(*sides, widths[group])  # its title stands to the right of the spine
        frames[group] = min(sides) - _MARGIN, top, right + _MARGIN, bottom
    sides = reach([*by_key]) + [side for frame in frames.values() for side in frame[::2]]
    bounds = min(sides) - 0.1, -0.1, max(sides) + 0.1, tops[-1]
    return GraphLayout(boxes, dict(reversed(frames.items())), arrows, shapes, bounds)


def _rows(nodes: list[Node]) -> list[list[Node]]:
    """Within a run of one group, each node stands as low as its readers allow."""
    rows: list[list[Node]] = []
    for _, same_group in groupby(nodes, lambda node: node.groups):
        run, above = [*same_group], dict[str, int]()
        for node in reversed(run):
            height = above.setdefault(node.key, 0)
            above |= {key: max(above.get(key, 0), height + 1) for key in node.inputs}
        heights = sorted({above[node.key] for node in run}, reverse=True)
        rows += [[node for node in run if above[node.key] == height] for height in heights]
    return rows


def _heights(
    rows: list[list[Node]], over: list[float], under: list[float]
) -> tuple[list[float], dict[str, Point]]:
    """The top of each row and the bottom of all, and the top and bottom of each frame."""
    tops, bands, y = list[float](), dict[str, Point](), 0.0
    gap = 0.8 if len(rows) <= _MOST_ROOMY_ROWS else 0.42
    before: tuple[str, ...] = ()
    for row, above, below in zip([*rows, []], [*over, 0], [*under, 0], strict=True):
        groups = row[0].groups if row else ()
        for group in (each for each in reversed(before) if each not in groups):
            y += _MARGIN
            bands[group] = bands[group][0], y
        y += gap * bool(row and tops)
        for group in (each for each in groups if each not in before):
            bands[group], y = (y, y), y + TITLE + 0.15
        tops.append(y + above)
        y, before = y + above + HEIGHT + below, groups
    return tops, bands


def _spine_first(nodes: list[Node]) -> list[Node]:
    """The longest path to the output, and then the others from the bottom up."""
    paths: dict[str, tuple[str, ...]] = {}
    for node in nodes:
        paths[node.key] = (*max((paths[key] for key in node.inputs), key=len, default=()), node.key)
    spine = set(paths[nodes[-1].key])
    return sorted(nodes, key=lambda node: node.key in spine)[::-1]


def _are_kin(one: Edge | None, other: Edge | None) -> bool:
    """Arrows from one source can share a lane, and so can arrows to one reader."""
    return bool(one and other and (one[0] == other[0] or one[1] == other[1]))


class _Taken:
    """The stretches of each row that boxes and passing arrows have taken."""

    def __init__(self, rows: int) -> None:
        self._rows: list[list[tuple[float, float, Edge | None]]] = [[] for _ in range(rows)]
        self._sides: list[set[Point]] = [set() for _ in range(rows)]

    def add(self, rows: range, left: float, right: float, edge: Edge | None = None) -> None:
        for row in rows:
            self._rows[row].append((left, right, edge))

    def nearest(
        self, rows: range, half: float, wanted: list[float], edge: Edge | None = None
    ) -> float:
        """The middle of a free place: the first that is wanted, or else the nearest."""
        room = half + _CLEARANCE
        spans = {span for row in rows for span in self._rows[row] if not _are_kin(span[2], edge)}
        others = [at for left, right, _ in spans for at in (left - room, right + room)]
        # Where both sides are as near, a box goes to the right and an arrow to the left.
        others.sort(key=lambda at: (round(sum(abs(at - w) for w in wanted), 3), -at * half, at))
        return next(
            at
            for at in [*wanted, *others]
            if not any(left - room + 1e-6 < at < right + room - 1e-6 for left, right, _ in spans)
        )

    def claim_side(self, row: int, lane: float, middle: float, half: float) -> bool:
        """Take the way from a lane into the side of a box, if no box or other such way is in it."""
        low, high = (lane, middle - half) if lane < middle else (middle + half, lane)
        solid = [span[:2] for span in self._rows[row] if not span[2]]
        solid += self._sides[row] - {(low, high)}
        is_free = all(right <= low + 1e-6 or left >= high - 1e-6 for left, right in solid)
        if is_free := is_free and high - low >= _CLEARANCE / 2:
            self._sides[row].add((low, high))
        return is_free
