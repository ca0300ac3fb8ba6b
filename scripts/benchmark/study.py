"""A linguist's study: pseudowords, matched lists, measures, and how they go with ratings."""

import csv
import io
import json
import re
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np

import bigram_gui as bg
from bigram_gui.cli.main import main
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.search import sample_words
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.sheet import sheet_of_words
from bigram_gui.files.lists.built_in import BUILT_IN
from bigram_gui.files.lists.loading import load
from bigram_gui.study.lexicon import MEASURES, Lexicon
from bigram_gui.study.scored_sheet import score_sheet
from scripts.benchmark.measure import Row, in_fresh_process, peak_megabytes

_MOST = 100_000
# For each lexicon: its vowels, and the Debian package and file that judge what is real.
_JUDGES = {
    "english": ("aeiouy", "wamerican-huge", "american-english-huge"),
    "words-es": ("aeiouyáéíóúü", "wspanish", "spanish"),
    "words-de": ("aeiouyäöü", "wngerman", "ngerman"),
}
_STUDIES = {"albright_hayes": "Albright and Hayes", "daland": "Daland", "turkish": "Turkish"}


def rows(dictionaries: Path, ratings: Path) -> Iterator[Row]:
    for name in _JUDGES:
        yield from _pseudowords(name, dictionaries)
    yield _matched_lists()
    yield from _against_ratings(ratings)
    (short, peak), (long, _) = (in_fresh_process(__name__, count) for count in (10_000, _MOST))
    work = "All measures for 10,000 nonwords, against the built-in phonemes"
    yield Row(work, f"{short:.1f} s, {peak:.0f} MB", "5 s, 500 MB", short <= 5 and peak < 500)
    measured = f"{long / short:.1f} × ({long:.1f} s against {short:.1f} s)"
    yield Row("The same for ten times as many", measured, "12 ×", long / short <= 12)


def _some(words: Sequence[str], count: int) -> list[str]:
    fitting = [word for word in words if 4 <= len(word) <= 10]
    return [fitting[index] for index in np.random.RandomState(0).permutation(len(fitting))[:count]]


def _pseudowords(name: str, dictionaries: Path) -> Iterator[Row]:
    """The judging is done here with plain patterns, and shares no code with the app's checks."""
    vowels, package, file = _JUDGES[name]
    lexicon = bg.load_words(built_in=name).words
    words = _some(lexicon, 200)
    seconds, peak, printed = in_fresh_process(__name__, "pseudowords", "--built-in", name, *words)
    made = [row for row in csv.DictReader(io.StringIO(printed)) if row["pseudoword"]]
    texts, vowel_run = [row["pseudoword"] for row in made], re.compile(f"[{vowels}]+")
    runs = [vowel_run.split(word) for word in lexicon if vowel_run.search(word)]
    firsts, lasts = {each[0] for each in runs}, {each[-1] for each in runs}
    unsayable = sum(
        len(each) == 1 or each[0] not in firsts or each[-1] not in lasts
        for each in map(vowel_run.split, texts)
    )
    title = f"Five pseudowords each for 200 words of {name}"
    yield Row(f"{title}: unsayable", f"{unsayable} of {len(made):,}", "0", not unsayable)
    if (dictionaries / file).exists():
        judge = set((dictionaries / file).read_text("utf-8").casefold().split())
        real = mean(text in judge for text in texts)
        yield Row(f"In {package}", f"{100 * real:.1f} %", "5 %", real <= 0.05)
    else:
        yield Row(f"In {package}", f"not measured: needs {dictionaries / file}")
    other = mean(
        len(vowel_run.findall(r["word"])) != len(vowel_run.findall(r["pseudoword"])) for r in made
    )
    yield Row("Another number of syllables", f"{100 * other:.1f} %", "10 %", other <= 0.1)
    own, theirs = (
        mean(int(r[f"{who}_neighbours"]) for r in made) for who in ("pseudoword", "word")
    )
    measured = f"{own:.2f} against {theirs:.2f}"
    yield Row("Mean neighbours", measured, "Within a quarter", abs(own / theirs - 1) <= 0.25)
    measured = f"{seconds:.1f} s, {peak:.0f} MB"
    yield Row("The whole command", measured, "5 s, 500 MB", seconds <= 5 and peak <= 500)


