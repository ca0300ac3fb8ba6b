"""Garbage collection on the window's thread alone."""

import gc
import sys

from PySide6.QtCore import QTimer

_INTERVAL_MS = 100  # often, so that no pass has much to walk


class Collector:
    """Collects garbage on the window's thread. Python's own could destroy Qt objects elsewhere."""

    def __init__(self) -> None:
        gc.disable()
        self._modules = 0
        self.timer = QTimer(interval=_INTERVAL_MS)
        self.timer.timeout.connect(self.check)
        self.timer.start()

    def check(self) -> None:
        """Collect the generations that Python would have collected by now."""
        if len(sys.modules) != self._modules:
            # Set aside what imports leave behind: a walk over torch's objects stalls the window.
            self._modules = len(sys.modules)
            gc.freeze()
        counts, thresholds = gc.get_count(), gc.get_threshold()
        for generation in range(3):
            if counts[generation] <= thresholds[generation]:
                break
            gc.collect(generation)
