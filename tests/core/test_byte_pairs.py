import random
import re
from collections import Counter

import numpy as np
import pytest
from pytest import approx

import bigram_gui as lab
from bigram_gui import Counts, KneserNey, Neural
from bigram_gui.core.measures.scoring import score_word, score_words
from bigram_gui.core.progress import finish
from bigram_gui.core.text.reading import Reading
from bigram_gui.course.hand_ins import examine
from bigram_gui.course.marking import mark
from bigram_gui.project import edits
from bigram_gui.project.choosing import ranked
from tests.helpers import dataset_of, draw, fit, project_of, round_trip


def merged(dataset, times):
    return finish(dataset.merged(times))


def edited(words, edit, *arguments):
    return finish(edit(words, *arguments))(words)


@pytest.mark.parametrize(
    ("times", "transitions", "per_token", "per_letter"),
    [
        (0, 228_146, 2.4546, 2.4546),
        (1, 222_708, 2.5071, 2.4473),
        (10, 200_313, 2.7206, 2.3887),
        (50, 167_857, 3.1263, 2.3002),
    ],
)
def test_the_reference_values(lecture, times, transitions, per_token, per_letter):
    dataset = merged(lecture, times)
    fitted, first = fit(Counts(), dataset), [*map("".join, dataset.vocabulary.merges[:10])]
    assert " ".join(first) == "an ar el le on en ah in ay al"[: max(0, 3 * times - 1)]
    assert (dataset.transitions, len(dataset.vocabulary)) == (transitions, 27 + times)
    assert (fitted.train_nll, fitted.nll_per_letter) == approx((per_token, per_letter), abs=5e-5)


@pytest.mark.parametrize("seed", range(20))
def test_it_agrees_with_merging_text_and_can_be_taken_back(seed):
    rng = random.Random(seed)
    words = ["".join(rng.choices("aab", k=rng.randint(1, 9))) for _ in range(12)]
    plain = finish(dataset_of(words).with_holdout(None))
    dataset = merged(plain, 6)
    texts = [" ".join(word) for word in words]
    for a, b in dataset.vocabulary.merges:
        counts = Counter(p for t in texts for p in zip(t.split(), t.split()[1:], strict=False))
        assert counts[a, b] == max(counts.values())
        texts = [re.sub(rf"\b{a} {b}\b", a + b, text) for text in texts]
    assert [dataset.vocabulary.split(word) for word in words] == [t.split() for t in texts]
    ids = [i for word in dataset.whole.words for i in (*dataset.vocabulary.encode(word), 0)]
    assert dataset.whole.targets.tolist() == ids
    assert dataset.unmerged.vocabulary == plain.vocabulary
    assert np.array_equal(dataset.unmerged.whole.stream, plain.whole.stream)


def test_held_out_words_choose_no_merge_and_symbols_keep_their_spaces():
    lists = [dataset_of(each).listed for each in (["a b c", "a b"], ["c a"] * 9)]
    spelling = dataset_of(["a b"], tokens="spaces").vocabulary.spelling
    dataset = merged(finish(edits.build_dataset(lists[0], spelling, (lists[1],))), 1)
    assert dataset.vocabulary.labels == [".", "a", "a␣b", "b", "c"]
    assert dataset.vocabulary.decode_all(dataset.train.targets) == ["a b c", "a b"]
    assert dataset.vocabulary.decode_all(dataset.validation.targets) == ["c a"]


def test_a_word_scores_the_same_alone_and_in_a_list(few_names):
    model, words = fit(KneserNey(), merged(few_names, 20)).model, ["hannah", "é", "", "ariana"]
    scores = finish(score_words(model, words))
    assert list(scores.problems) == [1, 2]
    assert scores.nll[[0, 3]] == approx([score_word(model, words[row]).nll for row in (0, 3)])
    assert scores.lengths[0] < len("hannah")


