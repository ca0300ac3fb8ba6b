"""The model's options. They come from what each kind declares."""

from argparse import Namespace
from dataclasses import replace

from bigram_gui.cli.options.flags import OptionGroup, flags, given
from bigram_gui.cli.terminal import run
from bigram_gui.core.errors import BigramError, listed, quoted
from bigram_gui.core.setting import Setting, settings_of
from bigram_gui.kinds.blend import Blend, network_kinds
from bigram_gui.kinds.mlp import MLP
from bigram_gui.kinds.own import Own
from bigram_gui.kinds.recipe import KINDS, Recipe, all_kinds
from bigram_gui.neural.own_code import read_code
from bigram_gui.project.project import Project
from bigram_gui.project.train_requests import train_request

BEST, FORM = "best", "form"


def _by_flag() -> dict[str, dict[str, Setting]]:
    """For each flag, the kinds that take it."""
    takers: dict[str, dict[str, Setting]] = {}
    for kind in all_kinds():
        for setting in settings_of(kind):
            takers.setdefault(setting.flag, {})[kind.kind] = setting
    return takers


def model_options() -> list[str]:
    """The names of all the options that describe a model."""
    return ["model", "refit", "network", "code", *_by_flag()]


def add_model_options(add: OptionGroup) -> None:
    about = "The kind of model. The default is counts, or for stimuli Kneser-Ney. "
    about += "Give best to try every count model, or "
    about += "form to take the Train tab's settings from saved work."
    add.choice("--model", [*(kind.kind for kind in all_kinds()), BEST, FORM], about)
    add.switch("--refit", "After choosing on held-out words, fit the model again on every word.")
    about = "For blend: Its network, which is mlp by default. Repeat it for several."
    add.choice("--network", [kind.kind for kind in network_kinds()], about, action="append")
    add.file("--code", "For own: A Python file that defines the class Net.")
    for takers in _by_flag().values():
        kinds_by_meaning: dict[str, list[str]] = {}
        for kind, setting in takers.items():
            kinds_by_meaning.setdefault(setting.about, []).append(kind)
        meanings = [f"For {listed(kinds)}: {text}" for text, kinds in kinds_by_meaning.items()]
        choices = tuple(dict.fromkeys(c for each in takers.values() for c in each.choices))
        add.setting(replace(setting, choices=choices), " ".join(meanings))


def _from_the_form(args: Namespace, saved: Project | None) -> Recipe:
    """The network that the Train tab would train. An option changes only its own setting."""
    if not saved:
        raise BigramError("--model form takes the Train tab's form from saved work: give --open.")
    form, options = saved.network_in_view, given(args, [*_by_flag(), "network", "code"])
    values = {s.name: options.pop(s.flag) for s in form.offer.settings if s.flag in options}
    if options:
        raise BigramError(f"The form's {form.offer.title} has no use for {flags([*options])}.")
    request = train_request(
        replace(saved, followed=form.entering(values)), run_code=bool(args.run_code)
    )
    require_repeatable(request.recipe, saved)
    return run(request.resolved(saved.chosen.dataset))


def require_repeatable(recipe: Recipe, saved: Project) -> None:
    """Refuse a form that would give something else here than in the window, or run its code."""
    form = saved.network_in_view
    parts = [each for each in saved.chosen.models if form.is_blend and each.id in form.parts]
    for each in (recipe, *(part.recipe for part in parts)):
        if reason := next(filter(None, (code.why_withheld for code in each.codes)), ""):
            raise BigramError(reason)
    for part in parts:
        if not part.ran_as_planned:
            raise BigramError(
                f"The form blends {quoted(part.name)}, whose run was stopped or changed on the "
                "way. A command trains each network anew, so make this blend in the window."
            )


def recipe_from(args: Namespace, saved: Project | None = None) -> Recipe | None:
    """The recipe that the options ask for. None asks for the best count model."""
    if args.model == FORM:
        return _from_the_form(args, saved)
    name, options = args.model or "counts", given(args, _by_flag())
    names = (args.network or [MLP.kind]) if name == Blend.kind else [name]
    kinds = [KINDS[each] for each in names if each != BEST]
    takes = {setting.flag for kind in kinds for setting in settings_of(kind)}
    takes |= {"network"} if name == Blend.kind else set()
    takes |= {"code"} if Own in kinds else set()
    if unused := [
        each for each in [*options, *given(args, ["network", "code"])] if each not in takes
    ]:
        blended = f" with {listed(names)}" if name == Blend.kind else ""
        raise BigramError(f"--model {name}{blended} has no use for {flags(unused)}.")

    recipes: list[Recipe] = []
    for kind in kinds:  # a blend's networks each take the options that they have
        values = {s.name: options[s.flag] for s in settings_of(kind) if s.flag in options}
        if kind is Own:
            if not args.code:
                raise BigramError("An own network needs --code FILE, with the class Net.")
            values["code"] = read_code(args.code)
        recipe = kind(**values)
        while recipe in recipes:  # a second of its kind would only repeat the first
            recipe = recipe.changed(seed=recipe.values()["seed"] + 1)
        recipes.append(recipe)
    return Blend(network=recipes) if name == Blend.kind else next(iter(recipes), None)
