"""Where two readings are plausible, the reader asks, and each answer that it offers works."""

import gzip
import re

import pytest

from bigram_gui import BigramError
from bigram_gui.cli.main import main
from bigram_gui.core.progress import finish
from bigram_gui.core.text import reading
from bigram_gui.core.text.reading import AmbiguousFile, ReadOptions, open_source
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.files.lists.reader import read_words
from bigram_gui.files.lists.whole_table import read_table
from tests.files.lists.helpers import dropped_by, read, words_in, xlsx

WORDS = ["nora", "elias", "maya", "theo"]
MANY = [a + b for a in ("bel", "dor", "kal", "mun", "tav") for b in ("ka", "rin", "vo", "sta")]


def readings_of(text, name="list.txt"):
    """The words that each answer gives, with a bar between them."""
    with pytest.raises(AmbiguousFile) as doubt:
        read(text, name)
    return ["|".join(words_in(text, name, **answer.options)) for answer in doubt.value.answers]


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("Ada Bo Cy\nDi Eve Flo", ["ada|bo|cy|di|eve|flo", "ada bo cy|di eve flo"]),
        ("Ada\nBo, Cy\nDi", ["ada|bo|cy|di", "ada|bo|di", "ada|bo, cy|di"]),
        ("- Ada, Bo\n- Cy, Di", ["ada|bo|cy|di", "ada, bo|cy, di"]),
        ("chat ʃa\nbon bɔ", ["chat|bon", "ʃa|bɔ", "chat|ʃa|bon|bɔ", "chat ʃa|bon bɔ"]),
        ("Anne - Marie\nAl - Jo\nBo - Ann", ["anne - marie|al - jo|bo - ann", "anne|al|bo"]),
        ("- Anne - Marie\n- Al - x\n- Bo - y", ["anne - marie|al - x|bo - y", "anne|al|bo"]),
        ("anne - marie\nal - jo\nbo - ann", ["anne - marie|al - jo|bo - ann", "anne|al|bo"]),
        ("getName\nsetSize\nrun", ["getName|setSize|run", "getname|setsize|run"]),
        ("Irene\nİpek\nŞule", ["ırene|ipek|şule", "irene|ipek|şule"]),
        ("霧，きり\n星，ほし", ["霧|星", "きり|ほし", "霧|きり|星|ほし", "霧，きり|星，ほし"]),
        (
            "# Names\n- Ada\n# Advice\n- Say it out loud",
            ["ada", "say it out loud", "ada|say it out loud"],
        ),
    ],
)
def test_each_answer_gives_its_own_reading(text, readings):
    assert readings_of(text) == readings


def test_the_message_names_the_option_for_each_answer():
    with pytest.raises(AmbiguousFile, match=r"give --keep-case\..*give --no-keep-case\.$"):
        read("getName\nsetSize")


def test_uneven_rows_of_a_csv_file_are_columns():
    text = "abel,abe,eb\nada,adie\nalex,al,lex,sandy\nann,nan,annie,nanny,nana"
    assert readings_of(text, "a.csv")[0] == "abel|ada|alex|ann"


def test_uneven_rows_in_several_scripts_are_columns():
    text = "みろか,miroka,霧露香,美炉花\nせなり,senari\nとわね,towane,灯環音"
    assert readings_of(text)[0] == "みろか|せなり|とわね"


@pytest.mark.parametrize("text", ["Nora Elias Maya\nNora Theo Iris", f"{' '.join(MANY[:8])}\n" * 4])
def test_a_repeated_name_does_not_make_lines_phrases(text):
    assert readings_of(text)[0] == "|".join(text.lower().split())


def test_a_word_is_not_cut_at_a_stray_separator():
    assert words_in("name,n\nnora,1\nelias,2,checked\nmaya,3\ntheo,4") == WORDS
    with pytest.raises(BigramError, match="line 3, has more cells"):
        read("name,n\nnora,1\nsmith, jo,2\nmaya,3\ntheo,4")


def test_a_long_line_far_down_gets_advice_that_works():
    text = "nora\n" * 1200 + ",".join(MANY * 3)
    with pytest.raises(AmbiguousFile) as doubt:
        read(text)
    assert words_in(text, **doubt.value.answers[0].options)[1200:] == MANY * 3


