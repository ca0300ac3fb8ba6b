"""Install what Bigram Lab needs into .venv, then run it. Uses the standard library alone.

python scripts/run.py [FILE]         open the app
python scripts/run.py bigram ARGS    the command line
python scripts/run.py test [ARGS]    the tests
python scripts/run.py check          ruff, mypy and the import contracts
python scripts/run.py benchmark      the figures of docs/benchmarks.md
python scripts/run.py screenshots    the pictures and the animation in docs/
python scripts/run.py doc-tables     the tables of options in docs/
python scripts/run.py wheel-test     install a wheel outside the checkout, and use it
python scripts/run.py bundle         the desktop bundle, in dist/
python scripts/run.py bundle-test    use that bundle with no Python in sight (Linux)
"""

from __future__ import annotations  # so that an old Python gets as far as being told so

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PINS = ROOT / "scripts" / "pins.txt"
CPU_TORCH_INDEX = "https://download.pytorch.org/whl/cpu"
OLDEST, NEWEST = (3, 11), (3, 14)  # the Pythons that the pins have wheels for

_XCB = ("cursor0", "icccm4", "image0", "keysyms1", "randr0", "render-util0", "shape0", "xkb1")
QT_PACKAGES = (
    *("libegl1", "libgl1", "libdbus-1-3", "libfontconfig1", "libglib2.0-0", "libx11-xcb1"),
    *("libxkbcommon-x11-0", "fonts-dejavu-core", *(f"libxcb-{name}" for name in _XCB)),
)

WITHOUT_TORCH = """PyTorch is not installed, so networks cannot be trained. All the rest works.
docs/install.md lists the systems that have it. To try again, delete .venv."""
LONG_PATHS = """
If a file was not found, PyTorch's paths are too long for this folder. Move Bigram Lab to a short
one, such as C:\\bigram-lab, or turn on long paths in Windows."""


class Task(NamedTuple):
    commands: list[list[str]]  # arguments to Python; the user's are added to the last
    extra: str = ""
    debian: tuple[str, ...] = ()
    in_root: bool = True
    by_default: tuple[str, ...] = ()  # where the user gives no arguments


APP = Task([["-m", "bigram_gui.ui"]], debian=QT_PACKAGES, in_root=False)
_SCREEN = (*QT_PACKAGES, "xvfb")
_LINT_IMPORTS = "from importlinter.cli import lint_imports_command as lint; lint()"
TASKS = {
    "bigram": Task([["-m", "bigram_gui.cli"]], in_root=False),
    "test": Task(
        [["-m", "pytest"]],
        "test",
        (*_SCREEN, "desktop-file-utils", "libgtk-3-0", "openbox", "xdotool"),
        by_default=("-n", "3", "--dist", "worksteal"),  # the window's tests often wait
    ),
    "check": Task(
        [
            ["-m", "ruff", "check", "."],
            ["-m", "ruff", "format", "--check", "."],
            ["-m", "mypy"],
            ["-c", _LINT_IMPORTS],
        ],
        "test",
    ),
    "benchmark": Task([["-m", "scripts.benchmark"]], "benchmark", (*_SCREEN, "xdotool")),
    "screenshots": Task(
        [["-m", "scripts.screenshots"], ["-m", "scripts.animation"]], "test", _SCREEN
    ),
    "doc-tables": Task([["-m", "scripts.doc_tables"]]),
    "wheel-test": Task([["-m", "pytest", "tests/installs/check_wheel.py"]], "test", _SCREEN),
    "bundle": Task([["-m", "scripts.bundle"]], "bundle", (*QT_PACKAGES, "binutils")),
    "bundle-test": Task(
        [["-m", "pytest", "tests/installs/check_bundle.py"]],
        "test",
        (*_SCREEN, "bubblewrap", "openbox", "xclip", "xdotool"),
    ),
}


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def succeeds(command: Sequence[str | Path]) -> bool:
    """Standard output is kept for the task's own results."""
    return subprocess.run(command, stdout=sys.stderr, check=False).returncode == 0


def missing_debian_packages(wanted: Sequence[str]) -> list[str]:
    if not (wanted and shutil.which("dpkg-query") and shutil.which("apt-get")):
        return []
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package}\\n"]
    lines = subprocess.run(query, capture_output=True, text=True, check=False).stdout.splitlines()
    # Newer releases add "t64" to some names, and still install them by the old ones.
    present = {
        line.split()[1].removesuffix("t64") for line in lines if line.startswith("installed")
    }
    return [name for name in wanted if name not in present]


