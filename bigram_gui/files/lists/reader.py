"""From a file's bytes to clean words, with an account of every line and every guess.

The stages each run once: decode, guess, rows, frame, column, words and report.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import filterfalse, zip_longest

from bigram_gui.core.errors import BigramError, counted, listed, quoted
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.dataset import MAX_WORDS, WordList
from bigram_gui.core.text.reading import (
    AmbiguousFile,
    Answer,
    Reading,
    ReadOptions,
    Skipped,
    Source,
)
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.files.lists import dictionaries, markdown, nested, plain, prose, separated, workbook
from bigram_gui.files.lists.column import Columns, advice_on_weights, choose_columns, parse_weights
from bigram_gui.files.lists.decode import decode, unpacked
from bigram_gui.files.lists.frame import TableLayout, take_off_frame
from bigram_gui.files.lists.guess import guess_options
from bigram_gui.files.lists.spelling_guess import settle_spelling
from bigram_gui.files.lists.table import NoSheets, RawTable, row_of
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
    """Read a file into a word list, with a report of what was guessed and left out.

    With a `spelling`, the words are spelt that way, whatever they look like.
    """
    options = options.spelt_as(spelling) if spelling else options
    table = yield from read_rows(source, options, RawTable(source.name))
    frame = yield from take_off_frame(table, options)
    return (yield from words_of(table, frame, options, spelling))


def read_rows(source: Source, options: ReadOptions, table: RawTable) -> Task[RawTable]:
    """The first three stages: fill the table with the file's rows."""
    yield Progress(f"Reading {source.name}")
    table.credit, source = source.credit, unpacked(source)
    if options.list_format == "spreadsheet" or source.data.startswith(workbook.STARTS):
        table.list_format = "spreadsheet"
        yield from _read_workbook(source, options, table)
        return table
    text = decode(source, options, table)
    if options.list_format == "prose" or prose.is_running_text(text, options):
        if not options.list_format:
            raise prose.words_or_lines(table.name)
        table.list_format = options.list_format
        read = prose.read_prose if options.list_format == "prose" else prose.read_lines
        yield from read(text, table)
        return table
    settled = guess_options(text, options, table)
    table.list_format = settled.list_format or "plain"
    if table.list_format not in ("json", "yaml"):
        yield from text.into(table)
    yield from TEXT_FORMATS[table.list_format](text, settled, table)
    if table.sections and not table.lists:
        yield from table.keep_sections(options)
    if options.sheet not in (None, "1") and not table.lists:
        raise NoSheets(table.name, str(options.sheet))
    return table


def _read_workbook(source: Source, options: ReadOptions, table: RawTable) -> Task[None]:
    """Sheets that are joined each have their own titles and header, so each is read by itself."""
    layouts = []  # each sheet's columns of numbers
    for name, sheet in workbook.chosen_sheets(source, options, table):
        part = RawTable(f"{table.name}, sheet {quoted(name)}") if table.joins_sheets else table
        yield from workbook.read_sheet(sheet, options, part)
        if part is table:
            return
        frame = yield from take_off_frame(part, options)
        layouts.append(frame.number_columns)
        if layouts[-1] != layouts[0]:  # such as a page of notes
            answers = [Answer(each, {"sheet": each}) for each in table.lists]
            question = f"{part.name}, is laid out unlike the first, so the sheets cannot be joined."
            raise AmbiguousFile(question, answers, "Choose one with --sheet NAME.")
        columns = yield from choose_columns(part, frame, options)
        words, lines, weights = yield from take_words(part, frame, columns, options)
        table.lines += lines
        table.rows += map(row_of, zip_longest(words, weights, fillvalue=""))
        table.dropped += part.dropped
        table.counts += part.counts
        table.blank_rows += part.blank_rows
        table.unit, table.headings = part.unit, ("words", "weights")
        table.decimal_point = part.decimal_point and (table.decimal_point or len(layouts) == 1)


def words_of(
    table: RawTable, frame: TableLayout, options: ReadOptions, spelling: Spelling | None
) -> Task[tuple[WordList, Reading]]:
    """The last three stages: from the body of a table to its words, and the report."""
    options = options.spelt_as(spelling) if spelling else options
    columns = yield from choose_columns(table, frame, options)
    words, lines, numbers = yield from take_words(table, frame, columns, options)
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
    elif not spelling:
        table.notes += advice_on_weights(frame, columns)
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


def report(table: RawTable, frame: TableLayout, columns: Columns, options: ReadOptions) -> Reading:
    """How the file was read, with a note on each guess."""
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
        credits=(table.credit,) if table.credit else (),
        has_other_columns=frame.width > 1 or len(frame.columns) > 1,
    )
    notes, column = [], columns.words[0]
    if options.header is None and table.headings is None and not table.headed:
        if frame.header_line and not frame.heading(column):
            notes.append(f"{table.unit.title()} {frame.header_line:,} was read as the header.")
        elif frame.header_line:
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
