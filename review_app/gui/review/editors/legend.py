"""The labels' colours and keys in a line or two, where there is no room for a row each."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPixmap, QResizeEvent
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem

from review_app.gui import theme
from review_app.gui.label_style import LabelStyle
from review_app.gui.widgets import tip
from review_app.model.i18n import _, shortened


class Legend(QListWidget):
    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._shown: list[tuple[str, str, str, str]] = []
        self.setAccessibleName(_("Labels"))
        self.setProperty("kind", "flat")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda index: self.picked.emit(self._shown[index.row()][1]))

    def show_labels(self, style: LabelStyle, definitions: dict[str, str]) -> None:
        keyed = sorted((key, label) for label, key in style.keys.items())
        shown = [(key, label, style.colour(label).name(), definitions.get(label, "")) for key, label in keyed]
        if shown != self._shown:
            self._shown, side = shown, theme.scaled(10)
            self.clear()
            self.setIconSize(QSize(side, side))
            for key, label, colour, definition in shown:
                swatch = QPixmap(side, side)
                swatch.fill(colour)
                item = QListWidgetItem(QIcon(swatch), f"{key} {shortened(label, 18) or _('(no label)')} ", self)
                item.setToolTip(tip(f"{label}\n{definition}".strip()))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        self.doItemsLayout()
        self.setFixedHeight(self.visualItemRect(self.item(self.count() - 1)).bottom() + 2 if self._shown else 0)
