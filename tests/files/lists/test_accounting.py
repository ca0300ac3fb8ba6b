"""Whatever the reader makes of a file, nothing in it goes missing without a word."""

import json
import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bigram_gui import BigramError
from tests.files.lists.helpers import dropped_by, read

# Each @ becomes a name that stands nowhere else in the file.
SHAPES = [
    *("@", "@ @", "@ @ @", "@:", "@ @:", "# @", "@ # @", "#@", "", "@ 2024", "total,9,@", "name"),
    *("@,@", "@, @, @,", "@,7", "7,@", ",@", "@,,@", "@;@", "@\t@", "@\t3", "@、@", "name,count"),
    *('"@', '@"', '"@, @"', "@ (@)", "@: @, @", "- @", "1. @", "- **@** – @", "| @ | @ |"),
    *("@/S", "12", "@  K AE1 T", ";;; @", "@ /@/", "@\t/@/, /@/", "```@", "---", "|--|--|"),
    *("@ - @ @", "@: 7", "== @ ==", "@, @ and @.", "  - @", "@، @", "@ = [", "1 7 @ @"),
]  # fmt: skip


@st.composite
def files(draw):
    usual = draw(st.sampled_from(SHAPES))
    shapes = draw(st.lists(st.just(usual) | st.sampled_from(SHAPES), min_size=1, max_size=12))
    shapes += [usual] * draw(st.integers(0, 20))
    names = (f"q{a}{b}q" for a in "bcdfghjklm" for b in "abcdefghijklmnop")
    return re.sub("@", lambda _: next(names), "\n".join(shapes))


def names_in(*texts):
    return set(re.findall("q[a-p]{2}q", " ".join(texts)))


OPTIONS = [{}, {"keep_all_lines": True}, {"skip_lines": 2}, {"drop_brackets": True}]
SUFFIXES = st.sampled_from(["a.txt", "a.csv", "a.md", "a.dic"])


@settings(max_examples=250)
@given(files(), SUFFIXES, st.sampled_from(OPTIONS), st.sampled_from([None, "1", "all"]))
def test_every_line_is_a_word_or_is_listed_with_a_reason(text, name, options, column):
    try:
        listed, reading = read(text, name, column=column, encoding="utf-8", **options)
    except BigramError:
        assume(False)
    found = names_in(*listed.words, *(item.text for item in reading.dropped))
    used = {int(listed.place(n + 1).split()[-1]) for n in range(len(listed.words))}
    has_other_columns = reading.column or "more cells" in " ".join(reading.notes)
    if reading.list_format == "table" and '"' in text:
        return  # a quoted cell runs over lines, which the test below covers
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip():
            assert number in used or number in [item.line for item in reading.dropped], line
    if not has_other_columns:
        assert found == names_in(text)
    assert reading.dropped_count == len(reading.dropped)


CELLS = st.sampled_from(["@", "@ @", "", '"@,\n@"', '"@ ""@"""'])


@settings(max_examples=100)
@given(st.lists(st.lists(CELLS, min_size=1, max_size=5), min_size=1, max_size=8))
def test_with_every_column_every_cell_is_a_word_or_is_listed(rows):
    names = (f"q{a}{b}q" for a in "bcdfghjklm" for b in "abcdefghijklmnop")
    text = re.sub("@", lambda _: next(names), "\n".join(map(",".join, rows)))
    assume(names_in(text))
    listed, reading = read(text, column="all", separator="comma", encoding="utf-8")
    assert names_in(*listed.words, *(item.text for item in reading.dropped)) == names_in(text)


def test_every_column_means_those_of_a_long_row_far_down_too():
    listed, _ = read("nora,theo\n" * 1500 + "iris,hugo,ada", column="all", encoding="utf-8")
    assert listed.words[-3:] == ["iris", "hugo", "ada"]


def test_what_is_dropped_is_listed_in_order_with_its_reason():
    text = "Births in 2024\n\nname,n\nnora,1 # most\n,2\n#N/A,3\nname,n\ntheo,4\nTotal,10"
    assert dropped_by(read(text)[1]) == [
        (1, "Births in 2024", "a title"),
        (3, "name n", "the header"),
        (4, "# most", "a comment"),
        (5, "2", "a row with no word"),
        (6, "#N/A", "a spreadsheet error"),
        (7, "name n", "a repeat of the header"),
        (9, "Total 10", "a footer"),
    ]


def test_the_rest_of_a_json_file_is_listed():
    text = json.dumps({"about": "folk", "a": ["nora"], "b": ["theo", "hugo"]})
    assert [item.text for item in read(text, sheet="a")[1].dropped] == [
        "about: folk",
        "b: theo, hugo",
    ]


def test_the_list_is_bounded_and_the_count_is_not():
    reading = read("nora\n" + f"# {'x' * 300}\n" * 2000 + "#N/A\n", encoding="utf-8")[1]
    assert (len(reading.dropped), reading.dropped_count) == (501, 2001)
    assert max(len(item.text) for item in reading.dropped) == 200
    assert "1,997 more" in reading.notes[0]


def test_a_file_with_nothing_left_says_what_was_dropped():
    with pytest.raises(BigramError, match=r"no words.*spreadsheet error"):
        read("name,n\n#N/A,1\n#REF!,2", column="name")
