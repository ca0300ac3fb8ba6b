"""The .bigram file: safetensors, with versioned JSON in its metadata. See docs/files.md."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np
import safetensors.numpy
from safetensors import SafetensorError, safe_open

from bigram_gui.core.arrays import Tensors
from bigram_gui.core.errors import BigramError, require
from bigram_gui.core.progress import Progress, Task
from bigram_gui.files.atomic import write_bytes
from bigram_gui.files.lists.built_in import BUILT_IN, WITHDRAWN
from bigram_gui.files.saved import version_1, version_2, version_3
from bigram_gui.files.saved.packing import pack
from bigram_gui.files.saved.schema import VERSION, SavedProject
from bigram_gui.files.saved.stamps import Original
from bigram_gui.files.saved.unpacking import unpack
from bigram_gui.project.forgetting import without_removed_words
from bigram_gui.project.name_patterns import Pattern, key_of
from bigram_gui.project.project import Project
from bigram_gui.project.study_settings import Study

_DESCRIPTION, _CHECKSUM, _COPY_OF, _CREDITS = "bigram-lab", "checksum", "copy-of", "credits"


def save_project(project: Project, path: Path, copy_of: Original | None = None) -> Task[None]:
    """Write a project as a .bigram file. `copy_of` marks it as a crash copy."""
    yield Progress(f"Saving {path.name}")
    saved, tensors = pack((yield from without_removed_words(project)))  # a migrated file has some
    text = json.dumps(msgspec.to_builtins(saved))
    metadata = {_DESCRIPTION: text, _CHECKSUM: checksum(text, tensors)}
    if credits := _credits(project):
        metadata[_CREDITS] = "\n".join(credits)
    if copy_of:
        metadata[_COPY_OF] = json.dumps(msgspec.to_builtins(copy_of))
    yield from write_bytes(path, [safetensors.numpy.save(tensors, metadata)])


def _credits(project: Project) -> list[str]:
    """Of every built-in list whose words the file may hold. A study's items are its lexicon's."""
    credits = [credit for words in project.lists for credit in words.reading.credits]
    if project.study != Study() and (lexicon := (BUILT_IN | WITHDRAWN).get(project.study.lexicon)):
        credits.append(lexicon.notice)
    for pattern in project.world.patterns:  # its names hold words of the lists that it names
        with suppress(BigramError):
            keys = (key_of(each.name) for each in Pattern.read(pattern.text).fields)
            credits += [BUILT_IN[key].notice for key in keys if key in BUILT_IN]
    return list(dict.fromkeys(credits))


def open_project(path: Path) -> Task[Project]:
    """Read a .bigram file of any released format. No code in it is run."""
    yield Progress(f"Opening {path.name}")
    metadata, tensors = _read(path)
    try:
        description = json.loads(metadata[_DESCRIPTION])
        version = description["version"]
        if version <= VERSION:
            if version == 1:
                description, tensors = version_1.migrate(description, tensors)
            else:
                intact = metadata[_CHECKSUM] == checksum(metadata[_DESCRIPTION], tensors)
                require(intact, "its checksum does not match")
            if version <= 2:
                version_2.migrate(description, tensors)
            if version <= 3:
                version_3.migrate(description)
            project = yield from unpack(msgspec.convert(description, SavedProject), tensors)
            return (yield from version_3.with_requests(project)) if version <= 3 else project
    except (BigramError, LookupError, TypeError, ValueError, msgspec.ValidationError) as error:
        reason = f"{error} is missing" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise BigramError(f"{path.name} is damaged: {reason}.") from error
    raise BigramError(
        f"{path.name} was saved by a newer Bigram Lab (format {version}; this one reads up to "
        f"{VERSION}). Update Bigram Lab to open it."
    )


def is_saved_work(path: Path) -> bool:
    """Whether a file is a .bigram file, whatever its name."""
    return _DESCRIPTION in _metadata(path)


def original_of(copy: Path) -> Original | None:
    """What a crash copy is a copy of. None if it does not say, or cannot be read."""
    try:
        return msgspec.convert(json.loads(_metadata(copy)[_COPY_OF]), Original)
    except (KeyError, ValueError, msgspec.ValidationError):
        return None


def _metadata(path: Path) -> dict[str, str]:
    """Empty for any file but safetensors. A pipe is left alone, as it can be read only once."""
    if path.is_file():
        with suppress(OSError, SafetensorError), safe_open(path, "numpy") as file:
            return dict(file.metadata() or {})
    return {}


def checksum(description: str, tensors: Tensors) -> str:
    """The SHA-256 of all that a file holds, which shows on opening whether it is damaged."""
    digest = hashlib.sha256(description.encode())
    for name, tensor in sorted(tensors.items()):
        digest.update(json.dumps([name, tensor.dtype.name, tensor.shape]).encode())
        digest.update(np.ascontiguousarray(tensor).data)
    return digest.hexdigest()


def _read(path: Path) -> tuple[dict[str, str], Tensors]:
    try:
        path.open("rb").close()  # safetensors does not say why a file will not open
        with safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
            if _DESCRIPTION not in metadata:
                raise BigramError(f"{path.name} holds tensors, but is not a Bigram Lab file.")
            names = file.keys()
            return metadata, {name: file.get_tensor(name) for name in names}
    except OSError as error:
        raise BigramError(f"Cannot read {path}: {error.strerror or error}.") from error
    except (SafetensorError, TypeError) as error:
        raise BigramError(f"{path.name} is cut short, or is not a Bigram Lab file.") from error
