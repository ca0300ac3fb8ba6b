"""Names from 40 examples, against markovify's. The lists are outside the project."""

import random
import statistics
import string
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from subprocess import CalledProcessError

import markovify
import numpy as np
from rapidfuzz.distance import Levenshtein

from bigram_gui.core.measures.scoring import score_words
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.starter import plain_letter
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.names.making import make_names
from bigram_gui.core.sampling.names.settings import NameSettings
from bigram_gui.core.sampling.names.style import learn_style
from bigram_gui.core.text.dataset import Dataset, WordList, build_dataset
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.kinds.kneser_ney import KneserNey
from bigram_gui.kinds.starter import Starter, adapt
from scripts.benchmark.measure import Row
from scripts.pretrain_starter import all_styles

GIVEN, JUDGED = 40, 500


def dataset_of(words: Sequence[str]) -> Dataset:
    return finish(build_dataset(WordList(words), Spelling()))


def kneser_ney(dataset: Dataset, context: int) -> Model:
    return finish(KneserNey(context=context).count(dataset))


def pooled_nll(model: Model, words: Sequence[str]) -> float:
    steps = [len(word) + 1 for word in words]
    return float(np.average(finish(score_words(model, words)).nll, weights=steps))


@dataclass(frozen=True)
class Trial:
    given: list[str]
    rest: list[str]

    def judged(self, names: Iterable[str]) -> list[str]:
        """The first 500 that are distinct, within the given lengths, and no near-copies."""
        lengths = range(min(map(len, self.given)), max(map(len, self.given)) + 1)
        kept: dict[str, None] = {}
        for name in names:
            if len(name) in lengths and name not in kept and not self._is_near_copy(name):
                kept[name] = None
            if len(kept) == JUDGED:
                break
        return list(kept)

    def _is_near_copy(self, name: str) -> bool:
        return any(Levenshtein.distance(name, word) < 2 for word in self.given)

    def pass_rate(self, names: list[str]) -> float:
        """The share of 500 that the rest finds as plausible as 80 % of the given words."""
        alphabet = sorted({*string.ascii_lowercase, *"".join(self.given)})
        judge = kneser_ney(dataset_of([*self.rest, "".join(alphabet)]), 3)
        limit = np.percentile(finish(score_words(judge, self.given)).nll, 80)
        return float((finish(score_words(judge, names)).nll <= limit).sum() / JUDGED)

    def markovify_names(self) -> list[str]:
        random.seed(0)
        chain = markovify.Chain([list(word) for word in self.given], state_size=2).compile()
        return self.judged("".join(chain.walk()) for _ in range(50_000))

    def losses(self, starter: Model, among: set[str]) -> tuple[float, float]:
        """Of the best Kneser-Ney and of the starter, on up to 200 of the rest among these."""
        dataset = dataset_of(self.given).in_vocabulary(starter.vocabulary)
        known = set(starter.vocabulary.tokens)
        words = [word for word in self.rest if word in among and set(word) <= known][:200]
        best = min(pooled_nll(kneser_ney(dataset, context), words) for context in range(1, 6))
        return best, pooled_nll(starter, words)


def figures(trial: Trial, read: set[str]) -> dict[str, float]:
    started = time.process_time()
    style = finish(learn_style(dataset_of(trial.given), adapt))
    finish(make_names([(style, 1.0)], NameSettings(count=50)))
    seconds = time.process_time() - started
    ours = trial.judged(finish(make_names([(style, 1.0)], NameSettings(count=JUDGED + 50))).names)
    theirs, rest = trial.markovify_names(), set(trial.rest)
    model = finish(Starter().fit(dataset_of(trial.given))).model
    counts, starter = trial.losses(model, rest)
    counts_unread, starter_unread = trial.losses(model, rest - read)
    return {
        "pass": trial.pass_rate(ours),
        "their pass": trial.pass_rate(theirs),
        "hits": len(rest.intersection(ours)),
        "their hits": len(rest.intersection(theirs)),
        "read hits": len(rest.intersection(ours, read)),
        "their read hits": len(rest.intersection(theirs, read)),
        "counts": counts,
        "starter": starter,
        "gain unread": counts_unread - starter_unread,
        "seconds": seconds,
    }


def words_read() -> set[str]:
    """All that the starter was pretrained on, spelt as the lists are. Empty with no npm or pip."""
    try:
        words = {word for style in all_styles().values() for word in style}
    except (OSError, CalledProcessError):
        return set()
    return {"".join(plain_letter(c) for c in word if c.isalpha()) for word in words}


def rows(folder: Path) -> Iterator[Row]:
    lists = [path.read_text("utf-8").splitlines() for path in sorted(folder.glob("*.txt"))]
    if not lists:
        return
    read = words_read()
    finish(adapt(dataset_of(lists[0][:GIVEN]), steps=1))  # loads torch, which is not timed
    each = [figures(Trial(words[:GIVEN], words[GIVEN:]), read) for words in lists]
    mean = {name: statistics.mean(one[name] for one in each) for name in each[0]}
    rates = f"{mean['pass']:.0%} against {mean['their pass']:.0%}"
    yield Row("Names from 40: pass rate", rates, "markovify's", mean["pass"] >= mean["their pass"])
    ratio = mean["hits"] / mean["their hits"]
    hits = f"{ratio:.1f} × ({mean['hits']:.1f} a list against {mean['their hits']:.1f})"
    yield Row("Names from 40: real unseen names hit", hits, "1.3 × markovify's", ratio >= 1.3)
    already = f"{mean['read hits']:.1f} of ours, {mean['their read hits']:.1f} of markovify's"
    if read:
        yield Row("Of those hits, words that the starter had read", already)
    gain = mean["counts"] - mean["starter"]
    losses = f"{gain:.3f} lower ({mean['starter']:.3f} against {mean['counts']:.3f})"
    yield Row("The starter's NLL, against the best Kneser-Ney", losses, "0.25 lower", gain >= 0.25)
    if read:
        yield Row("The same, on words that it had not read", f"{mean['gain unread']:.3f} lower")
    seconds = mean["seconds"]
    yield Row("From 40 words to 50 names, in CPU time", f"{seconds:.2f} s", "1 s", seconds <= 1)
