import math
import re
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch
from pytest import approx

from bigram_gui import BigramError, Counts, KneserNey
from bigram_gui.core.measures.neighbours import Neighbours
from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling import draws, search
from bigram_gui.core.sampling.draw_rules import TORCH_RULES, torch_stream
from bigram_gui.core.sampling.draws import reshape_odds
from bigram_gui.core.sampling.settings import DRAW_RULES, SampleSettings
from tests.helpers import dataset_of, draw, fit, fits_distribution

RULES = DRAW_RULES[1:]


@pytest.fixture(scope="module")
def bigram(names):
    return fit(Counts(), names)


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_passes_a_chi_square_test(rule):
    weights = {"a": 50, "b": 30, "c": 14, "d": 5, "e": 1, "f": 0}
    fitted = fit(Counts(smoothing=0), dataset_of(weights, list(weights.values())))
    drawn = Counter(draw(fitted, count=6000, draw=rule, seed=3).words)
    observed = [drawn[word] for word in weights]
    assert fits_distribution(observed, list(weights.values()))
    assert not fits_distribution(observed, [46, 34, 14, 5, 1, 0])


@pytest.mark.parametrize("seed", [0, 2147483647, 2**63 + 5, -7])
def test_the_newest_rule_is_what_torch_draws(seed):
    probs = np.random.default_rng(1).dirichlet(np.ones(27), 200)
    generator, rule = torch.Generator().manual_seed(seed), TORCH_RULES["torch-2.7"]
    theirs = [torch.multinomial(torch.tensor(row), 1, generator=generator).item() for row in probs]
    assert rule.pick(probs, rule.numbers(torch_stream(seed), 200, 27)).tolist() == theirs


@pytest.mark.parametrize(
    ("settings", "passes"),
    [
        ({}, lambda word: True),
        ({"starts_with": "B"}, lambda word: word.startswith("b")),
        ({"ends_with": "ab"}, lambda word: word.endswith("ab")),
        ({"starts_with": "ab, abb, bb"}, lambda word: word.startswith(("ab", "bb"))),
        ({"contains_any": "abab, ba"}, lambda word: "ba" in word),
        ({"contains": "ba, aa"}, lambda word: "ba" in word and "aa" in word),
        ({"excludes": "bb, z"}, lambda word: "bb" not in word),
        ({"regex": "^A.*a$"}, lambda word: re.search("^a.*a$", word)),
        ({"min_length": 3}, lambda word: len(word) >= 3),
        ({"new": True}, lambda word: word not in ("ab", "aab", "b", "baa")),
    ],
    ids=lambda value: ",".join(value) if isinstance(value, dict) else "",
)
def test_filters_keep_the_models_own_odds(settings, passes):
    fitted = fit(Counts(context=2, smoothing=0.5), dataset_of(["ab", "aab", "b", "baa"]))
    words = ["".join(word) for length in range(1, 5) for word in product("ab", repeat=length)]
    exact = [math.exp(-score_word(fitted.model, w).total) * bool(passes(w)) for w in words]
    drawn = Counter(draw(fitted, count=8000, max_length=4, **settings).words)
    assert sum(drawn[word] for word in words) == 8000
    assert fits_distribution([drawn[word] for word in words], exact)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("settings", [{}, {"ends_with": "a", "unique": True, "new": True}])
def test_asking_for_more_keeps_the_first_words(few_names, rule, settings):
    bigram = fit(Counts(), few_names)
    few, many = (draw(bigram, count=n, draw=rule, **settings).words for n in (7, 100))
    assert few == many[:7]
    assert few != draw(bigram, count=7, draw=rule, seed=1, **settings).words


@pytest.mark.parametrize("rule", TORCH_RULES)
@pytest.mark.parametrize("settings", [{}, {"starts_with": "em", "max_length": 5, "top_k": 9}])
def test_words_drawn_one_by_one_are_those_drawn_many_at_once(bigram, monkeypatch, rule, settings):
    together = draw(bigram, count=60, draw=rule, **settings)
    monkeypatch.setattr(draws, "_SMALL_ALPHABET", 0)
    singly = draw(bigram, count=60, draw=rule, **settings)
    assert (singly.words, singly.draws) == (together.words, together.draws)
    assert singly.nll == approx(together.nll)


def test_a_large_alphabet_draws_no_token_in_vain(monkeypatch):
    fitted = fit(Counts(), dataset_of([chr(0x4E00 + n) * 2 for n in range(200)]))
    rule, picked = TORCH_RULES["torch-2.6"], []

    def pick(odds, numbers):
        picked.append(len(odds))
        return rule.pick(odds, numbers)

    monkeypatch.setitem(TORCH_RULES, "torch-2.6", replace(rule, pick=pick))
    samples = draw(fitted, count=10)
    assert sum(picked) == samples.lengths.sum() + samples.draws


