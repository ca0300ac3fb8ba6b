"""Render resources/icon.svg in the formats that Windows and macOS want."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QGuiApplication, QImageReader

from bigram_gui.paths import RESOURCES

if __name__ == "__main__":
    app = QGuiApplication(["icons", "-platform", "offscreen"])
    for name, side in (("icon.ico", 256), ("icon.icns", 512)):
        reader = QImageReader(str(RESOURCES / "icon.svg"))
        reader.setScaledSize(QSize(side, side))
        if not reader.read().save(str(RESOURCES / name)):
            raise SystemExit(f"Qt cannot write {name}.")
