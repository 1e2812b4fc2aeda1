"""A chart as a picture under its title, for the clipboard or a file."""

import re
from pathlib import Path

from PySide6.QtCore import QBuffer, QRect, QRectF, QSize, QStandardPaths, Qt
from PySide6.QtGui import QColor, QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QFileDialog, QGraphicsView

from review_app.gui import theme
from review_app.gui.messages import complain
from review_app.model.errors import NotSaved
from review_app.model.i18n import _
from review_app.storage.atomic import replacing

_MARGIN = 12
_SHARPNESS = 2
"""Pixels for each of the window's, so that the picture holds up on a slide."""


class Picture:
    def __init__(self, view: QGraphicsView, title: str) -> None:
        self._view, self._title = view, title
        top = _MARGIN + view.fontMetrics().height() + 4
        self._area = view.viewport().rect().translated(_MARGIN, top)
        self._size = QSize(self._area.right() + _MARGIN, self._area.bottom() + _MARGIN)

    def _draw(self, device: QPaintDevice) -> None:
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(QRect(0, 0, self._size.width(), self._size.height()), QColor(theme.PAPER))
            self._view.render(painter, QRectF(self._area), self._view.viewport().rect())
            font = self._view.font()
            font.setBold(True)
            painter.setFont(font)
            painter.setPen(QColor(theme.INK))
            painter.drawText(
                QRect(_MARGIN, _MARGIN, self._area.width(), self._area.top()), Qt.TextFlag.TextSingleLine, self._title
            )

    def image(self) -> QImage:
        image = QImage(self._size * _SHARPNESS, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_SHARPNESS)
        self._draw(image)
        return image

    def write(self, path: Path) -> None:
        content = QBuffer()
        if path.suffix.lower() == ".svg":
            drawing = QSvgGenerator()
            drawing.setOutputDevice(content)
            drawing.setSize(self._size)
            drawing.setViewBox(QRect(0, 0, self._size.width(), self._size.height()))
            drawing.setResolution(self._view.logicalDpiY())
            drawing.setTitle(self._title)
            self._draw(drawing)
        else:
            self.image().save(content, "PNG")  # type: ignore[call-overload]
        with replacing(path) as draft:
            draft.write_bytes(content.data().data())

    def save_as(self) -> None:
        kinds = {f"{_('Picture')} (*.png)": "png", f"{_('Drawing that scales')} (*.svg)": "svg"}
        folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        dialog = QFileDialog(self._view.window(), _("Save the chart"), folder, ";;".join(kinds))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        # The dialog adds the extension itself, so it asks before replacing the file that will really be written.
        dialog.setDefaultSuffix("png")
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kinds[kind]))
        dialog.selectFile(re.sub(r"\W+", " ", self._title).strip())
        dialog.fileSelected.connect(lambda name: self._save(name))
        dialog.open()

    def _save(self, name: str) -> None:
        try:
            if Path(name).suffix.lower() not in (".png", ".svg"):
                raise NotSaved(_("A chart is saved as .png or .svg. Give it such a name."))
            self.write(Path(name))
        except NotSaved as error:
            complain(self._view, error)
