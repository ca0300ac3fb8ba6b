"""Running text, such as a novel or a play: how to tell it, and its words or its lines."""

from collections import Counter

import regex

from bigram_gui.core.errors import counted
from bigram_gui.core.progress import Task
from bigram_gui.core.text.reading import AmbiguousFile, Answer, ReadOptions
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.files.lists import looks
from bigram_gui.files.lists.decode import DecodedText
from bigram_gui.files.lists.table import RawTable

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*+(?:['’-]\p{L}[\p{L}\p{M}]*+)*+")
# Not after an initial or a title, such as J. or Mrs.
_SENTENCE_END = regex.compile(
    r"(?<=(?<!\b\p{Lu}[b-df-hj-np-tv-xz]{0,2})[.]['\"’”)]?|[!?…।]['\"’”)]?)\s+(?!\p{Ll})|(?<=[。！？])(?![」』])"
)
# As much of a sentence as fits: all of it, or up to a comma, or up to a space.
_PIECE = regex.compile(
    r"_$|_(?<=[,;:])(?= )|_(?<=[，、；])|_(?= )|_".replace("_", f".{{1,{MAX_WORD_TOKENS}}}")
)
_CELL_MARK = regex.compile(r"\t|\||[,;][^\s'\"’”\d-]")  # in a sentence, a space follows a comma
_FEWEST_WORDS, _WORDS_IN_A_LINE = 50, 5


def is_running_text(text: DecodedText, options: ReadOptions) -> bool:
    """Whether the file is sentences, and the options leave it open or ask for its lines."""
    is_plain = options.list_format == "plain"
    is_laid_out = options.column or options.weights or options.header or options.drop_remarks
    if is_laid_out or text.is_solid:
        return False
    if not is_plain and (options.list_format or options.separator):
        return False
    lines = [line.strip() for line in text.head]
    if is_plain and any(len(x) > MAX_WORD_TOKENS and _SENTENCE_END.search(x) for x in lines):
        return True
    if not is_plain and text.source.suffix not in ("", ".txt", ".text"):
        return False
    words = _WORD.findall(joined := " ".join(lines))
    if len(words) < _FEWEST_WORDS or looks.most([*map(_CELL_MARK.search, lines)]):
        return False
    in_long_lines = sum(len(line) for line in lines if line.count(" ") >= _WORDS_IN_A_LINE - 1)
    small_words = sum(count for _, count in Counter(map(str.lower, words)).most_common(10))
    # `Nora: a name of light.` is a word with a remark. In a play, the speakers come back.
    is_glossary = (
        looks.have_remarks(lines)
        and len({line.partition(" ")[0] for line in lines}) > len(lines) / 2
    )
    return (
        in_long_lines > 0.6 * len(joined)
        and len(_SENTENCE_END.findall(joined)) >= max(2, len(words) / 150)
        and small_words > 0.12 * len(words)  # a list has no “the” and “and”
        and sum(word[0].isupper() for word in words) < 0.45 * len(words)
        and not (is_glossary or joined.startswith(("{", '["', "[{")))
    )


def words_or_lines(name: str) -> AmbiguousFile:
    """The question that running text is met with."""
    answers = [
        Answer("Its words", {"list_format": "prose"}),
        Answer("Its lines, with their capitals and punctuation", {"list_format": "plain"}),
    ]
    return AmbiguousFile(f"{name} looks like running text, and not like a list.", answers)


def read_prose(text: DecodedText, table: RawTable) -> Task[None]:
    """Every word of the text, repeats included, without punctuation or numbers."""
    table.form, table.headings, table.is_prose = "the words of running text", ("words",), True
    yield from text.into(table, sections=False)
    yield from table.rewrite(lambda _, line: _WORD.findall(line))


def read_lines(text: DecodedText, table: RawTable) -> Task[None]:
    """Every line of the text as it stands. One that is too long is split at its sentences."""
    table.form, table.headings, table.is_prose = "the lines of running text", ("lines",), True
    overlong = 0

    def split(_: int, line: str) -> list[str]:
        nonlocal overlong
        if len(line := " ".join(line.split())) <= MAX_WORD_TOKENS:
            return [line]
        overlong += 1
        return [piece for each in _SENTENCE_END.split(line) for piece in _PIECE.findall(each)]

    yield from text.into(table, sections=False)
    yield from table.rewrite(split)
    if overlong:
        lines = f"{counted(overlong, 'line')} of over {MAX_WORD_TOKENS} characters"
        table.notes.append(f"{lines} had to be split into sentences.")
