"""Counting, training, sampling and scoring, against their baselines."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from bigram_gui import Counts, KneserNey, Neural
from bigram_gui.core.measures.scoring import score_words
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.search import Samples, sample_words
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.dataset import Dataset, WordList, build_dataset
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.paths import DATA
from bigram_gui.project.sweep import sweep_counts
from scripts.benchmark import baselines
from scripts.benchmark.measure import Row, faster, read, split_files, timed

NAMES = DATA / "names.txt"
_RUNS = 5


def rows(split: Path) -> Iterator[Row]:
    names = read(NAMES)
    yield from _the_lesson(names)
    yield from _kneser_ney(names, read(*split_files(split)) if split.is_dir() else names)


def _draw(fitted: Fitted, **settings: Any) -> tuple[float, Samples]:
    chosen = SampleSettings(**settings)
    seconds, samples = timed(
        lambda: finish(sample_words(fitted.model, fitted.dataset, chosen)), _RUNS
    )
    assert len(samples.words) == chosen.count
    return seconds, samples


def _the_lesson(names: Dataset) -> Iterator[Row]:
    ours, network = timed(lambda: finish(Neural().fit(read(NAMES))), _RUNS)
    theirs, losses = timed(lambda: baselines.train_one_hot(NAMES, 200))
    yield faster("Read the names and train 200 steps, against the one-hot form", ours, theirs, 200)
    assert network.history
    gap = np.abs(network.history.loss - losses).max()
    yield Row("The largest gap between their losses", f"{gap:.1g}", "1e-05", gap <= 1e-5)

    ours, bigram = timed(lambda: finish(Counts().fit(read(NAMES))), _RUNS)
    theirs, (nll, probs) = timed(lambda: baselines.count_and_score(NAMES))
    assert abs(nll - bigram.train_nll) < 1e-5
    yield faster("Read, count and score the names, against loops over a tensor", ours, theirs, 100)

    _, tokens = baselines.read_pairs(NAMES)
    theirs, _ = timed(lambda: baselines.sample_by_multinomial(probs, tokens, 100_000))
    against = "against one `torch.multinomial` a token"
    ours, _ = _draw(bigram, count=100_000)
    yield faster(f"100,000 names with the default draw rule, {against}", ours, theirs, 5)
    ours, samples = _draw(bigram, count=100_000, draw="fast")
    yield faster(f"100,000 names with the `fast` rule, {against}", ours, theirs, 50)

    ours, _ = timed(lambda: finish(score_words(bigram.model, samples.words)), _RUNS)
    model = baselines.fit_nltk(list(names.listed.words), 2)
    theirs, _ = timed(lambda: baselines.score_nltk(model, samples.words))
    yield faster("Score 100,000 words with a bigram, against nltk.lm", ours, theirs, 20)


def _kneser_ney(names: Dataset, split: Dataset) -> Iterator[Row]:
    words = list(split.listed.words)

    def encode_and_fit() -> None:  # nltk starts from the words as text too
        finish(KneserNey().count(finish(build_dataset(WordList(words), Spelling()))))

    ours, _ = timed(encode_and_fit, _RUNS)
    theirs, _ = timed(lambda: baselines.fit_nltk(words, 6))
    work = "Encode the words and fit Kneser-Ney with context 5, against nltk.lm's order 6"
    yield faster(work, ours, theirs, 40)

    held_out = finish(split.with_validation())
    seconds, trials = timed(lambda: finish(sweep_counts(held_out)), 3)
    yield Row(f"Sweep all {len(trials)} count models", f"{seconds:.2f} s", "3 s", seconds < 3)

    fitted, real = finish(KneserNey().fit(names)), set(names.whole.words)
    ours, samples = _draw(fitted, count=10_000, new=True, unique=True)
    chain = baselines.fit_markovify(list(names.listed.words))
    theirs, walks = timed(lambda: baselines.walks_for_new_words(chain, real, 10_000), _RUNS)
    work = (
        "10,000 distinct new names, against markovify. This mostly measures "
        f"its rejections: it draws {walks:,} words to keep them, and we draw {samples.draws:,}"
    )
    yield faster(work, ours, theirs, 2)

    seconds, samples = _draw(fitted, count=100, ends_with="by", min_length=6)
    share = samples.draws / 100
    measured = f"{seconds:.2f} s (1 draw in {share:,.0f})"
    yield Row("100 names through a rare filter", measured, "2 s", seconds <= 2 and share >= 1000)
