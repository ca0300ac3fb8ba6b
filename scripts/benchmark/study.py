"""A linguist's study: measures for many nonwords, and matched pseudowords."""

import json
import sys
from collections.abc import Iterator

import numpy as np

from bigram_gui.core.measures.lexicon import MEASURES, Lexicon
from bigram_gui.core.measures.pseudowords.settings import GOOD_GAP, PseudowordSettings
from bigram_gui.core.measures.scored_sheet import score_sheet
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.search import sample_words
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.sheet import sheet_of_words
from bigram_gui.files.lists.built_in import BUILT_IN
from bigram_gui.files.lists.loading import load
from bigram_gui.kinds.counts import Counts
from bigram_gui.kinds.fitted import Fitted
from bigram_gui.kinds.kneser_ney import KneserNey
from bigram_gui.kinds.recipe import Recipe
from bigram_gui.project.study import pseudowords_for
from scripts.benchmark.measure import Row, in_fresh_process, peak_megabytes, timed

_MOST = 100_000


def rows() -> Iterator[Row]:
    (short, peak), (long, _) = (in_fresh_process(__name__, count) for count in (10_000, _MOST))
    work = "All measures for 10,000 nonwords, against the built-in phonemes"
    yield Row(work, f"{short:.1f} s, {peak:.0f} MB", "5 s, 500 MB", short <= 5 and peak < 500)
    measured = f"{long / short:.1f} × ({long:.1f} s against {short:.1f} s)"
    yield Row("The same for ten times as many", measured, "12 ×", long / short <= 12)
    for recipe in (Counts(), KneserNey(context=3)):
        seconds, gap = _match(_fit(recipe, "english"))
        yield Row(
            f"Five pseudowords each for 500 English words, with their measures ({recipe})",
            f"{seconds:.1f} s, mean NLL gap {gap:.4f}",
            f"3 s, {GOOD_GAP}",
            seconds <= 3 and gap <= GOOD_GAP,
        )


def _fit(recipe: Recipe, name: str) -> Fitted:
    dataset, _ = finish(load(BUILT_IN[name].source(), BUILT_IN[name].options))
    return finish(recipe.fit(dataset))


def _match(fitted: Fitted) -> tuple[float, float]:
    real = fitted.dataset.whole.words
    words = [real[index] for index in np.random.RandomState(0).permutation(len(real))[:500]]
    sheet = sheet_of_words("", words)
    task = pseudowords_for(fitted.model, Lexicon(fitted.dataset), sheet, PseudowordSettings())
    seconds, results = timed(lambda: finish(task))
    return seconds, float(np.abs(results["nll_gap"].numbers).mean())


def _measure(count: int) -> float:
    fitted = _fit(Counts(), "phonemes")
    settings = SampleSettings(count=_MOST, draw="fast", new=True, unique=True)
    nonwords = finish(sample_words(fitted.model, fitted.dataset, settings)).words
    # Spread over the whole draw: short nonwords run out, so the later ones are longer.
    nonwords = nonwords[:: _MOST // count]
    models = {fitted.name: fitted.model}
    task = score_sheet(sheet_of_words("", nonwords), models, Lexicon(fitted.dataset), MEASURES)
    return timed(lambda: finish(task))[0]


if __name__ == "__main__":
    print(json.dumps([_measure(int(sys.argv[1])), peak_megabytes()]))
