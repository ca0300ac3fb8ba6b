"""The filters that `sample` and `names` share. Each is stored under its name in SampleSettings."""

from argparse import ArgumentParser


def add_filter_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("filters").add_argument
    add("--starts-with", metavar="TEXT", help="any of several, with commas between them")
    add("--ends-with", metavar="TEXT", help="likewise")
    add("--contains", metavar="TEXT", help="all of several")
    add("--contains-any", metavar="TEXT", help="any of several")
    add("--excludes", metavar="TEXT", help="none of several")
    add("--min-length", type=int, metavar="N")
    add("--max-length", type=int, metavar="N")
    add(
        "--template",
        metavar="CVCVC",
        help="C is a consonant, V a vowel, ? any token and * any run; other letters are themselves",
    )
    add("--syllables", type=int, metavar="N", help="counted as runs of vowels")
    add("--vowels", metavar="TEXT", help="for --template and --syllables (default: the list's)")
    add("--regex", metavar="PATTERN", help="a regular expression that matches part of the word")
    add("--min-distance", type=int, metavar="N", help="at least N edits from every real word")