def test_auto_is_the_notebooks_rule_only_for_an_unfiltered_bigram():
    assert SampleSettings().rule_for(1) == "torch-2.6"
    assert SampleSettings().rule_for(2) == SampleSettings(new=True).rule_for(1) == "fast"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"temperature": 0.5}, [4, 25, 9]),
        ({"temperature": 0}, [0, 1, 0]),
        ({"top_k": 2}, [0, 5, 3]),
        ({"top_p": 0.45}, [0, 1, 0]),
        ({"top_p": 0.7}, [0, 5, 3]),
    ],
)
def test_temperature_top_k_and_top_p(settings, expected):
    odds = reshape_odds(np.log([[0.2, 0.5, 0.3]]), SampleSettings(**settings))[0]
    assert odds / odds.sum() == approx(np.divide(expected, sum(expected)))


@pytest.mark.parametrize("rule", ["fast", "torch-2.6"])
def test_a_samples_nll_is_the_scorers(bigram, rule):
    samples = draw(bigram, draw=rule, starts_with="Em", temperature=0.7)
    assert all(word.startswith("em") for word in samples.words)
    assert samples.nll == approx([score_word(bigram.model, word).nll for word in samples.words])


@pytest.mark.parametrize("rule", ["fast", "torch-2.6"])
def test_empty_draws_are_skipped_and_runaways_are_marked(rule):
    assert all(draw(fit(Counts(context=0), dataset_of("ab")), count=200, draw=rule).words)
    runaways = draw(fit(Counts(), dataset_of(["a" * 50])), count=2, draw=rule, temperature=0)
    assert runaways.words == ["a" * 200] * 2
    assert runaways.cut.all()


def test_a_search_that_falls_short_names_the_filter_and_a_remedy(monkeypatch):
    monkeypatch.setattr(search, "PATIENCE", 20_000)
    fitted = fit(Counts(context=5, smoothing=0), dataset_of(["anna", "ava", "emma"]))
    assert re.match(
        "Found 0 of 20 words in .* rejected by “only new words”. Try a shorter context",
        draw(fitted, new=True).shortfall,
    )
    partly = draw(fitted, unique=True)
    assert sorted(partly.words) == ["anna", "ava", "emma"]
    assert re.match("Found 3 of 20 .* “no repeats”", partly.shortfall)


def test_words_arrive_before_the_search_ends(bigram):
    task = search.sample_words(bigram.model, bigram.dataset, SampleSettings(count=1_000_000))
    first = next(progress.partial.words for progress in task if progress.partial.words)
    assert first[:4] == ["junide", "janasah", "p", "cony"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"starts_with": "gq"}, "never starts a word with “gq”. Turn smoothing on"),
        ({"min_length": 8, "max_length": 5}, r"minimum length \(8\) is above the maximum"),
        ({"ends_with": "abcdef", "max_length": 5}, "ask for 6 tokens"),
        ({"ends_with": "é"}, "“é” is not among"),
        ({"regex": "(a"}, "not valid"),
        ({"regex": "((a{1000}){1000}){1000}"}, "repeats too often"),
        ({"regex": "(){10000}"}, "repeats too often"),
        ({"regex": "(a|aa)+$", "starts_with": "a" * 60 + "b"}, "backtracks without end"),
        ({"temperature": math.nan}, "temperature must be"),
        ({"seed": 2**64}, "seed must be"),
    ],
)
def test_a_hopeless_search_is_refused(names, settings, message):
    with pytest.raises(BigramError, match=message):
        draw(fit(Counts(smoothing=0), names), **settings)


def test_the_nearest_real_word_counts_edits_in_tokens():
    dataset = dataset_of(["K AE T", "B L IH K"], tokens="spaces", keep_case=True)
    nearest, edits = finish(Neighbours(dataset).nearest(["K IH T", "B L IH K"]))
    assert (nearest, edits.tolist()) == (["K AE T", "B L IH K"], [1, 0])


def test_near_copies_can_be_filtered_out(few_names):
    fitted = fit(KneserNey(), few_names)

    def fewest_edits(**settings):
        return finish(Neighbours(few_names).nearest(draw(fitted, **settings).words))[1].min()

    assert fewest_edits(count=50, new=True) == 1
    assert fewest_edits(count=50, min_distance=3) == 3


@pytest.mark.parametrize("name", TORCH_RULES)
@pytest.mark.parametrize("settings", [{}, {"starts_with": "e", "max_length": 4}])
def test_blocks_give_the_words_of_a_loop_over_the_stream(bigram, name, settings):
    rule, model = TORCH_RULES[name], bigram.model
    numbers = iter(rule.numbers(torch_stream(5), 20_000, 27))
    odds = np.exp(model.log_probs(np.arange(27)[:, None]))
    words, longest = [], settings.get("max_length", 200)
    while len(words) < 200:
        ids = model.vocabulary.encode(settings.get("starts_with", ""))
        while len(ids) <= longest and (
            token := rule.pick(odds[ids[-1:] or [0]], next(numbers)[None])
        ):
            ids.append(token.item())
        if 0 < len(ids) <= longest:
            words.append(model.vocabulary.label(ids))
    assert draw(bigram, count=200, seed=5, draw=name, **settings).words == words
