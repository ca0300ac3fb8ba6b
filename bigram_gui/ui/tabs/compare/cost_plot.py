"""Every model's loss against what it costs: its parameters, or its time."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Signal

from bigram_gui.kinds.recipe import Fitted
from bigram_gui.ui.charts.canvas import DOT, Curve
from bigram_gui.ui.charts.plots import Plot, run_ink
from bigram_gui.ui.widgets.theme import em

COSTS = {"parameters": "parameters", "time": "time"}  # their labels, by key
_TIP = "Each dot is a model. Lower is better, and further left is smaller or quicker."
_LEAST_SECONDS = 0.001  # a log axis has no place for 0


class CostPlot(Plot):
    """One labelled dot for each ranked model."""

    model_picked = Signal(str)  # its id

    def __init__(self) -> None:
        super().__init__("Loss against parameters", _TIP, "parameters", "validation NLL")
        self._ids: dict[Curve, list[str]] = {}
        self.subject = "Every model"
        self.log_x.setChecked(True)
        self.canvas.box.sigResized.connect(self.redraw)  # its names are placed by pixels
        self.picked.connect(lambda curve, index: self.model_picked.emit(self._ids[curve][index]))

    def show_models(self, models: Sequence[Fitted], cost: str) -> None:
        def x_of(fitted: Fitted) -> float:
            seconds = max(fitted.seconds, _LEAST_SECONDS)
            return fitted.model.parameters if cost == "parameters" else seconds

        self._ids = {}
        for fitted in models:
            ink = run_ink(fitted.colour) if fitted.trained else "grey"
            x, y = [x_of(fitted)], [fitted.nll_per_letter]
            dot = Curve("", x, y, ink, line=False, dots=1.6 * DOT, labels=[fitted.name])
            self._ids[dot] = [fitted.id]
        self.set_title(f"Loss against {cost}")
        has_merges = any(fitted.dataset.vocabulary.merges for fitted in models)
        loss = "NLL per letter" if has_merges else "validation NLL"
        self.names = "seconds to fit" if cost == "time" else cost, loss
        losses = [y for curve in self._ids for y in curve.y if np.isfinite(y)] or [0]
        room = 0.1 * float(np.ptp(losses))  # for a dot, and above it a name
        self.show_curves([*self._ids], y_range=(min(losses) - room / 2, max(losses) + 1.5 * room))

    def redraw(self) -> None:
        """With each name next to its dot, where it covers no dot and no better model's name."""
        super().redraw()
        canvas, names, taken = self.canvas, [], list[QRectF]()
        area = canvas.box.sceneBoundingRect()
        dots = [
            (y, name, QPointF(*canvas.pixels(x, y)[0]))
            for curve in self._shown()
            for x, y, name in zip(curve.x, curve.y, curve.labels, strict=True)
        ]
        for _, name, dot in sorted(dots, key=lambda each: each[0]):
            box = QRectF(0, 0, self.fontMetrics().horizontalAdvance(name) + 10, em())
            across, up = box.width() / 2 + 4, 0.8 * em()
            for shift in ((0, -up), (across, 0), (-across, 0), (0, up)):
                box.moveCenter(dot + QPointF(*shift))
                box.moveLeft(max(area.left(), min(box.left(), area.right() - box.width())))
                covers = any(map(box.intersects, taken)) or any(box.contains(d) for *_, d in dots)
                if area.contains(dot) and box.top() >= area.top() and not covers:
                    taken.append(box)
                    names.append(name)
                    break
        places = [canvas.box.mapSceneToView(box.center()) for box in taken]
        xs, ys = [place.x() for place in places], [place.y() for place in places]
        canvas.write(Curve("", xs, ys, "grey", labels=names))