def _matched_lists() -> Row:
    """The commoner half of 1,200 words against the rarer, which are longer."""
    model = bg.fit(bg.load_words(built_in="english"))
    pool = bg.measure(model, _some(model.words.words, 1200), "zipf")
    pool.sort(key=lambda row: row["zipf"] or 0)
    lines = (f"{row['word']},{'rare' if at < 600 else 'common'}\n" for at, row in enumerate(pool))
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "pool.csv")).write_text("".join(["word,band\n", *lines]))
        options = [
            "--conditions",
            "band",
            "--on",
            "length,nll,neighbours,old20",
            "-n",
            60,
            "--json",
        ]
        seconds, _, printed = in_fresh_process(__name__, "match", "--file", path, *options)
    apart = max(abs(row["standardised_difference"]) for row in json.loads(printed)["balance"])
    work = "60 of each of two conditions from 1,200, on four measures, whole command"
    return Row(work, f"{seconds:.1f} s, at most {apart:.3f} SD apart", "About 1 s", seconds < 2)


def _against_ratings(folder: Path) -> Iterator[Row]:
    if not folder.is_dir():
        yield Row("Spearman's ρ with people's ratings", f"not measured: needs {folder}")
        return
    english = bg.fit(bg.load_words(built_in="phonemes"))
    turkish = bg.fit(bg.load_words(folder / "turkish_lexicon.csv"))
    found: dict[str, list[float]] = {"nll": [], "wordlikeness": []}
    for name in _STUDIES:
        model, path = turkish if name == "turkish" else english, folder / f"{name}.csv"
        for row in bg.measure(model, path, "wordlikeness", column="item", ratings="rating"):
            if row["measure"] in found:
                found[row["measure"]].append(
                    row["spearman"] * (-1 if row["measure"] == "nll" else 1)
                )
    for name, title in {"nll": "minus the bigram's NLL", "wordlikeness": "wordlikeness"}.items():
        each = ", ".join(f"{rho:.2f}" for rho in found[name])
        work = f"Spearman's ρ of {title} with ratings: {', '.join(_STUDIES.values())}"
        aim = "0.47; the goal is 0.55" * (name == "wordlikeness")
        yield Row(
            work, f"{each}; mean {mean(found[name]):.2f}", aim, not aim or mean(found[name]) >= 0.47
        )


def _measure(count: int) -> float:
    dataset, _ = finish(load(BUILT_IN["phonemes"].source(), BUILT_IN["phonemes"].options))
    fitted = finish(bg.Counts().fit(dataset))
    settings = SampleSettings(count=_MOST, draw="fast", new=True, unique=True)
    nonwords = finish(sample_words(fitted.model, fitted.dataset, settings)).words
    # Spread over the whole draw: short nonwords run out, so the later ones are longer.
    nonwords = nonwords[:: _MOST // count]
    models = {fitted.name: fitted.model}
    task = score_sheet(sheet_of_words("", nonwords), models, Lexicon(fitted.dataset), MEASURES)
    started = time.process_time()
    finish(task)
    return time.process_time() - started


def _command(arguments: list[str]) -> list[Any]:
    """The processor's time since Python started, the peak of memory, and what it printed."""
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()) as notes:
        status = main(arguments)
    if status:
        sys.exit(notes.getvalue())
    return [time.process_time(), peak_megabytes(), printed.getvalue()]


if __name__ == "__main__":
    if sys.argv[1].isdecimal():
        print(json.dumps([_measure(int(sys.argv[1])), peak_megabytes()]))
    else:
        print(json.dumps(_command(sys.argv[1:])))
