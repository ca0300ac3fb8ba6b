"""The rows of pronouncing dictionaries, where each variant is a row, and of Hunspell's."""

import re
from collections.abc import Callable
from functools import cache

from bigram_gui.core.progress import Task
from bigram_gui.core.text.reading import ReadOptions, Skipped
from bigram_gui.files.lists import separated
from bigram_gui.files.lists.decode import DecodedText
from bigram_gui.files.lists.looks import are_echoes, are_symbols, has_odd_capitals, is_comment, most
from bigram_gui.files.lists.plain import drop_comments
from bigram_gui.files.lists.table import CELL, RawTable

_HEADINGS = ("spelling", "pronunciation")
_ARPABET = re.compile(
    r"(A[AEHOWXY]|AXR|E[HRY]|I[HXY]|O[WY]|U[HWX])[012]?|[CDHJSTZ]H|NG|[BDFGKLMNPRSTVWYZ]"
)
_VARIANT_NUMBER = re.compile(r"(?<=.)\(\d+\)$")
_VARIANTS = re.compile(r"/([^/]+/)+")  # `/a/`, `/a/, /b/` or `/a/b/`
_IPA = re.compile("[ɐ-ʯˈˌːæðŋøœθ]")
_FIRST_SLASH = re.compile(r"(?:^|\s)/")
_COUNT = re.compile(r"\s*(# ?)?\d+(\s+#.*|\t.*|\s*)")
_FLAGGED = re.compile(r"[^\s/]+/[^\s/]+(\s.*)?")
# A slash in a word is written `\/`. After a tab, or from a field such as `po:noun`, is grammar.
_AFTER_THE_WORD = re.compile(r"((?<=[^\\])/|\t| (?=[a-z]{2}:)| (?=#))")
_AFFIX_SETTING = re.compile(r"^(\w+)[ \t]+(\S+)", re.MULTILINE)
_IDLE_AFFIX = re.compile(r"^[SP]FX[ \t]+(\S+)[ \t]+(\S+)[ \t]+\2(?:/(\S+))?\s", re.MULTILINE)


def format_of(text: DecodedText, separator: str, options: ReadOptions) -> str | None:
    """Which kind of dictionary the text is, if any."""
    lines = [line for line in text.head if not line.startswith(";;;")]
    has_header = bool(lines) and "\t" in lines[0] and not _is_arpabet(lines[0])
    is_arpabet = not has_header and most([*map(_is_arpabet, lines)], 0.79)
    is_open = separator == "none" and (options.column or options.tokens != "spaces")
    has_sounds = is_open and _have_sounds(lines, bool(options.column) and not options.takes_all)
    if is_arpabet or has_sounds or _have_slashes(lines, separator):
        return "pronouncing"
    counted = len(lines) > 1 and _COUNT.fullmatch(lines[0])
    flagged = [*map(_FLAGGED.fullmatch, lines)]
    if text.source.suffix == ".dic" and (counted or any(flagged) or text.source.affixes):
        return "hunspell"
    return "hunspell" if counted and most(flagged, 1 / 3) else None


def _is_arpabet(line: str) -> bool:
    """A spelling and its sounds. `B L IH K` is sounds alone, and `John F` is a name."""
    spelling, *sounds = line.partition(" #")[0].split() or [""]
    if not sounds or _ARPABET.fullmatch(spelling) or not all(map(_ARPABET.fullmatch, sounds)):
        return False
    return any(sound[0] in "AEIOU" for sound in sounds)


def _have_sounds(lines: list[str], has_column: bool) -> bool:
    """As in `kato k a t o`, `chaleau ʃalo`, `belrot bElRo` or `casa kasa`, but not `Mary Ann`."""
    pairs = [pair for line in lines if len(pair := line.split(maxsplit=1)) == 2]
    if len(pairs) <= max(1, 0.8 * len(lines)):
        return False
    words, sounds = zip(*pairs, strict=True)
    if are_symbols(sounds):  # the first must then be too long for a symbol, or be in Chinese
        return most([word.isalpha() and (len(word) > 2 or word > "\u2e80") for word in words])
    in_words, in_sounds = (
        most([_IPA.search(text) or has_odd_capitals(text) for text in texts], 0.3)
        for texts in (words, sounds)
    )
    # With a third word on a line, the lines may be groups of like words. The reader then asks.
    is_paired = has_column or not any(" " in each.strip() for each in sounds)
    return (in_sounds and not in_words) or (is_paired and are_echoes(pairs))


def _have_slashes(lines: list[str], separator: str | None) -> bool:
    def has_slashes(line: str) -> bool:
        cells = [] if separator == "none" else re.split(r'[\t,;|"]', line)
        return any(_split_at_slash(cell) for cell in [line, *cells])

    slashed = sum(has_slashes(line) for line in lines if "/" in line)
    return slashed >= max(1, 0.8 * (len(lines) - 1))


def _split_at_slash(line: str) -> list[str]:
    """`kerik /a/, /b/` -> `kerik`, `/a/, /b/`; nothing if the line is not like that."""
    slash = _FIRST_SLASH.search(line)
    if not slash:
        return []
    spelling, sounds = line[: slash.start()].strip(), line[slash.start() :].strip()
    if spelling.endswith((",", ";", "/")) or not _VARIANTS.fullmatch(sounds):
        return []
    return [spelling, sounds] if spelling else [sounds]


