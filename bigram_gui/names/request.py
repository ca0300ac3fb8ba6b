"""Names from a project's lists, for the window, the command line and Python alike."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset, WordList
from bigram_gui.kinds.starter import adapt
from bigram_gui.names.filling import Part, filler_for, is_a_pool
from bigram_gui.names.making import Maker, maker_for
from bigram_gui.names.style import Examples, examples_of
from bigram_gui.project.name_patterns import Pattern, Place
from bigram_gui.project.name_settings import NameSettings, Past
from bigram_gui.project.picks import Pick
from bigram_gui.project.project import Project, ProjectList

NO_LIST = "Other names"

# A style takes a moment to learn, and is good for as long as its words are: those of the list,
# and those of its held-out files.
_learned: WeakKeyDictionary[WordList, dict[tuple[WordList, ...], Examples]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Named:
    """A list that names may come from."""

    name: str
    dataset: Dataset
    read_from: str = ""  # a file's name, or a built-in list's title, whatever it is called now
    weight: float = 1.0
    is_a_pool: bool = False  # so a join takes its words as they stand
    # Its own, which count where a pattern names it.
    settings: NameSettings = field(default_factory=NameSettings)
    past: Past = field(default_factory=Past)


@dataclass(frozen=True)
class Request:
    lists: Sequence[Named]  # to blend or join. With a pattern, those that it may name
    settings: NameSettings
    past: Past = field(default_factory=Past)
    pattern: str | None = None


def mixed_lists(project: Project) -> list[tuple[ProjectList, float]]:
    """The lists that names come from, with their weights: the mix, or else the current list."""
    shares = [(project.find(share.list_id), share.weight) for share in project.naming.mix]
    return [(words, weight) for words, weight in shares if words] or [(project.chosen, 1.0)]


def source_of(project: Project) -> str:
    """What a name that is made now has as its source."""
    return project.world.pattern_id or " ".join(words.id for words, _ in mixed_lists(project))


def request_of(project: Project) -> Request:
    """What the page Make names shows. It has seen all that was ever offered from there."""
    past = past_of(project, source_of(project))
    if pattern := project.world.pattern:
        return Request(all_named(project), project.naming, past, pattern.text)
    lists = [_named(project, words, weight) for words, weight in mixed_lists(project)]
    return Request(lists, project.naming, past)


def all_named(project: Project) -> list[Named]:
    return [_named(project, words, 1.0) for words in project.lists]


def _named(project: Project, words: ProjectList, weight: float) -> Named:
    settings, past = project.naming_of(words.id), past_of(project, words.id)
    return Named(words.name, words.dataset, words.reading.name, weight, False, settings, past)


def past_of(project: Project, source: str) -> Past:
    picks = project.names
    kept, rejected = picks.having("kept"), picks.having("rejected")
    return Past(
        shown=[pick.text for pick in picks.ever_offered if pick.source == source],
        kept=[pick.text for pick in kept if pick.source == source],
        rejected=[pick.text for pick in rejected if pick.source == source],
        taken=[*(pick.text for pick in kept), *project.world.avoided],
        refused=[pick.text for pick in rejected],
    )


def examples_for(dataset: Dataset) -> Task[Examples]:
    learned = _learned.setdefault(dataset.listed, {})
    if dataset.given_parts not in learned:
        learned[dataset.given_parts] = yield from examples_of(dataset, adapt)
    return learned[dataset.given_parts]


def maker_of(request: Request) -> Task[Maker]:
    """With a pattern, its lists stand in the order of its places: see names/built_in_lists.py."""
    settings, pairs = request.settings, []
    for named in request.lists:
        pairs.append((named, (yield from examples_for(named.dataset))))
    if request.pattern is not None:
        parts = [Part(examples, named.settings, named.past) for named, examples in pairs]
        pattern, settings = Pattern.read(request.pattern), replace(settings, join=None)
        return (yield from filler_for(pattern, parts, settings, request.past))
    used = [(named, examples) for named, examples in pairs if named.weight > 0]
    if settings.join is None or len(used) < 2:
        weighted = [(examples, named.weight) for named, examples in pairs]
        return (yield from maker_for(weighted, settings, request.past))
    places = tuple(
        Place(named.name, is_a_pool(examples, settings.phrases, known=named.is_a_pool))
        for named, examples in used
    )
    pattern = Pattern(places, ("", *[settings.join] * (len(used) - 1), ""))
    parts = [Part(examples, NameSettings(), Past()) for _, examples in used]
    return (yield from filler_for(pattern, parts, settings, request.past))


def cast_of(project: Project) -> dict[str, list[Pick]]:
    """The kept names, under the name of the list, the mix or the pattern that each came from."""
    titles = {each.id: each.name for each in project.lists}
    titles |= {each.id: each.text for each in project.world.patterns}
    cast: dict[str, list[Pick]] = {title: [] for title in titles.values()}
    for pick in project.names.having("kept"):
        title = " + ".join(titles[each] for each in pick.source.split() if each in titles)
        cast.setdefault(title or NO_LIST, []).append(pick)
    return {title: picks for title, picks in cast.items() if picks}


def respelling(project: Project, old: str, text: str) -> Project:
    picks, new = project.names, " ".join(text.split())
    if not new or new == old:
        return project
    if picks.find(new).state == "kept":
        raise BigramError(f"{quoted(new)} is in the cast already.")

    def respelt(each: tuple[Pick, ...]) -> tuple[Pick, ...]:
        others = (pick for pick in each if pick.text != new)
        return tuple(replace(pick, text=new) if pick.text == old else pick for pick in others)

    marked, offer = respelt(picks.marked), respelt(picks.offer)
    earlier = tuple((request, respelt(each)) for request, each in picks.earlier)
    return replace(project, names=replace(picks, marked=marked, offer=offer, earlier=earlier))
