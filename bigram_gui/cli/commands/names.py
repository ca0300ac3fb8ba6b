"""Make new names in the style of a list.

Give your own examples with --data FILE, or choose a style with --built-in. With neither, the
examples are the built-in US first names.
"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from bigram_gui.cli.options.data import add_list_options, add_reading_options, read_lists
from bigram_gui.cli.options.flags import OptionGroup, given, with_flags
from bigram_gui.cli.options.output import Output, add_output_options
from bigram_gui.cli.options.project import open_saved
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.files.saved.project_file import open_project
from bigram_gui.names.cast import cast_table, labelled, names_in_use, table_of
from bigram_gui.names.making import NameBatch, make_names, pattern_of
from bigram_gui.names.request import NameList, NameRequest, pattern_request, request_of
from bigram_gui.names.style import examples_for
from bigram_gui.project.name_settings import NameSettings, checked_weights

EXAMPLE = "--built-in elves -n 10 --ends-with iel"
DEFAULT_COUNT = 20


def add_options(parser: ArgumentParser) -> None:
    add = OptionGroup(parser, "names")
    add.settings(NameSettings(count=DEFAULT_COUNT), join={"nargs": "?", "const": " "})
    add = OptionGroup(parser, "where the names come from")
    about = "Build each name from parts, as in “{elves} the {=epithets}”. With --open, it may "
    add.text("--pattern", "TEXT", f"{about}also be the name of a saved pattern.")
    add.text("--mix", "W,W…", "Blend several lists' styles with these weights. (default: equal)")
    about = "Stay clear of the names in this list or saved work. Repeat it for several."
    add.file("--avoid", about, action="append")
    add.file("--open", "Go on from this saved work, with names that it has not offered yet.")
    add.text("--list", "NAME", "Which of its lists to use. The default is the Names tab's.")
    add.switch("--cast", "Give its kept names instead. A table made with -o has their notes too.")
    add_list_options(parser)
    add_output_options(parser)
    add_reading_options(parser)


def main(args: Namespace) -> None:
    _as_asked(NameSettings(), args)  # refuse a mistake before any list is read
    if args.pattern is not None and given(args, ["mix", "join"]):
        raise BigramError("A pattern says how its lists are joined, so drop --mix and --join.")
    if args.cast and not args.open:
        raise BigramError("--cast gives the kept names of saved work, so it needs --open.")
    output = Output(args, slow=not args.cast)
    if args.cast:
        output.give(cast_table(run(open_project(args.open))))
        return
    request = _request(args)
    made, pattern = run(make_names(request)), run(pattern_of(request))
    fields = [each.name for each in pattern.fields] if pattern else []
    parts = [labelled(fields, name.parts) for name in made.found]
    document = {"names": made.names, "models": _models(request, made), "shortfall": made.shortfall}
    if made.names or not args.output:
        rows = [{"name": name} | own for name, own in zip(made.names, parts, strict=True)]
        more = {"parts": parts} if pattern else {}
        output.give(table_of("names", ["name"], rows), document=lambda: document | more)
    if request.pattern is None:
        used = [each for each in request.lists if each.weight]
        for each, method in zip(used, made.methods, strict=True):
            if method.key != "starter":
                note(f"{each.name}: names come from {method.description}.")
    if not made.names:
        raise BigramError(made.shortfall)
    note(made.shortfall)


def named_lists(args: Namespace) -> list[NameList]:
    """The lists that names come from. A pattern names its own, so it needs no default list."""
    if args.pattern and not args.lists:
        return []
    return [NameList(reading.name, dataset, reading.name) for dataset, reading in read_lists(args)]


def _models(request: NameRequest, made: NameBatch) -> list[str]:
    """What makes the names of each list. One with a weight of 0 has its entry all the same."""
    models = [method.key for method in made.methods]
    for place, each in enumerate(request.lists):
        if not each.weight and request.pattern is None:
            models.insert(place, run(run(examples_for(each.dataset)).style()).method.key)
    return models


def _request(args: Namespace) -> NameRequest:
    if args.open or args.list:
        project = open_saved(args)
        if args.list:
            project = replace(project, naming=replace(project.naming, mix=()))
        request = request_of(project, more=True)
        if args.pattern is not None:
            request = pattern_request(project, args.pattern)
    else:
        request = NameRequest(named_lists(args), NameSettings(), pattern=args.pattern)
    if request.pattern is not None and given(args, ["mix", "join"]):
        raise BigramError("This work shows a pattern. Choose a list with --list.")
    if args.mix is not None:
        weights = checked_weights(_numbers(args.mix), len(request.lists))
        pairs = zip(request.lists, weights, strict=True)
        request = replace(request, lists=[replace(each, weight=weight) for each, weight in pairs])
    if args.join is not None and len(request.lists) == 1:
        raise BigramError("--join needs several lists. Repeat --data or --built-in.")
    avoided = [name for path in args.avoid or [] for name in run(names_in_use(path))]
    feedback = replace(request.feedback, taken=[*request.feedback.taken, *avoided])
    return replace(request, settings=_as_asked(request.settings, args), feedback=feedback)


def _as_asked(settings: NameSettings, args: Namespace) -> NameSettings:
    return with_flags(settings.changed(count=DEFAULT_COUNT), args)


def _numbers(text: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise BigramError(f"--mix takes numbers such as 3,1, not {quoted(text)}.") from None
