"""The rule `exact`, against enumeration, and the search around it."""

import math
import re
import time
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
import pytest
from pytest import approx

from bigram_gui import Counts, KneserNey
from bigram_gui.core.arrays import log_softmax
from bigram_gui.core.models.mixture import mix
from bigram_gui.core.models.whole_word import WholeWordModel
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling import lookahead, search
from bigram_gui.core.sampling.automata import TooLarge
from bigram_gui.core.sampling.draws import next_odds
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.vocabulary import Vocabulary
from tests.helpers import dataset_of, draw, fit, fits_distribution

WORDS = dataset_of(["ab", "aab", "b", "baa", "cab", "abca", "cc"])
REQUESTS = [
    ({"ends_with": "bc", "starts_with": "a"}, "^a.*bc$"),
    ({"contains": "cb, aa", "temperature": 0.6}, "(?=.*cb).*aa"),
    ({"starts_with": "ab, c", "ends_with": "a, bb"}, "^(?=ab|c).*(a|bb)$"),
    ({"contains_any": "cb, aa"}, "cb|aa"),
    ({"excludes": "ab, cc", "min_length": 4}, "^(?!.*(ab|cc)).{4}"),
    ({"template": "CV*b", "top_k": 3}, "^[bc]a.*b$"),
    ({"syllables": 2, "regex": "^(b|cc)+a", "top_p": 0.97}, "^(b|cc)+a+[bc]+a+[bc]*$"),
]


@cache
def weights(seed, *shape):
    return np.random.default_rng(seed).normal(size=shape)


@dataclass(frozen=True, eq=False)
class RandomNetwork(WholeWordModel):
    """Depends on all of the word so far, in a way that no short context can follow."""

    vocabulary: Vocabulary
    parameters = 0

    def start(self, count):
        return np.zeros((count, 8))

    def advance(self, state, tokens):
        embeddings = weights(1, len(self.vocabulary), 8)
        return np.tanh(state @ weights(2, 8, 8) / 2 + embeddings[tokens])

    def next_log_probs(self, state):
        return log_softmax(state @ weights(3, 8, len(self.vocabulary)) / 2)


def sample(model, **settings):
    return finish(search.sample_words(model, WORDS, SampleSettings(**{"draw": "exact"} | settings)))


def enumerate_odds(model, pattern, settings):
    """The chance that a free draw gives each word of up to 5 tokens that matches."""
    odds, chosen = {}, SampleSettings(**settings)
    for length in range(1, 6):
        ids = np.array(list(product(range(1, len(model.vocabulary)), repeat=length)))
        state, chances = model.start(len(ids)), np.ones(len(ids))
        for tokens in [*ids.T, np.zeros(len(ids), dtype=int)]:
            chances *= next_odds(model.next_log_probs(state), chosen)[np.arange(len(ids)), tokens]
            state = model.advance(state, tokens)
        odds |= dict(zip(map(model.vocabulary.label, ids), chances, strict=True))
    return {word: chance for word, chance in odds.items() if re.search(pattern, word)}


def distance(words, odds):
    """Total variation: the share of the words that would have to change."""
    drawn, total = Counter(words), sum(odds.values())
    assert set(drawn) <= set(odds)
    return sum(abs(drawn[word] / len(words) - odds[word] / total) for word in odds) / 2


@cache
def count_model(name):
    if name == "mixture":
        other = fit(KneserNey(context=2), dataset_of(["bcb", "cb", "bb"])).model
        return mix([count_model("add-k"), other], [0.6, 0.4])
    recipes = {
        "no context": Counts(context=0),
        "add-k": Counts(context=3, smoothing=0.3),
        "kneser-ney": KneserNey(context=4),
    }
    return fit(recipes[name], WORDS).model


@pytest.mark.parametrize("name", ["no context", "add-k", "kneser-ney", "mixture"])
@pytest.mark.parametrize(("settings", "pattern"), REQUESTS)
def test_exact_words_have_the_models_own_odds(name, settings, pattern):
    model = count_model(name)
    odds = enumerate_odds(model, pattern, settings)
    samples = sample(model, count=5000, max_length=5, **settings)
    assert (samples.method, samples.draws) == ("exact", 5000)
    assert samples.chance == approx(sum(odds.values()))
    drawn = Counter(samples.words)
    assert set(drawn) <= set(odds)
    common = [word for word in odds if odds[word] > 0.002 * samples.chance]
    assert fits_distribution([drawn[word] for word in common], [odds[word] for word in common])


@pytest.mark.parametrize(("settings", "pattern"), REQUESTS)
def test_guided_words_are_close_to_enumeration(settings, pattern, monkeypatch):
    monkeypatch.setattr(search, "_COMMON", 2)
    model = mix([RandomNetwork(WORDS.vocabulary), count_model("kneser-ney")], [0.8, 0.2])
    odds = enumerate_odds(model, pattern, settings)
    samples = sample(model, count=4000, max_length=5, **settings)
    assert samples.method == "guided"
    assert "approximate" in samples.rarity
    assert samples.chance == approx(sum(odds.values()), rel=0.05)
    chances = np.array(list(odds.values()))
    perfect = np.random.default_rng(0).choice(list(odds), 4000, p=chances / chances.sum())
    assert distance(samples.words, odds) < distance(perfect, odds) + 0.02


def test_a_guide_finds_letters_that_the_list_lacks():
    model = RandomNetwork(Vocabulary(("", *"aeinorstyz"), WORDS.vocabulary.spelling))
    request = {"starts_with": "zy", "ends_with": "ora", "temperature": 0.55, "unique": True}
    samples = sample(model, draw="auto", new=True, min_distance=2, **request)
    assert (samples.method, len(samples.words)) == ("guided", 20)
    assert all(re.fullmatch("zy.*ora", word) for word in samples.words)
    assert sample(model, count=50, **request).words[:5] == sample(model, count=5, **request).words


