"""The one filter that judges every finished name, however it was made.

To add a rule, declare its setting in project/name_settings.py and test it in `is_allowed`.
"""

from collections.abc import Sequence

import numpy as np
import regex

from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.sampling.draws import Draws
from bigram_gui.core.sampling.filters import Sieve
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.rude import is_rude
from bigram_gui.core.text.vocabulary import Vocabulary
from bigram_gui.names.maker import Name, NameMaker
from bigram_gui.project.name_settings import NameSettings

_PATIENCE = 600  # names in a row that may fail, before a maker counts as used up
# A tripled letter (Mossseed), a run said twice (Fernfern), or a word said twice (the The).
_STAMMER = regex.compile(r"(\p{L})\1\1|(\p{L}{3,})\2|\b(\p{L}{2,})[ -]\3\b", regex.IGNORECASE)
WIDE_COMMA = "，"  # stands for a comma in a name, where a filter's commas separate alternatives


def is_allowed(name: Name, settings: NameSettings, *, phonemes: bool) -> bool:
    """Whether a finished name keeps the rules that names have besides the sampler's filters."""
    if not settings.allow_rude and is_rude(name.text, phonemes=phonemes):
        return False
    return phonemes or not (name.parts and _stammers_at_a_seam(name))


def passing(names: Sequence[Name], settings: NameSettings, dataset: Dataset) -> Task[list[Name]]:
    """The names that pass every rule and filter. `dataset` says how they are spelt."""
    phonemes = bool(dataset.vocabulary.spelling.separator)
    allowed = [name for name in names if is_allowed(name, settings, phonemes=phonemes)]
    if allowed and settings.filtered:
        return (yield from _passing_filters(allowed, settings, dataset))
    return allowed


def next_passing(maker: NameMaker, settings: NameSettings) -> Task[list[Name]]:
    """A maker's next few names that pass, or none if it has no more."""
    failed = 0
    while failed < _PATIENCE and (proposed := (yield from maker.more())):
        if names := (yield from passing(proposed, settings, maker.dataset)):
            return names
        failed += len(proposed)
        yield Progress("Looking for names that pass")
    return []


def _stammers_at_a_seam(name: Name) -> bool:
    """Whether joining the parts made a repeat that none of them has alone."""
    between = name.text
    for part in filter(None, name.parts):
        between = between.replace(part, "\n", 1)
    apart = "\n".join([between, *name.parts])
    return len(_STAMMER.findall(name.text)) > len(_STAMMER.findall(apart))


def _passing_filters(
    names: list[Name], settings: NameSettings, dataset: Dataset
) -> Task[list[Name]]:
    """The sampler's own sieve decides, so that a filter means here what it means there."""
    spelling, filters = dataset.vocabulary.spelling, settings.filters
    texts = [spelling.clean(name.text) for name in names]
    asked = f"{settings.tokens_asked_for} {filters.vowels}"
    if "," not in dataset.vocabulary.ids:
        texts = [text.replace(",", WIDE_COMMA) for text in texts]
        asked = asked.replace(",", " ")
    words = [spelling.split(text) for text in texts]
    # A letter that no name has is no mistake here. It only means that none passes.
    runs = [asked, *regex.split(r"[CV?*\\]", filters.template)]
    tokens = {token for run in runs for token in spelling.split(spelling.fold(run))} - {" "}
    tokens = tokens.union(dataset.vocabulary.tokens, *words)
    vocabulary = Vocabulary(tuple(sorted(tokens)), spelling)

    as_sampled = SampleSettings(**filters.changed(min_distance=0).values())
    sieve = Sieve(as_sampled, vocabulary, dataset)
    ids = np.zeros((len(words), max(map(len, words)) + 1), dtype=np.uint16)
    for row, word in enumerate(words):
        own = [vocabulary.ids[token] for token in word]
        if own[: len(sieve.prefix)] == sieve.prefix:  # a sieve expects that of every draw
            ids[row, : len(own)] = own
    too_long = np.count_nonzero(ids, axis=1) > filters.longest
    rows, _ = yield from sieve.sift(Draws(ids, np.zeros(len(ids)), too_long, 0))
    return [names[row] for row in rows.tolist()]
