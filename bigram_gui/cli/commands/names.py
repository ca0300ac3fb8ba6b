"""bigram names"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from bigram_gui.cli.options.data import add_data_options
from bigram_gui.cli.options.given import given
from bigram_gui.cli.options.named import named_lists
from bigram_gui.cli.options.output import Output, add_output_options
from bigram_gui.cli.options.project import open_saved
from bigram_gui.cli.options.settings import add_settings, with_flags
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.files.exports.table_files import list_table
from bigram_gui.files.saved.project_file import open_project
from bigram_gui.names.built_in_lists import lists_of, names_for, names_in_use
from bigram_gui.names.exports import cast_table
from bigram_gui.names.request import Request, all_named, examples_for, past_of, request_of
from bigram_gui.project.name_settings import (
    NameSettings,
    checked_weights,
)

ABOUT = "make good new names in a list's style"
DEFAULT_COUNT = 20


def add_options(parser: ArgumentParser) -> None:
    add_settings(
        parser, "names", NameSettings(count=DEFAULT_COUNT), join={"nargs": "?", "const": " "}
    )
    add = parser.add_argument_group("where the names come from").add_argument
    about = "such as “{elves} the {=epithets}”: an invented name, and a word as it stands"
    add("--pattern", metavar="TEXT", help=about)
    add("--mix", metavar="W,W…", help="a weight for each list, in order (default: equal)")
    about = "stay clearly distinct from the names in this list or saved work; repeat it for several"
    add("--avoid", action="append", type=Path, metavar="FILE", help=about)
    add("--open", type=Path, metavar="FILE", help="go on from saved work, with fresh names")
    add("--list", metavar="NAME", help="one of its lists (default: what its page shows)")
    add("--cast", action="store_true", help="give its kept names, with their lists and notes")
    add_data_options(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_output_options(parser)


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
    made = run(names_for(request))
    lists, models = run(lists_of(request)), list(made.models)
    for place, named in enumerate(lists):
        if not named.weight:  # it has its entry all the same
            style = run(run(examples_for(named.dataset)).style())
            models.insert(place, "counts" if style.why_counts else "starter")
    document = {"names": made.names, "models": models, "shortfall": made.shortfall}
    if made.names or not args.output:
        output.give(list_table("names", "name", made.names), document=lambda: document)
    used = [named for named in lists if named.weight]
    for named, model, source in zip(used, made.models, made.sources, strict=True):
        if model != "starter" and request.pattern is None:
            note(f"{named.name}: names come from {source}.")
    if not made.names:
        raise BigramError(made.shortfall)
    note(made.shortfall)


def _request(args: Namespace) -> Request:
    if args.open or args.list:
        project = open_saved(args)
        if args.list:
            project = replace(project, naming=replace(project.naming, mix=()))
        request = request_of(project)
        if args.pattern not in (None, request.pattern):
            same = (each.id for each in project.world.patterns if each.text == args.pattern)
            source = next(same, "no pattern")
            request = Request(
                all_named(project), project.naming_of(source), past_of(project, source)
            )
    else:
        request = Request(named_lists(args), NameSettings())
    if args.pattern is not None:
        request = replace(request, pattern=args.pattern)
    elif request.pattern is not None and given(args, ["mix", "join"]):
        raise BigramError("This work shows a pattern. Choose a list with --list.")
    if args.mix is not None:
        weights = checked_weights(_numbers(args.mix), len(request.lists))
        pairs = zip(request.lists, weights, strict=True)
        request = replace(request, lists=[replace(each, weight=weight) for each, weight in pairs])
    if args.join is not None and len(request.lists) == 1:
        raise BigramError("--join needs several lists. Repeat --data or --built-in.")
    avoided = [name for path in args.avoid or [] for name in run(names_in_use(path))]
    past = replace(request.past, taken=[*request.past.taken, *avoided])
    return replace(request, settings=_as_asked(request.settings, args), past=past)


def _as_asked(settings: NameSettings, args: Namespace) -> NameSettings:
    return with_flags(settings.changed(count=DEFAULT_COUNT), args)


def _numbers(text: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise BigramError(
            f"--mix takes numbers with commas between them, such as 3,1, not {quoted(text)}."
        ) from None
