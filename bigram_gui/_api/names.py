"""Making names."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Real
from os import PathLike
from typing import Any, TypeAlias

from bigram_gui._api.models import Words
from bigram_gui._api.values import of_type, path_from, plain, warn_of
from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import finish
from bigram_gui.files.saved.project_file import open_project
from bigram_gui.names import making
from bigram_gui.names.cast import cast_table, names_in_use
from bigram_gui.names.exports import grammar_of_work, tracery_grammar
from bigram_gui.names.request import NameList, NameRequest, pattern_request, request_of
from bigram_gui.project.name_settings import POOL_SIZE, NameSettings, checked_weights

Lists: TypeAlias = Words | Iterable[Words] | Mapping[str, Words]
Texts: TypeAlias = str | Iterable[str]


def make_names(
    words: str | PathLike[str] | Lists = (),
    count: int = 20,
    *,
    mix: Iterable[float] | None = None,
    pattern: str | None = None,
    avoid: str | PathLike[str] | Words | Iterable[str | PathLike[str]] = (),
    **settings: Any,
) -> list[str]:
    """New names in the style of one list or several. Warns if it finds fewer than `count`.

    Given the path of saved work, it goes on from there with fresh names, as "More names" does.
    """
    if pattern is not None:
        of_type("pattern", pattern, str, "text")
    request = _request(words, pattern)
    chosen, lists = request.settings.changed(count=count, **settings), request.lists
    if request.pattern is not None and (mix is not None or settings.get("join") is not None):
        raise BigramError("A pattern says how its lists are joined, so drop mix and join.")
    if mix is not None:
        pairs = zip(lists, checked_weights(_numbers(mix), len(lists)), strict=True)
        lists = [replace(each, weight=weight) for each, weight in pairs]
    feedback = replace(request.feedback, taken=[*request.feedback.taken, *_avoided(avoid)])
    request = replace(request, lists=lists, settings=chosen, feedback=feedback)
    made = finish(making.make_names(request))
    warn_of(made.shortfall)
    return made.names


def open_cast(path: str | PathLike[str]) -> list[dict[str, object]]:
    """The kept names of saved work, each as its `name`, `list`, `note` and parts."""
    return list(cast_table(finish(open_project(path_from(path)))).records())


def tracery(
    source: str | PathLike[str] | Lists = (), count: int = POOL_SIZE, *, pattern: Texts = ()
) -> dict[str, list[str]]:
    """A Tracery grammar of saved work, or of some lists, with `count` unused names for each."""
    patterns = _texts("pattern", pattern)
    if isinstance(source, str | PathLike):
        project = finish(open_project(path_from(source)))
        return finish(grammar_of_work(project, patterns, plain(count)))
    if not ((lists := _named(source)) or patterns):
        raise BigramError("Give saved work, a list of words, or a pattern.")
    return finish(tracery_grammar(lists, patterns, plain(count)))


def _request(words: str | PathLike[str] | Lists, pattern: str | None) -> NameRequest:
    if isinstance(words, str | PathLike):
        project = finish(open_project(path_from(words)))
        return (
            request_of(project, more=True) if pattern is None else pattern_request(project, pattern)
        )
    if not (lists := _named(words)) and pattern is None:
        raise BigramError("Give at least one list of words, or a pattern.")
    return NameRequest(lists, NameSettings(), pattern=pattern)


def _named(words: Lists) -> list[NameList]:
    """In a pattern, each goes by its key, or else by its file's stem."""
    pairs: Iterable[tuple[str, Any]]
    if isinstance(words, Mapping):
        pairs = words.items()
    else:
        pairs = (("", each) for each in (words if isinstance(words, Iterable) else [words]))
    lists = []
    for key, each in pairs:
        of_type("The words", each, Words, "what load_words gives")
        lists.append(NameList(str(key) or each._reading.name, each._dataset, each._reading.name))
    return lists


def _texts(name: str, value: Any) -> tuple[str, ...]:
    several = isinstance(value, Iterable) and not isinstance(value, str)
    return tuple(of_type(name, each, str, "text") for each in (value if several else [value]))


def _avoided(avoid: Any) -> list[str]:
    """A text alone is a file's path. In a list, a text is a name, and a Path a file."""
    if isinstance(avoid, Words):
        return avoid.words
    if isinstance(avoid, str | PathLike):
        return finish(names_in_use(path_from(avoid)))
    names = []
    for each in of_type("avoid", avoid, Iterable, "a file or some names"):  # type: ignore[type-abstract]
        names += [each] if isinstance(each, str) else _avoided(each)
    return names


def _numbers(mix: Iterable[float]) -> list[float]:
    values = [plain(value) for value in mix] if isinstance(mix, Iterable) else [None]
    if not all(isinstance(value, Real) for value in values):
        raise BigramError(f"mix must be a number for each list, not {mix!r:.60}.")
    return [float(value) for value in values]
