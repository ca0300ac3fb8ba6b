import pytest

from bigram_gui.core.text.spelling import Spelling
from bigram_gui.names.capitals import Capitals

SURNAMES = ["McKay", "McLean", "O'Neil", "Smith-Jones", "Mason", "Murphy", "van Dijk", "Mac Ewan"]
TOWNS = ["Stow-on-the-Wold", "Newcastle upon Tyne", "Great Yarmouth", "King's Lynn", "Ross-on-Wye"]


@pytest.mark.parametrize(
    ("examples", "expected"),
    [
        (SURNAMES, "McTavish"),
        (SURNAMES, "O'Dowd"),
        (SURNAMES, "Brown-Lee"),
        (SURNAMES, "Mallory"),
        (SURNAMES, "van Houten"),
        (SURNAMES, "Vance"),
        (TOWNS, "Barton upon Lea"),
        (TOWNS, "Moreton-on-the-Hill"),
        (TOWNS, "Bishop's Great"),
        (["NASA", "UNESCO"], "OPTIMA"),
        (["emma", "olivia"], "ava rose"),
        (["emma", "olivia", "Zoe"], "ava"),
        (["Иван", "Олег"], "Ярослав"),
        (["Anna"], "ßen"),
    ],
)
def test_capitals_go_where_the_list_puts_them(examples, expected):
    assert Capitals(examples, Spelling()).write(expected.lower()) == expected


def test_turkish_has_two_capital_is():
    capitals = Capitals(["İpek", "Işıl"], Spelling(turkish=True))
    assert [capitals.write("ilkay"), capitals.write("ılgın")] == ["İlkay", "Ilgın"]


def test_symbols_that_keep_their_case_are_left_alone():
    assert Capitals(["K AE T"], Spelling("spaces", keep_case=True)).write("d AO g") == "d AO g"
