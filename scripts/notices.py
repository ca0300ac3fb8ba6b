"""The licences of everything that the desktop bundle carries."""

import importlib.metadata
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from packaging.requirements import Requirement

from bigram_gui.paths import DATA

_LICENCE_FILE = re.compile(r"\.dist-info/(licenses/|.*(LICEN[CS]E|COPYING|NOTICE))", re.IGNORECASE)
_INSIDE_OTHERS = Path(__file__).with_name("licences")  # their wheels do not carry these texts
_QT = """Qt and PySide6 are used under the GNU Lesser General Public License, version 3, which
is printed below with the GPL that it builds on. They are separate shared libraries in this folder,
which you may replace with your own builds. Their source code is at https://code.qt.io.

Qt brings ICU, FreeType, HarfBuzz, PCRE2 and libraries for images, and PyTorch brings Intel's MKL.
Their licences follow. Portions of this software are copyright of The FreeType Project
(https://freetype.org). It is based in part on the work of the Independent JPEG Group."""


def third_party_notices(binaries: list[str]) -> str:
    sections = [("Qt, and what other libraries bring", _QT)]
    sections += [(path.stem, _text(path)) for path in sorted(_INSIDE_OTHERS.glob("*.txt"))]
    sections += [*_python(), *_packages(), *_system_libraries(binaries)]
    sections += [
        (f"Word lists: {p.name}", _text(p)) for p in (DATA / "README.md", *DATA.glob("licences/*"))
    ]
    return "".join(f"{'=' * 78}\n{title}\n{'=' * 78}\n\n{text}\n\n" for title, text in sections)


def _text(path: Path) -> str:
    return path.read_text("utf-8", errors="replace")


def _python() -> Iterator[tuple[str, str]]:
    folders = (sysconfig.get_path("stdlib"), sys.base_prefix)
    paths = (Path(folder, "LICENSE.txt") for folder in folders)
    yield "Python", next((_text(p) for p in paths if p.exists()), "The PSF License, version 2.")


def _packages() -> Iterator[tuple[str, str]]:
    """What the app requires, directly or not, and PyInstaller for its start-up program."""
    waiting, found = ["bigram-gui"], {"pyinstaller": importlib.metadata.distribution("pyinstaller")}
    while waiting:
        for needed in map(Requirement, importlib.metadata.requires(waiting.pop()) or []):
            applies = not needed.marker or needed.marker.evaluate({"extra": ""})
            if applies and (name := needed.name.lower()) not in found:
                found[name] = importlib.metadata.distribution(name)
                waiting.append(name)
    for _, package in sorted(found.items()):
        told = package.metadata.json
        files = (file for file in package.files or [] if _LICENCE_FILE.search(file.as_posix()))
        texts = [str(told.get("license_expression") or told.get("license") or "")]
        texts += [_text(Path(file.locate())) for file in files]
        yield f"{package.name} {package.version}", "\n\n".join(texts).strip()


def _system_libraries(binaries: list[str]) -> Iterator[tuple[str, str]]:
    """On Debian and Ubuntu, the notices of the libraries that were copied from the system."""
    if not shutil.which("dpkg-query"):
        return
    patterns = [f"*/{Path(b).name}" for b in binaries if b.startswith(("/lib", "/usr/lib"))]
    query = ["dpkg-query", "--search", *patterns]
    lines = subprocess.run(query, capture_output=True, text=True, check=False).stdout.splitlines()
    paths = [
        Path("/usr/share/doc", name, "copyright")
        for name in sorted({x.split(":")[0] for x in lines})
    ]
    yield from ((path.parent.name, _text(path)) for path in paths if path.exists())
    for name in ("Apache-2.0", "GPL-2", "LGPL-2.1"):  # which those refer to
        yield name, _text(Path("/usr/share/common-licenses", name))
