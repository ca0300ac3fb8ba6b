"""From a source to a dataset."""

import json
from collections.abc import Iterable
from dataclasses import replace

from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset, WordList, build_dataset
from bigram_gui.core.text.reading import AS_IT_IS, Reading, ReadOptions, Source
from bigram_gui.files.lists.reader import read_words
from bigram_gui.files.spreadsheet_text import csv_lines


def typed_source(words: Iterable[str]) -> Source:
    """Words that are words and nothing else: no title, header or separator is looked for."""
    return Source("The list", json.dumps(list(words)).encode())


def as_text(words: WordList) -> tuple[str, ReadOptions]:
    """A list as text to edit, with the options that read it back as it is."""
    if words.weights is None:
        return "\n".join(words.as_spelt), AS_IT_IS
    rows = zip(words.as_spelt, words.weights.tolist(), strict=True)
    options = replace(AS_IT_IS, separator="comma", column="1", weights="2")
    return "".join(csv_lines(rows)), options


def load(source: Source, options: ReadOptions, *held_out: Source) -> Task[tuple[Dataset, Reading]]:
    """`held_out`: a validation file, and perhaps a test file, laid out like the source."""
    words, reading = yield from read_words(source, options)
    parts, notes = [], list(reading.notes)
    spelling = reading.options.spelling
    if options.spelt_as(spelling) == AS_IT_IS.spelt_as(spelling):
        options = ReadOptions()  # a list of ours says nothing of a layout
    for part_source in held_out:
        part, part_reading = yield from read_words(part_source, options, spelling)
        parts.append(part)
        notes += [f"{part_source.name}: {note}" for note in part_reading.notes]
        if shared := len(set(part.words).intersection(words.words)):
            notes.append(f"{shared:,} of the words in {part_source.name} are training words too.")
    dataset = yield from build_dataset(words, spelling, tuple(parts))
    return dataset, replace(reading, notes=tuple(notes))
