import json
import re

import pytest

from bigram_gui import BigramError
from bigram_gui.cli.main import main
from bigram_gui.core.text.reading import LIST_FORMATS, AmbiguousFile, ReadOptions
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.files.lists.reader import TEXT_FORMATS
from tests.files.lists.helpers import dropped_by, read, words_in
from tests.helpers import INPUTS

FORMATS = INPUTS / "formats"
EXPECTED = {
    f"{folder}/{name}": expected
    for folder in ("formats", "doubtful")
    for name, expected in json.loads((INPUTS / folder / "expected.json").read_bytes()).items()
}
WORDS = ["nora", "elias", "maya", "theo"]
SEVEN = [*WORDS, "iris", "hugo", "ada"]


@pytest.mark.parametrize("name", EXPECTED)
def test_each_kind_of_file_gives_its_words(name, capsys):
    expected = EXPECTED[name]

    def bigram(*command):
        status = main([*command, "--json", "--data", str(INPUTS / name), *expected["args"]])
        printed = capsys.readouterr()
        return json.loads(printed.out) if status == 0 else printed.err

    printed = bigram("words")
    if "refused" in expected or isinstance(printed, str):
        assert re.search(".*".join(expected.get("refused") or expected["or_refused"]), printed)
        return
    if "words" in expected:
        assert printed["words"] == expected["words"]
    if "has_tokens" in expected:
        spelling = Spelling(**bigram("info")["spelling"])
        tokens = {token for word in printed["words"] for token in spelling.split(word)}
        assert tokens >= set(expected["has_tokens"])
        assert tokens.isdisjoint(expected.get("lacks_tokens", []))
        assert bigram("info")["tokens"] == len(tokens) + 1
    if word := expected.get("must_score"):
        assert bigram("score", word)["words"][0]["nll"] > 0


def test_what_was_left_out_is_printed_and_is_saved(tmp_path, capsys):
    saved, lists = str(tmp_path / "work.bigram"), ["--data", str(FORMATS / "comments.txt")]
    assert main(["fit", *lists, "--data", str(FORMATS / "tie-bars.txt"), "-o", saved]) == 0
    capsys.readouterr()
    assert main(["words", "--dropped", *lists]) == 0
    assert capsys.readouterr().out.splitlines()[2].split() == ["4", "a", "comment", "#", "Pellam"]
    assert main(["words", "--dropped", "--json", "--open", saved]) == 0
    assert json.loads(capsys.readouterr().out)["dropped"][1]["text"] == "comments.txt: # Pellam"
    assert main(["info", "--json", "--open", saved]) == 0
    assert json.loads(capsys.readouterr().out)["spelling"]["join_ties"]


def test_every_named_format_has_its_module():
    assert set(LIST_FORMATS) == {*TEXT_FORMATS, "prose", "spreadsheet"}


@pytest.mark.parametrize(
    ("text", "name", "list_format"),
    [
        ("Girls:\nNora\nElias\n\nBoys:\nMaya\nTheo", "a.txt", "plain"),
        ("#from the register\nnora\n// seldom\nelias\n#N/A\nmaya\n#---\ntheo", "a.txt", "plain"),
        ("nora\u2028elias\x0bmaya\x0ctheo", "a.txt", "plain"),
        ("My names\n\nNora, Elias, Maya, Theo\n", "a.txt", "run-on"),
        ("Names: Nora, Elias, Maya,\nTheo  # new", "a.txt", "run-on"),
        ("names = ['nora', 'elias', 'maya', \"theo\"]", "a.py", "run-on"),
        ("nora、elias，maya、theo。", "a.txt", "run-on"),
        ("#,name\n1,nora\n# 2,ada\n2,elias\n3,maya\n4,theo", "a.csv", "table"),
        ('# the "best, "one\nnora,1 # most\nelias,2\nmaya,3\ntheo,4', "a.csv", "table"),
        ("name，count\nnora，1\nelias，2\nmaya，3\ntheo，4", "a.txt", "table"),
        ('name\tnote\nnora\t"a\nb"\n"elias"\t"c"\nmaya\t5" tall\ntheo\t', "a.tsv", "table"),
        ("Nora,girl\nElias,boy\nMaya,girl\nTheo,boy", "a.csv", "table"),
        ("=1 Nora 9\n=1 Elias 9\n3 Maya 8\n4 Theo 7", "a.txt", "table"),
        ('{"a": {"b": [{"name": "nora"}, {"name": "elias", "n": null}, {"name": "maya"},'
         '{"name": "theo", "tags": ["x"]}]}}', "a.txt", "json"),
        ('{"nora": 4, "elias": 3, "maya": 2, "theo": 1}', "a.json", "json"),
        ('{"about": "x", "n": {"nora": 4, "elias": 3, "maya": 2, "theo": 1}}', "a.json", "json"),
        ('{"name": ["nora", "elias", "maya", "theo"], "n": [4, 3, 2, 1]}', "a.json", "json"),
        ('[["nora", 4], ["elias", 3], ["maya", 2], ["theo", 1]]', "a.json", "json"),
        ("\n".join(json.dumps({"word": word}) for word in WORDS), "a.jsonl", "json"),
        ("Some names:\n\n1. **Nora** – light\n2. **Elias:** prophet\n3. *Maya*\n4. [Theo](t.md)",
         "a.txt", "markdown"),
        ("Names\n=====\nNora\nElias\n\n## More\nMaya\nTheo", "a.md", "markdown"),
        ("Person | N\n:--|--:\n**Nora** | 1\nElias | 2\n\n# More\n\n"
         "| Person | N |\n|--|--|\n| Maya | 3 |\n| `Theo` | 4 |", "a.txt", "markdown"),
        ("4\nnora/AB\tpo:noun\n\tA remark\nelias/1,2\nmaya po:name\ntheo", "a.dic", "hunspell"),
    ],
)  # fmt: skip
def test_the_format_is_found_and_reported(text, name, list_format):
    listed, reading = read(text, name)
    assert (listed.words, reading.list_format) == (WORDS, list_format)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Nora, Elias, Maya,\nTheo, Iris, Hugo,\nAda", {}),
        ("Nora; Elias; Maya; Theo\nIris; Hugo\nAda", {}),
        ("Nora Elias\nMaya Theo Iris Hugo\nAda", {"separator": "spaces"}),
        ("Nora Elias\nMaya Theo Iris Hugo\nAda", {"list_format": "run-on"}),
        ("Nora,Elias\nMaya,Theo,Iris,Hugo\nAda", {"list_format": "table", "column": "all"}),
        ("Nora (a, b), Elias, Maya, Theo (c), Iris, Hugo, Ada", {"drop_brackets": True}),
    ],
)
def test_uneven_lines_lose_no_word(text, options):
    assert words_in(text, **options) == SEVEN


