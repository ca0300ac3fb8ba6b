from collections import Counter
from itertools import groupby

import numpy as np
import pytest

import bigram_gui as lab
from bigram_gui import BigramError
from bigram_gui.core.measures.results import Column, Results
from bigram_gui.core.progress import finish
from bigram_gui.core.text.sheet import sheet_of_rows
from bigram_gui.project.picks import Pick
from bigram_gui.study.methods import pseudowords_record
from bigram_gui.study.paragraph import paragraph
from bigram_gui.study.psychopy import require_loadable
from bigram_gui.study.stimuli import matched_words, with_chosen
from bigram_gui.study.trials import trials_of
from tests.study.helpers import built_in, changed, make, on


@pytest.fixture(scope="module")
def words(few_names):
    return [word for word in few_names.whole.words if 5 <= len(word) <= 7][:40]


@pytest.fixture(scope="module")
def project(names, words):
    """It has the words' pseudowords stored, so that no test needs to make them again."""
    project = changed(on(names.whole.words[:3000]), per_word=1)
    return with_chosen(project, make(project, words, per_word=1))


def trials(project, words, **settings):
    return finish(trials_of(make(project, words, **{"per_word": 1} | settings))).table


def longest_run(rows):
    return max(len([*run]) for _, run in groupby(row["lexicality"] for row in rows))


def least_apart(rows):
    real = {row["base_word"]: row["order"] for row in rows if row["lexicality"] == "word"}
    made = [row for row in rows if row["lexicality"] == "pseudoword"]
    return min(abs(row["order"] - real[row["base_word"]]) for row in made)


@pytest.mark.parametrize("count", [1, 2, 3, 6, 9, 10, 11, 12, 15, 40])
def test_no_run_is_over_four_and_a_pair_is_as_far_apart_as_the_set_allows(project, words, count):
    table = trials(project, words[:count])
    rows = table.records()
    assert Counter(row["lexicality"] for row in rows) == {"word": count, "pseudoword": count}
    assert longest_run(rows) <= 4
    assert least_apart(rows) >= min(10, count)
    assert not table.notes


def test_the_order_is_mixed_and_follows_the_seed_and_the_longest_run(project, words):
    rows = trials(project, words).records()
    assert rows == trials(project, words).records()
    assert longest_run(rows) > 2
    assert len({row["base_word"] for row in rows[:40]}) < 40  # not one half after the other
    assert trials(project, words[:12], seed=1)["base_word"].values != (
        trials(project, words[:12], seed=2)["base_word"].values
    )
    for most in (1, 2):
        rows = trials(project, words, max_run=most).records()
        assert (longest_run(rows), least_apart(rows) >= 10) == (most, True)


def test_a_word_has_one_pseudoword_unless_all_are_wanted(project, words):
    some = [*words[:12], "é"]
    second = make(project, some, per_word=2).made[1]
    starred = project.marking("pseudowords", [Pick(second, words[0], "kept")])
    table = trials(starred, some, per_word=2)
    assert Counter(table["lexicality"].values) == {"word": 12, "pseudoword": 12}
    assert (second in table["stimulus"].values, "“é”" in table.notes[0]) == (True, True)
    rows = trials(project, words[:12], per_word=2, every_pseudoword=True).records()
    assert (len(rows), longest_run(rows) <= 4, least_apart(rows) >= 10) == (36, True, True)


def test_in_counterbalanced_lists_nobody_sees_a_word_and_its_pseudoword(project, words):
    sheet = sheet_of_rows("", ["word", "kind"], [[w, "ab"[at < 12]] for at, w in enumerate(words)])
    sheet = type(sheet)(**vars(sheet) | {"condition_column": 1})
    rows = trials(project, sheet, trial_lists=4).records()
    for number in (1, 2, 3, 4):
        own = [row for row in rows if row["trial_list"] == number]
        assert sorted(row["base_word"] for row in own) == sorted(words)
        assert sorted(Counter((r["kind"], r["lexicality"]) for r in own).values()) == [6, 6, 14, 14]
        assert (longest_run(own) <= 4, [row["order"] for row in own]) == (True, [*range(1, 41)])
    assert set(Counter(row["stimulus"] for row in rows).values()) == {2}


