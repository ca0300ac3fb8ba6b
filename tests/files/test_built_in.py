import re

import pytest
import wordfreq

from bigram_gui.core.progress import finish
from bigram_gui.core.text.languages import language_of
from bigram_gui.files.lists.built_in import BUILT_IN, INVENTED, LEXICONS, POOLS, STYLES, matching
from bigram_gui.files.lists.loading import load
from bigram_gui.paths import DATA


@pytest.mark.parametrize(
    ("name", "count"), [("names", 32178), ("towns", 4408), ("english", 40728), ("phonemes", 36392)]
)
def test_the_large_lists(name, count):
    dataset, how = finish(load(BUILT_IN[name].source(), BUILT_IN[name].options))
    assert (len(dataset.listed.words), how.notes) == (count, ())
    assert f"`{name}.txt` | {count:,}" in (DATA / "README.md").read_text("utf-8")


def test_the_english_lists_have_every_dialects_spellings_and_second_pronunciations():
    english, phonemes = (
        set((DATA / f"{name}.txt").read_text().splitlines()) for name in ("english", "phonemes")
    )
    assert english >= {"among", "okay", "color", "colour", "center", "centre", "grey", "gray"}
    assert phonemes >= {"L IH V", "L AY V", "W IH N D", "W IH TH", "K AO F", "K AH L ER"}


def test_each_list_credits_the_packages_that_its_script_reads():
    readme = (DATA / "README.md").read_text("utf-8")
    for each in BUILT_IN.values():
        packages = re.findall(r"(\S+) (\d+\.\d+\.\d+)", each.credit)
        assert packages or "language model" in each.credit
        assert all(f"{name}@{at}`" in readme or f"{name}=={at}`" in readme for name, at in packages)


def test_every_style_is_a_clean_list_with_its_capitals():
    assert list(BUILT_IN)[:4] == ["names", "towns", "english", "phonemes"]
    assert len(STYLES) >= 30
    assert {DATA / style.file for style in STYLES.values()} == set(DATA.glob("*/*")) - set(
        DATA.glob("licences/*")
    )
    for key, style in STYLES.items():
        dataset, _ = finish(load(style.source(), style.options))
        assert (
            len(dataset.whole) == len(dataset.listed.words) >= (20 if style.group == POOLS else 60)
        ), key
        assert dataset.listed.spelt or not dataset.listed.words[0].islower(), key


def test_every_language_of_wordfreq_with_segments_is_a_lexicon():
    codes = set(wordfreq.available_languages()) - {"zh", "ja", "ko"}  # its Korean is morphemes
    assert set(LEXICONS) == {f"words-{code}" for code in codes}


@pytest.mark.parametrize(
    ("code", "word", "letters"),
    [("es", "niño", "a-zà-ü"), ("el", "κόσμος", "ΐά-ώἀ-ῷ"), ("tr", "ışık", "a-zà-ş")],
)
def test_a_lexicon_has_its_own_letters_alone_and_wordfreqs_frequencies(code, word, letters):
    lexicon = LEXICONS[f"words-{code}"]
    dataset, how = finish(load(lexicon.source(), lexicon.options))
    words = dataset.listed.words
    assert (len(words) > 30_000, dataset.whole.weights.max(), how.notes) == (True, 1, ())
    assert re.findall(f"[^{letters}]", "".join(words)) == []
    per_billion = dataset.listed.counts[words.index(word)]
    assert per_billion == pytest.approx(1e9 * wordfreq.word_frequency(word, code), rel=0.01)
    assert language_of(words[::50]).code == code


@pytest.mark.parametrize(
    ("code", "word"),
    [("fa", "می\u200cشود"), ("uk", "ім'я"), ("ca", "col·legi"), ("el", "πρωτεΐνη")],
)
def test_a_lexicon_has_its_languages_ordinary_spellings(code, word):
    assert f"\n{word}," in LEXICONS[f"words-{code}"].source().data.decode()


def test_a_lists_language_is_told_by_its_words():
    assert language_of(["Haus", "Katze", "schnell", "Blorp"]).name == "German"
    assert language_of((DATA / "styles" / "dinosaurs.txt").read_text().split()) is None


def test_a_search_matches_the_starts_of_words_in_any_order():
    assert matching("pla JAP") == ["japanese-places"]
    assert matching("italian men") == ["italian-men"]
    assert matching("") == list(BUILT_IN)
    assert matching("klingon") == []
    assert matching("elf") == ["elves", "elves-women", "elves-men"]
    assert {"norse-men", "arabic-women"} <= {*matching("norse"), *matching("arab")}
    assert sum(STYLES[key].group == INVENTED for key in matching("fantasy")) >= 12


def test_the_built_in_data_stays_under_6_mb():
    assert sum(path.stat().st_size for path in DATA.rglob("*")) < 6_000_000
