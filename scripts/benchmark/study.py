"""A linguist's study: pseudowords, matched lists, measures, and how they go with ratings."""

import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys
import time
import warnings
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
# For each language that Debian has a Hunspell dictionary of: that dictionary's name.
_HUNSPELL = (
    "tr_TR da_DK hu_HU ar es_ES nl sv_SE nb_NO fa_IR vi_VN cs_CZ sk_SK sl_SI hr_HR lt_LT lv_LV "
    "is_IS ro_RO id_ID ca it_IT pt_BR pl_PL ru_RU uk_UA bg_BG el_GR hi_IN bn_BD tl fr_FR "
    "de_DE he_IL en_US"
)
_STUDIES = {"albright_hayes": "Albright and Hayes", "daland": "Daland", "turkish": "Turkish"}


def rows(dictionaries: Path, ratings: Path) -> Iterator[Row]:
    for name in _JUDGES:
        yield from _pseudowords(name, dictionaries)
    yield from _real_words(dictionaries.with_name("hunspell"))
    yield from _balance()
    yield _design()
    yield from _against_ratings(ratings)
    (short, peak), (long, _) = (in_fresh_process(__name__, count) for count in (10_000, _MOST))
    work = "All measures for 10,000 nonwords, against the built-in phonemes"
    yield Row(work, f"{short:.1f} s, {peak:.0f} MB", "5 s, 500 MB", short <= 5 and peak < 500)
    measured = f"{long / short:.1f} × ({long:.1f} s against {short:.1f} s)"
    yield Row("The same for ten times as many", measured, "12 ×", long / short <= 12)


def _some(words: Sequence[str], count: int, seed: int = 0) -> list[str]:
    fitting = [word for word in words if 4 <= len(word) <= 10]
    return [
        fitting[index] for index in np.random.RandomState(seed).permutation(len(fitting))[:count]
    ]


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
    measured = f"{seconds:.1f} s, {peak:.0f} MB"
    yield Row("The whole command", measured, "6 s, 500 MB", seconds <= 6 and peak <= 500)


def _real_words(folder: Path) -> Iterator[Row]:
    """One pseudoword each for 150 of a language's 6,000 commonest words, judged by Hunspell."""
    for name in _HUNSPELL.split():
        code = {"hr": "sh", "tl": "fil"}.get(name[:2], name[:2])
        work = f"Pseudowords of words-{code} that Hunspell's {name} accepts"
        if not (shutil.which("hunspell") and (folder / f"{name}.dic").exists()):
            yield Row(work, f"not measured: needs hunspell and {folder / name}.dic")
            continue
        lexicon = bg.load_words(built_in=f"words-{code}")
        try:
            with warnings.catch_warnings(action="ignore"):
                rows = bg.pseudowords(lexicon, _some(lexicon.words[:6000], 150, seed=3), 1)
        except bg.BigramError as error:
            yield Row(work, f"none are offered: {error}")
            continue
        made = [row["pseudoword"] for row in rows if row["pseudoword"]]
        wrong = subprocess.check_output(
            ["hunspell", "-i", "utf-8", "-d", folder / name, "-L"],
            input="\n".join([*made, ""]),
            encoding="utf-8",
            env=os.environ | {"LC_ALL": "C.UTF-8"},
        ).split()
        real = mean(text not in wrong for text in made)
        yield Row(work, f"{100 * real:.1f} % of {len(made)}", "5 %", real <= 0.05)


def _balance() -> Iterator[Row]:
    words = _some(bg.load_words(built_in="english").words, 600)
    for per_word in (1, 5):
        with warnings.catch_warnings(action="ignore"):
            rows = bg.pseudowords(words, per_word=per_word, balance=True)
        apart = {row["variable"]: row["standardised_difference"] for row in rows}
        both = apart["neighbours"], apart["wordlikeness"]
        work = f"{per_word} each for 600 words: the difference in neighbours, and in wordlikeness"
        yield Row(work, f"{both[0]:.3f}, {both[1]:.3f} SD", "0.05", max(map(abs, both)) <= 0.05)


def _design() -> Row:
    options = "--split zipf=2:3.5,4.5:7 --split length=4:5,7:8 --on nll,neighbours,old20 -n 50"
    seconds, peak, printed = in_fresh_process(__name__, "match", *options.split(), "--json")
    apart = max(abs(row["standardised_difference"]) for row in json.loads(printed)["balance"])
    work = "A 2 × 2 design, 50 items each, from the English lexicon, whole command"
    measured = f"{seconds:.1f} s, {peak:.0f} MB, at most {apart:.3f} SD apart"
    return Row(work, measured, "10 s, 500 MB", seconds <= 10 and peak <= 500)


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
        aim = "0.50; the goal is 0.55" * (name == "wordlikeness")
        yield Row(
            work, f"{each}; mean {mean(found[name]):.2f}", aim, not aim or mean(found[name]) >= 0.5
        )
    model, path = bg.fit(bg.load_words(built_in="english")), folder / "elp_times.csv"
    rho = bg.measure(model, path, "wordlikeness", column="item", ratings="time")[-1]["spearman"]
    yield Row(
        "The same with the time to reject English nonwords", f"{rho:.2f}", "0.15", rho >= 0.15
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
