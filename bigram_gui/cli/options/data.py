"""Which lists to read, how to read them, and how to split them."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields, replace
from pathlib import Path

from bigram_gui.cli.options.given import given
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


def add_data_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("data").add_argument
    # Both go into one list, which keeps their order: a Path is a file, and text a built-in list.
    add(
        "--data",
        dest="lists",
        action="append",
        type=Path,
        metavar="FILE",
        help="a word list; repeat it for several (default: the built-in names)",
    )
    add(
        "--built-in",
        dest="lists",
        action="append",
        choices=BUILT_IN,
        metavar="NAME",
        help=f"{', '.join(LARGE_LISTS)}, a style, or a language's frequency list, as words-es",
    )
    add("--column", metavar="NAME|N", help="the word column, counting from 1, or all")
    add("--weights", metavar="NAME|N", help="a column of frequencies")
    add("--log-weights", action="store_const", const=True, help="weigh by log(1 + count)")
    add(
        "--weighting",
        choices=SCHEMES,
        help="what a word counts for (default: token, its frequency)",
    )
    add("--rescale-weights", action="store_const", const=True, help="to a mean of 1")
    add("--merge-repeats", action="store_const", const=True, help="keep each word once")
    add("--tokens", choices=TOKEN_KINDS, help="default: characters, or spaces or dots for phonemes")
    add("--segments", metavar="A,B", help="letters that together are one token, such as ng,wh")
    add("--keep-case", action=BooleanOptionalAction, help="default: only where case marks a sound")
    add("--turkish", action=BooleanOptionalAction, help="lower-case as Turkish (default: detected)")
    add("--join-ties", action=BooleanOptionalAction, help="a tie bar joins two letters (default)")
    add("--join-marks", action=BooleanOptionalAction, help="IPA's ː and ʰ join a letter (default)")
    add("--drop-brackets", action="store_const", const=True, help="drop glosses in brackets")
    add("--drop-remarks", action=BooleanOptionalAction, help="cut “Nora - light” at its dash")
    add("--list-format", choices=LIST_FORMATS, help="default: detected")
    add(
        "--keep-all-lines",
        action="store_const",
        const=True,
        help="take no line for a comment, a title or a footer",
    )
    add("--encoding", metavar="E", help="default: detected")
    add("--skip-lines", type=int, metavar="N", help="ignore the first N lines")
    add("--header", action=BooleanOptionalAction, help="default: detected")
    add("--separator", choices=SEPARATORS, help="default: detected")
    add("--sheet", metavar="NAME|N", help="which sheet, or which of a file's named lists")


def add_split_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("split").add_argument
    add("--holdout", action="store_const", const=True, help="split the words 80/10/10")
    add("--split-seed", type=int, metavar="S", help="the seed of that split")
    add("--validation", type=Path, metavar="FILE", help="validation words, in place of --holdout")
    add("--test", type=Path, metavar="FILE", help="test words, with --validation")
    add("--merges", type=int, metavar="N", help="make the commonest pair one token, N times")


def data_files(args: Namespace) -> list[Path]:
    return [each for each in args.lists or [] if isinstance(each, Path)]


def read_lists(args: Namespace) -> list[tuple[Dataset, Reading]]:
    """Read each list that the options name. Held-out files go with the first."""
    if args.log_weights and not args.weights:
        raise BigramError("--log-weights needs --weights, to name the column.")
    if args.log_weights and args.weighting not in (None, "log1p"):
        raise BigramError("Give --log-weights or --weighting, not both.")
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