def test_names_with_their_meanings_are_not_run_on_words():
    with pytest.raises(AmbiguousFile, match="several columns"):
        read("Nora, light, honour\nElias, prophet\nMaya, water, dream, spring")


def test_lines_of_several_words_are_asked_about():
    with pytest.raises(AmbiguousFile, match="--list-format run-on"):
        read("Nora Elias Maya\nTheo Iris Hugo Ada")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("c#\n#hashtag\nflat #4\nf# minor", None),
        ("# k a t #\n# d o g #\nk a # t a", None),
        ("# nora\n# elias", None),
        ("bali:\n\nnora\nelias", None),
        ("Tri:\nsi:\nnam\nkat", ["tri:", "si:", "nam", "kat"]),
        ("r2d2\n\nnora\nelias\nmaya", None),
        ("mary ann\nword\nnora\nelias", None),
        ("nora\nelias\n\nname\nmaya", None),
        ("ana de sa\n\nnora\n\nelias\n\nmaya\n\ntheo", None),
        ("name,500\nthe,400\nof,300", ["name", "the", "of"]),
        ("mary ann,,\nnora,4,5\nelias,3,2\nmaya,1,1", ["mary ann", "nora", "elias", "maya"]),
        ("word,n\n#,9\nthe,4\nsum,12", ["#", "the", "sum"]),
        ("word,n\nnora,4\nelias,3\n\nMary Ann,", ["nora", "elias", "mary ann"]),
        ("s i: t, k a t, d o g", ["s i: t", "k a t", "d o g"]),
        ("John F\nMary K\nAnn B", ["john f", "mary k", "ann b"]),
        ("B L IH K\nK AE T\nAE K T", ["b l ih k", "k ae t", "ae k t"]),
    ],
)
def test_weak_evidence_drops_no_word(text, words):
    assert words_in(text) == (words or [line for line in text.splitlines() if line])


def test_a_total_is_a_footer_if_it_adds_up():
    text = "word;n\nnora;1,5\nelias;2\nTotal;3,5"
    assert dropped_by(read(text)[1]) == [(1, "word n", "the header"), (4, "Total 3,5", "a footer")]
    assert words_in(text, keep_all_lines=True) == ["nora", "elias", "total"]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("list of 2024\n\n# nora\nelias # x\nthe boys:\ntheo", {"keep_all_lines": True}),
        ("- nora\n- elias", {"list_format": "plain"}),
        ('["nora"]\nelias', {"list_format": "plain"}),
        ("a, b, c\nd, e, f, g", {"list_format": "plain"}),
        ("2\nac/dc\nand/or", {"list_format": "plain"}),
        ("<html>\n<body>", {"list_format": "plain"}),
    ],
)
def test_each_guess_can_be_overruled(text, options):
    assert words_in(text, **options) == [line for line in text.splitlines() if line]


def test_the_numbers_of_a_numbered_list_can_be_a_column():
    assert words_in("1. Nora\n2. Elias", column="2") == ["nora", "elias"]


