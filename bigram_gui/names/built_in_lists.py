"""A request for names, with the built-in lists that it calls for."""

from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from bigram_gui.core.errors import BigramError, listed, quoted
from bigram_gui.core.progress import Task
from bigram_gui.core.text.reading import AmbiguousFile, ReadOptions, open_source
from bigram_gui.files.lists.built_in import BUILT_IN
from bigram_gui.files.lists.loading import load
from bigram_gui.files.lists.reader import read_words
from bigram_gui.files.lists.styles import POOLS
from bigram_gui.files.saved.project_file import is_saved_work, open_project
from bigram_gui.names.making import Maker, Names, gather
from bigram_gui.names.request import Named, Request, maker_of
from bigram_gui.project.name_patterns import Pattern, key_of

_KEYS = {each.title: key for key, each in BUILT_IN.items()}
_loaded: dict[str, Named] = {}


def names_for(request: Request) -> Task[Names]:
    return (yield from gather((yield from maker_for_request(request)), request.settings))


def maker_for_request(request: Request) -> Task[Maker]:
    return (yield from maker_of(replace(request, lists=(yield from lists_of(request)))))


def lists_of(request: Request) -> Task[list[Named]]:
    """A list for each place of its pattern, or else those that it blends or joins."""
    lists = list(request.lists)
    if request.pattern is not None:
        lists = []
        for place in Pattern.read(request.pattern).places:
            lists.append(
                _own_list(request, place.name) or (yield from _built_in(place.name, request))
            )
    elif request.settings.join is None:
        return lists
    keys = [_KEYS.get(named.read_from, "") for named in lists]
    has_a_woman = any(key.endswith("-women") for key in keys)
    for index, key in enumerate(keys):
        hers = key.replace("-surnames", "-women-surnames")
        if has_a_woman and hers != key and hers in BUILT_IN:  # Петрова, and no Jónsson
            dataset = (yield from _built_in(hers, request)).dataset
            lists[index] = replace(lists[index], dataset=dataset)
        elif key:
            lists[index] = replace(lists[index], is_a_pool=BUILT_IN[key].group == POOLS)
    return lists


def names_in_use(path: Path) -> Task[list[str]]:
    """The words of a file, or the cast of saved work."""
    if is_saved_work(path):
        return list((yield from open_project(path)).shortlist)
    try:
        words, _ = yield from read_words(open_source(path), ReadOptions())
    except AmbiguousFile as doubt:
        raise BigramError(f"{doubt.question} Save the names to avoid as one column.") from None
    return list(words.as_spelt)


def key_in_patterns(named: Named) -> str:
    """A built-in list keeps its key until the user gives it a name."""
    is_unnamed = named.name == named.read_from and named.name in _KEYS
    return _KEYS[named.name] if is_unnamed else key_of(named.name)


def own_lists(request: Request) -> list[Named]:
    """Those of its lists that it uses. It is quick, and refuses nothing."""
    if request.pattern is None:
        return list(request.lists)
    try:
        found = [_own_list(request, place.name) for place in Pattern.read(request.pattern).places]
    except BigramError:
        return []
    return [each for each in found if each]


def _own_list(request: Request, name: str) -> Named | None:
    """The user's lists come before the built-in ones."""
    key = key_of(name)
    found = [each for each in request.lists if key_of(each.name) == key]
    if len(found) > 1:
        raise BigramError(f"Two lists go by {quoted(key)} in a pattern. Rename one of them.")
    found += [each for each in request.lists if _KEYS.get(each.read_from) == key]
    return found[0] if found else None


def _built_in(name: str, request: Request) -> Task[Named]:
    if (key := key_of(name)) not in BUILT_IN:
        near = get_close_matches(key, [*map(key_in_patterns, request.lists), *BUILT_IN])
        advice = f" Nearest to it: {listed([quoted(each) for each in near])}." if near else ""
        raise BigramError(f"The pattern names {quoted(name)}, and there is no such list.{advice}")
    if key not in _loaded:
        dataset, reading = yield from load(BUILT_IN[key].source(), BUILT_IN[key].options)
        _loaded[key] = Named(reading.name, dataset, reading.name)
    return _loaded[key]
