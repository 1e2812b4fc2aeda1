"""Draws the raters' boxes and masks over a picture. A label has its colour; a version has its dashes and its name."""

from collections.abc import Callable, Sequence
from functools import lru_cache, reduce

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QTransform

from review_app.gui import theme
from review_app.model.i18n import shortened
from review_app.model.marks import Mark
from review_app.review.items.mark_draft import Place

_DASHES = (Qt.PenStyle.DashLine, Qt.PenStyle.DotLine, Qt.PenStyle.DashDotLine)
_MASK_SIDE = 700
_MOST_IN_DETAIL = 30
_MASK_EDGES = ("", "white", "black")
"""A mask's edge cannot be dashed."""
_SAMPLE = 20


def area_of(mark: Mark) -> QRectF:
    return QRectF(*mark.place)


@lru_cache(maxsize=200)
def _mask_image(mask: str) -> tuple[QRectF, QImage]:
    """Where it lies, and its pixels: 0 outside, 1 inside, 2 on its edge."""
    from review_app.stats.masks import mask_pixels

    left, top, pixels = mask_pixels(mask)
    step = max(pixels.shape) // _MASK_SIDE + 1
    inside = pixels[::step, ::step]
    k = max(inside.shape) // 120 + 1
    padded = np.pad(inside, k)
    core = padded[: -2 * k, k:-k] & padded[2 * k :, k:-k] & padded[k:-k, : -2 * k] & padded[k:-k, 2 * k :]
    codes = np.where(inside, 2 - core, 0).astype(np.uint8)
    height, width = codes.shape
    image = QImage(codes.tobytes(), width, height, width, QImage.Format.Format_Indexed8).copy()
    return QRectF(left, top, pixels.shape[1], pixels.shape[0]), image


class Overlay:
    """`to_screen` takes the marks' coordinates to the widget's, so that lines and names keep their size."""

    def __init__(self, painter: QPainter, to_screen: QTransform, colour: Callable[[str], QColor]) -> None:
        self._painter, self._to_screen, self._colour = painter, to_screen, colour
        self._bounds = QRectF(painter.viewport())

    def paint(self, places: Sequence[Place], current: Place | None, names: Sequence[str]) -> None:
        """`names` are those of the current place's first versions."""
        self._painter.resetTransform()
        is_sparse = sum(len(place.versions) for place in places) <= _MOST_IN_DETAIL
        for place in places:
            if place is not current:
                for mark in place.versions:
                    if mark.mask and is_sparse:
                        self._mask(mark, self._colour(mark.label), 0)
                    else:
                        self._outline(mark, 1, Qt.PenStyle.SolidLine if place.kept else Qt.PenStyle.DashLine)
                self._kept(place, strong=False)
        for place in places if len(places) <= _MOST_IN_DETAIL else ():
            self._caption(place, strong=False)
        if current:
            self._kept(current, strong=True)
            self._versions(current, names)
            self._caption(current, strong=True)

    def _versions(self, place: Place, names: Sequence[str]) -> None:
        marks, lines = list(place.versions), []
        for mark in marks[len(names) :]:
            self._outline(mark, 1, Qt.PenStyle.SolidLine)
        for mark, name, dashes, edge in zip(marks, names, _DASHES, _MASK_EDGES, strict=False):
            if mark.mask:
                pen = QPen(QColor(edge) if edge else self._colour(mark.label), 2)
                self._mask(mark, pen.color(), 0)
            else:
                pen = QPen(self._colour(mark.label), 2, dashes)
                self._outline(mark, 2, dashes)
            lines.append((shortened(name, 24), pen))
        self._key(marks, lines)

    def _kept(self, place: Place, strong: bool) -> None:
        if place.kept and place.kept.mask:
            self._mask(place.kept, self._colour(place.kept.label), 110)
        elif place.kept:
            self._outline(place.kept, 3 if strong else 2, Qt.PenStyle.SolidLine, fill=60 if strong else 0)

    def _outline(self, mark: Mark, width: int, style: Qt.PenStyle, fill: int = 0) -> None:
        painter, area, colour = self._painter, self._to_screen.mapRect(area_of(mark)), self._colour(mark.label)
        painter.fillRect(area, QColor(colour.red(), colour.green(), colour.blue(), fill))
        # The pale edge keeps a line visible on a picture of its own colour.
        for pen in (QPen(QColor(255, 255, 255, 170), width + 1.5), QPen(colour, width, style)):
            painter.setPen(pen)
            painter.drawRect(area)

    def _mask(self, mark: Mark, colour: QColor, fill: int) -> None:
        area, image = _mask_image(mark.mask)
        image.setColorTable([0, colour.rgb() & 0xFFFFFF | fill << 24, colour.rgb()])
        self._painter.drawImage(self._to_screen.mapRect(area), image)

    def _size(self, text: str, sample: int) -> QSizeF:
        metrics = self._painter.fontMetrics()
        return QSizeF(metrics.horizontalAdvance(text) + sample + 10, metrics.height())

    def _inside(self, area: QRectF) -> QRectF:
        room = self._bounds.size() - area.size()
        corner = QPointF(max(min(area.left(), room.width()), 0), max(min(area.top(), room.height()), 0))
        return QRectF(corner, area.size())

    def _caption(self, place: Place, strong: bool) -> None:
        """Above the box."""
        sign = "?" if place.waits else "✓" if place.kept else "✕"
        area, text = self._to_screen.mapRect(area_of(place.shown)), shortened(f"{sign} {place.shown.label}", 30)
        if area.intersects(self._bounds):
            size = self._size(text, 0)
            tag = self._inside(QRectF(area.topLeft() - QPointF(0, size.height() + 1), size))
            self._painter.fillRect(tag, QColor(theme.INK if strong else theme.PAPER))
            self._painter.setPen(QColor(theme.PAPER if strong else theme.INK))
            self._painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)

    def _key(self, marks: Sequence[Mark], lines: Sequence[tuple[str, QPen]]) -> None:
        """Beside the boxes: whose each kind of line is."""
        painter, area = self._painter, self._to_screen.mapRect(reduce(QRectF.united, map(area_of, marks)))
        if not lines or not area.intersects(self._bounds):
            return
        line = reduce(QSizeF.expandedTo, (self._size(name, _SAMPLE + 4) for name, _pen in lines))
        fits_right = area.right() + line.width() + 6 < self._bounds.right()
        left = area.right() + 6 if fits_right else area.left() - line.width() - 6
        tag = self._inside(QRectF(left, area.top(), line.width(), line.height() * len(lines)))
        painter.fillRect(tag, QColor(theme.PAPER))
        for n, (name, pen) in enumerate(lines):
            strip = QRectF(tag.topLeft() + QPointF(4, n * line.height()), line)
            for each in (QPen(QColor(theme.EDGE), 4), pen):
                painter.setPen(each)
                painter.drawLine(QLineF(strip.left(), strip.center().y(), strip.left() + _SAMPLE, strip.center().y()))
            painter.setPen(QColor(theme.INK))
            painter.drawText(strip.adjusted(_SAMPLE + 6, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, name)
