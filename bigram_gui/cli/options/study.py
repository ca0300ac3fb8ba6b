"""From the options of `match` and `pseudowords` to the project that holds their request."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace

from bigram_gui.cli.options.given import given
from bigram_gui.cli.options.model import model_options
from bigram_gui.cli.options.settings import add_settings, with_flags
from bigram_gui.cli.options.stimuli import GivenItems, load_items
from bigram_gui.cli.terminal import note
from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.project.picks import Pick
from bigram_gui.project.project import Project
from bigram_gui.project.study_settings import DEFAULT_LEXICON, Design, SharedSettings, Study
from bigram_gui.study.command import as_typed
from bigram_gui.study.lexicon import MATCHABLE
from bigram_gui.study.methods import Record
from bigram_gui.study.study_lexicon import built_in_lexicon

_ABOUT_FILES = ("-o", "--output", "--record")


def _count(text: str) -> int:
    if text != "all" and not (text.isdecimal() and int(text) > 0):
        raise ArgumentTypeError(f"give a number of words, or all, not {quoted(text)}")
    return 0 if text == "all" else int(text)


def add_design_options(parser: ArgumentParser, title: str, *lists_flags: str) -> None:
    several = {"action": "extend", "type": lambda text: [t for t in text.split(",") if t.strip()]}
    about_on = f"{Design.__dataclass_fields__['on'].metadata['setting'].about} The default is "
    group = add_settings(
        parser,
        title,
        Design(),
        conditions={"metavar": "NAME|N"},
        split={"metavar": "NAME=A:B,C:D"},
        on=several | {"metavar": "A,B", "help": f"{about_on}length. Ours: {', '.join(MATCHABLE)}."},
        within=several | {"metavar": "NAME=D,…"},
        count={"type": _count, "metavar": "N|all", "also": ["-n"]},
        matched_lists={"also": lists_flags},
    )
    group.add_argument("--keep-words", nargs="+", metavar="WORD", help="Words that must be chosen.")
    about = "Words to replace with the next best."
    group.add_argument("--reject-words", nargs="+", metavar="WORD", help=about)


def add_shared_options(parser: ArgumentParser) -> None:
    parser.epilog = (
        "With --open alone you get exactly what the Study tab shows, and each option changes only "
        "itself. With no list named, the lexicon is the built-in english. With no model named, "
        "likelihood is Kneser-Ney's, with context 2."
    )
    group = add_settings(parser, "the study", SharedSettings())
    about = "Print the means, SDs and differences instead."
    group.add_argument("--balance", action="store_true", help=about)


def gives_conditions(args: Namespace) -> bool:
    return bool(given(args, ["conditions", "split", "matched_lists"]))


def load_study(args: Namespace) -> tuple[GivenItems, Project]:
    """The items that were given, and the project with every setting and mark that was."""
    if args.current_model and (args.model or not args.open):
        raise BigramError("--current-model needs --open, and no --model.")
    if not (args.lists or args.open):
        args.lists = [DEFAULT_LEXICON]
    names_a_model = bool(given(args, model_options()))
    items = load_items(args)
    project, study = items.project, items.project.study
    own = project.find(study.lexicon)
    if study == Study() or args.list or names_a_model or (args.current_model and not own):
        study = replace(study, lexicon=project.chosen_id)
    elif study.lexicon != project.chosen_id:
        name = own.name if own else built_in_lexicon(project).title
        note(f"The lexicon is that of the saved stimuli, {quoted(name)}.")
    if names_a_model:
        study = study.changed(current_model=True)
    if args.within and not study.design.has_conditions:
        study = study.changed(on=())
    project = replace(project, study=with_flags(study, args))
    if args.keep_words:  # they may not be among the stored ones
        project = replace(project, matched=replace(project.matched, offer=()))
    marks = [Pick(word, "", "kept") for word in args.keep_words or ()]
    marks += [Pick(word, "", "rejected") for word in args.reject_words or ()]
    return items, project.marking("matched", marks)


def this_command(args: Namespace) -> Record:
    """For the record: the command as it was given, without the files that it writes."""
    words = [
        word
        for before, word in zip(["", *args.argv], args.argv, strict=False)
        if before not in _ABOUT_FILES and word.partition("=")[0] not in (*_ABOUT_FILES, "--replace")
    ]
    return {"command": as_typed(words)}
