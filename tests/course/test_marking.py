"""Without child processes, which tests/cli/test_course.py adds."""

import math
from dataclasses import replace

import pytest
from pytest import approx

from bigram_gui import Counts, KneserNey, Neural, Own
from bigram_gui.core.measures.scoring import mean_nll
from bigram_gui.core.progress import finish
from bigram_gui.core.text.reading import Reading
from bigram_gui.course.hand_ins import examine, run_its_code
from bigram_gui.course.marking import mark
from bigram_gui.kinds.own import FIRST_CODE
from bigram_gui.neural.own_code import Code
from bigram_gui.project import edits
from tests.helpers import dataset_of, fit, project_of

# It gives nearly all of the probability to the token that comes next in its input.
PEEKING = FIRST_CODE.replace(
    "return self.output(x)",
    "return self.output(x) + 50 * torch.eye(self.output.out_features)[ids.roll(-1, 1)]",
)


@pytest.fixture(scope="module")
def split(few_names):
    return finish(few_names.with_holdout(1))


def marked(test, **works):
    projects = {n: w if hasattr(w, "lists") else project_of(w) for n, w in works.items()}
    marks = mark({name: finish(examine(each, test)) for name, each in projects.items()}, test)
    return {row.file: row for row in marks.rows}, " ".join(marks.notes)


def test_another_split_seed_does_not_win(split):
    honest, other = fit(KneserNey(), split), fit(KneserNey(), finish(split.with_holdout(2)))
    rows, _ = marked(split.test.words, b=other, a=honest, c=fit(Counts(), split))
    assert rows["a"].test_nll == approx(finish(mean_nll(honest.model, split.test)))
    assert rows["b"].test_nll < rows["a"].test_nll
    assert (rows["b"].rank, {rows["a"].rank, rows["c"].rank}) == (None, {1, 2})
    assert rows["b"].trained_on_test_words == len(
        {*split.test.words} & {*other.dataset.train.words}
    )
    assert ("another split" in rows["b"].note, rows["a"].note) == (True, "")


def test_more_training_words_are_pointed_out(split, few_names):
    held, every = fit(Counts(), split), fit(Counts(), few_names)
    rows, _ = marked(["abab"], a=held, b=held, c=every)
    assert rows["c"].note.endswith(f"{len(few_names.train)} words, against {len(split.train)}.")


@pytest.mark.parametrize(("recipe", "ranks"), [(Counts(), [1]), (Counts(context=2), [None, 1])])
def test_a_list_that_was_left_alone_accuses_nobody(split, few_names, recipe, ranks):
    theirs = project_of(fit(Counts(), dataset_of(split.train.words))).chosen
    project, test = project_of(fit(recipe, few_names)).adding(theirs), split.test.words
    assert [row.rank for row in mark({"a": finish(examine(project, test))}, test).rows] == ranks


def test_a_list_with_the_test_words_added_loses_a_tie_and_a_majority(split):
    words, test = split.train.words, [word.title() for word in split.test.words]
    honest = fit(Counts(), dataset_of(words[::-1]))
    cheat = fit(Counts(), dataset_of([*words, *split.test.words]))
    rows, _ = marked(test, cheat=cheat, honest=honest)
    assert [(row.rank, row.another_list) for row in rows.values()] == [(None, True), (1, False)]
    rows, notes = marked(test, cheat=cheat, friend=cheat, honest=honest)
    assert (rows["cheat"].rank, "Every test word is on the class's" in notes) == (None, True)


def test_test_words_on_the_list_are_left_out_and_no_split_changes_another_mark(split):
    words = [*split.train.words, *split.validation.words]
    splits = [finish(dataset_of(words).with_holdout(seed)) for seed in (1, 2)]
    slip = next(word for word in splits[0].train.words if word not in splits[1].train.words)
    good, poor = fit(KneserNey(), splits[0]), fit(Counts(context=0), splits[1])
    alone, _ = marked(split.test.words, a=good)
    rows, notes = marked([slip, *split.test.words], z=poor, a=good)
    assert (rows["a"].test_nll, rows["a"].rank) == (approx(alone["a"].test_nll), 1)
    assert (rows["z"].rank, f"own list: 1 of 31 test words (“{slip}”)" in notes) == (2, True)


def test_a_student_has_one_row_with_their_best_or_their_current_model(split):
    poor, fair, good = (fit(each, split) for each in (Counts(context=0), Counts(), KneserNey()))
    two = project_of(poor)
    two = two.changing(two.chosen_id, lambda words: words.adding(good))
    two = replace(two, written_answer="Context\x1b helps.\nA lot.")
    test = split.test.words
    marks = mark(
        {"a": finish(examine(two, test)), "b": finish(examine(project_of(fair), test))}, test
    )
    a, b = marks.by_student()
    assert (a.model, a.rank, b.rank, a.written_answer) == (
        good.name,
        1,
        2,
        "Context helps.\nA lot.",
    )
    assert [row.rank for row in marks.by_student(only_current=True)] == [2, 1]


def test_test_words_that_were_taken_out_again_are_noticed(split):
    words, test = split.train.words, split.test.words
    clean = dataset_of(words)
    project = project_of(fit(Neural(steps=2), dataset_of([*words, *test])))
    edit = finish(edits.rewrite(project.chosen, clean, Reading(name="x"), None))
    rows, _ = marked(test, a=fit(Counts(), clean), b=project.changing(project.chosen_id, edit))
    assert (rows["b"].rank, "since been taken out" in rows["b"].note) == (None, True)


def test_a_word_is_left_out_for_everyone_or_for_nobody():
    full, narrow = (fit(Counts(), dataset_of(words)) for words in (["ab", "bc"], ["ab", "b"]))
    rows, notes = marked(["ba", "ca", "é"], narrow=narrow, a=full, b=full)
    assert (rows["narrow"].test_nll, rows["narrow"].rank) == (math.inf, None)
    assert rows["a"].test_nll == marked(["ba", "ca"], a=full)[0]["a"].test_nll
    assert "1 of 3 test words (“é”)" in notes
    assert marked(["é"], a=full)[0]["a"].test_nll is None


def test_a_copy_is_told_from_the_same_seed_and_counts_are_no_copies(split):
    run, again, other = (fit(Neural(steps=2, seed=seed), split) for seed in (1, 1, 2))
    counts = fit(Counts(), split)
    copy = replace(run, custom_name="Mine\x1b[2J", id="another")
    rows, _ = marked(split.test.words, a=run, b=copy, c=again, d=other, e=counts, f=counts)
    assert [row.same_weights_as for row in rows.values()] == ["b, c", "a, c", "a, b", "", "", ""]
    assert [row.copy_of for row in rows.values()] == ["b", "a", "", "", "", ""]
    assert rows["a"].note.startswith("A copy")
    assert rows["b"].model.isprintable()


def test_a_network_cannot_read_the_answer_off_its_input(split, monkeypatch):
    monkeypatch.setattr(Own, "layers", lambda *_: iter(()))  # as if it had fooled its trial
    peeking = fit(Own(Code(PEEKING, allowed=True), steps=1), split)
    project, test = project_of(peeking), split.test.words
    assert peeking.validation_nll < 0.1
    totals = finish(run_its_code(project, peeking.id, test, [PEEKING]))
    assert totals.sum() / split.test.steps.sum() > split.uniform_nll
    assert "has changed" in finish(run_its_code(project, peeking.id, test, [FIRST_CODE]))
