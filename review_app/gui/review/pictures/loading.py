"""Pictures are found and decoded off the window's thread, one at a time."""

import base64
import binascii
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl
from PySide6.QtCore import QBuffer, QFile, QIODevice, QObject, QSize, Qt, Signal
from PySide6.QtGui import QImage, QImageIOHandler, QImageReader
from PySide6.QtWidgets import QWidget

from review_app.gui.tasks import Runner
from review_app.model.i18n import _, shortened
from review_app.review.items.picture_files import EMBEDDED, find_picture, written_path

MOST_PIXELS = 64_000_000
_FORMATS = (b"jpeg", b"png", b"webp", b"gif", b"bmp", b"tiff")
"""Not SVG, which can refer to other files and to addresses."""
_PREVIEW = QSize(2048, 2048)


@dataclass(frozen=True)
class Wanted:
    cell: str
    folders: tuple[Path, ...]
    column: pl.Series = field(compare=False)
    in_full: bool = False


@dataclass(frozen=True)
class Picture:
    image: QImage = field(default_factory=QImage)
    size: QSize = field(default_factory=QSize)
    """Upright, and in the file's own pixels, of which the image may have fewer."""
    origin: str = ""
    problem: str = ""
    is_missing: bool = False


def load(wanted: Wanted) -> Picture:
    if not wanted.cell:
        return Picture(problem=_("The source names no picture for this item."))
    if wanted.cell.lstrip().startswith(EMBEDDED):
        buffer = QBuffer()
        try:
            buffer.setData(base64.b64decode(wanted.cell.partition(",")[2]))
        except binascii.Error, ValueError:
            return Picture(problem=_("The picture in this item's cell is damaged."))
        return _decode(buffer, _("The picture in this item's cell"), wanted.in_full)
    if path := find_picture(wanted.cell, wanted.folders, wanted.column):
        return _decode(QFile(path), str(path), wanted.in_full)
    problem = (
        _("{path} is not on this computer, and nothing is fetched from the network.")
        if "://" in wanted.cell or written_path(wanted.cell).startswith("//")
        else _("The picture {path} was not found.")
    )
    return Picture(problem=problem.format(path=shortened(wanted.cell, 200)), is_missing=True)


def _decode(device: QIODevice, origin: str, in_full: bool) -> Picture:
    if not device.open(QIODevice.OpenModeFlag.ReadOnly):
        return Picture(problem=_("{file} cannot be opened: {cause}").format(file=origin, cause=device.errorString()))
    for name in _FORMATS:
        device.seek(0)
        reader = QImageReader(device, name)
        reader.setAutoDetectImageFormat(False)
        if reader.canRead():
            return _read(reader, origin, in_full)
    return Picture(problem=_("{file} is not a JPEG, PNG, WebP, GIF, BMP or TIFF picture.").format(file=origin))


def _read(reader: QImageReader, origin: str, in_full: bool) -> Picture:
    size = reader.size()
    if size.width() * size.height() > MOST_PIXELS:
        problem = _("{file} has {width:,} × {height:,} pixels. Pictures of up to {most} million pixels are shown.")
        most = MOST_PIXELS // 1_000_000
        return Picture(problem=problem.format(file=origin, width=size.width(), height=size.height(), most=most))
    reader.setAutoTransform(True)
    # The reader lets other threads run while it scales, which `QImage.scaled` does not.
    if not in_full and size.boundedTo(_PREVIEW) != size:
        reader.setScaledSize(size.scaled(_PREVIEW, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1)))
    is_turned = reader.transformation() & QImageIOHandler.Transformation.TransformationRotate90
    if (image := reader.read()).isNull():
        return Picture(problem=_("{file} cannot be read: {cause}").format(file=origin, cause=reader.errorString()))
    return Picture(image, size.transposed() if is_turned else size, origin)


class Loader(QObject):
    """Keeps only what is wanted, so that running down the list never piles up work or pictures."""

    loaded = Signal()

    def __init__(self, owner: QWidget) -> None:
        super().__init__(owner)
        self.pictures: dict[Wanted, Picture] = {}
        self._wanted: Sequence[Wanted] = ()
        self._runner = Runner(owner)

    def want(self, wanted: Sequence[Wanted]) -> None:
        """The most urgent first."""
        self._wanted = wanted
        self.pictures = {each: self.pictures[each] for each in wanted if each in self.pictures}
        waiting = next((each for each in wanted if each not in self.pictures), None)
        if waiting and not self._runner.busy:
            self._runner.start(lambda: (waiting, load(waiting)), self._keep)

    def _keep(self, found: tuple[Wanted, Picture]) -> None:
        self.pictures[found[0]] = found[1]
        self.want(self._wanted)
        self.loaded.emit()
