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
from bigram_gui.files.saved.project_file import open_project
from bigram_gui.names.cast import cast_table, labelled, names_in_use, table_of
from bigram_gui.names.making import NameBatch, make_names, pattern_of
from bigram_gui.names.request import NameRequest, pattern_request, request_of
from bigram_gui.names.style import examples_for
from bigram_gui.project.name_settings import NameSettings, checked_weights

ABOUT = "make good new names in a list's style"
EXAMPLE = "--built-in elves -n 10 --like Morwen --ends-with iel"
DEFAULT_COUNT = 20


def add_options(parser: ArgumentParser) -> None:
    parser.usage = f"%(prog)s [options]\nexample: %(prog)s {EXAMPLE}"
    add_settings(
        parser, "names", NameSettings(count=DEFAULT_COUNT), join={"nargs": "?", "const": " "}
    )
    add = parser.add_argument_group("where the names come from").add_argument
    about = "such as “{elves} the {=epithets}”: an invented name, and a word as it stands. "
    about += "With --open, it may be a saved pattern's name"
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
        raise BigramError(
            f"--mix takes numbers with commas between them, such as 3,1, not {quoted(text)}."
        ) from None
