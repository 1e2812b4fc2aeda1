"""What all dialogs share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from review_app.gui import theme
from review_app.gui.copying import offer_copying
from review_app.gui.widgets import STRETCH, Part, button, column, row
from review_app.model.i18n import _


class Dialog(QDialog):
    """Opened with `open()`, so that the caller goes on; deleted when it closes. Enter presses `go`."""

    def __init__(self, parent: QWidget, title: str, verb: str, width: int = 520) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setMinimumWidth(min(theme.scaled(width), self.screen().availableSize().width() - 40))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.go, self.cancel = button(verb, self.confirm, "primary"), button(_("Cancel"), self.reject)
        self.go.setDefault(True)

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
