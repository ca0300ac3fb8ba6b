"""Timing, and a row of the report."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from bigram_gui.core.progress import finish
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.reading import ReadOptions, open_source
from bigram_gui.files.lists.loading import load

T = TypeVar("T")


@dataclass(frozen=True)
class Row:
    work: str
    measured: str
    aim: str = ""
    met: bool = True

    def __str__(self) -> str:
        return f"| {self.work} | {self.measured} | {self.aim}{'' if self.met else ': **missed**'} |"


def timed(work: Callable[[], T], runs: int = 1) -> tuple[float, T]:
    """The median of the seconds, and the last result."""
    seconds = []
    for _ in range(runs):
        started = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds), result


def faster(work: str, ours: float, theirs: float, aim: float) -> Row:
    measured = f"{theirs / ours:.{0 if aim > 9 else 1}f} × ({ours:.3g} s against {theirs:.3g} s)"
    return Row(work, measured, f"{aim} ×", theirs / ours >= aim)


def read(*paths: Path) -> Dataset:
    source, *held_out = map(open_source, paths)
    return finish(load(source, ReadOptions(), *held_out))[0]


def split_files(folder: Path) -> list[Path]:
    return [folder / f"{part}.txt" for part in ("train", "val", "test")]


def in_fresh_process(module: str, *arguments: object) -> Any:
    """The JSON that a module prints."""
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, "-m", module, *map(str, arguments)]
        output = subprocess.check_output(command, env=os.environ | {"BIGRAM_LAB_HOME": home})
    return json.loads(output)


def peak_megabytes() -> float:
    """Linux only. getrusage would start from the peak of the parent process."""
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6
