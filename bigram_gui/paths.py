"""Internal. Where the app's own files and the user's files live."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel or a bundle holds these folders inside the package; a checkout, beside it.
_ROOT = _PACKAGE if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

DATA = _ROOT / "data"
RESOURCES = _ROOT / "resources"


def user_folder() -> Path:
    """For the download, the log and crash recovery. It may not exist yet."""
    chosen = os.environ.get("BIGRAM_LAB_HOME")
    return Path(chosen) if chosen else platformdirs.user_data_path("bigram-lab", appauthor=False)
