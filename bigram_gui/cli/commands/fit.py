"""bigram fit"""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from functools import partial
from itertools import count
from pathlib import Path

from bigram_gui.cli.options.output import add_output_options, targets_of
from bigram_gui.cli.options.project import Plan, add_project_options, carry_out, make_plan, resumed
from bigram_gui.cli.terminal import interrupt, note, run
from bigram_gui.core.errors import BigramError, counted
from bigram_gui.files.atomic import require_writable
from bigram_gui.files.exports.table_files import as_text, facts_table
from bigram_gui.files.overwriting import WouldLose
from bigram_gui.files.saved.project_file import is_saved_work, save_project
from bigram_gui.files.saved.saving import HoldsOtherWork, save_fit, work_to_keep
from bigram_gui.files.saved.stamps import FileChanged, require_unchanged, stamp_of
from bigram_gui.project.project import Project

ABOUT = "fit a model and print its losses"


def add_options(parser: ArgumentParser) -> None:
    add_project_options(parser)
    parser.add_argument(
        "--resume", action="store_true", help="take a stopped run to its planned end"
    )
    add_output_options(parser, "save the work here; with --open, the same file gains the model")


def main(args: Namespace) -> None:
    if args.resume and (args.model or not args.open):
        raise BigramError(
            "--resume takes the current model of saved work: give --open, and no --model."
        )
    saving = _Saving(args) if args.output else None
    plan = make_plan(args)
    if saving:
        saving.check(plan)
    with interrupt.stopping_runs() if saving else nullcontext():
        project = carry_out(plan, args)
        if args.resume:
            project = resumed(project)
        if saving:
            saving.save(project)
        if interrupt.came:
            stopped = project.chosen.current
            note(
                f"Saved after {stopped.steps_done:,} of {stopped.steps_planned:,} steps. To go on: "
                f"bigram fit --open {args.output} --resume -o {args.output}"
            )
            raise KeyboardInterrupt
    fitted = project.chosen.current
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
    if args.json and fitted.history is not None:
        present["kept_step"] = fitted.history.kept_step
        present |= {"steps_done": fitted.steps_done, "steps_planned": fitted.steps_planned}
    if fitted.steps_done < fitted.steps_planned:
        note(f"It has taken {fitted.steps_done:,} of {fitted.steps_planned:,} steps. See --resume.")
    suffix = ".json" if args.json else ".txt"
    sys.stdout.writelines(as_text(suffix, [facts_table("losses", present)], lambda: present))


class _Saving:
    """Back into the file that was opened, or as new work."""

    def __init__(self, args: Namespace) -> None:
        self._path: Path = args.output
        self._targets = targets_of(args, _whole_command(args))
        self._opened: Path | None = args.open
        self._in_place = bool(args.open) and args.open.resolve() == self._path.resolve()
        self._stamp = stamp_of(self._path)
        require_writable(self._path)
        if not self._in_place and (args.open or not is_saved_work(self._path)):
            self._targets.check()

    def check(self, plan: Plan) -> None:
        """Saved work can be judged only once the words are read."""
        if plan.recipe and not self._opened:
            try:
                run(work_to_keep(self._targets, plan.recipe, plan.dataset))
            except HoldsOtherWork as error:
                adding = f"fit --open {self._path} --model {plan.recipe.kind} -o {self._path}"
                raise WouldLose(f"{error} To add a model to it, use “{adding}”.") from error

    def save(self, project: Project) -> None:
        try:
            self._write(project)
        except (FileChanged, WouldLose) as error:  # someone wrote the file during the training
            names = (self._path.with_stem(f"{self._path.stem} ({n})") for n in count(2))
            spare = next(path for path in names if not path.exists())
            run(save_project(project, spare))
            raise BigramError(
                f"{error} It was left as it is, and this work is in {spare}."
            ) from error

    def _write(self, project: Project) -> None:
        if self._in_place:
            if not self._targets.replace:
                require_unchanged(self._path, self._stamp)
            run(save_project(project, self._path))
        elif self._opened:
            run(self._targets.write({self._path: partial(save_project, project)}))
        elif others := run(save_fit(self._targets, project.chosen)):
            note(f"{self._path} had this model already. It keeps {counted(others, 'other')} too.")


def _whole_command(args: Namespace) -> str:
    """A model is work, so only a command with the very same options may write over one."""
    options = vars(args) | dict.fromkeys(["run", "output", "replace", "json"])
    given = sorted((name, value) for name, value in options.items() if value is not None)
    return f"{Path.cwd()} {given}"
