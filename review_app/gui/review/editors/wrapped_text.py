"""A text broken into lines. Qt counts in UTF-16 units; everything that goes in or out here is in code points."""

from bisect import bisect_left, bisect_right
from itertools import accumulate

from PySide6.QtGui import QFont, QTextLayout, QTextLine, QTextOption

_LINE_BREAK = "\u2028"
_BREAKS = dict.fromkeys(map(ord, "\n\r\v\f\x85\u2029"), _LINE_BREAK)


class WrappedText:
    def __init__(self, text: str, font: QFont, width: int) -> None:
        self.text = text
        self._units = [0, *accumulate(1 + (letter > "\uffff") for letter in text)]
        # Every replacement is as long as what it replaces.
        self._layout = QTextLayout(text.replace("\r\n", "\u2060\n").translate(_BREAKS), font)
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self._layout.setTextOption(option)
        self._layout.setCacheEnabled(True)
        self._layout.beginLayout()
        self.lines: list[QTextLine] = []
        while (line := self._layout.createLine()).isValid():
            line.setLineWidth(width)
            self.lines.append(line)
        self._layout.endLayout()
        self.starts = [self._offset(line.textStart()) for line in self.lines]

    def _offset(self, units: int) -> int:
        return bisect_left(self._units, units)

    def line_of(self, offset: float) -> int:
        return max(bisect_right(self.starts, offset) - 1, 0)

    def end_of(self, line: int) -> int:
        return self.starts[line + 1] if line + 1 < len(self.starts) else len(self.text)

    def x_of(self, line: int, offset: float) -> float:
        """An offset on another line counts as this line's start or end."""
        inside = min(max(int(offset), self.starts[line]), self.end_of(line))
        return float(self.lines[line].cursorToX(self._units[inside])[0])  # type: ignore[index]

    def offset_at(self, line: int, x: float) -> int:
        return self._offset(self.lines[line].xToCursor(x))

    def beside(self, offset: int, forward: bool, by_word: bool) -> int:
        """One letter on is past the whole of an emoji or an accented letter."""
        mode = QTextLayout.CursorMode.SkipWords if by_word else QTextLayout.CursorMode.SkipCharacters
        move = self._layout.nextCursorPosition if forward else self._layout.previousCursorPosition
        return self._offset(move(self._units[offset], mode))

    def trimmed(self, one: int, other: int) -> tuple[int, int] | None:
        """The stretch between two offsets, without white space at its ends."""
        start, end = sorted((one, other))
        part = self.text[start:end]
        return (end - len(part.lstrip()), start + len(part.rstrip())) if part.strip() else None
