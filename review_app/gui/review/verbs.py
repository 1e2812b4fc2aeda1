"""The buttons for what can be done to an item other than choosing its answer."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QWidget

from review_app.gui.widgets import STRETCH, button, row, tip
from review_app.model.i18n import _


def _verbs() -> dict[str, tuple[str, str]]:
    return {
        "M": (_("Majority"), _("Take what more than half of the raters chose")),
        "D": (_("Discuss"), _("Set the item aside for discussion. Deciding it later closes the discussion")),
        "X": (_("Exclude"), _("Give the item no final label. Its ratings still count in agreement")),
        "R": (_("Reopen"), _("Take back the decision on this item")),
        " ": (_("Skip"), _("Go to the next item without deciding")),
    }


class Verbs(QWidget):
    """Where the buttons have no room for their keys, only their tooltips name them."""

    def __init__(self, last: QPushButton) -> None:
        super().__init__()
        self.buttons = {key: button(name) for key, (name, _hint) in _verbs().items()}
        self._keys: dict[str, str] = {}
        self._widths = {True: 0, False: 0}
        for verb in self.buttons.values():
            verb.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._last = last
        self.setLayout(row(*self.buttons.values(), STRETCH, last, spacing=6))

    def name_keys(self, prefix: str) -> None:
        self._keys = {key: _("Space") if key == " " else prefix + key for key in self.buttons}
        for key, (_name, hint) in _verbs().items():
            self.buttons[key].setToolTip(tip(f"{hint} ({self._keys[key]})"))
        for with_keys in (False, True):
            self._write(with_keys)
            self._widths[with_keys] = sum(each.sizeHint().width() + 6 for each in (*self.buttons.values(), self._last))
        self._write(self.width() >= self._widths[True])

    def _write(self, with_keys: bool) -> None:
        for key, (name, _hint) in _verbs().items():
            keyed = _("{name}  ({key})").format(name=name, key=self._keys.get(key))
            self.buttons[key].setText(keyed if with_keys and self._keys else name)

    def minimumSizeHint(self) -> QSize:
        return QSize(self._widths[False], super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._write(self.width() >= self._widths[True])
