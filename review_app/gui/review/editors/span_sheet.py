"""Draws a text with the raters' spans as bars under each line, and the answer so far as highlights."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen

from review_app.gui import theme
from review_app.gui.review.editors.span_lanes import Lane, lanes_by_line
from review_app.gui.review.editors.wrapped_text import WrappedText
from review_app.model.i18n import shortened
from review_app.model.marks import Mark
from review_app.review.items.item_detail import Vote

_MIDDLE = Qt.AlignmentFlag.AlignVCenter
_LINE_GAP = 4


@dataclass(frozen=True)
class Marked:
    given: Sequence[tuple[Vote, list[Mark]]] = ()
    kept: frozenset[Mark] = frozenset()
    current: frozenset[Mark] = frozenset()
    """The versions of the place that the lead is at."""
    colour: Callable[[str], QColor] = field(default=QColor)


def _faded(colour: QColor, alpha: int) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), alpha)


class SpanSheet:
    """In coordinates of the whole text, whose lines begin at `gutter`."""

    def __init__(self, text: WrappedText, marked: Marked, font: QFont, gutter: int) -> None:
        self.text, self._marked, self.gutter = text, marked, gutter
        self._small = QFont(font)
        self._small.setPointSizeF(font.pointSizeF() * 0.82)
        self._lane_height = QFontMetrics(self._small).height()
        own = marked.kept.difference(*(spans for _vote, spans in marked.given))
        self.lanes = lanes_by_line(marked.given, list(own), text.starts)
        heights = (
            line.height() + _LINE_GAP + self._lane_height * len(self.lanes.get(n, ()))
            for n, line in enumerate(text.lines)
        )
        self.tops = [2.0, *(2 + top for top in accumulate(heights))]

    def line_at(self, y: float) -> int:
        return min(max(bisect_right(self.tops, y) - 1, 0), len(self.text.lines) - 1)

    def offset_at(self, point: QPointF) -> int:
        return self.text.offset_at(self.line_at(point.y()), point.x() - self.gutter)

    def area(self, line: int, stretch: Sequence[float]) -> QRectF:
        """Of the part of a stretch of text that is on the line."""
        left, right = sorted(self.text.x_of(line, offset) for offset in stretch)
        return QRectF(self.gutter + left, self.tops[line], max(right - left, 2), self.text.lines[line].height())

    def _lane_top(self, line: int, lane: int) -> float:
        return self.tops[line] + self.text.lines[line].height() + lane * self._lane_height + 1

    def bars(self, line: int) -> Iterator[tuple[QRectF, Mark, Lane]]:
        for n, lane in enumerate(self.lanes.get(line, ())):
            for span in sorted(lane.bars):
                area = self.area(line, span.place)
                yield QRectF(area.x(), self._lane_top(line, n), area.width(), self._lane_height - 2), span, lane

    def bar_at(self, point: QPointF) -> tuple[Mark, Lane] | None:
        bars = self.bars(self.line_at(point.y()))
        return next(((span, lane) for bar, span, lane in bars if bar.adjusted(-2, -1, 2, 1).contains(point)), None)

    def paint(self, painter: QPainter, view: QRectF, selection: Sequence[int] | None) -> None:
        text, marked = self.text, self._marked
        for line in range(self.line_at(view.top()), self.line_at(view.bottom()) + 1):
            tints = [(span.place, _faded(marked.colour(span.label), 70)) for span in marked.kept]
            for stretch, colour in [*tints, *([(selection, QColor(theme.HOT))] if selection else [])]:
                if stretch[0] < text.end_of(line) and stretch[1] > text.starts[line]:
                    painter.fillRect(self.area(line, stretch), colour)
            self._frame_current(painter, line)
            painter.setPen(QColor(theme.INK))
            text.lines[line].draw(painter, QPointF(self.gutter, self.tops[line]))
            self._paint_lanes(painter, line, view.width())

    def _frame_current(self, painter: QPainter, line: int) -> None:
        if not (stretches := [span.place for span in self._marked.current]):
            return
        start, end = min(start for start, _end in stretches), max(end for _start, end in stretches)
        if start < self.text.end_of(line) and end > self.text.starts[line]:
            painter.setPen(QPen(QColor(theme.ACCENT), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(self.area(line, (start, end)).adjusted(-1, 0, 1, -1), 3, 3)

    def _paint_lanes(self, painter: QPainter, line: int, width: float) -> None:
        painter.setFont(self._small)
        marked, bars = self._marked, list(self.bars(line))
        for n, lane in enumerate(self.lanes.get(line, ())):
            strip = QRectF(0, self._lane_top(line, n), width, self._lane_height - 2)
            painter.fillRect(strip, QColor(theme.DESK))
            self._write(painter, lane.name, strip.adjusted(0, 0, self.gutter - width - 4, 0), theme.MUTED)
        for (bar, span, lane), after in zip(bars, [*bars[1:], None], strict=False):
            colour, is_kept = marked.colour(span.label), span in marked.kept
            painter.setBrush(_faded(colour, 130 if is_kept else 25))
            painter.setPen(QPen(QColor(theme.INK), 1.6) if span in marked.current else QPen(colour, 1))
            painter.drawRoundedRect(bar, 2, 2)
            # The name of a short span may run on to the next one.
            reach = after[0].left() if after and after[2] is lane and after[0].left() > bar.left() else width
            name = "✓ " * is_kept + f"{len(lane.bars[span])}× " * lane.is_pooled + span.label
            self._write(painter, name, bar.adjusted(0, 0, reach - bar.right(), 0), theme.INK)

    def _write(self, painter: QPainter, text: str, area: QRectF, colour: str) -> None:
        painter.setPen(QColor(colour))
        shown = painter.fontMetrics().elidedText(
            shortened(text, 80), Qt.TextElideMode.ElideRight, int(area.width()) - 3
        )
        painter.drawText(area.adjusted(3, -2, 0, 2), _MIDDLE, shown)
