"""The lesson's steps, with the numbers of the loaded list filled in."""

import html
import math
import re
from string import Template

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.errors import listed
from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.views.cells import describe_cell
from bigram_gui.core.views.tables import Tables
from bigram_gui.paths import RESOURCES
from bigram_gui.project.lesson import Findings
from bigram_gui.ui.widgets.chips import escaped
from bigram_gui.ui.widgets.formats import loss, number, percent


def steps(dataset: Dataset, found: Findings) -> list[tuple[str, str]]:
    """Each step's title, and its text as markup."""
    values = {name: escaped(value) for name, value in _values(dataset, found).items()}
    result = []
    for section in (RESOURCES / "lesson.md").read_text("utf-8").split("# ")[1:]:
        title, *paragraphs = html.escape(section.strip(), quote=False).split("\n\n")
        text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
        text = re.sub(r"\*(.+?)\*", r"<i>\1</i>", re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", text))
        result.append((title, Template(text).substitute(values)))
    return result


def _values(dataset: Dataset, found: Findings) -> dict[str, str]:
    vocabulary, size = dataset.vocabulary, len(dataset.vocabulary)
    row, column = found.top_pair
    tables = Tables(found.raw, found.raw)
    top = describe_cell(tables, dataset.train, found.raw.training_nll(), (row,), column)

    def commonest(counts: Floats) -> str:
        tokens = [t for t in np.argsort(-counts, kind="stable")[:3] if counts[t]]
        return listed([f"{vocabulary.labels[t]}\u00a0({number(counts[t])})" for t in tokens])

    odd, impossible = found.impossible or found.word, "This list has no short example of that."
    if found.impossible:
        impossible = f"Take “{odd.word}”: {odd.why_infinite(vocabulary)}."
    return {
        "tokens": f"{size:,}",
        "word": found.word.word,
        "spelled": " ".join(
            vocabulary.labels[t] for t in (0, *(s.target for s in found.word.steps))
        ),
        "transitions": number(float(dataset.pairs.top.counts.sum())),
        "first_tokens": commonest(found.first_counts),
        "last_tokens": commonest(found.last_counts),
        "top_pair": vocabulary.label(found.top_pair),
        "top_count": number(top.count),
        "top_total": number(top.row_total),
        "top_share": percent(top.probability),
        "samples": listed([word[:40] for word in found.samples[:4]]),
        "longest": max(found.samples, key=len, default="")[:40],
        "likelihood": f"{math.exp(-found.word.total):.2g}",
        "word_nll": loss(found.word.nll),
        "uniform": loss(dataset.uniform_nll),
        "nll": loss(found.smoothed.training_nll()),
        "best": loss(found.raw.training_nll()),
        "unseen": f"{dataset.facts()['unseen_pairs']:,}",
        "impossible": impossible,
        "odd_nll": loss(score_word(found.smoothed, odd.word).nll),
        **{f"rows_{n}": f"{found.rows_seen[n]:,} of {size**n:,}" for n in (2, 3)},
    }
