"""Exports that belong to no single tab: pictures, ARPA, and PyTorch code."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from bigram_gui.core.errors import BigramError, listed
from bigram_gui.core.progress import Task
from bigram_gui.files.atomic import write_bytes, write_text
from bigram_gui.files.exports.arpa import arpa_lines, arpa_warning, has_arpa_form
from bigram_gui.files.exports.notebook import write_code
from bigram_gui.files.exports.notebook_code import require_notebook
from bigram_gui.project.project import Project
from bigram_gui.ui.charts.pictures import Picture, png_bytes
from bigram_gui.ui.jobs import Lane
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export

_LONGEST_NAME = 60  # of a model, in the name of a file


def _model_in(picture: Picture, project: Project) -> str:
    return project.chosen.current.name if picture.subject is None else picture.subject


def credit_of(picture: Picture, project: Project) -> str:
    """The line under an exported picture: the models that it shows, and their list."""
    return " · ".join(filter(None, [_model_in(picture, project), project.chosen.name]))


def picture_export(picture: Picture, project: Project) -> Export:
    def write(path: Path) -> Task[None]:
        credit = credit_of(picture, project)
        if path.suffix.lower() == ".svg":
            return write_bytes(path, [picture.svg(credit)])
        return write_bytes(path, map(png_bytes, [picture.image(credit)]))  # compressed in the job

    first, *others = _model_in(picture, project).split(";")
    model = first[:_LONGEST_NAME] + (f" and {len(others)} more" if others else "")
    name = picture.title if model in picture.title else f"{picture.title} - {model}"
    return Export(name, {".png": "PNG image", ".svg": "SVG drawing"}, write)


@dataclass(frozen=True, kw_only=True)
class _CodeExport(Export):
    """It names each file that it writes. For a model with no code, it asks for no file's name."""

    project: Project

    def offer(self, parent: QWidget, workspace: Workspace) -> None:
        def write(path: Path) -> None:
            Lane(workspace.jobs, finishes=True).start(self.write(path), partial(announce, path))

        def announce(path: Path, beside: Any) -> None:
            names = listed([each.name for each in beside])
            text = f"Saved {path}. It reads {names}, so keep them together."
            workspace.told.emit(text)

        try:
            require_notebook(self.project.chosen.current.recipe)
        except BigramError as error:
            workspace.jobs.failed.emit(str(error))
        else:
            self.pick_path(parent, workspace, write)


def model_exports(project: Project) -> list[Export]:
    model = project.chosen.current.model

    def write(path: Path) -> Task[Any]:
        notebook = path.suffix.lower() == ".ipynb"
        return write_code(path, project, notebook=notebook, words_beside=True)

    exports: list[Export] = [
        _CodeExport("Notebook", {".ipynb": "Jupyter notebook"}, write, project=project),
        _CodeExport("Script", {".py": "Python script"}, write, project=project),
    ]
    if has_arpa_form(model):
        kinds = {".arpa": "ARPA language model"}
        exports.append(
            Export(
                "ARPA model",
                kinds,
                lambda path: write_text(path, arpa_lines(model)),
                warning=arpa_warning(model),
            )
        )
    return exports