def test_an_unknown_format_is_refused():
    with pytest.raises(BigramError, match="must be one of plain, run-on"):
        ReadOptions(list_format="toml")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"sheet": "Coast"}, ["maya", "theo"]),
        ({"sheet": "1"}, ["nora", "elias"]),
        ({"column": "valley"}, ["nora", "elias"]),
        ({"column": "all"}, WORDS),
    ],
)
def test_one_of_several_json_lists_can_be_chosen(options, words):
    text = '{"valley": ["Nora", "Elias"], "coast": ["Maya", "Theo"]}'
    assert words_in(text, **options) == words


def test_json_records_give_weights_and_inner_lists():
    text = (
        '[{"clan": "a1", "n": 1.500, "kin": ["nora", "elias"]}, {"clan": "b2", "n": 2, "kin": []}]'
    )
    assert read(text, column="clan", weights="n")[0].counts.tolist() == [1.5, 2]
    assert words_in(text, column="kin") == ["nora", "elias"]


def test_a_markdown_list_beside_a_table_is_asked_about():
    text = "- Nora\n- Elias\n\n| Name |\n|---|\n| Maya |"
    with pytest.raises(AmbiguousFile, match="“list” and “table Name”"):
        read(text, "a.md")
    assert words_in(text, "a.md", sheet="2") == ["maya"]


def test_cmudict_keeps_entries_that_look_like_comments():
    text = ";;; # notes\n#SHARP-SIGN  SH AA1 R P S AY1 N\n(PAREN  P ER0 EH1 N\nA(1)  EY1\nB  B IY1"
    assert words_in(text + "\nCAT  K AE1 T", column="spelling") == [
        *("#sharp-sign", "(paren", "a", "b", "cat")
    ]


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("/kat/\n/dɒɡ/, /dɔɡ/", None),
        ("cat /kat/\nold dog /dɒɡ/, /dɔɡ/", "pronunciation"),
        ('word,ipa,n\ncat,/kat/,3\ndog,"/dɒɡ/, /dɔɡ/",2', "ipa"),
        ("word\tipa\ncat\t/kat/\ndog\t/dɒɡ/ ~ /dɔɡ/", "ipa"),
    ],
)
def test_ipa_between_slashes(text, column):
    assert words_in(text, column=column) == ["kat", "dɒɡ", "dɔɡ"]


def test_a_slash_in_a_hunspell_word():
    assert words_in("2\nand\\/or/X\nnew york/M", "a.dic") == ["and/or", "new york"]


def test_a_line_break_inside_a_word_is_pointed_out():
    listed, reading = read('name\n"Mary\nAnn"\nNora\n', "a.csv")
    assert listed.words == ["mary ann", "nora"]
    assert "line break in 1 word" in " ".join(reading.notes)


def test_two_stray_quotation_marks_do_not_swallow_the_rows_between():
    with pytest.raises(BigramError, match=r"line 2.*never closed"):
        read('name,n\n"nora,1\ntheo,2\n"maya,3\n')
    assert words_in('word\tn\n"\t1\nthe\t2\n"\t3\n') == ['"', "the", '"']
    assert words_in('word\tn\n"\t1\n"a\t2\n"b\t3\n', "a.tsv") == ['"', '"a', '"b']


def test_glosses_are_pointed_out_or_dropped():
    text = "Nora (light, honour)\nElias [a, b]\n(none)\nMaya（水）"
    assert "brackets in 4 words" in read(text)[1].notes[0]
    listed, reading = read(text, drop_brackets=True)
    assert (listed.words, reading.dropped_count, reading.notes) == (WORDS[:3], 4, ())


@pytest.mark.parametrize(
    ("text", "pointed_out"),
    [
        ("word,freq_pm\nnora,1\ntheo,2", True),
        ("k a t\t90\nd o g\t7", True),
        ("vorname;anzahl\nnora;4\ntheo;2", True),
        ("nora,1\ntheo,2", False),
    ],
)
def test_an_unused_column_of_numbers_is_pointed_out(text, pointed_out):
    assert ("--weights 2" in " ".join(read(text)[1].notes)) == pointed_out
    assert "--weights" not in " ".join(read(text, weights="2")[1].notes)


def test_a_header_over_words_and_numbers_between_spaces():
    assert read("name count\nmary ann 9\ntheo 2", weights="count")[0].weights.tolist() == [9, 2]


def test_backslashes_part_columns_in_celex_but_not_in_x_sampa():
    celex = "1\\table\\59\\'t1-bP\n2\\chair\\8\\'J8R"
    listed = read(celex, column="2", weights="3")[0]
    assert (listed.words, listed.weights.tolist()) == (["table", "chair"], [59, 8])
    assert words_in("r\\ e d\nr\\ o r\\") == ["r\\ e d", "r\\ o r\\"]


def test_inputs_that_were_once_slow_are_taken_as_they_are():
    assert len(words_in("w,n\nab,1\ncd,2\n" + "total,3\n" * 50)) == 52
    assert words_in("- " + "[a" * 20 + " *b*", "a.md") == ["[a" * 20 + " *b*"]