@pytest.mark.parametrize(
    "text",
    [
        "The Red Lion\nThe Old Bell\nFox and Hounds\nThe Plough",
        "Mary Ann\nJohn Smith\nLi Wei\nAda King\nBo Berg\nAna de Sa",
        "McKay\nDeShawn\nnora\nNORA\nnORA\nELias\nO'Neil\nMaya",
        "iPhone\neBay\nOpenAI\nNokia\nPayPal\nSony\nLego",
        "Isabel\nİpek\nIvan\nNora",
        "U.S.A.\nU.K.\nE.U.",
        "[kat]\n[dog]\n[hen]",
        "% k a t\n% d o g\nh e n",
    ],
)
def test_an_ordinary_list_raises_no_question(text):
    assert words_in(text) == Spelling().clean_all(text.splitlines())


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("Sa\nsa\nbElRo\nkaS\nmaRi\nlyn", Spelling(keep_case=True)),
        ("b.l.i.k\nsh.i.p", Spelling("dots")),
        ("S.i.p\ns.i.p", Spelling("dots", keep_case=True)),
        ("kʰa\ntaː", Spelling(join_marks=True)),
        ("hawaiʻi\nmʼyaso", Spelling()),
        ("\n".join([*MANY, "İpek", "Şule", "Irmak", "Çağla"]), Spelling(turkish=True)),
    ],
)
def test_the_whole_list_settles_its_spelling(text, spelling):
    assert read(text)[1].options.spelling == spelling


def test_a_segment_that_no_word_holds_is_pointed_out():
    assert read("Nga\nWai", segments="ng,wh")[1].notes == ("No word holds the segment “wh”.",)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("[Valley]\nNora\nElias\n\n[Coast]\nMaya\nTheo", "a.txt"),
        ("[Valley]\nNora,9\nElias,8\n[Coast]\nMaya,7\nTheo,6", "a.txt"),
        ("Valley:\nNora\nElias\n\nCoast:\nMaya\nTheo", "a.txt"),
        ("Valley|4|9|lt|0|Nora,Elias\nCoast|4|9||0.1|Maya,Theo", "a.txt"),
        ("# Folk\n## Valley\n- Nora\n- Elias\n## Coast\n### A\n- Maya\n### B\n- Theo", "a.md"),
        ("# Valley\n- Nora\n- Elias\n# Coast\n|Name|d6|\n|-|-|\n|Maya|1|\n|Theo|2|", "a.md"),
        ("folk:\n  valley: [Nora, Elias]  # old\n  coast:\n  - Maya\n  - Theo", "a.yml"),
        ('// folk\n{"valley": ["Nora", "Elias",], /* new */ "coast": ["Maya", "Theo"]}', "a.txt"),
    ],
)
def test_named_lists_are_picked_or_joined(text, name):
    assert words_in(text, name, sheet="coast") == WORDS[2:]
    assert words_in(text, name, column="all") == WORDS
    with pytest.raises(AmbiguousFile, match="has no list “hills”"):
        read(text, name, sheet="hills")


def test_yaml_is_text_and_never_runs_code():
    assert words_in("- No\n- On\n- !!python/name:os.system Ada", "a.yaml") == ["no", "on", "ada"]
    for text, problem in (("[" * 50 + "]" * 50, "too deeply"), ("&a [*a]", "alias")):
        with pytest.raises(BigramError, match=problem):
            read(text, "a.yml")


def test_gzip_is_unpacked_within_the_size_limit(monkeypatch):
    packed = gzip.compress("\n".join(f"- {word}" for word in WORDS).encode())
    assert read(packed, "a.yml.gz")[1].list_format == "yaml"
    assert words_in(packed, "a.gz") == WORDS
    with pytest.raises(BigramError, match="damaged gzip"):
        read(packed[:-9])
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 1000)
    with pytest.raises(BigramError, match="unpacked"):
        read(gzip.compress(b"a\n" * 1000))


def test_what_markdown_strikes_out_is_listed():
    listed, how = read("- Nora ~~Ada~~\n- <s>Bo</s>\n- Elias<br/>Maya\n- Theo")
    assert listed.words == WORDS
    assert dropped_by(how)[0] == (1, "~~Ada~~", "a struck-out word")


@pytest.mark.parametrize(
    ("affixes", "flags"),
    [
        ("FLAG long\nFORBIDDENWORD Fw\nNEEDAFFIX Na", ["xFwN", "AaFw", "Na"]),
        ("FORBIDDENWORD !\nNEEDAFFIX X\nSFX S 0 0 .\nSFX T 0 0/X .\n", ["SX", "S!", "TX"]),
        ("FLAG num\nFORBIDDENWORD 1\nONLYINCOMPOUND 2", ["12,21", "7,1", "2 po:noun"]),
        ("AF 3\nAF A # 1\nAF A!\nAF X\nFORBIDDENWORD !\nNEEDAFFIX X", ["1", "2", "3"]),
    ],
)
def test_hunspells_flags_come_from_the_file_beside_it(tmp_path, affixes, flags):
    (path := tmp_path / "a.dic").write_text("3\nnora/{}\nnorra/{}\nnor/{}".format(*flags))
    assert "no .aff" in read(path.read_bytes(), "a.dic")[1].notes[0]
    (tmp_path / "a.aff").write_text(affixes)
    listed, how = finish(read_words(open_source(path), ReadOptions()))
    assert listed.words == ["nora"]
    assert [item.reason for item in how.dropped[1:]] == [
        "a forbidden form",
        "a form that never stands alone",
    ]