@pytest.mark.parametrize("rule", ["auto", "exact"])
@pytest.mark.parametrize(
    ("settings", "pattern"),
    [
        ({"starts_with": "a", "min_length": 6, "max_length": 6}, "a.{5}"),
        ({"starts_with": "zzanq"}, "zzanq.*"),
        ({"ends_with": "n", "excludes": "a"}, "[^a]*n"),
        ({"template": "CVCV", "contains": "l"}, "(?=.*l)([^aeiou][aeiouy]){2}"),
        ({"regex": "^e.l", "min_length": 9}, "e.l.{6,}"),
    ],
)
def test_filters_speak_of_letters(few_names, rule, settings, pattern):
    fitted = fit(Counts(), merged(few_names, 20))
    words = draw(fitted, count=20, draw=rule, **settings).words
    assert len(words) == 20
    assert all(re.fullmatch(pattern, word) for word in words)


def test_merges_are_saved_and_last_through_edits(few_names, tmp_path):
    split = finish(few_names.with_holdout(1))
    project = project_of(fit(Counts(), split))
    words = project.chosen.adding(network := fit(Neural(steps=30), split)).selecting(network.id)
    words = edited(edited(words, edits.merge, ("a", "n")), edits.merge, 4)
    merges = words.dataset.vocabulary.merges
    assert (len(merges), words.current.dataset) == (5, words.dataset)
    assert words.model(network.id).standing(words.dataset) == "trained on other tokens"
    assert words.current.validation_nll > network.validation_nll
    assert [f.nll_per_letter for f in ranked(words)] == sorted(
        f.nll_per_letter for f in words.models
    )
    saved = round_trip(project.changing(words.id, lambda _: words), tmp_path / "a.bigram").chosen
    assert [f.model.vocabulary for f in saved.models] == [f.model.vocabulary for f in words.models]
    more = dataset_of([*few_names.whole.words, "zanzan"])
    later = edited(edited(words, edits.split, 2), edits.rewrite, more, Reading(name="x"), None)
    afresh = finish(later.dataset.unmerged.merged(("a", "n"), 4))
    assert later.current.model.vocabulary == afresh.vocabulary
    assert (
        edited(words, edits.unmerge).current.validation_nll == project.chosen.current.validation_nll
    )


@pytest.mark.parametrize("seed", [1, 2])
def test_merging_before_holding_out_gives_what_merging_afterwards_does(few_names, seed, tmp_path):
    plain = project_of(fit(Counts(), few_names))
    early = edited(edited(plain.chosen, edits.merge, ("z", "o")), edits.merge, 30)
    early = round_trip(plain.changing(early.id, lambda _: early), tmp_path / "a.bigram").chosen
    fair = finish(finish(few_names.with_holdout(seed)).merged(("z", "o"), 30))
    assert early.dataset.vocabulary != fair.vocabulary
    for words in (early, edited(early, edits.split, 7)):
        split = edited(words, edits.split, seed)
        assert split.dataset.vocabulary == fair.vocabulary
        assert split.current.validation_nll == fit(Counts(), fair).validation_nll
    assert edited(split, edits.split, None).dataset.vocabulary == early.dataset.vocabulary


def test_a_network_that_holds_words_out_by_itself_gets_fair_tokens(few_names):
    fair = merged(finish(few_names.with_validation()), 30)
    network = fit(lab.MLP(steps=2), merged(few_names, 30))
    assert network.model.vocabulary == fair.vocabulary


def test_a_pair_that_the_list_lacks_is_passed_over(few_names):
    assert finish(few_names.merged(("a", "é"), ("a", ""))).vocabulary == few_names.vocabulary
    with pytest.raises(lab.BigramError, match="0 to 1,000"):
        lab.load_words(["ab"], merges=-1)
    assert lab.load_words(["ab"], merges=5).merges == [("a", "b")]


def test_a_student_who_merges_is_marked_per_letter(few_names):
    split = finish(few_names.with_holdout(1))
    works = {"a": fit(Counts(), split), "b": fit(Counts(), merged(split, 9))}
    test = split.validation.words
    rows = mark({k: finish(examine(project_of(f), test)) for k, f in works.items()}, test).rows
    assert [row.test_nll for row in rows] == approx([f.nll_per_letter for f in works.values()])
    assert {row.rank for row in rows} == {1, 2}