def test_a_network_under_a_common_filter_needs_no_guide():
    model = RandomNetwork(WORDS.vocabulary)
    samples = sample(model, min_length=2)
    assert samples.words == sample(model, min_length=2, draw="fast").words
    assert samples.rarity.startswith("About ")


def test_the_reference_rarities(names):
    fitted = fit(KneserNey(), names)
    wick = draw(fitted, draw="exact", ends_with="wick", min_length=8, max_length=20)
    assert wick.rarity.startswith("1 word in 88,426 ")
    thorpe = draw(fitted, ends_with="thorpe", min_length=8, max_length=12)
    assert 1 / thorpe.chance == approx(3.0811e9, rel=1e-4)
    assert len(thorpe.words) == 20
    assert all(re.fullmatch(".{2,6}thorpe", word) for word in thorpe.words)


def test_the_chance_with_no_length_limit():
    model = fit(Counts(context=0, smoothing=0), dataset_of(["aaaaaaaab"])).model
    assert sample(model, ends_with="b").chance == approx(0.1, rel=1e-5)
    assert sample(model, min_length=30).chance == approx(0.9**30, rel=1e-5)


def test_auto_keeps_the_words_of_a_common_filter(few_names):
    fitted = fit(Counts(), few_names)
    auto, fast = (draw(fitted, draw=rule, ends_with="ora") for rule in ("auto", "fast"))
    assert (auto.words, auto.rarity) == (fast.words, "")


def test_a_prefix_overrides_top_k():
    samples = sample(count_model("add-k"), starts_with="cb", top_k=2, min_length=3)
    assert [word[:2] for word in samples.words] == ["cb"] * 20


@pytest.mark.parametrize("rule", ["auto", "exact", "torch-2.6"])
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ends_with": "ab", "excludes": "b"}, "“ends with” and “excludes” together"),
        ({"template": "CVC", "min_length": 4}, "the template and the minimum length"),
        ({"syllables": 3, "max_length": 4}, "syllables and the maximum length"),
        ({"regex": "^a", "starts_with": "b"}, "expression and “starts with”"),
        ({"regex": r"\d", "min_length": 5}, "pass the regular expression. Loosen"),
    ],
)
def test_what_no_word_can_pass_falls_short_at_once(rule, settings, message):
    samples = sample(count_model("add-k"), draw=rule, **settings)
    assert samples.words == []
    assert re.match(f"Found 0 of 20 words. No word can .*{message}", samples.shortfall)


def test_what_the_model_never_spells_falls_short():
    unsmoothed = fit(Counts(smoothing=0), WORDS).model
    assert "probability of 0. Turn smoothing on" in sample(unsmoothed, contains="bb").shortfall
    assert "Raise top-k" in sample(count_model("add-k"), contains="bb", top_k=1).shortfall


@pytest.mark.parametrize("pattern", [r"(.)\1", "^(?!a)", "(?i)A", "a.{12}$"])
def test_what_no_automaton_holds_is_left_to_rejection(pattern):
    samples = sample(count_model("add-k"), regex=pattern, ends_with="cb")
    assert len(samples.words) == 20
    assert all(re.search(pattern, word) and word.endswith("cb") for word in samples.words)
    assert samples.rarity.startswith("At most ")


def test_a_model_past_the_budget_is_guided_and_then_left_to_rejection(monkeypatch):
    monkeypatch.setattr(lookahead, "MAX_CELLS", 10)
    model = count_model("add-k")
    assert sample(model, ends_with="cb").method == "guided"

    def too_large(*_):
        raise TooLarge

    monkeypatch.setattr(search, "steer_by_guide", too_large)
    assert sample(model, ends_with="cb").words == sample(model, ends_with="cb", draw="fast").words


def test_a_shortfall_blames_the_filter_that_let_fewest_through(monkeypatch):
    monkeypatch.setattr(search, "PATIENCE", 20_000)
    request = {"regex": "(?=a)b", "min_length": 6, "contains": "a,b,c", "draw": "fast"}
    shortfall = sample(count_model("add-k"), **request).shortfall
    found = re.search(
        r"in (\S+) draws. Of the (\S+) .* (\S+) were rejected by the regular", shortfall
    )
    draws, seen, rejected = (int(number.replace(",", "")) for number in found.groups())
    assert draws > seen == rejected


def test_a_slow_machine_finds_the_same_words(monkeypatch):
    model, hours = count_model("add-k"), iter(range(0, 10**12, 3600))
    quick = sample(model, count=300, ends_with="cb", draw="auto").words
    with monkeypatch.context() as patch:
        for clock in ("monotonic", "perf_counter", "time"):
            patch.setattr(time, clock, lambda: next(hours))
        assert sample(model, count=300, ends_with="cb", draw="auto").words == quick


def test_a_real_word_of_weight_0_is_not_new():
    words = ["".join(word) for word in product("ab", repeat=4)]
    dataset = finish(dataset_of([*words, "ab"], [1] * 16 + [0]).with_holdout(1))
    assert "ab" not in draw(fit(Counts(), dataset), new=True, count=200).words


@pytest.mark.parametrize(
    ("chance", "text"),
    [(0.625, "62 % of words fit"), (1 / 1234.4, "1 word in 1,234 fits"), (math.exp(-92), "10^40")],
)
def test_rarity_in_words(chance, text):
    assert text in search.Supply(iter([]), "exact", lambda: chance).rarity()
