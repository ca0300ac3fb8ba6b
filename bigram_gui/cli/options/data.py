"""Which lists to read, how to read them, and how to split them."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from bigram_gui.cli.options.flags import OptionGroup, given, refuse_both
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.measures.weighting import SCHEMES
from bigram_gui.core.text.dataset import DEFAULT_SEED, Dataset
from bigram_gui.core.text.reading import LIST_FORMATS, SEPARATORS, Reading, ReadOptions, open_source
from bigram_gui.core.text.spelling import TOKEN_KINDS, Spelling
from bigram_gui.files.lists.built_in import BUILT_IN, LARGE_LISTS
from bigram_gui.files.lists.loading import load
from bigram_gui.files.lists.table import NoSheets
from bigram_gui.project.joining import join

_FIELDS = [field.name for field in fields(ReadOptions)]
READ_OPTIONS = [*_FIELDS, "log_weights"]
_OPTIONS_ON_WORDS = [
    *(field.name for field in fields(Spelling)),
    *("merge_repeats", "drop_brackets", "weighting", "rescale_weights"),
]
SPLIT_OPTIONS = ["holdout", "split_seed", "validation", "test", "merges"]


def add_list_options(parser: ArgumentParser) -> None:
    add = OptionGroup(parser, "word lists")
    # Both go into one list, which keeps their order: a Path is a file, and text a built-in list.
    several: dict[str, Any] = {"dest": "lists", "action": "append"}
    about = "Read a word list from this file, in place of the default list. Repeat it for several."
    add.file("--data", about, **several)
    about = (
        f"Use a built-in list: {', '.join(LARGE_LISTS)}, a style such as elves, or a language such "
        "as words-es. Repeat it for several. The default is names, or english for stimuli."
    )
    add.text("--built-in", "NAME", about, choices=BUILT_IN, **several)


def add_reading_options(parser: ArgumentParser) -> None:
    add = OptionGroup(parser, "reading a file (the reader guesses what you leave out)")
    add.text("--column", "NAME|N", "The column of words: its heading, its number from 1, or all.")
    add.text("--sheet", "NAME|N", "The sheet of a workbook, or one of a file's named lists.")
    add.choice("--list-format", LIST_FORMATS, "The file's format.")
    add.choice("--separator", SEPARATORS, "What divides the columns. With none, a line is a word.")
    add.text("--encoding", "NAME", "The file's encoding, such as utf-8 or cp1252.")
    add.number("--skip-lines", "Ignore this many lines at the top.")
    add.on_or_off("--header", "Whether the first row holds headings.")
    add.on_or_off("--drop-remarks", "Whether to cut off a remark, as in “Nora - light”.")
    add.switch("--keep-all-lines", "Keep lines that look like comments, headings or footers.")

    add = OptionGroup(parser, "tokens and weights")
    add.choice("--tokens", TOKEN_KINDS, "How words are cut into tokens. By default it is guessed.")
    add.text("--segments", "A,B", "Groups of letters that count as one token, such as ng,wh.")
    add.on_or_off("--keep-case", "Whether capitals are tokens of their own, as in SAMPA.")
    add.on_or_off("--turkish", "Whether the lower case of I is ı, as in Turkish.")
    add.on_or_off("--join-ties", "Whether letters with a tie bar, such as t͡ʃ, are one token.")
    add.on_or_off("--join-marks", "Whether a letter and its IPA mark, such as aː, are one token.")
    add.switch("--drop-brackets", "Remove text in brackets from each word.")
    add.switch("--merge-repeats", "Keep each word only once.")
    add.text("--weights", "NAME|N", "The column that holds each word's frequency.")
    add.choice("--weighting", SCHEMES, "How frequency becomes weight. The default is token.")
    add.switch("--log-weights", "Weigh by log(1 + frequency), as --weighting log1p does.")
    add.switch("--rescale-weights", "Scale the weights so that their mean is 1.")


def add_split_options(parser: ArgumentParser) -> None:
    add = OptionGroup(parser, "held-out words and merges")
    add.switch("--holdout", "Split the list 80/10/10 into training, validation and test words.")
    add.number("--split-seed", "Split the list in that way, with this seed.")
    add.file("--validation", "Take the validation words from this file instead.")
    add.file("--test", "Take the test words from this file. It needs --validation too.")
    add.number("--merges", "Merge the commonest pair of tokens into one token, this many times.")


def data_files(args: Namespace) -> list[Path]:
    """The files that --data names."""
    return [each for each in args.lists or [] if isinstance(each, Path)]


def read_lists(args: Namespace) -> list[tuple[Dataset, Reading]]:
    """Read each list that the options name. Held-out files go with the first."""
    if args.log_weights and not args.weights:
        raise BigramError("--log-weights needs --weights, to name the column.")
    if args.weighting != "log1p":
        refuse_both(args, "log_weights", "weighting")
    chosen, lists = args.lists or ["names"], []
    held_out = [open_source(path) for path in given(args, ["validation", "test"]).values()]
    for each in chosen:
        options = given(args, _FIELDS)
        if isinstance(each, Path):
            source, defaults = open_source(each), ReadOptions()
        else:
            source, defaults = BUILT_IN[each].source(), BUILT_IN[each].options
            if data_files(args):  # then the layout options are about those
                options = given(args, _OPTIONS_ON_WORDS)
        if args.log_weights and "weights" in options:
            options["weighting"] = "log1p"
        asked = replace(defaults, **options)
        try:
            dataset, reading = run(load(source, asked, *held_out))
        except NoSheets:
            if len(data_files(args)) <= 1:
                raise
            note(f"{source.name} has no sheets or named lists, so all of it is read.")
            dataset, reading = run(load(source, replace(asked, sheet=None), *held_out))
        for text in reading.notes:
            note(f"{reading.name}: {text}" if len(chosen) > 1 else text)
        lists.append((dataset, reading))
        held_out = []
    return lists


def read_dataset(args: Namespace, validated: bool = False) -> tuple[Dataset, Reading]:
    """The lists joined, split and merged as asked. With `validated`, words are always held out."""
    holdout = args.holdout or args.split_seed is not None
    if holdout and (args.validation or args.test):
        raise BigramError("Give --holdout, or --validation and --test, not both.")
    if args.test and not args.validation:
        raise BigramError("--test needs --validation as well.")
    lists = read_lists(args)
    dataset, reading = run(join(lists))
    if dataset.given_parts != lists[0][0].given_parts:  # the later lists hold most of those words
        note(reading.notes[-1])
    if holdout:
        seed = DEFAULT_SEED if args.split_seed is None else args.split_seed
        dataset = run(dataset.with_holdout(seed))
    if validated:
        dataset = with_validation(dataset)
    if args.merges is not None:
        dataset = run(dataset.merged(args.merges))
        if (made := len(dataset.vocabulary.merges)) < args.merges:
            note(f"After {counted(made, 'merge')}, each training word is a single token.")
    return dataset, reading


def with_validation(dataset: Dataset) -> Dataset:
    """The dataset with validation words, and a note if it had to be split for them."""
    split = run(dataset.with_validation())
    if split is not dataset:
        note("This needs validation words, so the list was split 80/10/10, as --holdout does.")
    return split
