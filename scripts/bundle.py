"""Build the desktop bundle: a folder in dist/ that needs no Python, and an archive of it."""

import importlib.metadata
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

import bigram_gui
from bigram_gui.files.saved import SUFFIX
from scripts.notices import third_party_notices

NAME = "bigram-lab"
ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "dist" / NAME
TEST_PYTHON = ROOT / "build" / "bundle-python"  # see scripts/bundle_python.py
_NOTICES = ROOT / "build" / "THIRD-PARTY-NOTICES.txt"

MACOS_IDENTIFIER = "app.bigram-lab"
_SAVED_WORK = f"{MACOS_IDENTIFIER}.project"
MACOS_INFO = {
    "CFBundleExecutable": "bigram-gui",
    "CFBundleVersion": bigram_gui.__version__,
    "LSBackgroundOnly": False,
    "NSHighResolutionCapable": True,
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "Bigram Lab project",
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [_SAVED_WORK],
        },
        {
            "CFBundleTypeName": "Word list",
            "CFBundleTypeRole": "Viewer",
            "LSHandlerRank": "Alternate",
            "LSItemContentTypes": ["public.plain-text", "public.comma-separated-values-text"],
        },
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _SAVED_WORK,
            "UTTypeDescription": "Bigram Lab project",
            "UTTypeConformsTo": ["public.data"],
            "UTTypeTagSpecification": {"public.filename-extension": [SUFFIX.removeprefix(".")]},
        }
    ],
}

# PyInstaller follows imports that never run here: torch's compiler, and optional helpers. sympy is
# not among them, for torch imports it late, as in autograd.grad and attention with a padding mask.
UNUSED_MODULES = [
    *("torch._dynamo", "torch._inductor", "torch.onnx", "torch.utils.tensorboard"),
    *("networkx", "jinja2", "fsspec", "setuptools", "pkg_resources"),
    *("pytest", "_pytest", "hypothesis", "mypy", "rich", "matplotlib", "PIL"),
    *("tkinter", "readline", "sqlite3", "PySide6.QtNetwork", "PySide6.QtQml", "PySide6.QtQuick"),
]
_UNUSED_FILES = re.compile(
    r"torch/(test|include|share)/|torch/bin/(?!torch_shm_manager)|torch/lib/.*(test|\.lib$|\.a$)"
    r"|translations/|Qt6?(Qml|Quick|Pdf|VirtualKeyboard|EglF)|egldeviceintegrations|libqeglfs"
    r"|libqvnc|libqpdf|virtualkeyboard|lib(qgtk3|gtk-3|gdk|atk|atspi|cairo|pango|epoxy|pixman)"
    # torch is in the programs as bytecode. Only its settings modules read their own source.
    r"|^torch/(?!.*config).*\.pyi?$"
)


def is_needed(destination: str) -> bool:
    return not _UNUSED_FILES.search(Path(destination).as_posix())


def write_notices(binaries: list[str]) -> None:
    _NOTICES.write_text(third_party_notices(binaries), "utf-8")


def megabytes(folder: Path) -> float:
    return sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir()) / 1e6


def main() -> None:
    if sys.platform == "linux" and "+cpu" not in importlib.metadata.version("torch"):
        sys.exit("This PyTorch carries gigabytes of CUDA. See docs/install.md for the CPU one.")
    spec = ROOT / "scripts" / "bundle.spec"
    build = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", str(spec)]
    subprocess.run(build, cwd=ROOT, check=True)
    if sys.platform == "linux":
        patterns = ("*/torch/lib/libtorch*.so", "*/libpython*", "*/python3*/lib-dynload/*.so")
        libraries = [path for pattern in patterns for path in FOLDER.glob(pattern)]
        subprocess.run(["strip", *libraries], check=True)
        shutil.move(FOLDER / TEST_PYTHON.name, TEST_PYTHON)
    elif sys.platform == "darwin":  # the app holds a copy of the whole folder
        shutil.rmtree(FOLDER)
        FOLDER.mkdir()
        shutil.move(FOLDER.with_name("Bigram Lab.app"), FOLDER)
    for path in (_NOTICES, ROOT / "LICENSE"):
        shutil.copy(path, FOLDER)
    name = f"{NAME}-{bigram_gui.__version__}-{platform.system()}-{platform.machine()}".lower()
    kind = "zip" if sys.platform == "win32" else "gztar"
    archive = Path(shutil.make_archive(str(FOLDER.with_name(name)), kind, FOLDER.parent, NAME))
    print(f"{FOLDER}: {megabytes(FOLDER):.0f} MB\n{archive}: {archive.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
