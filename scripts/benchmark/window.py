"""The real window, each time in a fresh process: how soon it paints, and how long it stalls."""

import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from bigram_gui.paths import DATA
from scripts.benchmark.measure import Row, in_fresh_process, timed
from scripts.bundle import FOLDER, megabytes

_PROBES = "scripts.benchmark.probes"


def _seconds_to_paint() -> float:
    started = time.time()
    painted: float = in_fresh_process("scripts.benchmark.first_paint")
    return painted - started


def _seconds_to_import_torch() -> float:
    command = [sys.executable, "-c", "import os, torch; os._exit(0)"]
    return timed(lambda: subprocess.run(command, check=True))[0]


def _seconds_to_open(program: Path) -> float:
    find = ["xdotool", "search", "--onlyvisible", "--name", "US names 2018"]
    with tempfile.TemporaryDirectory() as home:
        started = time.perf_counter()
        with subprocess.Popen([program], env=os.environ | {"BIGRAM_LAB_HOME": home}) as app:
            while app.poll() is None and not subprocess.run(find, capture_output=True).stdout:
                time.sleep(0.01)
            assert app.poll() is None
            app.kill()
            return time.perf_counter() - started


def rows(large_alphabet: Path) -> Iterator[Row]:
    compileall.compile_dir(DATA.parent / "bigram_gui", quiet=1)  # as pip has done for torch
    in_turns = [(_seconds_to_paint(), _seconds_to_import_torch()) for _ in range(9)]
    paint, torch = map(statistics.median, zip(*in_turns, strict=True))
    measured = f"{paint / torch:.2f} × ({paint:.2f} s against {torch:.2f} s)"
    yield Row(
        "First paint with data, against importing torch", measured, "0.48 ×", paint <= 0.48 * torch
    )
    if (bundled := FOLDER / "bigram-gui").exists() and shutil.which("xdotool"):
        opens = statistics.median(_seconds_to_open(bundled) for _ in range(5))
        measured = f"{opens / torch:.2f} × ({opens:.2f} s against {torch:.2f} s)"
        yield Row("The bundle's window, against importing torch", measured, "1 ×", opens < torch)
        size = megabytes(FOLDER)
        yield Row("The bundle, unpacked", f"{size:.0f} MB", "700 MB", size <= 700)
    for work, stall in in_fresh_process(_PROBES, "stalls").items():
        yield Row(f"Longest stall while {work}", f"{stall:.0f} ms", "33 ms", stall <= 33)
    seconds = statistics.median(in_fresh_process(_PROBES, "pasting") for _ in range(3))
    yield Row(
        "From pasting 40 names to seeing 50 new ones", f"{seconds:.1f} s", "2 s", seconds <= 2
    )
    if large_alphabet.exists():
        tokens, peak = in_fresh_process(_PROBES, "memory", large_alphabet)
        work = f"Peak memory of the window, over every page, with {tokens:,} tokens"
        yield Row(work, f"{peak:.0f} MB", "500 MB", peak <= 500)
