# Two programs over one set of libraries. scripts/bundle.py runs this.
import sys

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

import bigram_gui
from scripts.bundle import MACOS_IDENTIFIER, MACOS_INFO, NAME, ROOT, UNUSED_MODULES, is_needed, write_notices

programs = {"bigram-gui": ROOT / "main.py", "bigram": ROOT / "bigram_gui" / "cli" / "__main__.py"}
if sys.platform == "linux":  # where the bundle is tested
    programs["bundle-python"] = ROOT / "scripts" / "bundle_python.py"
found = Analysis(
    [str(script) for script in programs.values()],
    pathex=[str(ROOT)],
    datas=collect_data_files("wordfreq", excludes=["**/*_zh*", "**/*_ja.*"])  # which we do not offer
    + collect_data_files("anyascii")
    + collect_data_files("simplemma")
    + [(str(ROOT / folder), f"bigram_gui/{folder}") for folder in ("data", "resources")]
    + [(str(ROOT / "bigram_gui" / "networks" / "*.py"), "bigram_gui/networks")]  # to be read
    + [(str(ROOT / "bigram_gui/networks/examples/*.py"), "bigram_gui/networks/examples")],
    hiddenimports=[*collect_submodules("bigram_gui"), "anyascii._data"],  # which are found as it runs
    excludes=UNUSED_MODULES,
)
binaries, datas = ([e for e in toc if is_needed(e[0])] for toc in (found.binaries, found.datas))
write_notices([source for _, source, _ in binaries])

icon = str(ROOT / "resources" / ("icon.icns" if sys.platform == "darwin" else "icon.ico"))
archive, executables = PYZ(found.pure), []
for name, script in programs.items():
    others = {other.stem for other in programs.values() if other != script}
    executables.append(
        EXE(
            archive,
            [entry for entry in found.scripts if entry[0] not in others],
            name=name,
            icon=None if sys.platform == "linux" else icon,
            console=name != "bigram-gui",
            exclude_binaries=True,
        )
    )
folder = COLLECT(*executables, binaries, datas, name=NAME)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Bigram Lab.app",
        icon=icon,
        bundle_identifier=MACOS_IDENTIFIER,
        version=bigram_gui.__version__,
        info_plist=MACOS_INFO,
    )
