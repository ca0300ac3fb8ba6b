"""For a command whose -o names saved work."""

import math
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from bigram_gui.cli.options.output import targets_of
from bigram_gui.cli.options.project import FitPlan
from bigram_gui.cli.terminal import note, run
from bigram_gui.core.errors import BigramError, counted
from bigram_gui.files.atomic import make_folder, require_writable
from bigram_gui.files.overwriting import WouldLose
from bigram_gui.files.saved import SUFFIX
from bigram_gui.files.saved.project_file import is_saved_work, open_project, save_project
from bigram_gui.files.saved.saving import HoldsOtherWork, work_to_join
from bigram_gui.files.saved.stamps import FileChanged, require_unchanged, stamp_of
from bigram_gui.paths import user_folder
from bigram_gui.project.merging import fitted_already, with_list
from bigram_gui.project.project import Project

_CHECKPOINT_SECONDS = 5.0
_WORK_TO_CHECKPOINTS = 30  # a large model is slow to write, so it is written less often


class Saving:
    """Saves a command's work: back into the file that was opened, or as new work.

    The file is judged before the work begins. From then on, it must only not change.
    """

    def __init__(self, args: Namespace) -> None:
        self._path: Path = args.output
        self._targets = targets_of(args)
        self._in_place = bool(args.open) and args.open.resolve() == self._path.resolve()
        self._stamp = stamp_of(self._path)
        self._joined: Project | None = None  # what the file holds, where a new fit is added to it
        self._done_before = 0.0  # how far the same work has come in the file
        self._spare: Path | None = None  # where the work went when the file could not be written
        self._next_checkpoint = time.monotonic() + _CHECKPOINT_SECONDS
        require_writable(self._path)
        holds_work = is_saved_work(self._path) and not (args.replace or self._in_place)
        self._may_join = holds_work and args.command == "fit" and not args.open
        if not (self._in_place or self._may_join):
            self._targets.check()
            if holds_work:
                self._done_before = _work_done(run(open_project(self._path)))

    def check(self, plan: FitPlan) -> None:
        """Whether a new fit may join saved work is known only once the words are read."""
        if not (plan.recipe and self._may_join):
            return
        try:
            old = self._joined = run(work_to_join(self._path, plan.recipe, plan.dataset))
        except HoldsOtherWork as error:
            if not error.has_the_words:
                raise
            adding = f"fit --open {self._path} --model {plan.recipe.kind} -o {self._path}"
            raise WouldLose(f"{error} To add a model to it, use “{adding}”.") from error
        if old and (same := run(fitted_already(old.chosen, plan.recipe, plan.dataset))):
            self._done_before = math.inf
            if same.steps_done < same.steps_planned and not same.custom_name:
                # A stopped run gives way to its repeat, once that has come as far.
                self._done_before = same.steps_done
                others = tuple(each for each in old.chosen.models if each is not same)
                self._joined = old.changing(old.chosen_id, lambda w: replace(w, models=others))

    def checkpoint(self, so_far: Callable[[], Project]) -> None:
        """Saves unfinished work every few seconds. `so_far` is called only when that is due."""
        if (started := time.monotonic()) < self._next_checkpoint:
            return
        is_a_device = self._path.exists() and not self._path.is_file()
        with suppress(BigramError):  # the run goes on, whatever happens here
            if not is_a_device and _work_done(project := so_far()) >= self._done_before:
                try:
                    self._write(project)
                except BigramError as error:
                    self._rescue(project, error)
        cost = time.monotonic() - started
        self._next_checkpoint = started + max(_CHECKPOINT_SECONDS, _WORK_TO_CHECKPOINTS * cost)

    def save(self, project: Project, *, finished: bool = True) -> bool:
        """False if nothing was written, because the same work in the file has come further."""
        if not finished and _work_done(project) < self._done_before:
            note(f"{self._path} holds the same work, further along, so it was left as it is.")
            return False
        try:
            others = self._write(project)
        except BigramError as error:
            raise BigramError(f"{error} {self._rescue(project, error)}") from error
        if others:
            note(f"{self._path} keeps {counted(others, 'other model')} too.")
        return True

    def _write(self, project: Project) -> int:
        """Gives how many other models the list has in the file."""
        if self._path.is_file() and not self._targets.replace:
            require_unchanged(self._path, self._stamp)
        whole = with_list(self._joined, project.chosen) if self._joined else project
        if self._in_place or self._joined:  # no receipt: this command did not make it all
            run(save_project(whole, self._path))
        else:
            judged = replace(self._targets, replace=True)
            run(judged.write({self._path: partial(save_project, whole)}))
        self._stamp = stamp_of(self._path)
        return len(whole.chosen.models) - len(project.chosen.models)

    def _rescue(self, project: Project, error: BigramError) -> str:
        """Saves under a free name, and says where. That is beside the file, if it can be."""
        folder = self._path.parent if isinstance(error, FileChanged) else user_folder() / "rescued"
        names = (folder / f"{self._path.stem} ({number}){SUFFIX}" for number in count(2))
        try:
            make_folder(folder)
            self._spare = self._spare or next(path for path in names if not path.exists())
            run(save_project(project, self._spare))
        except BigramError:
            return "The work could not be saved elsewhere either."
        return f"This work is in {self._spare} instead."


def _work_done(project: Project) -> int:
    """Steps and runs. Of two stages of the same work, the later has more."""
    words = project.chosen
    steps = sum(fitted.steps_done for fitted in words.models)
    return steps + sum(len(each.trials) for each in words.experiments)