def read_pronouncing(text: DecodedText, options: ReadOptions, table: RawTable) -> Task[None]:
    """Split each line into a spelling and its sounds, with a row for each variant."""
    if not _have_slashes(text.head, options.separator):
        yield from _read_entries(text, options, table)
        return
    entries = [_split_at_slash(line) for line in text.head if "\t" not in line]
    width = max(map(len, entries), default=1)

    def split(number: int, line: str) -> list[str]:
        if cells := _split_at_slash(line):
            return [CELL * (width - len(cells)) + CELL.join(cells)]
        return table.cut(number, "", line.strip(), Skipped.NO_SOUNDS)

    if 2 * sum(map(bool, entries)) > len(text.head) or options.separator == "none":
        table.headings = _HEADINGS[-width:]
        yield from drop_comments(text, table)
        yield from table.rewrite(split)
    else:
        yield from separated.read_separated(text, options, table)
    table.form = "pronouncing dictionary, IPA between slashes"
    yield from table.rewrite(_variants)


def _variants(number: int, row: str) -> list[str]:
    cells = row.split(CELL)
    for column, cell in enumerate(cells):
        if "/" in cell and _VARIANTS.fullmatch(cell.strip()):
            variants = [sounds for sounds in cell.split("/") if sounds.strip(",;~ ")]
            before, after = cells[:column], cells[column + 1 :]
            return [CELL.join([*before, sounds, *after]) for sounds in variants] or [row]
    return [row]


def _read_entries(text: DecodedText, options: ReadOptions, table: RawTable) -> Task[None]:
    """A word, a space and its sounds, as in CMUdict."""

    def split(number: int, line: str) -> list[str]:
        # `#SHARP-SIGN  SH AA1 R P` is an entry, so a comment is looked for after the word.
        entry, sign, comment = (line, "", "") if options.keep_all_lines else line.partition(" #")
        spelling, *sounds = entry.split() or [""]
        if not (options.keep_all_lines or spelling.isalpha()):
            is_entry = len(spelling) > 1 and _is_arpabet(entry.strip("#%;"))
            if line.startswith(";;;") or (is_comment(line) and not is_entry):
                return table.drop(number, line, Skipped.COMMENT)
            spelling = _VARIANT_NUMBER.sub("", spelling)
        if not (sounds or options.keep_all_lines):
            return table.cut(number, "", line.strip(), Skipped.NO_SOUNDS)
        row = spelling + CELL + " ".join(sounds)
        return table.cut(number, row, sign + comment, Skipped.COMMENT)

    table.form, table.headings = "pronouncing dictionary", _HEADINGS
    yield from table.rewrite(split)


def read_hunspell(text: DecodedText, options: ReadOptions, table: RawTable) -> Task[None]:
    """Read a Hunspell dictionary: the number of words, and then a line `word/FLAGS` for each."""
    # Hunspell's own comments are indented. In a file that is all indented, they are words.
    indented = most([line[0].isspace() for line in text.head], 0.9)
    why_not = _judge_of_flags((text.source.affixes or b"").decode(table.encoding, "replace"))
    at_top, guessing = True, not options.keep_all_lines

    def split(number: int, line: str) -> list[str]:
        nonlocal at_top
        if not line.strip():
            return [""]
        line = line if guessing and not indented else line.lstrip()
        if guessing and at_top and _COUNT.fullmatch(line):
            at_top = False
            return table.drop(number, line, Skipped.WORD_COUNT)
        if guessing and line.startswith(("#", "/", "\t", " ")):
            return table.drop(number, line, Skipped.COMMENT)
        at_top = False
        word, sign, rest = [*_AFTER_THE_WORD.split(line, maxsplit=1), "", ""][:3]
        if guessing and sign == "/" and (reason := why_not(rest)):
            return table.drop(number, line, reason)
        return [word.replace("\\/", "/") + CELL + rest]

    table.form, table.headings = "Hunspell dictionary", ("word", "flags")
    if text.source.affixes is None and any(map(_FLAGGED.fullmatch, text.head)):
        table.notes.append("There is no .aff file beside it, so forbidden forms count as words.")
    yield from table.rewrite(split)


def _judge_of_flags(affixes: str) -> Callable[[str], str]:
    """From an .aff file: why the flags that start a text make their form no word, or ""."""
    pairs = _AFFIX_SETTING.findall(affixes.removeprefix("\ufeff"))
    flag_for = dict(pairs).get
    # After their count, the AF lines give sets of flags that words then name by number.
    aliases = {str(n): flags for n, flags in enumerate(v for key, v in pairs if key == "AF")}
    one_flag = re.compile({"long": "..", "num": r"\d+"}.get(flag_for("FLAG", ""), "."))
    in_compounds, with_affix = flag_for("ONLYINCOMPOUND"), flag_for("NEEDAFFIX")

    def parsed(flags: str) -> set[str]:
        return set(one_flag.findall(aliases.get(flags, flags)))

    # In French, most words need an affix, but have one that changes nothing.
    rules = _IDLE_AFFIX.findall(affixes)
    idle = {flag for flag, _, more in rules if parsed(more).isdisjoint([in_compounds, with_affix])}

    @cache
    def judge(text: str) -> str:
        flags = parsed(text)
        if flag_for("FORBIDDENWORD") in flags:
            return Skipped.FORBIDDEN
        is_bound = in_compounds in flags or (with_affix in flags and flags.isdisjoint(idle))
        return Skipped.BOUND if is_bound else ""

    return lambda text: judge("".join(text.split()[:1])) if pairs else ""
