"""Count or train a model, print its losses, and save it.

With -o, the work is saved as it goes, and Ctrl+C stops the run and keeps what it has learned.
"""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext

from bigram_gui.cli.options.flags import OptionGroup
from bigram_gui.cli.options.output import add_output_options
from bigram_gui.cli.options.project import add_project_options, carry_out, make_plan, resumed
from bigram_gui.cli.options.saving import Saving
from bigram_gui.cli.terminal import interrupt, note, run
from bigram_gui.core.errors import BigramError
from bigram_gui.files.exports.table_files import as_text, facts_table

EXAMPLE = "--model kneser-ney --holdout -o names.bigram"


def add_options(parser: ArgumentParser) -> None:
    add = OptionGroup(parser, "fitting")
    add.switch("--resume", "With --open: finish the current model's stopped run.")
    add_output_options(parser, "Save the work in this .bigram file. It may be the one you opened.")
    add_project_options(parser)


def main(args: Namespace) -> None:
    if args.resume and (args.model or not args.open):
        raise BigramError("--resume finishes a saved model, so give --open and no --model.")
    saving = Saving(args) if args.output else None
    plan = make_plan(args)
    if saving:
        saving.check(plan)
    with interrupt.stopping_runs() if saving else nullcontext():
        keep = saving.checkpoint if saving else None
        project = carry_out(plan, args, keep)
        if args.resume:
            project = resumed(project, keep)
        is_saved = saving and saving.save(project, finished=not interrupt.came)
        if interrupt.came and is_saved:
            stopped = project.chosen.current
            file = f'"{args.output}"' if " " in str(args.output) else args.output
            leave = " --run-code" if stopped.recipe.codes else ""
            note(
                f"Saved after {stopped.steps_done:,} of {stopped.steps_planned:,} steps. To go on: "
                f"bigram fit --open {file} --resume{leave} -o {file}"
            )
        if interrupt.came:
            raise KeyboardInterrupt
    fitted = project.chosen.current
    if fitted.has_failed and plan.recipe:
        saved = f" The run so far is in {args.output}." if is_saved else ""
        raise BigramError(f"The network's code failed, as the note above says.{saved}")
    losses = {
        "model": fitted.name,
        "train_nll": fitted.train_nll,
        "loss": fitted.loss,
        "validation_nll": fitted.validation_nll,
        "test_nll": run(fitted.test_nll()),
        "seconds": fitted.seconds,
    }
    if fitted.model.context > 1 and fitted.validation_nll is None and not fitted.on_every_word:
        note("A longer context can memorise its training words. Add --holdout to judge it.")
    if fitted.history and not fitted.warning:
        note(fitted.history.overfitting())
    present = {name: value for name, value in losses.items() if value is not None}
    if args.merges is not None or fitted.dataset.vocabulary.merges:
        present["nll_per_letter"] = fitted.nll_per_letter
    if args.json and fitted.history is not None:
        present["kept_step"] = fitted.history.kept_step
        present |= {"steps_done": fitted.steps_done, "steps_planned": fitted.steps_planned}
    if fitted.steps_done < fitted.steps_planned:
        note(f"It has taken {fitted.steps_done:,} of {fitted.steps_planned:,} steps. See --resume.")
    suffix = ".json" if args.json else ".txt"
    sys.stdout.writelines(as_text(suffix, [facts_table("losses", present)], lambda: present))