def test_every_column_of_numbers_is_named_and_none_is_chosen():
    (*_, note) = read("group,name,first,both\n2,nora,90,3\n1,theo,70,1")[1].notes
    assert "column 1 “group”, column 3 “first” and column 4 “both”" in note
    assert note.endswith("(--weights N).")


def test_advice_on_a_second_file_works_when_followed(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("ada\nbo\ncy")
    (tmp_path / "b.txt").write_text("ab oc yd\nba co dy")
    assert main(["score", "--data", "a.txt", "--file", "b.txt"]) == 2
    command = re.search("“bigram (.*)”", capsys.readouterr().err)[1].split()
    assert main([*command, "--list-format", "run-on"]) == 0
    assert main(["score", "--data", "a.txt", "--file", command[-1], "--csv"]) == 0
    assert len(capsys.readouterr().out.splitlines()) == 7


@pytest.mark.parametrize(
    "text",
    [
        "word freq cond\ntable 12 hi\nchair 3 lo\nhouse 7 lo",
        "word cond freq\ntable hi 12\nchair lo 3\nhouse lo 7",
        '"Word" "Freq" "Cond"\n"1" "table" 12 "very hi"\n"2" "chair" NA "lo"\n"3" "house" 7 "lo"',
        '"item" "freq"\n"1" "table" 12\n"2" "chair" 3\n"3" "house" 7',
        '"x"\n"1" "table"\n"2" "chair"\n"3" "house"',
        '"table" 12\n"chair" 3\n"house" 7',
    ],
)
def test_a_table_between_spaces_as_r_writes_one(text):
    assert words_in(text) == ["table", "chair", "house"]


def test_columns_between_spaces_are_asked_about_but_spaced_names_are_not():
    assert readings_of("Prime Target\ndoctor nurse\nbread jam")[:2] == ["doctor|bread", "nurse|jam"]
    assert readings_of("table 12 noun\nsit 3 verb\nred 7 adj")[0] == "table|sit|red"
    assert words_in("name count\nmary ann 12\njo ann 3") == ["mary ann", "jo ann"]
    assert words_in("Girl Names\nMary Ann\nSue Ellen") == ["mary ann", "sue ellen"]


def test_r_has_no_heading_over_its_row_numbers():
    text = "item\tcond\n1\ttable\thi\n2\tchair\tlo"
    assert words_in(text, column="item") == ["table", "chair"]


@pytest.mark.parametrize("column", [None, "Word"])
def test_keeping_every_line_leaves_the_header_under_a_title(column):
    book = xlsx(Items=[["Experiment 2"], [], ["ID", "Word"], [1, "house"], [2, "otter"]])
    assert words_in(book, "a.xlsx", column=column, keep_all_lines=True) == ["house", "otter"]


def test_a_sheet_of_items_is_offered_only_what_it_takes():
    source = reading.Source("a.csv", b"prime,target\ndoctor,nurse\nbread,jam")
    with pytest.raises(AmbiguousFile, match=r"--column NUMBER\.$") as doubt:
        finish(read_table(source, ReadOptions()))
    sheets = [finish(read_table(source, ReadOptions(**a.options)))[0] for a in doubt.value.answers]
    assert [sheet.words[0] for sheet in sheets] == ["doctor", "nurse"]


def test_a_space_in_a_cell_between_spaces_is_refused_until_it_is_quoted():
    text = "word freq cond\ntable 12 hi\nchair 3 lo\nhouse 7 lo\n{} 5 lo"
    with pytest.raises(BigramError, match=r"line 5.*quotation marks"):
        read(text.format("ice cream"))
    assert words_in(text.format('"ice cream"'))[-1] == "ice cream"


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_very_wide_rows_in_several_scripts_are_columns(name):
    spellings = (
        ",".join(chr(0x4E00 + 300 * row + n) + "音" for n in range(220)) for row in range(3)
    )
    text = "\n".join(map(",".join, zip(["みろか", "せなり", "とわね"], spellings, strict=True)))
    with pytest.raises(AmbiguousFile, match="--column"):
        read(text, name)
    assert words_in(text, name, column="1") == ["みろか", "せなり", "とわね"]


@pytest.mark.parametrize("options", [{}, {"column": "all"}])
def test_lines_of_two_or_more_like_words_are_no_dictionary(options):
    text = "\n".join(f"{word} {word[::-1]}" for word in MANY[::2]) + " kolmur"
    with pytest.raises(AmbiguousFile, match="may hold several words") as doubt:
        read(text, **options)
    assert words_in(text, **doubt.value.answers[0].options) == text.split()
