"""From a request to its names. The window, the command line and Python all call `make_names`."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import partial

from bigram_gui.core.errors import BigramError, counted, listed, quoted
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.core.sampling.settings import between_commas
from bigram_gui.files.lists.built_in import BUILT_IN, POOLS
from bigram_gui.files.lists.loading import load
from bigram_gui.names.blending import Weighted
from bigram_gui.names.compounds import split_compounds, split_full_names
from bigram_gui.names.filling import (
    PartSource,
    PatternFiller,
    filler_for,
    for_whole_names,
    is_a_pool,
)
from bigram_gui.names.inventing import inventor_for
from bigram_gui.names.keywords import keyword_builder_for
from bigram_gui.names.maker import Method, Name, NameMaker
from bigram_gui.names.phrases import recombiner_for
from bigram_gui.names.real import ranked_words, real_names_for
from bigram_gui.names.request import NameList, NameRequest
from bigram_gui.names.roles import has_phrases
from bigram_gui.names.rules import next_passing
from bigram_gui.names.style import Examples, examples_for
from bigram_gui.project.name_patterns import Pattern, PatternField, key_of
from bigram_gui.project.name_settings import Feedback, NameSettings

_loaded: dict[str, NameList] = {}  # built-in lists, by key


@dataclass(frozen=True)
class NameBatch:
    """The names that answer a request, the best first."""

    found: list[Name] = field(default_factory=list)
    shortfall: str = ""  # why there are fewer than were asked for
    methods: list[Method] = field(default_factory=list)  # for each list or field in use

    @property
    def names(self) -> list[str]:
        return [name.text for name in self.found]


def make_names(request: NameRequest) -> Task[NameBatch]:
    """Make the names that a request asks for. The progress carries the batch so far."""
    # Each further batch has a seed of its own, or it would be the leavings of the same draws.
    seed = (request.settings.seed + len(request.feedback.shown)) % 2**64
    settings, feedback = replace(request.settings, seed=seed), request.feedback
    if "," not in f"{request.pattern}{settings.join}":  # or else a comma is part of a name
        settings = replace(settings, like=_apart(settings.like), unlike=_apart(settings.unlike))
    request = replace(request, settings=settings)
    if pattern := (yield from pattern_of(request)):
        sources = yield from _part_sources(request, pattern)
        maker: NameMaker = yield from filler_for(pattern, sources, settings, feedback, maker_for)
        return (yield from gather(maker, for_whole_names(pattern, settings)))
    if any(settings.hold):
        raise BigramError("A part can be held only in a pattern, or where lists are joined.")
    lists = []
    for each in request.lists:
        lists.append(((yield from examples_for(each.dataset)), each.weight))
    return (yield from gather((yield from maker_for(lists, settings, feedback)), settings))


def _apart(texts: Sequence[str]) -> tuple[str, ...]:
    return tuple(between_commas(",".join(texts)))


def maker_for(
    lists: Sequence[Weighted], settings: NameSettings, feedback: Feedback
) -> Task[NameMaker]:
    """Choose the way to make names that suits some lists: letter by letter, or word by word."""
    lists = [(examples, weight) for examples, weight in lists if weight > 0]
    if not lists:
        raise BigramError(
            "Every list has a weight of 0. Give at least one of them a higher weight."
        )
    if settings.real:
        return (yield from real_names_for(lists, settings, feedback))
    if settings.sex or settings.popularity:
        for index, (examples, weight) in enumerate(lists):
            lists[index] = (yield from _narrowed(examples, settings)), weight
    from_whole_parts = partial(_from_whole_parts, lists, settings)
    if trial := (yield from from_whole_parts(Feedback())):
        # A filter may ask for more than the list's own parts can give, but letters can give it.
        if settings.phrases or not settings.filtered or (yield from _has_a_name(trial)):
            return (yield from from_whole_parts(feedback)) or trial
    elif settings.phrases:
        raise BigramError("Whole words can be recombined only in a list of phrases or full names.")
    if settings.keywords and all(examples.is_dense for examples, _ in lists):
        settings = settings.changed(contains_any=",".join(settings.keywords))  # it has no endings
    elif settings.keywords:
        return (yield from keyword_builder_for(lists, settings, feedback))
    return (yield from inventor_for(lists, settings, feedback))


def _narrowed(examples: Examples, settings: NameSettings) -> Task[Examples]:
    """The names of one sex or popularity. All the others are still not to be copied."""
    if not (words := tuple(ranked_words(examples, settings))):
        raise BigramError("The list has no names of that sex and popularity.")
    part = yield from examples.part(words)
    part.unlearned = examples.listed.words
    return part


def _from_whole_parts(
    lists: Sequence[Weighted], settings: NameSettings, feedback: Feedback
) -> Task[NameMaker | None]:
    """A maker for lists of phrases, or for a list of compounds. Other lists have none."""
    if all(has_phrases(examples, settings.phrases) for examples, _ in lists):
        return (yield from recombiner_for(lists, settings, feedback))
    may_be_close = settings.filters.min_distance <= 2  # as names that share a whole part may be
    if len(lists) == 1 and settings.phrases is not False and may_be_close:
        return (yield from _joiner_for(lists[0][0], settings, feedback))
    return None


def _joiner_for(
    examples: Examples, settings: NameSettings, feedback: Feedback
) -> Task[NameMaker | None]:
    """For a list whose names are two whole parts, a maker that puts other parts together."""
    if pairs := split_full_names(examples.spelt):
        given = yield from examples.part(tuple(dict.fromkeys(second for _, second in pairs)))
        firsts, second = tuple(first for first, _ in pairs), PartSource(given)
        method = Method("counts", "the list's surnames, with new given names")
    elif pairs := split_compounds(examples.spelt):
        firsts = tuple(map(str.capitalize, settings.keywords)) or tuple(first for first, _ in pairs)
        second = PartSource(None, tuple(second for _, second in pairs))
        method = Method("phrases", "the parts of the list's names, put together in new ways")
    else:
        return None
    real = [*feedback.taken, *examples.spelt, *examples.unlearned]
    fields = PatternField("", "="), PatternField("", "" if second.examples else "=")
    pattern, first = Pattern(fields, ("", "", ""), is_a_join=True), PartSource(None, firsts)
    feedback = replace(feedback, taken=real)
    joiner = yield from filler_for(pattern, [first, second], settings, feedback, maker_for)
    joiner.methods = [method]
    return joiner


def _has_a_name(maker: NameMaker) -> Task[bool]:
    try:
        return bool((yield from maker.more()))
    except BigramError:
        return False


def gather(maker: NameMaker, settings: NameSettings) -> Task[NameBatch]:
    """Take a maker's names that pass the rules, until there are enough."""
    found: list[Name] = []
    while len(found) < settings.count:
        report = Progress("Making names", len(found), settings.count, NameBatch(list(found)))
        if not (new := (yield from as_stage(next_passing(maker, settings), report))):
            return NameBatch(found, _shortfall(len(found), maker, settings), maker.methods)
        found += new
    return NameBatch(found[: settings.count], "", maker.methods)


