"""Millions of words. Each size is loaded in a process of its own, to see its peak memory."""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bigram_gui.paths import DATA
from scripts.benchmark.measure import Row, in_fresh_process, peak_megabytes, read, timed


def rows() -> Iterator[Row]:
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for copies in (10, 100):
            path = Path(folder, "names.txt")
            path.write_bytes((DATA / "names.txt").read_bytes() * copies)
            results.append(in_fresh_process(__name__, path))
    (short, _), (long, peak) = results
    measured = f"{long / short:.1f} × ({long:.2f} s against {short:.2f} s)"
    yield Row("Load 100 copies of the names, against 10", measured, "12 ×", long / short <= 12)
    yield Row("Peak memory for those 3.2 million words", f"{peak:.0f} MB", "1 GB", peak < 1000)


if __name__ == "__main__":
    seconds, _ = timed(lambda: read(Path(sys.argv[1])).facts(), runs=3)
    print(json.dumps([seconds, peak_megabytes()]))
