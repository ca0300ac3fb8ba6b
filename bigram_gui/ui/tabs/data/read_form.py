"""The controls that overrule the reader's guesses."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bigram_gui.core.text.reading import ALL_COLUMNS, LIST_FORMATS, SEPARATORS, ReadOptions
from bigram_gui.ui.widgets.controls import Choice, More, silently, switch
from bigram_gui.ui.widgets.fields import text_field, whole_number
from bigram_gui.ui.widgets.layout import column, form

_AUTOMATIC = "Automatic"
_AUTO: dict[str, object] = {_AUTOMATIC: None}
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp1254", "gb18030", "cp932")
# By the name of the option: a label, a tooltip and the values on offer.
_CHOICES: dict[str, tuple[str, str, dict[str, object]]] = {
    "list_format": (
        "Format",
        "Choose how the words are laid out in the file.",
        _AUTO | {title: name for name, title in LIST_FORMATS.items()},
    ),
    "sheet": ("Sheet or list", "Choose the part of the file that has the words.", _AUTO),
    "column": ("Word column", "Choose the column that has the words.", _AUTO),
    "weights": (
        "Count column",
        "Choose a column that says how common each word is.",
        {"Nothing": None},
    ),
    "tokens": (
        "Tokens",
        "Choose what a word is split into: its characters, the letters inside each Devanagari or "
        "Hangul syllable, or symbols with spaces or dots between them, as in K AE T or k.ae.t.",
        _AUTO
        | {
            "Characters": "characters",
            "Letters of syllables": "letters",
            "Symbols between spaces": "spaces",
            "Symbols between dots": "dots",
        },
    ),
    "capitals": (
        "Capitals",
        "Choose whether A and a are the same token. In Turkish, the small letter of I is ı.",
        {
            _AUTOMATIC: (None, None),
            "Keep them": (True, False),
            "Make them small": (False, False),
            "Small, as in Turkish": (False, True),
        },
    ),
    "ipa": (
        "IPA",
        "Choose whether tied letters (t͡ʃ) and letters with marks (aː, kʰ) are single tokens.",
        {
            _AUTOMATIC: (None, None),
            "Join ties and marks": (True, True),
            "Join ties only": (True, False),
            "Join marks only": (False, True),
            "Join nothing": (False, False),
        },
    ),
    "drop_remarks": (
        "Remarks",
        "Choose whether “Nora - light” is a word and a remark, or one word.",
        _AUTO | {"Drop them": True, "Part of the word": False},
    ),
    "header": (
        "Header",
        "Say whether the first row names the columns.",
        _AUTO | {"First row is a header": True, "No header": False},
    ),
    "separator": (
        "Separator",
        "Choose the character that separates the columns, or the words on a line.",
        _AUTO | {name.replace("-", " ").capitalize(): name for name in SEPARATORS},
    ),
    "encoding": (
        "Encoding",
        "If accented letters look wrong, choose or type another text encoding.",
        _AUTO | {name: name for name in _ENCODINGS},
    ),
}
_SWITCHES = {
    "keep_all_lines": ("Keep every line", "Read even lines that look like comments or titles."),
    "drop_brackets": ("Drop brackets", "Read “Askel (hill)” as “Askel”."),
    "merge_repeats": ("Merge repeated words", "Keep only one copy of each word."),
    "log_weights": ("Weigh by log(1 + count)", "Give very common words less influence."),
}
_PAIRS = {"capitals": ("keep_case", "turkish"), "ipa": ("join_ties", "join_marks")}
_EVERYDAY = ("list_format", "sheet", "column", "weights")
_NOT_FOR_SCORING = ("weights", "tokens", "capitals", "ipa", "merge_repeats", "log_weights")


def label_of(option: str) -> str:
    """The control that does what an option of the command line does: `no-turkish` -> `Capitals`."""
    key = option.removeprefix("no-").replace("-", "_")
    key = next((field for field, pair in _PAIRS.items() if key in pair), key)
    if key in _CHOICES:
        return _CHOICES[key][0]
    return _SWITCHES[key][0] if key in _SWITCHES else option


class _Options(Choice):
    """A drop-down of option values, by name."""

    def __init__(self, name: str, tip: str, values: dict[str, object], chosen: object) -> None:
        super().__init__(name, tip, letters=16)
        self.fill(values, chosen)

    def fill(self, values: dict[str, object], chosen: object) -> None:
        if chosen not in values.values():
            values = values | {str(chosen): chosen}
        self._offered, self._values = values, list(values.values())
        self.offer(list(values), self._values.index(chosen))

    def choose(self, value: object) -> None:
        self.fill(self._offered, value)

    def value(self) -> object:
        return self._values[self.currentIndex()]


class ReadForm(QWidget):
    """The controls that say how to read a list. Those that few lists need are behind “More”."""

    changed = Signal()

    def __init__(self, options: ReadOptions, *, typed: bool, for_scoring: bool) -> None:
        super().__init__()
        self._first = options
        self._all_columns = {} if for_scoring else {"All the text columns": ALL_COLUMNS}
        values = _values_of(options)
        self.fields = {key: _Options(*spec, values[key]) for key, spec in _CHOICES.items()}
        self.fields["encoding"].setEditable(True)
        self.fields["encoding"].setInsertPolicy(Choice.InsertPolicy.NoInsert)
        for field in self.fields.values():
            field.currentTextChanged.connect(self.changed)
        self.skip = whole_number("Skip lines", "Ignore this many top lines.", -1, 10**6, _AUTOMATIC)
        self.skip.setValue(-1 if options.skip_lines is None else options.skip_lines)
        self.skip.valueChanged.connect(self.changed)
        tip = "Type groups of letters that count as one token, with commas between the groups."
        self.segments = text_field("Segments", tip, "such as ng, wh")
        self.segments.setText(options.segments or "")
        self.segments.textChanged.connect(self.changed)
        self.switches = {key: switch(*spec, self.changed.emit) for key, spec in _SWITCHES.items()}
        with silently(*self.switches.values()):
            for key, box in self.switches.items():
                box.setChecked(bool(values[key]))

        self._everyday = form(*(self.fields[key] for key in _EVERYDAY))
        tokens, *others = (field for key, field in self.fields.items() if key not in _EVERYDAY)
        self._further = form(tokens, self.segments, *others, self.skip)
        self._further.setRowVisible(self.segments, not for_scoring)
        self.more = More(column(self._further, *self.switches.values(), gap=6))
        self.more.toggle.setChecked(not typed)
        self.setLayout(column(self._everyday, self.more, None, gap=6))
        self._show_field("sheet", options.sheet is not None)
        self._show_field("encoding", not typed)
        for key in _NOT_FOR_SCORING if for_scoring else ():
            if key in self.fields:
                self._show_field(key, False)
            else:
                self.switches[key].hide()

    def reveal(self, option: str) -> None:
        """Brings into view the control for an option of the command line."""
        if option.replace("-", "_") not in _EVERYDAY:
            self.more.toggle.setChecked(True)

    def _show_field(self, key: str, visible: bool) -> None:
        layout = self._everyday if key in _EVERYDAY else self._further
        layout.setRowVisible(self.fields[key], visible)

    def options(self) -> ReadOptions:
        encoding = self.fields["encoding"].currentText().strip()
        chosen = {key: field.value() for key, field in self.fields.items() if key != "encoding"}
        chosen |= {key: box.isChecked() for key, box in self.switches.items()}
        for key, pair in _PAIRS.items():
            chosen |= zip(pair, chosen.pop(key), strict=True)  # type: ignore[call-overload]
        chosen["segments"] = self.segments.text().strip() or None
        # With no column, the logarithm is of the repeats, and is chosen on the Score tab.
        of_repeats = self._first.weighting == "log1p" and self._first.weights is None
        if chosen.pop("log_weights") and (chosen["weights"] or of_repeats):
            chosen["weighting"] = "log1p"
        elif self._first.weighting == "log1p":
            chosen["weighting"] = "token"
        return replace(
            self._first,
            encoding=None if encoding in ("", _AUTOMATIC) else encoding,
            skip_lines=None if self.skip.value() < 0 else self.skip.value(),
            **chosen,  # type: ignore[arg-type]
        )

    def take(self, answer: dict[str, Any]) -> None:
        """Sets the controls to an answer's options."""
        values = _values_of(replace(self.options(), **answer))
        with silently(self):
            for key, field in self.fields.items():
                if key != "encoding":
                    field.choose(values[key])
        self.changed.emit()

    def offer_columns(self, columns: list[str]) -> None:
        numbered: dict[str, object] = {name: str(n) for n, name in enumerate(columns, start=1)}
        words, weights = self.fields["column"], self.fields["weights"]
        words.fill(_AUTO | numbered | self._all_columns, words.value())
        weights.fill({"Nothing": None} | numbered, weights.value())
        self.switches["log_weights"].setEnabled(weights.value() is not None)

    def offer_sheets(self, names: list[str]) -> None:
        field = self.fields["sheet"]
        field.fill(_AUTO | {name: name for name in names[:500]}, field.value())
        self._show_field("sheet", len(names) > 1 or field.value() is not None)


def _values_of(options: ReadOptions) -> dict[str, object]:
    """For each control."""
    values = vars(options) | {"log_weights": options.weighting == "log1p"}
    for key, (first, second) in _PAIRS.items():
        pair = values[first], values[second]
        values[key] = pair if pair == (None, None) else (bool(pair[0]), bool(pair[1]))
    return values | ({"capitals": (True, False)} if options.keep_case else {})
