from dataclasses import replace

import pytest

from bigram_gui import BigramError, Counts, Neural
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.course.loan import loan_of
from bigram_gui.project import edits
from tests.helpers import fit, project_of


@pytest.fixture
def own(few_names):
    return project_of(fit(Counts(), few_names))


def lend(own, recipe, dataset=None, **options):
    dataset = dataset or own.chosen.dataset
    return finish(loan_of(own.chosen, dataset, [fit(recipe, dataset)], **options))


def after(loan, own, edit):
    """The user's project, once they have edited the list in view."""
    return loan.taken_from(loan.laid_over(own).changing(own.chosen_id, edit), own)


def test_all_that_is_lent_comes_out_again(own):
    split = finish(own.chosen.dataset.with_holdout(1))
    loan = replace(lend(own, Counts(context=2), split), sampler=SampleSettings(count=3))
    shown = loan.laid_over(own)
    assert (shown.chosen.current.name, shown.sampler.count) == (
        "Counts, context 2, k = 1 (lesson)",
        3,
    )
    assert all(fitted.comparable_on(split) for fitted in shown.chosen.models)
    assert loan.taken_from(shown, own) == own
    renamed = after(loan, own, lambda words: words.renaming(own.chosen.current_id, "Mine"))
    assert (renamed.chosen.current.name, renamed.chosen.dataset) == ("Mine", own.chosen.dataset)


@pytest.mark.parametrize(("copies", "smoothing"), [(False, 9), (True, 1)])
def test_a_change_to_the_users_own_model_is_theirs(own, copies, smoothing):
    loan = lend(own, Counts(), copies=copies)
    edit = finish(edits.smooth(loan.laid_over(own).chosen, 9))
    assert after(loan, own, edit).chosen.smoothing == smoothing


def test_the_users_last_count_model_cannot_be_deleted_behind_a_lent_one(own):
    with pytest.raises(BigramError, match="last count model stays"):
        after(lend(own, Counts(smoothing=0)), own, lambda w: w.deleting(own.chosen.current_id))


def test_only_the_lessons_own_run_is_taken_back(own):
    dataset, recipe = own.chosen.dataset, Neural(steps=4, learning_rate=5)
    loan = replace(lend(own, Counts()), run=recipe)
    run = fit(recipe, dataset)

    def kept(*others):
        def add(words):
            for fitted in others:
                words = words.adding(fitted).selecting(fitted.id)
            return words

        return [fitted.id for fitted in after(loan, own, add).chosen.models[1:]]

    assert kept(run) == []
    for theirs in (replace(recipe, l2=1), replace(recipe, steps=5)):
        other = fit(theirs, dataset)
        assert kept(other) == [other.id]
    earlier_step = fit(replace(recipe, steps=2), dataset)
    assert kept(run, earlier_step) == [earlier_step.id]
