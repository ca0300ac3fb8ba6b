"""From a source to a dataset."""

import json
from collections.abc import Iterable
from dataclasses import replace

from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset, WordList, build_dataset
from bigram_gui.core.text.overlap import without_most_shared
from bigram_gui.core.text.reading import AS_IT_IS, Reading, ReadOptions, Source
from bigram_gui.files.lists.reader import read_words
from bigram_gui.files.lists.table import NoSheets
from bigram_gui.files.spreadsheet_text import csv_lines


def typed_source(words: Iterable[str]) -> Source:
    """A source of plain words, in which no title, header or separator is looked for."""
    return Source("The list", json.dumps(list(words)).encode())


def as_text(words: WordList, read_as: ReadOptions) -> tuple[str, ReadOptions]:
    """A list as text to edit, with the options that read it back as it is.

    It keeps its raw counts, and the spelling and weighting of the options it was read with.
    """
    numbers, options = words.weights, AS_IT_IS.spelt_as(read_as.spelling)
    # A list from a version-1 file has weights, but not the counts that they came from.
    if words.counts is not None or not read_as.weights:
        weighting, numbers = read_as.chosen_weighting, words.counts
        options = replace(options, weighting=weighting.scheme, rescale_weights=weighting.rescale)
    if numbers is None:
        return "\n".join(words.as_spelt), options
    rows = zip(words.as_spelt, numbers.tolist(), strict=True)
    return "".join(csv_lines(rows)), replace(options, separator="comma", column="1", weights="2")


def load(source: Source, options: ReadOptions, *held_out: Source) -> Task[tuple[Dataset, Reading]]:
    """Read a source into a dataset. `held_out` is a validation file, and perhaps a test file."""
    words, reading = yield from read_words(source, options)
    parts, notes = [], list(reading.notes)
    spelling = reading.options.spelling
    ours = replace(AS_IT_IS, weighting=options.weighting, rescale_weights=options.rescale_weights)
    if options.spelt_as(spelling) == ours.spelt_as(spelling):  # which says nothing of a layout
        options = ReadOptions(weighting=ours.weighting, rescale_weights=ours.rescale_weights)
    for part_source in held_out:
        try:
            part, part_reading = yield from read_words(part_source, options, spelling)
        except NoSheets:  # the sheet is one of the training file's
            whole = replace(options, sheet=None)
            part, part_reading = yield from read_words(part_source, whole, spelling)
        parts.append(part)
        notes += [f"{part_source.name}: {note}" for note in part_reading.notes]
    used, left_out = without_most_shared(tuple(parts), words)
    notes += filter(None, [left_out])
    for part, part_source in zip(used, held_out, strict=True):
        if shared := len(set(part.words).intersection(words.words)):
            notes.append(f"{shared:,} of the words in {part_source.name} are training words too.")
    dataset = yield from build_dataset(words, spelling, used)
    return dataset, replace(reading, notes=tuple(notes))
