"""One module a format. A text format has `fits(text)`, and `read(text)`, which gives a grid."""

from dataclasses import replace
from typing import Protocol

from bigram_gui.core.text.reading import ReadOptions, Source, require_size
from bigram_gui.files.lists.formats import (
    hunspell,
    json_lists,
    markdown,
    plain,
    pronouncing,
    run_on,
    spreadsheet,
    table,
)
from bigram_gui.files.lists.grid import Grid
from bigram_gui.files.lists.text import Text, open_text


class TextFormat(Protocol):
    def fits(self, text: Text) -> bool: ...
    def read(self, text: Text) -> Grid: ...


# The first that fits is taken, so the most particular come first.
TEXT_FORMATS: dict[str, TextFormat] = {
    "json": json_lists,
    "markdown": markdown,
    "pronouncing": pronouncing,
    "hunspell": hunspell,
    "run-on": run_on,
    "table": table,
    "plain": plain,
}
_WITH_A_NAMED_SEPARATOR = ("json", "run-on", "table", "plain")


def open_grid(source: Source, options: ReadOptions) -> Grid:
    require_size(source.name, len(source.data))
    if options.list_format == "spreadsheet" or spreadsheet.fits(source):
        return replace(spreadsheet.read(source, options), list_format="spreadsheet")
    text = open_text(source, options)
    candidates = _WITH_A_NAMED_SEPARATOR if options.separator else TEXT_FORMATS
    name = options.list_format or next(name for name in candidates if TEXT_FORMATS[name].fits(text))
    grid = TEXT_FORMATS[name].read(text)
    set_aside = [*text.set_aside, *grid.set_aside]
    return replace(grid, list_format=name, encoding=text.encoding, set_aside=set_aside)
