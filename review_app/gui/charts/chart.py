"""What all charts share: a plain look, no panning, a tooltip on each mark, and a click that opens its items."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QHelpEvent, QKeyEvent, QKeySequence, QMouseEvent, QPen
from PySide6.QtWidgets import QApplication, QFrame, QToolTip, QWidget

from review_app.gui import theme
from review_app.gui.charts import keys
from review_app.gui.charts.picture import Picture
from review_app.gui.widgets import column, context_action, keep_in_sight, label, pop_up, tip
from review_app.model.i18n import _

_WIDEST_NAME = 150


@dataclass(frozen=True)
class Mark:
    area: QRectF
    """In the chart's own units."""
    hint: str
    on_click: Callable[[], object]


class Chart(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.marks: list[Mark] = []
        self.empty = label(_("Nothing to show here."), "muted", wrap=True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.empty.hide()
        self._parts = column(self.empty)
        self.setLayout(self._parts)
        self._at = 0
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        context_action(self, _("Copy the chart"), self._copy, QKeySequence.StandardKey.Copy)
        context_action(self, _("Save the chart…"), lambda: self.picture().save_as(), keys.SAVE)

    @cached_property
    def view(self) -> Any:
        """Made when first drawn in: all of a project's charts at once would hold up the window."""
        view = pg.PlotWidget(background=theme.PAPER, enableMenu=False)
        view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        view.setAntialiasing(True)
        plot = view.getPlotItem()
        plot.hideButtons()
        plot.setMouseEnabled(False, False)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        plot.setContentsMargins(0, 6, 12, 0)
        for side in ("left", "bottom", "top"):
            axis = plot.getAxis(side)
            axis.setStyle(tickLength=0, tickTextOffset=5, maxTickLevel=0, hideOverlappingLabels=False)
            axis.enableAutoSIPrefix(False)
        plot.getAxis("bottom").setHeight(self.fontMetrics().height() + 8)
        view.viewport().installEventFilter(self)
        self._parts.insertWidget(0, view)
        return view

    @property
    def plot(self) -> Any:
        return self.view.getPlotItem()

    @cached_property
    def _ring(self) -> QFrame:
        ring = QFrame(self.view)
        ring.setProperty("kind", "ring")
        ring.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        ring.hide()
        return ring

    def sizeHint(self) -> QSize:
        return QSize(200, self.minimumHeight())

    def reset(self, x: tuple[float, float], y: tuple[float, float], empty: bool) -> None:
        self.plot.clear()
        self._ring.hide()
        self.view.setVisible(not empty)
        self.empty.setVisible(empty)
        self.setEnabled(not empty)
        self.view.setBackground(theme.PAPER)
        for side in ("left", "bottom", "top"):
            self.plot.getAxis(side).setPen(theme.LINE)
            self.plot.getAxis(side).setTextPen(theme.INK)
        self.marks = []
        self.plot.setRange(xRange=x, yRange=y, padding=0)

    def name_rows(self, names: Sequence[str]) -> None:
        """Row n lies at y = n, from the top. Axes draw plain text, unlike pyqtgraph's titles and legends."""
        shown = [self.fitted(name, theme.scaled(_WIDEST_NAME)) for name in names]
        self.plot.invertY(True)
        self.plot.getAxis("left").setTicks([list(enumerate(shown))])
        self.plot.getAxis("left").setWidth(max(map(self.fontMetrics().horizontalAdvance, shown), default=0) + 12)

    def name_columns(self, names: Sequence[str], thin_out: bool = True) -> None:
        if not names:
            # A resize alone must not make the plot.
            return
        room = max(self.width() - self.plot.getAxis("left").width() - 20, 100) / max(len(names), 1)
        widest = max(map(self.fontMetrics().horizontalAdvance, names), default=0) + 10
        step = int(min(widest, theme.scaled(110)) // room) + 1 if thin_out else 1
        ticks = [(n, self.fitted(name, int(room * step) - 4)) for n, name in enumerate(names) if n % step == 0]
        self.plot.getAxis("bottom").setTicks([ticks])

    def pen(self, colour: str, width: int = 1, dashed: bool = False) -> QPen:
        """pyqtgraph counts widths in the screen's own pixels, which would halve them on a dense one."""
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        return QPen(pg.mkPen(colour, width=width * self.devicePixelRatio(), style=style))

    def fitted(self, text: str, width: int) -> str:
        """Long names often differ only at their end."""
        return self.fontMetrics().elidedText(" ".join(text[:200].split()), Qt.TextElideMode.ElideMiddle, width)

    def write(self, text: str, x: float, y: float, anchor: tuple[float, float], colour: str = "") -> None:
        item = pg.TextItem(color=colour or theme.MUTED, anchor=anchor)
        item.setPlainText(text)
        item.setPos(x, y)
        self.plot.addItem(item)

    def position_of(self, mark: Mark) -> QPoint:
        return QPoint(self.view.mapFromScene(self.plot.vb.mapViewToScene(mark.area.center())))

    def _mark_at(self, position: QPoint) -> Mark | None:
        point = QPointF(self.plot.vb.mapSceneToView(self.view.mapToScene(position)))
        return next((mark for mark in self.marks if mark.area.contains(point)), None)

    def picture(self) -> Picture:
        return Picture(self.view, self.accessibleName())

    def _copy(self) -> None:
        QApplication.clipboard().setImage(self.picture().image())

    def _go_to(self, position: int) -> None:
        if self.marks and self.hasFocus():
            self._at = position % len(self.marks)
            mark, box = self.marks[self._at], self.plot.vb
            area = box.mapViewToScene(mark.area).boundingRect() & box.sceneBoundingRect()
            self._ring.setGeometry(self.view.mapFromScene(area).boundingRect())
            self._ring.show()
            keep_in_sight(self._ring)
            self.setAccessibleDescription(mark.hint)
            pop_up(self._ring, mark.hint, self._ring.rect().center())

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            # A tooltip shown now would close again as the focus settles.
            QTimer.singleShot(0, self, lambda: self._go_to(self._at))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._ring.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in keys.STEPS:
            self._go_to(self._at + keys.STEPS[Qt.Key(event.key())])
        elif event.key() in keys.OPEN and self._ring.isVisible():
            self.marks[self._at].on_click()
        else:
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            mark = self._mark_at(event.pos())
            QToolTip.showText(
                event.globalPos(), tip(mark.hint if mark else _("Right-click to copy or save the chart")), self
            )
            return True
        if isinstance(event, QMouseEvent):
            mark = self._mark_at(event.position().toPoint())
            self.view.viewport().setCursor(Qt.CursorShape.PointingHandCursor if mark else Qt.CursorShape.ArrowCursor)
            if mark and event.type() is QEvent.Type.MouseButtonRelease and event.button() is Qt.MouseButton.LeftButton:
                mark.on_click()
        if event.type() is QEvent.Type.Wheel:
            # The wheel scrolls the page.
            event.ignore()
            return True
        return False
