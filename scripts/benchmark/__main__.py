import os
import platform
from argparse import ArgumentParser
from pathlib import Path

from scripts.display import virtual_display

_PARTS = (
    "speed",
    "commands",
    "sampling",
    "names",
    "study",
    "reading",
    "scale",
    "window",
    "networks",
    "course",
    "quality",
)
_OUTSIDE_DATA = Path(__file__).resolve().parents[3] / "shared" / "data"


def main() -> None:
    parser = ArgumentParser("run.py benchmark", description="Print the figures as Markdown.")
    parser.add_argument("--only", choices=_PARTS, action="append", help="repeat it for several")
    for option, default, about in (
        ("--split", _OUTSIDE_DATA / "split", "a folder with train.txt, val.txt and test.txt"),
        ("--short-lists", _OUTSIDE_DATA / "short", "a folder of lists of names"),
        ("--ratings", _OUTSIDE_DATA / "ratings", "a folder with the rating studies"),
        ("--dictionaries", Path("/usr/share/dict"), "a folder with the judges' word lists"),
        ("--large-alphabet", _OUTSIDE_DATA / "lists" / "chinese_idioms.txt", "a word list"),
        ("--against", None, "another checkout, to run in turns with this one"),
    ):
        parser.add_argument(option, type=Path, default=default, metavar="PATH", help=about)
    args = parser.parse_args()

    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # read as NumPy loads
    from scripts.benchmark import (  # noqa: PLC0415
        commands,
        course,
        names,
        networks,
        quality,
        reading,
        sampling,
        scale,
        speed,
        study,
        window,
    )

    parts = {
        "speed": speed.rows(args.split),
        "commands": commands.rows(),
        "sampling": sampling.rows(),
        "names": names.rows(args.short_lists, args.against),
        "study": study.rows(args.dictionaries, args.ratings),
        "reading": reading.rows(),
        "scale": scale.rows(),
        "window": window.rows(args.large_alphabet),
        "networks": networks.rows(args.against),
        "course": course.rows(),
        "quality": quality.rows(args.split),
    }
    print(f"{platform.platform()}, Python {platform.python_version()}, {os.cpu_count()} cores\n")
    print("| Work | Measured | Aim |\n|---|---|---|")
    with virtual_display() as variables:
        os.environ.update(variables)
        for name in args.only or _PARTS:
            for row in parts[name]:
                print(row, flush=True)


main()