def _shortfall(found: int, maker: NameMaker, settings: NameSettings) -> str:
    is_joined = isinstance(maker, PatternFiller)
    advice = "Add more examples to the list, or ask for bolder names."
    if settings.filtered:
        advice = "Few new names pass these filters, so try looser ones."
        advice += " They apply to the whole name, with all its parts." * is_joined
    elif settings.keywords and settings.real:
        advice = "Few real names contain these key words."
    elif settings.keywords:
        advice = "Give more key words to get more names."
    elif all(method.key == "words" for method in maker.methods):
        advice = "The list has no more names."
        if is_joined:
            advice = "No part is invented, so the parts can be combined in only a few ways."
    return f"Found {found:,} of {counted(settings.count, 'name')}. {advice}"


def pattern_of(request: NameRequest) -> Task[Pattern | None]:
    """The request's pattern. A join of lists is one too, and a blend has none."""
    if request.pattern is not None:
        return Pattern.read(request.pattern)
    settings, used = request.settings, [each for each in request.lists if each.weight > 0]
    if settings.join is None or len(used) < 2:
        return None
    fields = []
    for each in used:
        known = bool(each.built_in_key) and BUILT_IN[each.built_in_key].group == POOLS
        examples = yield from examples_for(each.dataset)
        stands = is_a_pool(examples, settings.phrases, known=known)
        fields.append(PatternField(each.name, "=" if stands else ""))
    return Pattern(tuple(fields), ("", *[settings.join] * (len(used) - 1), ""), is_a_join=True)


def _part_sources(request: NameRequest, pattern: Pattern) -> Task[list[PartSource]]:
    sources = []
    lists = iter((yield from lists_in(pattern, request)))
    for each in pattern.fields:
        if each.takes_a_list:
            own = next(lists)
            examples = yield from examples_for(own.dataset)
            sources.append(PartSource(examples, (), own.settings, own.feedback))
        elif texts := each.alternatives or tuple(request.kept_from(each.name)):
            sources.append(PartSource(None, texts))
        else:
            raise BigramError(
                f"{each} takes one of your kept names from {quoted(each.name)}, and there is none. "
                "Check that you have a list or a pattern of that name, and keep some of its names."
            )
    return sources


def lists_in(pattern: Pattern, request: NameRequest) -> Task[list[NameList]]:
    """The list for each field that takes one. The user's lists come before the built-in ones."""
    if pattern.is_a_join:
        used = [each for each in request.lists if each.weight > 0]
        lists = [NameList(each.name, each.dataset, each.read_from) for each in used]
    else:
        lists = []
        for name in [each.name for each in pattern.fields if each.takes_a_list]:
            lists.append(request.list_called(name) or (yield from _built_in(name, request)))
    if any(each.built_in_key.endswith("-women") for each in lists):
        for index, each in enumerate(lists):
            hers = each.built_in_key.replace("-surnames", "-women-surnames")
            if hers != each.built_in_key and hers in BUILT_IN:  # Петрова, and no Jónsson
                lists[index] = replace(each, dataset=(yield from _built_in(hers, request)).dataset)
    return lists


def _built_in(name: str, request: NameRequest) -> Task[NameList]:
    if (key := key_of(name)) not in BUILT_IN:
        near = get_close_matches(key, [*(each.key for each in request.lists), *BUILT_IN])
        advice = f" Similar names of lists: {listed([*map(quoted, near)])}." if near else ""
        raise BigramError(f"The pattern names {quoted(name)}, and there is no such list.{advice}")
    if key not in _loaded:
        dataset, reading = yield from load(BUILT_IN[key].source(), BUILT_IN[key].options)
        _loaded[key] = NameList(reading.name, dataset, reading.name)
    return _loaded[key]
