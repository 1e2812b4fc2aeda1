"""What all dialogs share."""

from PySide6.QtCore import QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDialog, QWidget

from review_app.gui import theme
from review_app.gui.copying import offer_copying
from review_app.gui.overflow import overflowing
from review_app.gui.widgets import STRETCH, Part, button, column, holding, row
from review_app.model.i18n import _

_FRAME = QSize(16, 40)


class Dialog(QDialog):
    """Opened with `open()`, so that the caller goes on; deleted when it closes. Enter presses `go`."""

    def __init__(self, parent: QWidget, title: str, verb: str, width: int = 520) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setMinimumWidth(min(theme.scaled(width), self._room().width()))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.go, self.cancel = button(verb, self.confirm, "primary"), button(_("Cancel"), self.reject)
        self.go.setDefault(True)

    def _room(self) -> QSize:
        return self.screen().availableSize() - _FRAME

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.size().boundedTo(self._room()) != self.size():
            QTimer.singleShot(0, self, self._keep_on_screen)

    def _keep_on_screen(self) -> None:
        room, needed = self._room(), self.minimumSizeHint()
        if needed.boundedTo(room) != needed and (layout := self.layout()):
            self.setLayout(column(overflowing(holding(layout))))
            self.setMinimumSize(0, 0)
        self.resize(self.size().boundedTo(room))
        self.move(self.screen().availableGeometry().center() - self.rect().center() - QPoint(0, _FRAME.height() // 2))

    def fill(self, *parts: Part, beside: tuple[Part, ...] = ()) -> None:
        self.setLayout(column(*parts, row(*beside, STRETCH, self.cancel, self.go), margin=18, spacing=10))

    def open(self) -> None:
        # Qt would leave room for the text as it wraps at its narrowest.
        width = max(self.minimumWidth(), self.minimumSizeHint().width())
        self.resize(width, max(self.heightForWidth(width), 0) or self.sizeHint().height())
        if parent := self.parentWidget():
            self.move(parent.geometry().center() - self.rect().center())
        offer_copying(self)
        super().open()

    def confirm(self) -> None:
        self.accept()
