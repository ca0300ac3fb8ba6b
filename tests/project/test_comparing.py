from pytest import approx

from bigram_gui import MLP, Blend, Counts, KneserNey
from bigram_gui.core.progress import finish
from bigram_gui.course.lesson import flatten_both
from bigram_gui.project.comparison import summarise
from bigram_gui.project.sweep import best, sweep_counts
from tests.helpers import fit


def test_the_sweep_reports_what_each_fit_would(few_names):
    dataset = finish(few_names.with_validation())
    trials = finish(sweep_counts(dataset))
    assert {trial.recipe.context for trial in trials} == set(range(10))
    for trial in [*trials[::9], best(trials)]:
        fitted = fit(trial.recipe, dataset)
        assert trial.train_nll == approx(fitted.train_nll)
        assert trial.validation_nll == approx(fitted.validation_nll)


def test_kneser_ney_wins_on_the_names(names):
    winner = best(finish(sweep_counts(finish(names.with_validation()))))
    assert isinstance(winner.recipe, KneserNey)


def test_a_blend_beats_both_its_parts(few_names):
    blend = fit(Blend(), few_names)
    parts = (fit(recipe, blend.dataset) for recipe in (MLP(), KneserNey()))
    assert blend.validation_nll < min(part.validation_nll for part in parts)


def test_a_training_loss_is_no_quality_beyond_context_1(few_names):
    def perplexity(context):
        fitted = fit(Counts(context=context), few_names)
        return finish(summarise(fitted, few_names, 0, with_test=False)).perplexity

    assert perplexity(1) > 1
    assert perplexity(2) is None


def test_a_model_from_another_split_gets_no_held_out_loss(few_names):
    one, other = (finish(few_names.with_holdout(seed)) for seed in (1, 2))
    fitted = fit(Counts(), one)
    assert finish(summarise(fitted, one, 0, with_test=True)).test_nll > 0
    unfair = finish(summarise(fitted, other, 0, with_test=True))
    assert unfair.validation_nll is unfair.test_nll is unfair.perplexity is None


def test_l2_flattens_the_table_as_smoothing_does(names):
    counts, network = finish(flatten_both(names, 10_000))
    assert counts.nll > 3
    assert network.nll == approx(counts.nll, abs=0.1)
