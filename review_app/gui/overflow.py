"""Scroll bars as a last resort, so that large text on a small screen never pushes the window off it."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QScrollArea, QWidget


class _Holder(QWidget):
    """Given a layout with wrapped text, a scroll area would make it as tall as it likes to be, not as it must."""

    def __init__(self, parent: QWidget, content: QWidget) -> None:
        super().__init__(parent)
        self._content = content
        content.setParent(self)

    def minimumSizeHint(self) -> QSize:
        return self._content.minimumSizeHint()

    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.LayoutRequest:
            self.updateGeometry()
        elif event.type() is QEvent.Type.Resize:
            self._content.resize(self.size())
        return super().event(event)


def overflowing(content: QWidget, parent: QWidget | None = None) -> QScrollArea:
    """Qt styles all of a page's widgets again whenever it gets another parent, so give the final one."""
    area = QScrollArea(parent, widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(_Holder(area.viewport(), content))
    return area
