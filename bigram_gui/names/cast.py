"""The cast: the names that a user has kept or typed, under their lists and patterns."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.progress import Task
from bigram_gui.core.text.reading import AmbiguousFile, ReadOptions, open_source
from bigram_gui.files.exports.table_files import OutputTable
from bigram_gui.files.lists.reader import read_words
from bigram_gui.files.saved.project_file import is_saved_work, open_project
from bigram_gui.names.everyday import english_words
from bigram_gui.names.request import source_of
from bigram_gui.project.name_patterns import Pattern, key_of
from bigram_gui.project.picks import Pick
from bigram_gui.project.project import Project

NO_LIST = "Other names"


def source_titles(project: Project) -> dict[str, str]:
    """What the user calls each list and each pattern, by its id."""
    lists = {each.id: each.name for each in project.lists}
    return lists | {each.id: each.title for each in project.world.patterns}


def title_of(project: Project, source: str) -> str:
    """What the user calls the list, the mix or the pattern that a name came from."""
    titles = source_titles(project)
    return " + ".join(titles[each] for each in source.split() if each in titles) or NO_LIST


def cast_of(project: Project) -> dict[str, list[Pick]]:
    """The kept names, under the title of where each came from."""
    cast: dict[str, list[Pick]] = {title: [] for title in source_titles(project).values()}
    for pick in project.names.having("kept"):
        cast.setdefault(title_of(project, pick.source), []).append(pick)
    return {title: picks for title, picks in cast.items() if picks}


def cast_table(project: Project, styled: Callable[[str], str] = str) -> OutputTable:
    """The cast for export: each name with its list, its note and a column for each part."""
    cast = [(title, pick) for title, picks in cast_of(project).items() for pick in picks]
    rows = [
        {"name": styled(pick.text), "list": title, "note": pick.note} | parts_of(project, pick)
        for title, pick in cast
    ]
    return table_of("cast", ["name", "list", "note"], rows)


def table_of(name: str, first_columns: list[str], rows: list[dict[str, str]]) -> OutputTable:
    """A table of names, with a further column for each part that any of them has."""
    header = list(dict.fromkeys([*first_columns, *(column for row in rows for column in row)]))
    cells = [[row.get(column, "") for column in header] for row in rows]
    return OutputTable(name, lambda: [header, *cells], len(rows), "list")


def parts_of(project: Project, pick: Pick) -> dict[str, str]:
    """A name's parts, each under the name of its list."""
    saved = next((each for each in project.world.patterns if each.id == pick.source), None)
    if not saved:
        lists = [project.find(list_id) for list_id in pick.source.split()]
        return labelled([each.name for each in lists if each], pick.parts)
    pattern = Pattern.read(saved.text)
    fits = pattern.fits(pick.text, pick.parts)  # it may have been respelt, or the pattern changed
    parts = pick.parts if fits else pattern.parts_of(pick.text)
    return labelled([each.name for each in pattern.fields], parts)


def labelled(names: list[str], parts: tuple[str, ...]) -> dict[str, str]:
    """Parts under the keys of their lists. A list that comes again is numbered: `elves 2`."""
    found = dict.fromkeys(["name", "list", "note"], "")
    for key, part in zip(map(key_of, names), parts, strict=False):
        column, number = key, 1
        while column in found:
            column = f"{key} {(number := number + 1)}"
        found[column] = part
    return dict([*found.items()][3:]) if len(names) == len(parts) else {}


def with_typed_names(project: Project, texts: Iterable[str]) -> Project:
    """The project with the user's own names in the cast, under the list or pattern in view."""
    picks = [project.names.find(" ".join(text.split())) for text in texts if text.strip()]
    new = [p for p in picks if p.state != "kept" or title_of(project, p.source) == NO_LIST]
    source = source_of(project)
    return project.marking("names", [replace(p, state="kept", source=source) for p in new])


def respelling(project: Project, old: str, text: str, parts: tuple[str, ...] = ()) -> Project:
    """The project with a name spelt in another way: in the cast, on offer, and in kept names."""
    picks, new = project.names, " ".join(text.split())
    if not new or new == old:
        return project
    if picks.find(new).state == "kept":
        raise BigramError(f"{quoted(new)} is in the cast already.")

    def respelt(each: tuple[Pick, ...]) -> tuple[Pick, ...]:
        others = (pick for pick in each if pick.text != new)
        return tuple(replace(p, text=new, parts=parts) if p.text == old else p for p in others)

    marked, offer = respelt(picks.marked), respelt(picks.offer)
    earlier = tuple((request, respelt(each)) for request, each in picks.earlier)
    project = replace(project, names=replace(picks, marked=marked, offer=offer, earlier=earlier))
    for pick in sorted(marked, key=lambda each: -len(each.text)):  # a whole before its parts
        if pick.state == "kept" and pick.text != new and old.lower() in pick.text.lower():
            project = _respelling_a_part(project, pick, old, new)
    return project


def _respelling_a_part(project: Project, pick: Pick, old: str, new: str) -> Project:
    """When a town is respelt, the people who come from it follow."""
    parts = tuple(parts_of(project, pick).values())
    for saved in project.world.patterns:
        if saved.id == pick.source and old in parts:
            fill = partial(Pattern.read(saved.text).filled, english=english_words())
            if fill(parts) == pick.text:  # or else the pattern has changed since
                parts = tuple(new if part == old else part for part in parts)
                return respelling(project, pick.text, fill(parts), parts)
    return project


def names_in_use(path: Path) -> Task[list[str]]:
    """The words of a file, or the cast of saved work."""
    if is_saved_work(path):
        return list((yield from open_project(path)).shortlist)
    try:
        words, _ = yield from read_words(open_source(path), ReadOptions())
    except AmbiguousFile as doubt:
        raise BigramError(f"{doubt.question} Save the names to avoid as one column.") from None
    return list(words.as_spelt)
