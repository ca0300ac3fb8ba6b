"""Several lists as one."""

from dataclasses import replace

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.errors import BigramError, listed
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import MAX_WORDS, Dataset, WordList, build_dataset
from bigram_gui.core.text.overlap import without_most_shared
from bigram_gui.core.text.reading import Reading


def join(lists: list[tuple[Dataset, Reading]]) -> Task[tuple[Dataset, Reading]]:
    """Join lists into one, in order. The held-out files, if any, are those of the first."""
    if len(lists) == 1:
        return lists[0]
    first, first_reading = lists[0]
    spelling = first.vocabulary.spelling
    for dataset, reading in lists[1:]:
        other = dataset.vocabulary.spelling
        if (other.tokens, other.keep_case) != (spelling.tokens, spelling.keep_case):
            raise BigramError(
                f"{first_reading.name} and {reading.name} cannot be joined, since they differ in "
                "what a token is, or in whether capitals count. Set --tokens and --keep-case."
            )
    parts = [dataset.listed for dataset, _ in lists]
    if sum(len(part.words) for part in parts) > MAX_WORDS:
        raise BigramError(f"Together, the lists are past the limit of {MAX_WORDS:,} words.")
    words = WordList(
        [word for part in parts for word in part.words],
        _joined([part.weights for part in parts], parts),
        spelt=[word for part in parts for word in part.as_spelt],
        counts=_joined([part.counts for part in parts], parts),
    )
    readings = [reading for _, reading in lists]
    notes = tuple(f"{each.name}: {note}" for each in readings for note in each.notes)
    name = listed([each.name for each in readings])
    dropped = tuple(
        replace(item, text=f"{each.name}: {item.text}")
        for each in readings
        for item in each.dropped
    )
    spellings = [dataset.vocabulary.spelling for dataset, _ in lists]
    segments = dict.fromkeys(segment for each in spellings for segment in each.declared)
    spelling = replace(
        spelling,
        join_ties=any(each.join_ties for each in spellings),
        join_marks=any(each.join_marks for each in spellings),
        segments=",".join(segments) or None,
    )
    held_out, left_out = without_most_shared(first.given_parts, words)
    dataset = yield from build_dataset(words, spelling, held_out)
    return dataset, Reading(
        name=name,
        options=first_reading.options.spelt_as(spelling),
        form=f"{len(lists)} lists, joined",
        header_line=max(each.header_line for each in readings),
        blank_rows=sum(each.blank_rows for each in readings),
        skipped_lines=sum(each.skipped_lines for each in readings),
        notes=(*notes, left_out) if left_out else notes,
        credits=tuple(dict.fromkeys(credit for each in readings for credit in each.credits)),
        dropped=dropped,
        has_other_columns=any(each.has_other_columns for each in readings),
        dropped_count=sum(each.dropped_count for each in readings),
    )


def _joined(columns: list[Floats | None], parts: list[WordList]) -> Floats | None:
    """A word with no number of its own counts once."""
    if all(column is None for column in columns):
        return None
    pairs = zip(columns, parts, strict=True)
    return np.concatenate([np.ones(len(p.words)) if c is None else c for c, p in pairs])
