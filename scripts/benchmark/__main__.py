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
    parser.add_argument("--split", type=Path, default=_OUTSIDE_DATA / "split", metavar="FOLDER")
    parser.add_argument("--large-alphabet", type=Path, metavar="FILE")
    parser.add_argument(
        "--short-lists", type=Path, default=_OUTSIDE_DATA / "short", metavar="FOLDER"
    )
    parser.add_argument("--ratings", type=Path, default=_OUTSIDE_DATA / "ratings", metavar="FOLDER")
    parser.add_argument(
        "--dictionaries", type=Path, default=Path("/usr/share/dict"), metavar="FOLDER"
    )
    parser.add_argument("--against", type=Path, metavar="FOLDER", help="another checkout")
    parser.set_defaults(large_alphabet=_OUTSIDE_DATA / "lists" / "chinese_idioms.txt")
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
