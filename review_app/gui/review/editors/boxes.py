"""Boxes or masks on the item's picture."""

from dataclasses import replace
from functools import reduce

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QTransform
from PySide6.QtWidgets import QWidget

from review_app.gui.review.answers import voters
from review_app.gui.review.editors.box_overlay import Overlay, area_of
from review_app.gui.review.editors.composing import mouse_only
from review_app.gui.review.editors.editor import Desk
from review_app.gui.review.editors.places import VERSION_KEYS, PlaceEditor
from review_app.gui.widgets import button
from review_app.model.i18n import _
from review_app.model.marks import Mark
from review_app.review.items.exhibit import Exhibit

_BLANK_SIDE = 1000


class BoxEditor(PlaceEditor):
    rows = 4
    controls_stand_aside = True

    def __init__(self, pane: QWidget, desk: Desk) -> None:
        super().__init__(pane, desk)
        self._canvas, self._followed = desk.gallery.frames[0].canvas, self.place
        self.average = mouse_only(button(_("Average (A)"), self._average, "link", _("The mean of the raters' boxes")))
        self.links.insertWidget(0, self.average)
        self.commands |= {"average": self._average, "close in": self._close_in}
        self._canvas.clicked.connect(self._go_to_point)

    def exhibit(self, item: int) -> Exhibit:
        """The boxes' own picture comes first, whatever its cell looks like."""
        shown, standing = super().exhibit(item), self.case.standing
        subject = standing.question.subject
        if subject in standing.dataset.items.columns:
            for cells in (shown.texts, shown.others):
                cells.pop(subject, None)
            return replace(
                shown, pictures={subject: standing.dataset.items.columns[subject][item] or ""} | shown.pictures
            )
        return replace(shown, pictures=shown.pictures or {"": ""})

    def leave(self) -> None:
        self._canvas.overlay = None

    def _extent(self) -> QRectF:
        areas = (area_of(mark) for place in self.draft.places for mark in place.versions)
        return reduce(QRectF.united, areas, QRectF(0, 0, 1e-6, 1e-6))

    def _to_pixels(self) -> QTransform:
        """Coordinates that all lie between 0 and 1 are shares of the picture."""
        size, extent = self._canvas.picture.size, self._extent()
        if max(extent.right(), extent.bottom()) > 1.05:
            return QTransform()
        return QTransform.fromScale(*((_BLANK_SIDE,) * 2 if size.isEmpty() else (size.width(), size.height())))

    def blank_canvas(self) -> QRectF:
        extent = self._extent()
        if max(extent.right(), extent.bottom()) <= 1.05:
            return QRectF(0, 0, _BLANK_SIDE, _BLANK_SIDE)
        return extent.adjusted(0, 0, extent.width() / 12, extent.height() / 12)

    def describe(self, mark: Mark) -> str:
        size = "{:.4g} × {:.4g}".format(*(round(side, 0 if side > 10 else 2) for side in mark.place[2:]))
        if (
            self.place
            and mark not in self.place.versions
            and not any(own.place == mark.place for own in self.place.versions)
        ):
            return _("{label}, average {size}").format(label=mark.label, size=size)
        return (_("{label}, mask {size}") if mark.mask else _("{label}, {size}")).format(label=mark.label, size=size)

    def draw(self) -> None:
        self.average.setEnabled(bool(self.place and self.place.average))
        self._canvas.overlay = self._paint
        if self.place and self.place is not self._followed and not self._canvas.is_fitted:
            self._canvas.ensureVisible(self._to_pixels().mapRect(area_of(self.place.shown)), 30, 30)
        self._followed = self.place
        self._canvas.viewport().update()

    def _paint(self, painter: QPainter) -> None:
        versions = self.place.versions.values() if self.place else ()
        names = [
            f"{key} {voters([self.counted[n] for n in given])}"
            for key, given in zip(VERSION_KEYS, versions, strict=False)
        ]
        painter.save()
        overlay = Overlay(painter, self._to_pixels() * self._canvas.viewportTransform(), self.case.style.colour)
        overlay.paint(self.draft.places, self.place, names)
        painter.restore()

    def _average(self) -> None:
        if not (place := self.place):
            return
        if not (average := place.average):
            is_masked = any(mark.mask for mark in place.versions)
            self.desk.say(_("Masks cannot be averaged. Pick one.") if is_masked else _("There is only one box here."))
        elif place.waits and "label" in place.spot.conflicts:
            self.desk.say(_("The raters differ on the label. Press the right label's key first."))
        else:
            self.settle(average)

    def _close_in(self) -> None:
        if self.place and self._canvas.is_fitted:
            area = self._to_pixels().mapRect(reduce(QRectF.united, map(area_of, self.place.versions)))
            margin = max(area.width(), area.height()) / 5
            self._canvas.close_in(area.adjusted(-margin, -margin, margin, margin))
        else:
            self._canvas.fit()

    def _go_to_point(self, point: QPointF) -> None:
        """To the smallest box there, so that one inside another can be reached."""
        point = self._to_pixels().inverted()[0].map(point)
        under = [place for place in self.draft.places if any(area_of(mark).contains(point) for mark in place.versions)]
        if under and self._canvas.overlay:
            self.go_to(min(under, key=lambda place: place.shown.place[2] * place.shown.place[3]))
