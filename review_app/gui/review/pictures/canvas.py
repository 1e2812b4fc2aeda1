"""One picture, to zoom and to drag, with whatever an editor draws on it."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QApplication, QFrame, QGraphicsScene, QGraphicsView

from review_app.gui import theme
from review_app.gui.review.pictures.loading import Picture
from review_app.model.i18n import _

ZOOM_STEP = 1.5
_MOST_SCALE = 32


class Canvas(QGraphicsView):
    """The scene is in the picture's own pixels."""

    clicked = Signal(QPointF)
    zoomed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.picture = Picture()
        self.overlay: Callable[[QPainter], None] | None = None
        self.is_fitted = True
        self._pressed = QPoint()
        self.setScene(QGraphicsScene(self))
        self.setAccessibleName(_("The picture"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def magnification(self) -> float:
        return self.transform().m11()

    @property
    def lacks_detail(self) -> bool:
        shown = self.magnification * self.devicePixelRatioF() * self.picture.size.width()
        return 0 < self.picture.image.width() < min(self.picture.size.width(), shown)

    def show_picture(self, picture: Picture, blank: QRectF) -> None:
        """`blank` is the extent to show where there is no picture."""
        self.picture = picture
        self.setSceneRect(blank if picture.image.isNull() else QRectF(QPointF(), picture.size.toSizeF()))
        if self.is_fitted:
            self.fit()
        self.viewport().update()

    def _fitting(self, area: QRectF) -> float:
        room = self.viewport().size()
        return min((room.width() - 2) / max(area.width(), 1e-6), (room.height() - 2) / max(area.height(), 1e-6))

    def fit(self) -> None:
        self._magnify(0)

    def zoom(self, factor: float) -> None:
        self._magnify(self.magnification * factor)

    def close_in(self, area: QRectF) -> None:
        self._magnify(self._fitting(area))
        self.centerOn(area.center())

    def _magnify(self, scale: float) -> None:
        least = max(self._fitting(self.sceneRect()), 1e-6)
        scale = max(min(scale, max(_MOST_SCALE, 8 * least)), least)
        self.is_fitted = scale <= least * 1.001
        self.setTransform(QTransform.fromScale(scale, scale))
        self.zoomed.emit()

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        if self.picture.image.isNull():
            painter.fillRect(self.sceneRect(), QColor(theme.SHADE))
        else:
            # Far in, the lead wants to see the pixels.
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.magnification < 4)
            painter.drawImage(self.sceneRect(), self.picture.image)

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        if self.overlay:
            self.overlay(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.is_fitted:
            self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        pointer = event.position().toPoint()
        held = self.mapToScene(pointer)
        self.zoom(ZOOM_STEP ** (event.angleDelta().y() / 240))
        self.centerOn(self.mapToScene(self.viewport().rect().center()) + held - self.mapToScene(pointer))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position().toPoint()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if (event.position().toPoint() - self._pressed).manhattanLength() < QApplication.startDragDistance():
            self.clicked.emit(self.mapToScene(self._pressed))
