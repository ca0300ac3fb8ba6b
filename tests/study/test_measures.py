import csv
import io
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from bigram_gui import BigramError, Counts, KneserNey
from bigram_gui.core.measures.results import Results
from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.models.translated import in_one_vocabulary
from bigram_gui.core.progress import finish
from bigram_gui.core.text.dataset import WordList, build_dataset
from bigram_gui.core.text.sheet import sheet_of_rows, sheet_of_words
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.files.exports.table_files import as_text, results_table
from bigram_gui.paths import DATA
from bigram_gui.study.lexicon import BY_FREQUENCY, MEASURES, Lexicon, chosen_measures
from bigram_gui.study.scored_sheet import score_sheet
from tests.helpers import dataset_of, fit

PROBES = {"phonemes": ["B L IH K", "B N IH K", "K AE T"], "english": ["blick", "bnick", "cat"]}


def measure(dataset, words):
    return Results(tuple(finish(Lexicon(dataset).measure(words, MEASURES.keys() - BY_FREQUENCY))))


def scored(sheet, dataset, measures=(), **models):
    models = models or {"counts": fit(Counts(), dataset).model}
    return finish(score_sheet(sheet, models, Lexicon(dataset), measures))


def written(results):
    text = "".join(as_text(".csv", [results_table("scores", results)], None))
    return list(csv.reader(io.StringIO(text, newline="")))


def edits(one, other):
    row = list(range(len(other) + 1))
    for i, a in enumerate(one, 1):
        above, row = row, [i]
        for j, b in enumerate(other, 1):
            row.append(min(above[j] + 1, row[-1] + 1, above[j - 1] + (a != b)))
    return row[-1]


def positional(word, weights, width):
    total = 0
    for place in range(len(word) - width + 1):
        there = Counter()
        for real, weight in weights:
            if len(real) >= place + width:
                there[real[place : place + width]] += weight
        total += there[word[place : place + width]] / (there.total() or 1)
    return total


@pytest.mark.parametrize("name", PROBES)
def test_the_built_in_lists_measure_as_brute_force_does(name):
    lines = (DATA / f"{name}.txt").read_text().splitlines()
    spelling = {"tokens": "spaces", "keep_case": True} if name == "phonemes" else {}
    found = measure(dataset_of(lines, **spelling), PROBES[name]).rows()
    split = str.split if spelling else list
    repeats = Counter(tuple(split(line)) for line in lines)
    for text, row in zip(PROBES[name], found, strict=True):
        word = tuple(split(text))
        # Each token that only one of two words has takes an edit, so no other is within three.
        close = (r for r in repeats if r != word and len(r) <= len(word) + 2)
        close = (r for r in close if max(len({*r} - {*word}), len({*word} - {*r})) <= 3)
        distances = sorted(edits(word, real) for real in close)
        assert distances[19] <= 3  # so no longer word is nearer
        scores = [positional(word, repeats.items(), width) for width in (1, 2)]
        assert row[:2] == (word in repeats, distances.count(1))
        assert row[2:5] == approx([np.mean(distances[:20]), *scores])


short_words = st.text("abc", min_size=1, max_size=5)


@given(st.lists(st.tuples(short_words, st.integers(0, 9)), min_size=15, max_size=60), short_words)
def test_the_measures_agree_with_their_definitions(weights, word):
    weights = [("abc", 1), *weights]
    dataset = dataset_of(*zip(*weights, strict=True))
    others = sorted({real for real, _ in weights} - {word})
    distances = sorted(edits(word, real) for real in others)
    near = [real for real in others if edits(word, real) == 1]
    (row,) = measure(dataset, [word]).records()
    assert row == row | {
        "is_word": word in dict(weights),
        "neighbours": len(near),
        "old20": approx(np.mean(distances[:20])) if len(others) >= 20 else None,
        "positional_segment": approx(positional(word, weights, 1)),
        "positional_biphone": approx(positional(word, weights, 2)),
        "neighbour_words": "; ".join(near),
        "coltheart_n": sum(len(real) == len(word) for real in near),
    }


