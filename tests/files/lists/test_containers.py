"""Lists inside something else: an archive, several sheets, YAML's aliases, a settings file."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from bigram_gui import BigramError
from bigram_gui.core.progress import finish
from bigram_gui.core.text.reading import AmbiguousFile, ReadOptions, Source
from bigram_gui.files.lists import decode
from bigram_gui.files.lists.loading import load
from tests.files.lists.helpers import read, words_in, xlsx


def zipped(files):
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_a_zip_of_one_list_is_read_as_that_list():
    files = {"folk/": "", "folk/a.yml": "- Nora\n- Theo", "__MACOSX/folk/._a.yml": "x"}
    assert words_in(zipped(files), "a.zip") == ["nora", "theo"]
    assert words_in(zipped({"a.xlsx": xlsx(A=[["nora"]])}), "a.zip") == ["nora"]
    for content in (zipped({"a.txt": "nora", "b.txt": "theo"}), zipped({"a.txt": "nora"})[:40]):
        with pytest.raises(BigramError, match="unpack it"):
            read(content, "a.zip")


def test_a_zip_is_unpacked_only_up_to_the_limit(monkeypatch):
    monkeypatch.setattr(decode, "MAX_FILE_BYTES", 99)
    assert len(decode.unpacked(Source("a.zip", zipped({"a.txt": "a" * 999}))).data) == 100


YEARS = {
    "2031": [["name", "count"], ["Nora", 9], ["Theo", 4], ["Total", 13]],
    "2032": [["Born in 2032"], [], ["name", "count"], ["Maya", 7], ["Nora", 2]],
}


def test_like_sheets_are_joined_each_without_its_title_header_and_footer():
    assert words_in(xlsx(**YEARS), column="all") == ["nora", "theo", "maya", "nora"]
    listed, reading = read(xlsx(**YEARS), column="all", weights="count", merge_repeats=True)
    assert (listed.words, listed.weights.tolist()) == (["nora", "theo", "maya"], [11, 4, 7])
    assert reading.dropped_count == 4
    assert not any(each.text for each in reading.to_save().dropped)


def test_a_page_of_notes_is_not_joined():
    with pytest.raises(AmbiguousFile, match="sheet “About”, is laid out unlike"):
        read(xlsx(**YEARS, About=[["Made up"], ["For a test"]]), column="all")


@pytest.mark.parametrize(
    ("text", "name"),
    [("nora\ntheo", "a.txt"), ("nora,9\ntheo,4", "a.csv"), ('{"nora": 9}', "a.json")],
)
def test_a_sheet_is_refused_where_there_is_none(text, name):
    with pytest.raises(AmbiguousFile, match=r"“women”.*Drop --sheet") as doubt:
        read(text, name, sheet="women")
    assert words_in(text, name, **doubt.value.answers[0].options)[0] == "nora"


def test_a_plain_validation_file_goes_with_a_sheet():
    source, held_out = Source("a.xlsx", xlsx(**YEARS)), Source("b.txt", b"ada")
    dataset, _ = finish(load(source, ReadOptions(sheet="2032"), held_out))
    assert dataset.validation.words == ["ada"]


def test_yaml_aliases_are_followed_within_a_bound():
    text = "base: &b\n  women: &w [Nora, Maya]\nall: *w\ncoast:\n  <<: *b\n  men: [Theo]"
    assert words_in(text, "a.yml", sheet="all") == ["nora", "maya"]
    assert words_in(text, "a.yml", sheet="coast.women") == ["nora", "maya"]
    levels = (f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]" for n in range(9))
    with pytest.raises(BigramError, match="too large once each"):
        read("\n".join([f"a0: &a0 [{'x' * 150}]", *levels]), "a.yml")


def test_yamls_null_is_no_word():
    listed, reading = read("- Nora\n- null\n- ~\n- 'null'\n-", "a.yml")
    assert listed.words == ["nora", "null"]
    assert "2 nulls" in reading.notes[0]


def test_the_advice_on_a_table_below_a_yaml_head_works():
    text = "# folk\n---\nname: folk\n...\n\nnora\t9\ntheo\t4"
    with pytest.raises(AmbiguousFile) as doubt:
        read(text, "a.yaml")
    assert words_in(text, "a.yaml", **doubt.value.answers[0].options) == ["nora", "theo"]


def test_a_programs_settings_are_refused_with_what_to_do():
    with pytest.raises(BigramError, match="Copy the words into a file"):
        read("coast = {\n  women = {\n    Nora Maya\n  }\n}")


def test_an_empty_json_file_is_called_empty():
    with pytest.raises(BigramError, match="has no words"):
        read("", "a.json")
