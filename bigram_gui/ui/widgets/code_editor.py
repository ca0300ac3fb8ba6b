"""Python source, with colours and line numbers. Pygments finds the tokens."""

from functools import cache

from PySide6.QtCore import QEvent, QRect, Qt, Signal
from PySide6.QtGui import (
    QFontDatabase,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from bigram_gui.ui.widgets.controls import described, restyled
from bigram_gui.ui.widgets.theme import ink

_INDENT = "    "
_LONGEST_COLOURED_LINE = 500  # a pattern holds the interpreter's lock for as long as it runs
_INKS = {
    "Token.Comment": "grey",
    "Token.Keyword": "blue",
    "Token.Operator.Word": "blue",
    "Token.Name.Class": "red",
    "Token.Name.Function": "red",
    "Token.Literal.String": "green",
    "Token.Literal.Number": "orange",
}
_QUOTES = ("", '"""', "'''")  # a line's state is the index of the string that it leaves open


@cache
def _ink_of(token: object) -> str:
    return next((name for kind, name in _INKS.items() if str(token).startswith(kind)), "")


class _Colours(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        from pygments.lexers.python import PythonLexer  # noqa: PLC0415 - not needed to start

        opened = _QUOTES[max(0, self.previousBlockState())]
        line, still_open = opened + text[:_LONGEST_COLOURED_LINE], ""
        for start, token, piece in PythonLexer().get_tokens_unprocessed(line + "\n"):
            if piece in _QUOTES and still_open in ("", piece):
                still_open = "" if still_open else piece
            if name := _ink_of(token):
                first = max(0, start - len(opened))
                self.setFormat(first, start + len(piece) - len(opened) - first, ink(name))
        self.setCurrentBlockState(_QUOTES.index(still_open))


class _Margin(QWidget):
    def __init__(self, editor: "CodeEditor") -> None:
        super().__init__(editor)
        self._editor = editor

    def paintEvent(self, event: QPaintEvent) -> None:
        editor, block = self._editor, self._editor.firstVisibleBlock()
        with QPainter(self) as painter:
            painter.setPen(ink("grey"))
            while block.isValid():
                top = editor.blockBoundingGeometry(block).translated(editor.contentOffset()).top()
                if top > self.height():
                    break
                place = QRect(0, round(top), self.width() - 6, editor.fontMetrics().height())
                painter.drawText(place, Qt.AlignmentFlag.AlignRight, str(block.blockNumber() + 1))
                block = block.next()


class CodeEditor(QPlainTextEdit):
    """An editor for Python, with colours and line numbers."""

    edited = Signal(str)  # by the user. `textChanged` also comes when the code is coloured anew

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        described(self, name, f"{tip} Tab indents, and Ctrl+Tab leaves the code.")
        self.setToolTip("")  # it would cover the code
        font = self.font()
        font.setFamilies([QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()])
        self.setFont(font)
        self.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        self._colours, self._margin = _Colours(self.document()), _Margin(self)
        self.updateRequest.connect(lambda *_: self._margin.update())
        self.blockCountChanged.connect(self._fit_margin)
        self._text, self._is_showing = "", False
        self.textChanged.connect(self._notice_edit)

    def _notice_edit(self) -> None:
        before, self._text = self._text, self.toPlainText()
        if self._text != before and not self._is_showing:
            self.edited.emit(self._text)

    def show_code(self, text: str, *, editable: bool) -> None:
        if text != self.toPlainText():
            self._is_showing = True
            self.setPlainText(text)
            self._is_showing = False
        self.setReadOnly(not editable)
        self.setTabChangesFocus(not editable)
        flags = self.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard
        self.setTextInteractionFlags(flags)

    def mark(self, line: int | None) -> None:
        """Tint a line, from 1, and bring it into view."""
        marks = []
        if line and (block := self.document().findBlockByNumber(line - 1)).isValid():
            marks.append(mark := QTextEdit.ExtraSelection())
            mark.cursor = QTextCursor(block)
            mark.format.setBackground(ink("orange", 0.25))
            mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            self.setTextCursor(mark.cursor)
        self.setExtraSelections(marks)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, cursor = event.key(), self.textCursor()
        before = cursor.block().text()[: cursor.positionInBlock()]
        is_plain = not event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier
        if key == Qt.Key.Key_Tab and not is_plain:
            self.focusNextChild()
        elif self.isReadOnly() or not is_plain:
            super().keyPressEvent(event)
        elif key == Qt.Key.Key_Tab and not cursor.hasSelection():
            cursor.insertText(_INDENT[len(before) % len(_INDENT) :])
        elif key in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            self._shift_lines(inward=key == Qt.Key.Key_Tab)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            indent = before[: len(before) - len(before.lstrip())]
            cursor.insertText("\n" + indent + (_INDENT if before.rstrip().endswith(":") else ""))
            self.ensureCursorVisible()
        else:
            super().keyPressEvent(event)

    def _shift_lines(self, *, inward: bool) -> None:
        cursor = self.textCursor()
        block = self.document().findBlock(cursor.selectionStart())
        end = self.document().findBlock(max(cursor.selectionStart(), cursor.selectionEnd() - 1))
        cursor.beginEditBlock()
        for _ in range(block.blockNumber(), end.blockNumber() + 1):
            line = QTextCursor(block)
            if inward:
                line.insertText(_INDENT)
            else:
                spaces = len(block.text()) - len(block.text().lstrip(" "))
                for _ in range(min(spaces, len(_INDENT))):
                    line.deleteChar()
            block = block.next()
        cursor.endEditBlock()

    def _fit_margin(self) -> None:
        digits = max(2, len(str(self.blockCount())))
        width, inside = self.fontMetrics().horizontalAdvance("9" * digits) + 12, self.contentsRect()
        self.setViewportMargins(width, 0, 0, 0)
        self._margin.setGeometry(inside.left(), inside.top(), width, inside.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_margin()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if restyled(event) and hasattr(self, "_margin"):
            self._colours.rehighlight()
            self._fit_margin()
