"""For a command whose -o names saved work."""

from argparse import Namespace
from functools import partial
from itertools import count
from pathlib import Path

from bigram_gui.cli.options.output import targets_of
from bigram_gui.cli.options.project import Plan
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError, counted
from bigram_gui.files.atomic import require_writable
from bigram_gui.files.overwriting import WouldLose
from bigram_gui.files.saved.project_file import is_saved_work, save_project
from bigram_gui.files.saved.saving import HoldsOtherWork, save_fit, work_to_keep
from bigram_gui.files.saved.stamps import FileChanged, require_unchanged, stamp_of
from bigram_gui.project.project import Project


class Saving:
    """Back into the file that was opened, or as new work."""

    def __init__(self, args: Namespace) -> None:
        self._path: Path = args.output
        self._targets = targets_of(args, _whole_command(args))
        # A new fit may find itself in the file already, with other models that stay.
        self._may_join = args.command == "fit" and not args.open
        self._in_place = bool(args.open) and args.open.resolve() == self._path.resolve()
        self._stamp = stamp_of(self._path)
        require_writable(self._path)
        if not self._in_place and not (self._may_join and is_saved_work(self._path)):
            self._targets.check()

    def check(self, plan: Plan) -> None:
        """Saved work can be judged only once the words are read."""
        if plan.recipe and self._may_join:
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
        elif not self._may_join:
            run(self._targets.write({self._path: partial(save_project, project)}))
        elif others := run(save_fit(self._targets, project.chosen)):
            note(f"{self._path} had this model already. It keeps {counted(others, 'other')} too.")


def _whole_command(args: Namespace) -> str:
    """A model is work, so only a command with the very same options may write over one."""
    options = vars(args) | dict.fromkeys(["run", "output", "replace", "json"])
    given = sorted((name, value) for name, value in options.items() if value is not None)
    return f"{Path.cwd()} {given}"
