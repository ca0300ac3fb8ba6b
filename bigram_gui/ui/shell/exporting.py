"""Exports that belong to no single tab: pictures, ARPA, and PyTorch code."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from bigram_gui.core.progress import Task
from bigram_gui.files.atomic import write_bytes, write_text
from bigram_gui.files.exports.arpa import arpa_lines, has_arpa_form
from bigram_gui.files.exports.notebook import as_notebook, bigram_script
from bigram_gui.project.project import Project
from bigram_gui.ui.charts.pictures import Picture, png_bytes
from bigram_gui.ui.tabs.base import Export


def picture_export(picture: Picture) -> Export:
    def write(path: Path) -> Task[None]:
        if path.suffix.lower() == ".svg":
            return write_bytes(path, [picture.svg()])
        return write_bytes(path, map(png_bytes, [picture.image()]))  # compressed in the job

    return Export(picture.title, {".png": "PNG image", ".svg": "SVG drawing"}, write)


def model_exports(project: Project) -> list[Export]:
    words, model = project.chosen, project.chosen.current.model

    def write_code(wrap: Callable[[str], str], path: Path) -> Task[None]:
        script = bigram_script(words.dataset, words.current_first, project.sampler)
        yield from write_text(path, [wrap(script)])

    exports = [
        Export("Notebook", {".ipynb": "Jupyter notebook"}, partial(write_code, as_notebook)),
        Export("Script", {".py": "Python script"}, partial(write_code, str)),
    ]
    if has_arpa_form(model):
        kinds = {".arpa": "ARPA language model"}
        exports.append(
            Export("ARPA model", kinds, lambda path: write_text(path, arpa_lines(model)))
        )
    return exports