@pytest.mark.parametrize("within", [{}, {"within": "length=0,nll=0.2"}])
def test_each_counterbalanced_list_is_still_matched(within):
    words = lab.match(split="zipf=2:3.5,4.5:6", on=["length", "nll"], n=20, **within)
    rows = lab.pseudowords(words, trials=True, lists=2)
    shown = [row for row in rows if row["trial_list"] == 1 and row["lexicality"] == "word"]
    rare, common = (
        np.array([row["nll_kneser_ney"] for row in shown if row["condition"] == condition])
        for condition in sorted({row["condition"] for row in shown})
    )
    assert (len(rare), len(common)) == (10, 10)
    assert abs(rare.mean() - common.mean()) < 0.15 * rare.std()
    for condition in {row["condition"] for row in shown}:
        own = [r for r in rows if r["condition"] == condition and r["lexicality"] == "word"]
        for name in ("nll_kneser_ney", "length", "neighbours", "old20"):
            one, two = ([row[name] for row in own if row["trial_list"] == n] for n in (1, 2))
            assert abs(np.mean(one) - np.mean(two)) < 0.3 * np.std(one + two)
    if within:
        assert set(Counter(row["match_set"] for row in shown).values()) == {2}


def test_trials_hold_each_stimulus_once_in_its_words_capitals():
    rows = [["Milk", "1", "x"], ["", "2", "x"], ["BLANKET", "3", "y"], ["garden", "4", "y"]]
    found = trials(built_in("english"), sheet_of_rows("", ["item", "Item no.", "length"], rows))
    assert ("nll" in found.header, "nll_kneser_ney" in found.header) == (False, True)
    assert sorted(
        (r["item_no"], r["lexicality"], r["stimulus"] == r["base_word"]) for r in found.records()
    ) == [(number, kind, kind == "word") for number in "134" for kind in ("pseudoword", "word")]
    for row in found.records():
        assert [*map(str.isupper, row["stimulus"])] == [*map(str.isupper, row["base_word"])]


def test_matched_and_typed_words_come_once_and_a_words_measure_is_not_its_pseudowords(project):
    design = {"split": ["length=5:5,7:7"], "on": ["coltheart_n"], "count": 2, "per_word": 1}
    matched = finish(matched_words(project := changed(project, **design)))
    made = make(project, [matched.offer[0].text.title(), "maribel", "é"], per_word=1)
    found = finish(trials_of(made))
    rows = found.table.records()
    expected = {row["word"]: row["coltheart_n"] for row in matched.items.records()}
    assert {r["base_word"]: r["word_coltheart_n"] for r in rows} == expected | {"maribel": None}
    assert (len(rows), "coltheart_n" in rows[0]) == (10, False)
    assert made.balance.records() == found.balance.records()  # neither counts “é”
    text = paragraph(pseudowords_record(made, found))
    for fact in ("supplied 2 words", "left out 1 word", "or deletion", "runs of vowel letters"):
        assert fact in text


def test_headings_become_variables_that_psychopy_does_not_use(project, words):
    header = ["word", "Häufigkeit", "2_phon", "class", "Sound", "log"]
    found = trials(project, sheet_of_rows("", header, [[words[0], *"abcde"]])).header
    assert found[-5:] == ["haufigkeit", "sheet_2_phon", "sheet_class", "sheet_sound", "sheet_log"]


@pytest.mark.parametrize(
    ("column", "cell", "refused_in"),
    [
        ("ipa", "[mɪlk]", ".csv .xlsx"),
        ("gloss", "(a drink)", ".xlsx"),
        ("stimulus", "null", ".csv .xlsx"),
        ("stimulus", "infinity", ".csv .xlsx"),
        ("stimulus", "@home", ".csv"),
        ("valence", "NA", ""),
        ("valence", "-0.5", ""),
    ],
)
def test_what_psychopy_would_misread_is_refused(column, cell, refused_in):
    table = Results((Column.named(column, "", "", ["milk", cell], "text"),))
    for suffix in (".csv", ".xlsx", ".json"):
        if suffix in refused_in:
            with pytest.raises(BigramError, match=f"{column} holds .* PsychoPy would"):
                require_loadable(table, suffix)
        else:
            require_loadable(table, suffix)


def test_the_methods_say_which_strings_of_a_frequency_list_may_pass():
    text = paragraph(pseudowords_record(make(built_in("english"), ["milk"])))
    assert "above 3 (up to three letters), 2.3 (four letters) or 2 (longer strings)" in text
