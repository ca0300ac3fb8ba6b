"""The one rule for every write: it must lose nothing, unless the user says to replace.

A file is no loss if it is empty, or is what the same maker wrote there, and has not been edited.
A maker is a command together with the contents of its inputs. Text and CSV have no room to say who
made them, so each write leaves a receipt in the user's folder. Where no receipt fits, as on another
computer, a file that would come out the same is no loss.
"""

import hashlib
import json
import os
import re
import secrets
import tempfile
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import msgspec

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import Task
from bigram_gui.files.atomic import remove, require_writable
from bigram_gui.files.exports.table_files import FORMATS
from bigram_gui.files.saved.project_file import is_saved_work
from bigram_gui.paths import user_folder

Writer: TypeAlias = Callable[[Path], Task[Any]]
_RECORD = "the record by "  # before the maker of a methods record
_RECORD_START = re.compile(rb'(\xef\xbb\xbf)?(Made with |\{\s*"app": ")Bigram Lab')


class WouldLose(BigramError):
    """A write was refused. The message says what is at stake, and callers add how to replace it."""


@dataclass(frozen=True)
class Loss:
    """What writing over one file would lose."""

    text: str
    certain: bool = True  # or else the file may yet come out the same


class _Receipt(msgspec.Struct):
    maker: str
    sha256: str
    result: str = ""  # for a record: the file that it describes
    records: list[str] = []  # for a result


@dataclass(frozen=True)
class Targets:
    """Where one result goes, and its methods records."""

    maker: str  # equal for a repeat of the same work, and only for that
    result: Path | None  # None where it is printed
    records: Sequence[Path] = ()
    inputs: Collection[Path] = ()  # what the work reads
    replace: bool = False

    @property
    def paths(self) -> list[Path]:
        return [*filter(None, [self.result]), *self.records]

    def check(self, *, quick: bool = False) -> None:
        """Before the work. If that is `quick`, a doubtful file waits to be compared with it."""
        self.require_writable()
        for loss in self.losses().values():
            if loss.certain or not quick:
                raise WouldLose(loss.text)

    def require_writable(self) -> None:
        places = [path.resolve() for path in self.paths]
        for path in self.paths:
            if places.count(path.resolve()) > 1:
                raise BigramError(f"{path} is named twice. Give each output a file of its own.")
            require_writable(path)

    def losses(self) -> dict[Path, Loss]:
        if self.replace:
            return {}
        loss = self._loss(self.result) if self.result else None
        return ({self.result: loss} if self.result and loss else {}) | self.side_losses()

    def side_losses(self) -> dict[Path, Loss]:
        """Of the files beside the result, which no file dialog has asked about."""
        found = {path: loss for path in self.records if (loss := self._loss(path))}
        for path in self.earlier_records():
            if loss := self._loss(path):
                text = f"{path} is the record of the earlier table, so it would be removed."
                found[path] = Loss(text, loss.certain)
        return found

    def earlier_records(self) -> list[Path]:
        """The records of the result's earlier contents that are not to be written again."""
        if not self.result or self.result.suffix.lower() not in FORMATS:
            return []
        receipt = _receipt(self.result)
        known = [*map(Path, receipt.records if receipt else []), *record_paths(self.result)]
        ours = {path.resolve() for path in self.paths}
        found = []
        for path in dict.fromkeys(path.resolve() for path in known):
            if path not in ours and is_record(path):
                its_own = _receipt(path)
                if not its_own or its_own.result == str(self.result.resolve()):
                    found.append(path)
        return found

    def write(self, writers: Mapping[Path, Writer]) -> Task[list[Path]]:
        """One writer for each path. Gives the earlier records that were removed."""
        for path, loss in self.losses().items():
            decides = path if path in writers else self.result
            if loss.certain or not decides or not (yield from _is_same(decides, writers[decides])):
                raise WouldLose(loss.text)
        earlier, removed = self.earlier_records(), []
        if self.result:
            before = _sha256(self.result) if earlier else None
            yield from writers[self.result](self.result)
            sha256 = _sha256(self.result)
            if sha256 != before:
                earlier, removed = [], earlier
            for path in removed:
                remove(path)
            records = [str(path.resolve()) for path in (*self.records, *earlier)]
            _keep(self.result, _Receipt(self.maker, sha256, records=records))
        for path in self.records:
            yield from writers[path](path)
            result = str(self.result.resolve()) if self.result else ""
            _keep(path, _Receipt(_RECORD + self.maker, _sha256(path), result))
        return removed

    def _loss(self, path: Path) -> Loss | None:
        if not path.is_file() or not path.stat().st_size:
            return None
        if any(each.exists() and each.samefile(path) for each in self.inputs):
            return Loss(f"{path} is also what is being read.")
        receipt, is_result = _receipt(path), path == self.result
        is_ours = receipt and receipt.maker == (self.maker if is_result else _RECORD + self.maker)
        if receipt and receipt.sha256 == _sha256(path):
            if receipt.result and not is_result:  # a record shares the fate of its table
                table = Path(receipt.result)
                if table.is_file() and not (self.result and table == self.result.resolve()):
                    return Loss(f"{path} is the record of {table.name}.")
                return None
            if is_ours:
                return None
        if is_saved_work(path):
            return Loss(f"{path} is saved work of another command, or of other inputs.")
        if is_ours:
            return Loss(f"{path} has been changed since it was written.")
        why = ": the result of another command, or of other inputs" if receipt else ""
        return Loss(f"{path} exists, and holds something else{why}.", certain=False)


