"""Names from styles: draw many, drop the copies and the rude ones, and keep the best."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import regex

from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.measures.neighbours import Neighbours
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.core.sampling.names.blending import Blend, Weighted, blend_styles
from bigram_gui.core.sampling.names.choosing import Chooser, Ids, Name
from bigram_gui.core.sampling.names.rude import is_rude
from bigram_gui.core.sampling.names.settings import SHAPES, NameSettings
from bigram_gui.core.sampling.search import Samples, search_for_words
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.vocabulary import Vocabulary

# Each setting runs from familiar to bold.
TEMPERATURE = (0.5, 1.2)
KEPT_SHARE = (0.12, 0.5)  # of a round's usable draws
CAUTION = (1.55, 0.2)  # how much a name's surprise counts against it
_NETWORK_DRAWS, _COUNT_DRAWS = 320, 1300  # in a round. Counts are quicker, and miss more often
_FRUITLESS_ROUNDS = 4
_MOST_JUDGED, _FEW = 260, 40
_WARMER = 1.12  # after a round that gives few new names
_HOTTEST = 1.6
# An empty part, as in `ash-`; a mark with no letter; a Hangul letter outside any syllable; `k''a`.
_MALFORMED = regex.compile(r"(?:^|[ -])(?:'*(?:[ -]|$)|\p{M})|\p{Block=Hangul_Jamo}|''")
_LIKENESS = 2.0  # nats a token, between a name just like the liked one and one with nothing of it


@dataclass(frozen=True)
class Names:
    names: list[str] = field(default_factory=list)  # with their capitals
    shortfall: str = ""  # why there are fewer than were asked for


def make_names(
    styles: Sequence[Weighted], settings: NameSettings, shown: Collection[str] = ()
) -> Task[Names]:
    """None of `shown` comes again. The progress carries the Names found so far."""
    styles = [(style, weight) for style, weight in styles if weight > 0]
    if not styles:
        raise BigramError("Every list has a weight of 0. Give at least one of them more.")
    if settings.join is not None and len(styles) > 1:
        return (yield from _joined(styles, settings, shown))
    return (yield from _blended(styles, settings, shown))


def _blended(
    styles: Sequence[Weighted], settings: NameSettings, shown: Collection[str]
) -> Task[Names]:
    blend = yield from blend_styles(styles, settings.like, settings.tokens_asked_for)
    chooser, neighbours = Chooser(blend.examples), Neighbours(blend.dataset)
    seen = {blend.model.vocabulary.spelling.clean(name) for name in shown}
    temperature = _between(TEMPERATURE, settings.boldness)
    names: list[str] = []
    rounds = fruitless = 0
    while len(names) < settings.count:
        report = Progress("Making names", len(names), settings.count, Names(list(names)))
        drawing = _draw(blend, settings, temperature, rounds)
        samples = yield from as_stage(drawing, report)
        usable = yield from as_stage(_usable(samples, blend, neighbours, settings, seen), report)
        usable = sorted(usable, key=lambda name: name.cost)[:_MOST_JUDGED]
        count = max(3, round(_between(KEPT_SHARE, settings.boldness) * len(usable)))
        for candidate in chooser.choose(usable, count):
            seen.add(candidate.word)
            names.append(blend.capitals.write(candidate.word))
        if len(usable) < _FEW:
            temperature = min(temperature * _WARMER, _HOTTEST)
        rounds += 1
        fruitless = 0 if usable else fruitless + 1
        if not samples.words or fruitless == _FRUITLESS_ROUNDS:
            return Names(names, _shortfall(len(names), settings))
    return Names(names[: settings.count])


def _between(ends: tuple[float, float], boldness: float) -> float:
    return ends[0] + boldness * (ends[1] - ends[0])


def _draw(blend: Blend, settings: NameSettings, temperature: float, turn: int) -> Task[Samples]:
    """One round of words that pass the user's filters, within the list's lengths if any can."""
    filters = {name: getattr(settings.filters, name) for name in (*SHAPES, "vowels")}
    asked = SampleSettings(
        **filters,
        count=_NETWORK_DRAWS if blend.has_a_network else _COUNT_DRAWS,
        seed=(settings.seed * 1_000_003 + turn) % 2**63,
        draw="exact" if settings.filtered else "fast",
        temperature=temperature,
    )
    low, high = asked.min_length or blend.shortest, asked.max_length or blend.longest
    if low <= high:
        try:
            within = replace(asked, min_length=low, max_length=high)
            samples = yield from search_for_words(blend.model, blend.dataset, within)
            if samples.words:
                return samples
        except BigramError:
            pass  # if the list's lengths were not the cause, it comes again below
    return (yield from search_for_words(blend.model, blend.dataset, asked))


def _usable(
    samples: Samples, blend: Blend, neighbours: Neighbours, settings: NameSettings, seen: set[str]
) -> Task[list[Name]]:
    from rapidfuzz.distance import Indel, Levenshtein  # noqa: PLC0415 - not needed to start

    vocabulary = blend.model.vocabulary
    phonemes = bool(vocabulary.spelling.separator)
    costs = dict(zip(samples.words, samples.nll.tolist(), strict=True))
    words = [word for word in costs if _is_well_formed(word, vocabulary)]
    if not phonemes:
        usual = [word for word in words if blend.flaws.has_a_known_outline(word)]
        if usual or not settings.filtered:  # a filter may ask for an outline that the list lacks
            words = usual
    words = [word for word in words if word not in seen and not blend.flaws.is_a_piece(word)]
    if not settings.allow_rude:
        words = [word for word in words if not is_rude(word, phonemes=phonemes)]
    _, distances = yield from neighbours.nearest(words)
    caution, usable = _between(CAUTION, settings.boldness), []
    for word, distance in zip(words, distances.tolist(), strict=True):
        ids = tuple(vocabulary.encode(word))
        if distance < (settings.filters.min_distance or _least_edits(ids, blend)):
            continue
        cost = caution * costs[word] + blend.flaws.cost(word, ids)
        if blend.liked:
            if Levenshtein.distance(ids, blend.liked) < _least_edits(ids, blend):
                continue
            cost += _LIKENESS * Indel.normalized_distance(ids, blend.liked)
        usable.append(Name(word, ids, cost))
    return usable


def _least_edits(ids: Ids, blend: Blend) -> int:
    """What parts a new name from a near-copy. Where names are very short, any two are close."""
    return 1 if blend.flaws.usual_length <= 3 else max(2, (len(ids) + 1) // 4)


def _is_well_formed(word: str, vocabulary: Vocabulary) -> bool:
    if vocabulary.unknown_in(vocabulary.spelling.split(word)):  # two tokens fused into a new one
        return False
    return bool(vocabulary.spelling.separator) or not _MALFORMED.search(word)


def _shortfall(found: int, settings: NameSettings) -> str:
    advice = "Add more examples to the list, or ask for bolder names."
    if settings.filtered:
        advice = "Few new names pass these filters: loosen them."
    return f"Found {found:,} of {counted(settings.count, 'name')}. {advice}"


def _joined(
    styles: Sequence[Weighted], settings: NameSettings, shown: Collection[str]
) -> Task[Names]:
    """A part from each list. The last part takes the ending, and the first the other filters."""
    assert settings.join is not None
    filters, columns = settings.filters, []
    likes = settings.like.split(settings.join) if settings.join else []
    if len(likes) != len(styles):
        likes = [settings.like, *[""] * (len(styles) - 1)]
    for index, (style, like) in enumerate(zip(styles, likes, strict=True)):
        if index == 0:
            own = replace(filters, ends_with="")
        else:
            ending = filters.ends_with if index == len(styles) - 1 else ""
            own = SampleSettings(ends_with=ending, excludes=filters.excludes)
        seed = (settings.seed + 7919 * index) % 2**63
        making = _blended([style], replace(settings, filters=own, like=like, seed=seed), ())
        columns.append((yield from as_stage(making, Progress("Making names", index, len(styles)))))
    if not all(column.names for column in columns):
        return Names([], _shortfall(0, settings))
    # A part that ran short comes round again, beside other parts.
    rows = range(max(len(column.names) for column in columns))
    names = [settings.join.join(c.names[row % len(c.names)] for c in columns) for row in rows]
    names = [name for name in dict.fromkeys(names) if name not in shown]
    if not settings.allow_rude:
        names = [name for name in names if not is_rude(name)]
    return Names(names, _shortfall(len(names), settings) if len(names) < settings.count else "")
