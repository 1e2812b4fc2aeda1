"""Draws the raters' boxes and masks over a picture. A label has its colour; a version has its dashes and its name."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QTransform

from review_app.gui import theme
from review_app.model.i18n import shortened
from review_app.model.marks import Mark
from review_app.review.mark_draft import Place

_DASHES = (Qt.PenStyle.DashLine, Qt.PenStyle.DotLine, Qt.PenStyle.DashDotLine)
_MASK_SIDE = 700
_MOST_IN_DETAIL = 30
_EDGES = ("", "white", "black")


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
                self._outcome(place, named=len(places) <= _MOST_IN_DETAIL, strong=False)
        if current:
            self._outcome(current, named=True, strong=True)
            self._versions(current, names)

    def _versions(self, place: Place, names: Sequence[str]) -> None:
        marks = list(place.versions)
        for mark in marks[len(names) :]:
            self._outline(mark, 1, Qt.PenStyle.SolidLine)
        # A mask's edge cannot be dashed, so the second and third are white and black.
        edges = [
            QColor(_EDGES[n]) if n and m.mask else self._colour(m.label) for n, m in enumerate(marks[: len(names)])
        ]
        for mark, edge, dashes in zip(marks, edges, _DASHES, strict=False):
            self._mask(mark, edge, 0) if mark.mask else self._outline(mark, 2, dashes)
        for n, (mark, edge, name) in enumerate(zip(marks, edges, names, strict=False)):
            self._caption(mark, name, n + 1, edge)

    def _outcome(self, place: Place, named: bool, strong: bool) -> None:
        if place.kept and place.kept.mask:
            self._mask(place.kept, self._colour(place.kept.label), 110)
        elif place.kept:
            self._outline(place.kept, 3 if strong else 2, Qt.PenStyle.SolidLine, fill=60 if strong else 0)
        if named:
            sign = "?" if place.waits else "✓" if place.kept else "✕"
            self._caption(place.shown, f"{sign} {place.shown.label}", 0, self._colour(place.shown.label), strong)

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

    def _caption(self, mark: Mark, text: str, row: int, colour: QColor, strong: bool = False) -> None:
        """Row 0 is above the box, and each of the others has a corner."""
        painter, area, text = self._painter, self._to_screen.mapRect(area_of(mark)), shortened(text, 30)
        if not area.intersects(self._bounds):
            return
        width, height = painter.fontMetrics().horizontalAdvance(text) + 18, painter.fontMetrics().height()
        left, top = (
            (area.left(), area.top() - height - 1),
            (area.left(), area.bottom() + 1),
            (area.right() + 1, area.bottom() - height),
            (area.right() + 1, area.top()),
        )[row]
        left, top = max(min(left, self._bounds.width() - width), 0), max(min(top, self._bounds.height() - height), 0)
        painter.fillRect(tag := QRectF(left, top, width, height), QColor(theme.INK if strong else theme.PAPER))
        painter.fillRect(swatch := QRectF(left + 3, top + height / 2 - 4, 8, 8), colour)
        painter.setPen(QColor(theme.FAINT))
        painter.drawRect(swatch)
        painter.setPen(QColor(theme.PAPER if strong else theme.INK))
        painter.drawText(tag.adjusted(12, 0, 0, 0), Qt.AlignmentFlag.AlignCenter, text)
