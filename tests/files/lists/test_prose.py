import pytest

from bigram_gui.core.progress import finish
from bigram_gui.core.text.reading import AmbiguousFile, ReadOptions, Source
from bigram_gui.files.lists.reader import read_words

SPEECH = "The miller's cart is in the lane, and the rain is on the hill."
PLAY = f"[Enter two]\n\nANNA:\n{SPEECH}\n# Is it so? It is (they say) so.\n\n" * 5
SPEAKERS = f"ANNA: {SPEECH}\nBEN: {SPEECH}\n" * 5


def read(text, name="text.txt", **options):
    return finish(read_words(Source(name, text.encode()), ReadOptions(**options)))


@pytest.mark.parametrize("text", [PLAY, SPEAKERS, f"{SPEECH} " * 30])
def test_running_text_is_met_with_its_words_or_its_lines(text):
    with pytest.raises(AmbiguousFile, match="running text") as doubt:
        read(text)
    words, lines = (read(text, **answer.options)[0].words for answer in doubt.value.answers)
    assert {"miller's", "lane", "hill"} <= set(words)
    assert all(word.replace("'", "").isalpha() and word.islower() for word in words)
    assert " ".join(lines).split() == text.split()


def test_an_overlong_line_is_split_at_sentences_then_commas_then_spaces():
    clause, long = "so it went on " * 9 + "and on,", "on " * 80 + "end."
    text = f"Mrs. Hale met J. Lee. “Why?” he said. And {clause} {clause} too. On {long} {'x' * 250}"
    found, reading = read(text, list_format="plain")
    assert found.words[:4] == [
        "Mrs. Hale met J. Lee.",
        "“Why?” he said.",
        f"And {clause}",
        f"{clause} too.",
    ]
    assert max(map(len, found.words)) <= 200
    assert "".join(found.words).replace(" ", "") == text.replace(" ", "")
    assert "1 line" in reading.notes[0]
    assert read("雨が降る。" * 50, list_format="plain")[0].words == ["雨が降る。"] * 50


def test_words_with_long_remarks_are_still_a_list():
    names = ["Nora", "Ivo", "Edda", "Bram", "Oona", "Tove"]
    found, _ = read("\n".join(f"{name}: {SPEECH.lower()} It is so." for name in names))
    assert found.as_spelt == names
