"""What PsychoPy's `importConditions` would make of a file of trials.

It reads the file with pandas, runs any cell in brackets as Python, and makes a variable of each
heading. Nothing in the file can turn that off, so trials that it would misread are refused.
"""

import builtins
import keyword
import unicodedata

from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.measures.results import Results, snake_case
from bigram_gui.files.spreadsheet_text import guard_formula

_NAMES_FOR_NOTHING = {"None", "null", "NULL"}
_MISSING = {*_NAMES_FOR_NOTHING, "NA", "N/A", "n/a", "#N/A", "#NA", "<NA>"}  # to pandas
# The names that a script from PsychoPy's Builder uses itself.
_TAKEN = {
    *keyword.kwlist,
    *dir(builtins),
    *"""
    psychopy prefs plugins sound gui visual core data event logging clock colors layout hardware
    locale_setup constants monitors misc tools iohub io keyboard os sys np self priority
    sin cos tan log log10 pi average sqrt std deg2rad rad2deg linspace asarray
    random randint normal shuffle randchoice t x y win dlg filename buttons level component trials
    """.split(),  # noqa: SIM905 - as a list it would take fifty lines
}


def as_a_variable(heading: str) -> str:
    """`Häufigkeit` gives `haufigkeit`, and `sound` gives `sheet_sound`. Another script gives ""."""
    letters = unicodedata.normalize("NFKD", heading.casefold())
    name = snake_case("".join(each for each in letters if not unicodedata.combining(each)))
    return f"sheet_{name}" if name[:1].isdigit() or name in _TAKEN else name


def is_misread(stimulus: str) -> bool:
    """Whether PsychoPy would take it for a missing value or a number, as with null and infinity."""
    try:
        float(stimulus.replace(",", "."))
    except ValueError:
        return stimulus in _MISSING
    return True


def require_loadable(trials: Results, suffix: str) -> None:
    """Refuse a CSV file or a workbook that PsychoPy would not load as it was meant."""
    if suffix not in (".csv", ".xlsx"):
        return
    for field in trials.fields:
        for cell in dict.fromkeys(map(str, field.values)) if field.is_text else ():
            cure = "Change that cell, or export the trials as JSON."
            # Its reader of workbooks runs a cell in round brackets too.
            if cell[:1] + cell[-1:] in ("[]", "()" if suffix == ".xlsx" else "[]"):
                fault = "run it as Python, because of its brackets"
            elif cell in _NAMES_FOR_NOTHING or (field.name == "stimulus" and is_misread(cell)):
                fault = "take it for a missing value or a number"
            elif "\\n" in cell:
                fault = "put a line break into it"
            elif suffix == ".csv" and guard_formula(cell) != cell:
                fault = "show the apostrophe that keeps a spreadsheet from running it as a formula"
                cure = "Export the trials as a workbook (.xlsx), which needs none."
            else:
                continue
            raise BigramError(
                f"The column {field.name} holds {quoted(cell)}, and PsychoPy would {fault}. {cure}"
            )
