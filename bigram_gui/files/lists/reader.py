"""From a file's bytes to clean words, with an account of every line and every guess.

The stages each run once: decode, guess, rows, frame, column, words and report.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import filterfalse

from bigram_gui.core.errors import BigramError, counted, listed, quoted
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.dataset import MAX_WORDS, WordList
from bigram_gui.core.text.reading import Reading, ReadOptions, Skipped, Source
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.files.lists import dictionaries, markdown, nested, plain, separated, workbook
from bigram_gui.files.lists.column import Columns, choose_columns, frequency_column, parse_weights
from bigram_gui.files.lists.decode import decode, unpacked
from bigram_gui.files.lists.frame import Frame, take_off_frame
from bigram_gui.files.lists.guess import guess_options
from bigram_gui.files.lists.spelling_guess import settle_spelling
from bigram_gui.files.lists.table import Table
from bigram_gui.files.lists.words import make_word_list, take_words

TEXT_FORMATS = {
    "plain": plain.read_plain,
    "run-on": separated.read_run_on,
    "table": separated.read_separated,
    "json": nested.read_json,
    "yaml": nested.read_yaml,
    "markdown": markdown.read_markdown,
    "pronouncing": dictionaries.read_pronouncing,
    "hunspell": dictionaries.read_hunspell,
}
_NEED_NO_NOTE = {
    Skipped.ASKED,
    Skipped.BRACKETS,
    Skipped.HEADER,
    Skipped.MARKUP,
    Skipped.WORD_COUNT,
}
_CAN_BE_KEPT = {
    *(Skipped.COMMENT, Skipped.FOOTER, Skipped.HEADING, Skipped.HIDDEN, Skipped.LINK),
    *(Skipped.REMARK, Skipped.REPEATED_HEADER, Skipped.TITLE),
}


def read_words(
    source: Source, options: ReadOptions, spelling: Spelling | None = None
) -> Task[tuple[WordList, Reading]]:
    """With a `spelling`, the words are spelt that way, whatever they look like."""
    options = options.spelt_as(spelling) if spelling else options
    table = yield from read_rows(source, options, Table(source.name))
    frame = yield from take_off_frame(table, options)
    return (yield from words_of(table, frame, options, spelling))


def read_rows(source: Source, options: ReadOptions, table: Table) -> Task[Table]:
    """The first three stages."""
    yield Progress(f"Reading {source.name}")
    source = unpacked(source)
    if options.list_format == "spreadsheet" or source.data.startswith(workbook.STARTS):
        table.list_format = "spreadsheet"
        yield from workbook.read_workbook(source, options, table)
        return table
    text = decode(source, options, table)
    settled = guess_options(text, options, table)
    table.list_format = settled.list_format or "plain"
    if table.list_format not in ("json", "yaml"):
        yield from text.into(table)
    yield from TEXT_FORMATS[table.list_format](text, settled, table)
    if table.sections and not table.lists:
        yield from table.keep_sections(options)
    return table


def words_of(
    table: Table, frame: Frame, options: ReadOptions, spelling: Spelling | None
) -> Task[tuple[WordList, Reading]]:
    """The last three stages."""
    options = options.spelt_as(spelling) if spelling else options
    columns = yield from choose_columns(table, frame, options)
    beside = columns.weights
    if beside is None and frame.width > 1 and not spelling:
        beside = frequency_column(frame, columns.words[0])
    words, lines, numbers = yield from take_words(table, frame, columns, beside, options)
    if len(words) > MAX_WORDS:
        place = table.where(lines[MAX_WORDS])
        raise BigramError(f"{place}, is past the limit of {MAX_WORDS:,} words.")
    if not words:
        described = listed([*map(frame.describe, columns.words)], 12)
        reasons = " ".join(report(table, frame, columns, options).notes)
        raise BigramError(f"{table.name} has no words in {described}. {reasons}".strip())

    place_of, counts = _locator(lines, f"{table.name}, {table.unit}"), None
    if columns.weights is not None:
        counts = yield from parse_weights(numbers, table, place_of)
    elif beside is not None:
        with suppress(BigramError):  # advice must work when it is followed
            if (yield from parse_weights(numbers, table, place_of)).any():
                table.notes.append(
                    f"Each line counts once, though {frame.describe(beside, example=False)} looks "
                    f"like frequencies. To use them, weigh by that column (--weights {beside + 1})."
                )
    # The older encodings can only be told apart by how likely their letters are.
    is_sure = options.encoding or table.encoding.lower()[:3] in ("", "utf", "asc")
    if not is_sure and (example := next(filterfalse(str.isascii, words), None)):
        table.notes.append(
            f"The encoding, {table.encoding}, is a guess. "
            f"If {quoted(example)} looks wrong, choose another (--encoding)."
        )
    if not spelling:
        options = options.spelt_as((yield from settle_spelling(words, options, table)))
    found = yield from make_word_list(words, counts, place_of, options)
    return found, report(table, frame, columns, options)


def _locator(lines: Sequence[int], unit: str) -> Callable[[int], str]:
    """Holds the line numbers alone, so that the file's text can be freed."""
    return lambda number: f"{unit} {lines[number - 1]:,}"


def report(table: Table, frame: Frame, columns: Columns, options: ReadOptions) -> Reading:
    reading = Reading(
        name=table.name,
        options=options,
        form=table.form,
        encoding=table.encoding,
        column=listed([*map(frame.describe, columns.words)], 12) if frame.width > 1 else "",
        weights="" if columns.weights is None else frame.describe(columns.weights),
        header_line=frame.header_line,
        skipped_lines=options.skip_lines or frame.last_title_line,
        blank_rows=table.blank_rows,
        list_format=table.list_format,
        unit=table.unit,
        dropped=tuple(sorted(table.dropped, key=lambda item: item.line)),
        dropped_count=table.counts.total(),
        has_other_columns=frame.width > 1 or len(frame.columns) > 1,
    )
    notes, column = [], columns.words[0]
    if options.header is None and table.headings is None and not table.headed:
        if frame.header_line:
            notes.append(f"Read as the header, not as a word: {quoted(frame.heading(column))}.")
        elif table.tabular and column in frame.columns:
            notes.append(f"No header found: {quoted(frame.columns[column][0])} is the first word.")
    notes += table.notes
    for reason, count in table.counts.items():
        if reason not in _NEED_NO_NOTE:
            notes.append(f"Skipped as {reason}: {_examples(reading, reason, count)}.")
    if table.counts[Skipped.FORMULA]:
        notes.append("To give formulas their values, save the file from a spreadsheet program.")
    if any(table.counts[reason] for reason in _CAN_BE_KEPT) and not options.keep_all_lines:
        notes.append("If those are words, keep every line (--keep-all-lines).")
    return replace(reading, notes=tuple(notes))


def _examples(reading: Reading, reason: str, count: int) -> str:
    items = [item for item in reading.dropped if item.reason == reason][:3]
    if not items[0].line:
        return counted(count, "part")
    private = reading.is_private(reason)  # notes are saved with the work
    shown = [f"{reading.unit} {item.line:,}" if private else quoted(item.text) for item in items]
    return listed(shown + [f"{count - 3:,} more"] * (count > 3))
