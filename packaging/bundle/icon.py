"""The icon as a picture, from which PyInstaller makes each system's own format."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from review_app.model.resources import resource


def render_icon(target: Path) -> Path:
    image = QImage(1024, 1024, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(resource("icon.svg"))).render(painter)
    image.save(str(target))
    return target