def install_debian_packages(wanted: Sequence[str]) -> None:
    missing = missing_debian_packages(wanted)
    if not missing:
        return
    if subprocess.getoutput("id -u") == "0":
        apt = ["apt-get"]
    elif subprocess.getstatusoutput("sudo -n true")[0] == 0:
        apt = ["sudo", "-n", "apt-get"]
    else:
        apt = []
    if apt:
        succeeds([*apt, "update", "-qq"])  # one dead source need not stop the install
    if not (apt and succeeds([*apt, "install", "-y", "-qq", "--no-install-recommends", *missing])):
        say(f"System packages are missing. Run:\n  sudo apt-get install {' '.join(missing)}")


def install_python_packages(extra: str) -> None:
    """A stamp for each extra records what was installed, so that a second run does nothing."""
    recipe = PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    digest = hashlib.sha256(recipe).hexdigest()[:16]
    if PYTHON.exists() and any(ENVIRONMENT.glob(f"installed-{digest}-{extra or '*'}")):
        return
    say("Installing into .venv. The first time, this takes a few minutes.")
    is_new, installed = not PYTHON.exists(), False
    try:
        if is_new:
            make_environment()
            prefer_cpu_torch()
        installed = pip_install("-e", f"{ROOT}[{extra}]" if extra else str(ROOT))
        if not (installed or extra):  # the tests and the bundle are nothing without PyTorch
            installed = install_without_torch()
    finally:
        if is_new and not installed:  # or the next run would build on it, whatever its Python
            shutil.rmtree(ENVIRONMENT, ignore_errors=True)
    if not installed:
        retry = "Run this again to retry." if is_new else "Retry, or delete .venv to start afresh."
        sys.exit(f"The install failed, for the reason above. {retry} See docs/install.md.")
    if not has_torch():
        say(WITHOUT_TORCH + (LONG_PATHS if os.name == "nt" else ""))
    (ENVIRONMENT / f"installed-{digest}-{extra or 'app'}").touch()


def make_environment() -> None:
    try:
        venv.create(ENVIRONMENT, with_pip=True, clear=True, symlinks=os.name != "nt")
    except (subprocess.CalledProcessError, SystemExit):
        sys.exit("Python cannot make an environment. Run:\n  sudo apt-get install python3-venv")


def pip_install(*arguments: str) -> bool:
    pip = ["-m", "pip", "install", "-q", "--disable-pip-version-check"]
    return succeeds([PYTHON, *pip, "-c", PINS, *arguments])


def prefer_cpu_torch() -> None:
    """On Linux, the usual PyTorch brings gigabytes of CUDA that the app never uses."""
    if sys.platform != "linux":
        return
    if pip_has_sources():
        say("PyTorch comes from pip's own sources. It is far larger if that is a CUDA build.")
        return
    quick = ("--retries", "1", "--timeout", "20")
    # Nothing else comes from that index: the install that follows fetches what torch needs.
    if not pip_install("--no-deps", *quick, "--index-url", CPU_TORCH_INDEX, "torch"):
        say("PyTorch's CPU build could not be had, so the usual one follows. It is far larger.")


def pip_has_sources() -> bool:
    """Whoever has told pip where packages come from means it. An extra index replaces none."""
    ask = [str(PYTHON), "-m", "pip", "config", "list"]
    settings = subprocess.run(ask, capture_output=True, check=False).stdout
    return any(name in settings for name in (b".index-url=", b".find-links=", b".no-index="))


def install_without_torch() -> bool:
    import tomllib  # noqa: PLC0415 - an old Python has none

    say("Trying again without PyTorch.")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    others = [name for name in project["dependencies"] if not name.startswith("torch")]
    return pip_install(*others) and pip_install("--no-deps", "-e", str(ROOT))


def has_torch() -> bool:
    """Asks for its record, which an install that broke off has not written."""
    ask = [str(PYTHON), "-m", "pip", "show", "torch"]
    return subprocess.run(ask, capture_output=True, check=False).returncode == 0


def require_a_known_python() -> None:
    if not OLDEST <= sys.version_info[:2] <= NEWEST:
        oldest, newest, this = (f"{v[0]}.{v[1]}" for v in (OLDEST, NEWEST, sys.version_info))
        sys.exit(
            f"Bigram Lab needs Python {oldest} to {newest}, and this is {this}. "
            "Install one of those from python.org, and run this script with it."
        )


def main(arguments: list[str]) -> int:
    require_a_known_python()
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    task = TASKS[arguments.pop(0)] if arguments and arguments[0] in TASKS else APP
    install_debian_packages(task.debian)
    install_python_packages(task.extra)
    *first, last = task.commands
    folder = ROOT if task.in_root else None
    return max(
        abs(subprocess.call([PYTHON, *command], cwd=folder))
        for command in (*first, [*last, *(arguments or task.by_default)])
    )


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
