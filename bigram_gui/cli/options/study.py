"""From the options of `match` and `pseudowords` to the project that holds their request."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace

from bigram_gui.cli.options.flags import OptionGroup, given, with_flags
from bigram_gui.cli.options.model import model_options
from bigram_gui.cli.options.stimuli import GivenItems, load_items
from bigram_gui.cli.terminal import note
from bigram_gui.core.errors import BigramError, listed, quoted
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


def add_design_options(parser: ArgumentParser, title: str, lists_flags: str) -> None:
    several = {"action": "extend", "type": lambda text: [t for t in text.split(",") if t.strip()]}
    about_on = "The columns or measures whose means and spreads should be alike. The default is "
    about_on += f"length. The measures are {listed([*MATCHABLE])}."
    add = OptionGroup(parser, title)
    add.settings(
        Design(),
        conditions={"metavar": "NAME|N"},
        split={"metavar": "NAME=A:B,C:D"},
        on=several | {"metavar": "A,B", "about": about_on},
        within=several | {"metavar": "NAME=D,…"},
        count={"type": _count, "metavar": "N|all", "names": "-n --count"},
        matched_lists={"names": lists_flags},
    )
    add.text("--keep-words", "WORD", "Words that must be chosen.", nargs="+")
    add.text("--reject-words", "WORD", "Words to replace with the next best.", nargs="+")


def add_study_options(parser: ArgumentParser) -> None:
    add = OptionGroup(parser, "the study")
    add.settings(SharedSettings())
    add.switch("--balance", "Print each condition's means and SDs, and their differences, instead.")


def load_study(args: Namespace) -> tuple[GivenItems, Project]:
    """The given items, and the project with the given settings and kept or rejected words."""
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
