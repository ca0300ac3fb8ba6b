import gc
import weakref

from bigram_gui.ui.shell.collector import Collector


class Cycle:
    def __init__(self):
        self.me = self


def test_cycles_wait_for_the_windows_thread(qapp):
    collector = Collector()
    collector.timer.stop()
    collector.check()
    cycles = [weakref.ref(Cycle()) for _ in range(2 * gc.get_threshold()[0])]
    assert all(cycle() for cycle in cycles)
    collector.check()
    assert not any(cycle() for cycle in cycles)