def test_holding_words_out_changes_no_measure(few_names):
    words, split = few_names.whole.words[:40], finish(few_names.with_holdout(1))
    assert measure(split, words).records() == measure(few_names, words).records()


def test_a_word_in_two_files_is_one_neighbour():
    parts = (WordList(["at", "it"]),)
    dataset = finish(build_dataset(WordList(["at", "t"]), Spelling(), parts))
    assert measure(dataset, ["tt"])["neighbour_words"].values == ["at; it; t"]


def test_measures_are_chosen_by_name():
    assert chosen_measures("OLD20, neighbors") == ("neighbours", "old20")
    assert chosen_measures("all,x", ["x", "y"]) == ("x", *MEASURES)
    with pytest.raises(BigramError, match="no measure “old21”"):
        chosen_measures("old21")


def test_a_sheet_comes_back_whole(few_names):
    rows = [
        ["0042", " Emma ", "-0.5"],
        ["0043", "", "-"],
        ["", "", ""],
        ["0044", "zoë", 'a "b",\rc'],
        ["0045", "emmo", "-1,5"],
    ]
    sheet = sheet_of_rows("s", ["id", "Item", "z score"], rows, 1)
    results = scored(sheet, few_names, ["is_word"])
    header, *lines = written(results)
    assert header == ["id", "Item", "z score", "length", "nll", "total_nll", "note", "is_word"]
    assert [line[:3] for line in lines] == rows
    assert [line[7] for line in lines] == ["TRUE", "", "", "", "FALSE"]
    assert float(lines[4][4]) == approx(score_word(fit(Counts(), few_names).model, "emmo").nll)
    assert lines[1][3:7] == ["", "", "", "There is no word to score."]
    assert "“ë”" in lines[3][6]
    assert results.notes == (
        "There is no score for 3 of the rows. Their notes say why. "
        "“ë” is not among the list's tokens.",
        "Real words among the items: “ Emma ”.",
    )


@pytest.mark.parametrize("cell", ["=1+1", "+A1", "-ia", "@x", " =1", "\t=1", "-1+1", "-1e"])
def test_a_formula_stays_text(few_names, cell):
    header, row = written(scored(sheet_of_rows("s", ["w", cell], [["ava", cell]]), few_names))
    assert header[1] == row[1] == f"'{cell}"


def test_our_columns_never_hide_the_sheets(few_names):
    results = scored(sheet_of_rows("s", ["", "length", ""], [["ava", "short", "x"]]), few_names)
    assert results.header[:4] == ["word", "length", "column_3", "length_2"]
    assert "own will be length_2" in results.notes[0]


def test_each_model_has_its_columns_and_reasons(few_names):
    models = {
        "Kneser-Ney": fit(KneserNey(), few_names).model,
        "Counts, k = 0": fit(Counts(smoothing=0), few_names).model,
    }
    (row,) = scored(sheet_of_words("s", ["aqq"]), few_names, **models).records()
    assert math.isfinite(row["nll"])
    assert row["nll_counts_k_0"] == math.inf
    assert row["note"].startswith("Counts, k = 0: ")
    assert "qq" in row["note"]


def test_a_model_may_know_more_tokens_than_the_list():
    dataset = dataset_of(["b", "bb"])
    wide = fit(Counts(), dataset_of(["ab", "b"])).model
    narrow = in_one_vocabulary(fit(Counts(), dataset).model, wide)[0]
    sheet = sheet_of_words("s", ["ab", "b"])
    first, second = scored(sheet, dataset, ["neighbours"], wide=wide).records()
    assert (first["nll"], first["neighbours"]) == (approx(score_word(wide, "ab").nll), None)
    assert "“a”" in first["note"]
    assert second["neighbours"] == 1
    assert scored(sheet, dataset, narrow=narrow)["nll"].cells()[0] == math.inf
