"""A launcher for the app in the system's menu."""

import html
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import ModuleType

import platformdirs

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Progress, Task
from bigram_gui.files.atomic import make_folder, write_text
from bigram_gui.paths import RESOURCES

_NAME = "Bigram Lab"
_FREEDESKTOP = sys.platform not in ("win32", "darwin")


def add_shortcut() -> Task[Path]:
    """Put a launcher in the system's menu."""
    yield Progress("Adding the launcher")
    if not _FREEDESKTOP:
        return _add_native()
    entry, icon, mime = _linux_files()
    template = (RESOURCES / entry.name).read_text("utf-8")
    contents = {
        entry: template.replace("Exec=bigram-gui", f"Exec={' '.join(map(_quote, _command()))}"),
        icon: (RESOURCES / "icon.svg").read_text("utf-8"),
        mime: (RESOURCES / mime.name).read_text("utf-8"),
    }
    for path, text in contents.items():
        make_folder(path.parent)
        yield from write_text(path, [text])
    _refresh_linux_caches()
    return entry


def remove_shortcut() -> Task[Path | None]:
    """The launcher that was removed, if there was one."""
    yield Progress("Removing the launcher")
    paths = _linux_files() if _FREEDESKTOP else _native_files()
    present = [path for path in paths if path.exists()]
    for path in present:
        try:
            _delete(path)
        except OSError as error:
            raise BigramError(f"Cannot remove {path}: {error.strerror}.") from error
    if present and _FREEDESKTOP:
        _refresh_linux_caches()
    return present[0] if present else None


def _command() -> list[str]:
    python = Path(sys.executable)
    if getattr(sys, "frozen", False):
        return [str(python.with_stem("bigram-gui"))]
    windowless = python.with_name("pythonw.exe")
    return [str(windowless if windowless.exists() else python), "-m", "bigram_gui.ui"]


def _linux_files() -> list[Path]:
    share = platformdirs.user_data_path()
    return [
        share / "applications" / "bigram-lab.desktop",
        share / "icons" / "hicolor" / "scalable" / "apps" / "bigram-lab.svg",
        share / "mime" / "packages" / "bigram-lab.xml",
    ]


def _quote(argument: str) -> str:
    """The desktop entry specification escapes twice: as an argument, then as a string."""
    escaped = re.sub(r'(["`$\\])', r"\\\1", argument).replace("\\", "\\\\").replace("%", "%%")
    return f'"{escaped}"'


def _refresh_linux_caches() -> None:
    share = platformdirs.user_data_path()
    for tool, folder in (
        ("update-mime-database", "mime"),
        ("update-desktop-database", "applications"),
    ):
        if shutil.which(tool):
            subprocess.run([tool, share / folder], capture_output=True, check=False)


def _add_native() -> Path:
    program, *arguments = _command()
    if not arguments:
        raise BigramError("This copy is a bundled app, so pin or drag it to make a launcher.")
    windows = sys.platform == "win32"
    if not windows:  # pyshortcuts pastes it as it is into a shell command, inside XML
        program = html.escape(shlex.quote(program), quote=False)
    with _pyshortcuts() as pyshortcuts:
        pyshortcuts.make_shortcut(
            " ".join(arguments),
            name=_NAME,
            icon=str(RESOURCES / ("icon.ico" if windows else "icon.icns")),
            terminal=False,
            desktop=not windows,
            startmenu=windows,
            executable=program,
        )
    named, made = _native_files()
    try:
        _delete(named)
        return made.rename(named)
    except OSError as error:
        raise BigramError(f"Cannot name the launcher: {error.strerror}.") from error


def _delete(path: Path) -> None:
    if path.is_dir():  # a Mac's app is a folder
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _native_files() -> list[Path]:
    """The launcher under its own name, and as pyshortcuts makes it, with _ for a space."""
    with _pyshortcuts() as pyshortcuts:
        link = pyshortcuts.shortcut.shortcut("-m", pyshortcuts.get_folders(), name=_NAME)
    made = Path(link.startmenu_dir or link.desktop_dir, link.target)
    return [made.with_stem(_NAME), made]


@contextmanager
def _pyshortcuts() -> Iterator[ModuleType]:
    """The library, which is installed on Windows and macOS alone, ready for this thread."""
    with ExitStack() as stack:
        if sys.platform == "win32":
            import pythoncom  # noqa: PLC0415

            pythoncom.CoInitialize()  # each thread that uses COM must, and a job has its own
            stack.callback(pythoncom.CoUninitialize)
        import pyshortcuts.shortcut  # noqa: PLC0415

        try:
            yield pyshortcuts
        except OSError as error:
            raise BigramError(f"Cannot make the launcher: {error}.") from error
