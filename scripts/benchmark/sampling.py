"""A very rare filter, as a whole command."""

import io
import json
import time
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout

from bigram_gui.cli.main import main
from scripts.benchmark.measure import Row, in_fresh_process, peak_megabytes

_RARE = "sample --json --model kneser-ney --ends-with thorpe --min-length 8 --max-length 12"


def rows() -> Iterator[Row]:
    printed, seconds, megabytes = in_fresh_process(__name__)
    assert len(printed["words"]) == 20
    yield Row(
        "20 names through a filter that 1 draw in a billion meets, as a command",
        f"{seconds:.1f} s, {megabytes:.0f} MB (1 draw in {1 / printed['chance']:.3g})",
        "2 s, 500 MB",
        seconds <= 2 and megabytes < 500 and printed["chance"] < 1e-9,
    )


if __name__ == "__main__":
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()):
        main(_RARE.split())
    print(json.dumps([json.loads(output.getvalue()), time.process_time(), peak_megabytes()]))
