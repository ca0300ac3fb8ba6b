"""The model's options. They come from what each kind declares."""

from argparse import ArgumentParser, Namespace

from bigram_gui.cli.options.given import flag, flags, given
from bigram_gui.core.errors import BigramError
from bigram_gui.kinds.recipe import KINDS, Recipe, all_kinds
from bigram_gui.kinds.setting import Setting

BEST = "best"


def _by_flag() -> dict[str, dict[str, Setting]]:
    """For each flag, the kinds that take it."""
    takers: dict[str, dict[str, Setting]] = {}
    for kind in all_kinds():
        for setting in kind.every_setting():
            takers.setdefault(setting.flag, {})[kind.kind] = setting
    return takers


def model_options() -> list[str]:
    return ["model", "refit", *_by_flag()]


def add_model_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("model").add_argument
    kinds = [*(kind.kind for kind in all_kinds()), BEST]
    add("--model", choices=kinds, help="default: counts; best tries all count models")
    add(
        "--refit",
        action="store_const",
        const=True,
        help="choose on the split, then fit again on every word",
    )
    for name, takers in _by_flag().items():
        first = next(iter(takers.values()))
        about = f"{first.about.replace('%', '%%')} For {', '.join(takers)}."
        if first.choices:
            choices = dict.fromkeys(c for setting in takers.values() for c in setting.choices)
            add(flag(name), choices=list(choices), help=about)
        elif first.whole:
            add(flag(name), type=int, metavar="N", help=about)
        else:
            add(flag(name), type=float, metavar="X", help=about)


def recipe_from(args: Namespace) -> Recipe | None:
    """None asks for the best count model."""
    name, options = args.model or "counts", given(args, _by_flag())
    takes = {} if name == BEST else {each.flag: each.name for each in KINDS[name].every_setting()}
    if unused := [option for option in options if option not in takes]:
        raise BigramError(f"--model {name} has no use for {flags(unused)}.")
    if name == BEST:
        return None
    return KINDS[name].from_values({takes[option]: value for option, value in options.items()})
