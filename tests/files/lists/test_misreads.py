"""What stands among the words is left out with a reason, or is pointed out."""

import pytest

from bigram_gui import BigramError
from bigram_gui.core.text.reading import AmbiguousFile
from tests.files.lists.helpers import dropped_by, read, words_in

WORDS = ["nora", "elias", "maya", "theo"]


def notes_on(content, name="list.txt", **options):
    return " ".join(read(content, name, **options)[1].notes)


@pytest.mark.parametrize(
    "text",
    [
        "Harbour folk\n============\nNora\nElias\nMaya\nTheo",
        "--- Old ---\nNora\nElias\n* * *\nMaya\n== New ==\nTheo",
        "Nora\n---\nElias\n---\nMaya\n---\nTheo",
        'const folk = [\n  "Nora",\n  "Elias",\n  "Maya",\n  "Theo",\n];',
        "Nora - light, or honour\nElias – a prophet, of old\nMaya—water\nTheo",
        "Nora: keeper of gate 1\nElias: keeper of gate 2\nMaya: gate 3\nTheo: gate 4",
        "1. Nora – light\n2. Elias – prophet\n3. *Maya* – water\n4. Theo – gift",
        "Nora, Elias, Maya and Theo.",
        "Nora, Elias, Maya, or Theo",
        "Nora، Elias، Maya، Theo",
        "Nora: 900\nElias: 80\nMaya: 7\nTheo: 6",
        "Nora - 900\nElias - 80\nMaya - 7\nTheo - 6",
        "1 900 nora n\n2 80 elias n\n3 7 maya v\n4 6 theo n",
        "---\ntags:\n  - draft\n---\n- [[Nora]]\n- [[folk/e|Elias]]\n- Maya\n- Theo",
        " 8. Nora\n 9. Elias\n10. Maya\n11. Theo",
        '"","x"\n"1","Nora"\n"2","Elias"\n"3","Maya"\n"4","Theo"',
        ",Nora\n80,Elias\n7,Maya\n6,Theo",
        "Top names,,\n,Girls,\nRank,Name,Count\n1,Nora,9\n2,Elias,8\n3,Maya,7\n4,Theo,6",
        "Vorname;Anzahl\nNora;1.204\nElias;987\nMaya;12.450\nTheo;45\nGesamt;14.686",
    ],
)
def test_only_the_words_are_taken(text):
    assert words_in(text) == WORDS


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("minas - gerais\nnora\nelias\nmaya", "a.txt"),
        ("k a - t a\nm i - n u\ns o - l e", "a.txt"),
        ("a cat - ran\na dog - sat\na hen - hid", "a.csv"),
        (".-\n---\n-.-\n--.", "a.txt"),
    ],
)
def test_a_dash_is_text_without_strong_evidence(text, name):
    assert words_in(text, name) == text.splitlines()


def test_remarks_are_listed_and_can_be_kept():
    text = "Nora - light\nElias - prophet\nMaya - water"
    assert dropped_by(read(text)[1])[0] == (1, "- light", "a remark after the word")
    assert words_in(text, keep_all_lines=True) == text.lower().splitlines()


def test_a_country_keeps_its_and():
    text = "Chad, Peru, Trinidad and Tobago"
    assert words_in(text) == ["chad", "peru", "trinidad and tobago"]
    assert "“Trinidad and Tobago” was read as one word" in notes_on(text)


def test_a_header_from_r_has_no_cell_above_the_row_numbers():
    listed, _ = read("word\tfreq\n1\tnora\t9\n2\ttheo\t4", column="word", weights="freq")
    assert (listed.words, listed.weights.tolist()) == (["nora", "theo"], [9, 4])


def test_indented_items_are_asked_about():
    text = "- Nora\n  - Elias\n- Maya\n\t- Theo"
    with pytest.raises(AmbiguousFile, match="“list” and “indented items”"):
        read(text)
    assert words_in(text, sheet="list") == ["nora", "maya"]
    assert words_in(text, sheet="2") == ["elias", "theo"]
    assert words_in(text, column="all") == WORDS


def test_a_piece_of_a_web_page_is_refused():
    with pytest.raises(BigramError, match="formatted document"):
        read("<ul>\n<li>Nora</li>\n</ul>")


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("100% Ada", "unusual signs"),
        ("<b>Ada</b>", "unusual signs"),
        ("I?aki", "unusual signs"),
        ("2020-03-01", "no letters, in 1 word, such as “2020-03-01”"),
        ("MaÃ«l", "may stand for “Maël”"),
        ("A\nAda\nB\nBo\nC\nCy", "Single letters, such as “A”"),
    ],
)
def test_what_is_unlike_a_word_is_pointed_out(line, note):
    assert note in notes_on("\n".join([*WORDS, line]))


def test_the_signs_of_sampa_are_not_pointed_out():
    assert "unusual" not in notes_on('" k { t\n% d O g')


def test_a_guessed_encoding_is_pointed_out():
    data = "Nora\nJürgen\nKäthe\nBjörn".encode("cp1252")
    assert "is a guess. If “Jürgen” looks wrong" in notes_on(data)
    assert notes_on(data, encoding="cp1252") == notes_on("Jürgen\nKäthe") == ""


def test_words_with_their_sounds_get_advice_that_works():
    text = "kato k a t o\nhundo h u n d o"
    with pytest.raises(AmbiguousFile, match="column 1 “spelling” and column 2"):
        read(text)
    assert words_in(text, column="1") == ["kato", "hundo"]
    assert words_in(text, list_format="pronouncing", column="spelling") == ["kato", "hundo"]


def test_the_turkish_note_shows_its_cause_and_its_effect():
    assert notes_on("Isla\nİpek").startswith(
        "“İpek” has İ, so the whole list was taken for Turkish, and “Isla” became “ısla”."
    )
