"""More real words, beside the lexicon's: a plain list, or a Hunspell dictionary."""

import hashlib
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.reading import ReadOptions, open_source
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.files.atomic import write_bytes
from bigram_gui.files.lists.reader import read_words
from bigram_gui.paths import user_folder


class NeedsDictionary(BigramError):
    """Raised where too many real words would pass as pseudowords without a dictionary."""


@dataclass(frozen=True, eq=False)
class AvoidedWords:
    """Real words that no pseudoword may be."""

    name: str
    words: Sequence[str] = ()  # of a plain list
    accepts: Callable[[str], bool] | None = None  # a Hunspell dictionary's spell check
    sha256: str = ""  # of that dictionary's .dic file


def is_hunspell(path: Path) -> bool:
    """Whether it is a .dic file that has its .aff file beside it."""
    return path.suffix == ".dic" and path.with_suffix(".aff").is_file()


def read_avoided(path: Path, spelling: Spelling) -> Task[AvoidedWords]:
    """Read a Hunspell dictionary, or else a word list."""
    if is_hunspell(path) or path.suffix == ".aff":
        return (yield from read_hunspell(path.with_suffix(".dic")))
    found, _ = yield from read_words(open_source(path), ReadOptions(), spelling=spelling)
    return AvoidedWords(path.name, found.words)


def read_hunspell(path: Path) -> Task[AvoidedWords]:
    """Read a .dic file, and the .aff file beside it."""
    yield Progress(f"Reading {path.name}")
    if not (path.is_file() and is_hunspell(path)):
        raise BigramError(
            f"A Hunspell dictionary is two files in one folder, {path.stem}.dic and "
            f"{path.stem}.aff, and they were not both found."
        )
    try:
        return _read(path, hashlib.sha256(path.read_bytes()).hexdigest())
    except Exception as error:  # spylls raises whatever a malformed line happens to cause
        raise BigramError(
            f"{path.name} cannot be read as a Hunspell dictionary: {error}"
        ) from error


@lru_cache(maxsize=1)
def _read(path: Path, sha256: str) -> AvoidedWords:
    from spylls.hunspell import Dictionary  # noqa: PLC0415 - few studies need it

    with warnings.catch_warnings(action="ignore"):  # it leaves the files for Python to close
        dictionary = Dictionary.from_files(str(path.resolve().with_suffix("")))

    def accepts(word: str) -> bool:
        """With a capital too, as German nouns and all names have."""
        return bool(dictionary.lookup(word) or dictionary.lookup(word.capitalize()))

    return AvoidedWords(path.name, (), accepts, sha256)


def copy_of(name: str) -> Path:
    """Where the app keeps a dictionary. Saved work holds only its name, and never a path."""
    return user_folder() / "dictionaries" / Path(name).name


def keep_a_copy(path: Path) -> Task[str]:
    """Copy a dictionary into the app's own folder, and give its name."""
    yield from read_hunspell(path)
    copy_of(path.name).parent.mkdir(parents=True, exist_ok=True)
    for each in (path, path.with_suffix(".aff")):
        yield from write_bytes(copy_of(each.name), [each.read_bytes()])
    return path.name