def fingerprint(path: Path) -> str:
    """A text that stands for an input's contents, wherever the file lies."""
    if path.is_dir():
        return " ".join(fingerprint(each) for each in sorted(path.iterdir()) if each.is_file())
    sha256, receipt = _sha256(path), _receipt(path)
    if receipt and receipt.sha256 == sha256 and is_saved_work(path):
        return receipt.maker  # the same work saved again has other ids and times
    return sha256 or secrets.token_hex()  # nothing is known of what a pipe holds


def _is_same(path: Path, write: Writer) -> Task[bool]:
    """Whether the write would change nothing, in the file or in those that it puts beside it."""
    with tempfile.TemporaryDirectory() as folder:
        trial = Path(folder, path.name)
        yield from write(trial)
        pairs = [(new, path.with_name(new.name)) for new in Path(folder).iterdir()]
        return all(_sha256(new) == _sha256(old) for new, old in pairs if old.exists())


def _sha256(path: Path) -> str:
    """Git may change a file's line endings, and that is no edit. "" for what cannot be read."""
    digest = hashlib.sha256()
    with suppress(OSError):
        if path.is_file():  # reading a pipe would wait for ever
            with path.open("rb") as file:
                while lines := file.read(2**18) + file.readline():
                    digest.update(lines.replace(b"\r\n", b"\n"))
            return digest.hexdigest()
    return ""


def _receipt_path(path: Path) -> Path:
    name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()
    return user_folder() / "receipts" / f"{name[:32]}.json"


def _receipt(path: Path) -> _Receipt | None:
    try:
        return msgspec.convert(json.loads(_receipt_path(path).read_bytes()), _Receipt)
    except (OSError, ValueError, msgspec.ValidationError):
        return None


def _keep(path: Path, receipt: _Receipt) -> None:
    """With no receipt, the next write is only the more careful."""
    place = _receipt_path(path)
    with suppress(OSError):
        place.parent.mkdir(parents=True, exist_ok=True)
        place.write_text(json.dumps(msgspec.to_builtins(receipt)), "ascii")


def record_paths(table: Path) -> list[Path]:
    """The record of scores.csv goes beside it, as scores.methods.txt and scores.methods.json."""
    return [table.with_suffix(f".methods{suffix}") for suffix in (".txt", ".json")]


def is_record(path: Path) -> bool:
    """Whether a file starts as a methods record does."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return bool(_RECORD_START.match(file.read(100)))
    except OSError:
        return False
