"""Names from 40 examples, against markovify's; phrases and other scripts; and speed."""

import os
import random
import statistics
import string
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from subprocess import CalledProcessError

import markovify
import numpy as np
from rapidfuzz.distance import Levenshtein

from bigram_gui.core.measures.scoring import score_words
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.starter import plain_letter
from bigram_gui.core.progress import finish
from bigram_gui.core.text.dataset import MAX_WORDS, Dataset, WordList, build_dataset
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.kinds.kneser_ney import KneserNey
from bigram_gui.kinds.starter import Starter
from bigram_gui.names.everyday import english_words
from bigram_gui.names.making import gather, maker_for
from bigram_gui.names.style import Examples, adapt, examples_of
from bigram_gui.paths import DATA
from bigram_gui.project.name_settings import Feedback, NameSettings
from scripts.benchmark.measure import Row, faster
from scripts.benchmark.measure import read as read_list
from scripts.benchmark.well_formed import WELL_FORMED
from scripts.pretrain_starter import all_styles

GIVEN, JUDGED = 40, 500
TYPED = DATA.parent / "tests" / "fixtures" / "names"
_MEASURED = """
import sys, time
from bigram_gui.cli.main import main
from scripts.benchmark.measure import peak_megabytes
assert main(sys.argv[1:]) == 0
print(time.process_time(), peak_megabytes())
"""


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


@cache
def _of_us_names() -> Model:
    return kneser_ney(dataset_of((DATA / "names.txt").read_text("utf-8").split()), 2)


def style_figures(trial: Trial, names: Sequence[str]) -> tuple[float, float, float]:
    """The mean lean of the names and of the given words, and the names' pass rate.

    A word's lean is its NLL under the built-in names, less that under the rest of its own list.
    """
    judge = kneser_ney(dataset_of([*trial.rest, string.ascii_lowercase]), 2)
    both = [names, trial.given]
    own = [finish(score_words(judge, words)).nll for words in both]
    plain = [finish(score_words(_of_us_names(), words)).nll for words in both]
    passing = own[0] <= np.percentile(own[1], 80)
    return (plain[0] - own[0]).mean(), (plain[1] - own[1]).mean(), float(passing.mean())


def in_unread_styles(folder: Path) -> Iterator[Row]:
    """100 names from the first 30 words of each list, in styles that the starter has not read."""
    each = []
    for path in sorted(folder.glob("*.txt")):
        words = path.read_text("utf-8").splitlines()
        trial = Trial(words[:30], words[30:])
        names = names_from(finish(examples_of(dataset_of(trial.given), adapt)), 100)
        each.append(style_figures(trial, [name.lower() for name in names]))
    if each:
        ours, given, rate = np.mean(each, axis=0)
        yield Row("Unread styles: style kept", f"{ours / given:.0%}", "90 %", ours >= 0.9 * given)
        yield Row("Unread styles: pass rate", f"{rate:.0%}", "64 %", rate >= 0.64)


def figures(trial: Trial, read: set[str]) -> dict[str, float]:
    started = time.process_time()
    style = finish(examples_of(dataset_of(trial.given), adapt))
    names_from(style, 50)
    seconds = time.process_time() - started
    ours = trial.judged(names_from(style, JUDGED + 50))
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


def from_forty(folder: Path) -> Iterator[Row]:
    lists = [path.read_text("utf-8").splitlines() for path in sorted(folder.glob("*.txt"))]
    if not lists:
        return
    read = words_read()
    finish(adapt(dataset_of(lists[0][:GIVEN])))  # loads torch, which is not timed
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
    yield Row("From 40 words to 50 names, in CPU time", f"{seconds:.2f} s", "1.5 s", seconds <= 1.5)


def typed(name: str) -> Examples:
    return finish(examples_of(read_list(TYPED / f"{name}.txt"), adapt))


def names_from(examples: Examples, count: int, feedback: Feedback | None = None) -> list[str]:
    settings = NameSettings(count=count)
    maker = finish(maker_for([(examples, 1.0)], settings, feedback or Feedback()))
    return finish(gather(maker, settings)).names


def of_any_sort() -> Iterator[Row]:
    ships = typed("ships")
    real = english_words() | set(" ".join(ships.spelt).lower().split())
    share = statistics.fmean(
        [real.issuperset(name.lower().split()) for name in names_from(ships, 100)]
    )
    yield Row("Ships made of real words or the list's own", f"{share:.0%}", "95 %", share >= 0.95)
    for script, is_well_formed in WELL_FORMED.items():
        names = names_from(typed(script), 100)
        share = statistics.fmean([*map(is_well_formed, names)])
        yield Row(f"Well formed: {script}", f"{share:.0%} of {len(names)}", "98 %", share >= 0.98)
    orcs = typed("orcs")
    first = names_from(orcs, 100)
    marked = [statistics.fmean(["'" in name for name in each]) for each in (first, orcs.spelt)]
    yield Row("Orcs with an apostrophe", "{:.0%}, against the list's {:.0%}".format(*marked))
    feedback = Feedback(first, kept=first[:5], rejected=first[5:10], taken=first[:5])
    started = time.process_time()
    names_from(orcs, 50, feedback)
    seconds = time.process_time() - started
    yield Row("The next 50 after stars and rejections", f"{seconds:.2f} s", "1 s", seconds <= 1)


def at_scale(other: Path | None) -> Iterator[Row]:
    """Whole commands. `other` is a checkout to take turns with."""
    with tempfile.TemporaryDirectory() as folder:
        few, many = Path(folder, "few.txt"), Path(folder, "many.txt")
        few.write_bytes(b"\n".join((DATA / "towns.txt").read_bytes().splitlines()[::22][:200]))
        work, arguments = "`names -n 10000` from 200 words", ("names", "--data", few, "-n", 10_000)
        ours = command(*arguments)[0]
        if other:
            yield faster(work, ours, command(*arguments, checkout=other)[0], 3)
        else:
            yield Row(work, f"{ours:.1f} s")
        pieces = np.array([word[:5] for word in sorted(english_words())[::7]])
        pairs = np.random.default_rng(0).choice(pieces, (2, MAX_WORDS))
        many.write_text("\n".join(np.char.add(*pairs).tolist()), "utf-8")
        seconds, megabytes = command("names", "--data", many)
        measured, met = f"{seconds:.1f} s, {megabytes:,.0f} MB", seconds <= 20 and megabytes <= 2000
        yield Row("`names` on 5 million words", measured, "20 s, 2 GB", met)


def command(*arguments: object, checkout: Path = DATA.parent) -> tuple[float, float]:
    """Its processor time, and its peak memory in megabytes."""
    line = [sys.executable, "-c", _MEASURED, *map(str, arguments)]
    variables = os.environ | {"PYTHONPATH": str(checkout)}
    done = subprocess.run(line, cwd=checkout, env=variables, capture_output=True, check=True)
    seconds, megabytes = map(float, done.stdout.split()[-2:])
    return seconds, megabytes


def rows(folder: Path, other: Path | None = None) -> Iterator[Row]:
    yield from from_forty(folder)
    yield from in_unread_styles(folder.with_name("unread"))
    yield from of_any_sort()
    yield from at_scale(other)
