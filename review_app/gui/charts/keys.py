"""The keys that a chart answers to."""

from PySide6.QtCore import Qt

from review_app.gui.widgets import key_text
from review_app.model.i18n import _

STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}
OPEN = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
SAVE = "Ctrl+S"


def chart_keys() -> list[tuple[str, str]]:
    return [
        ("← ↑ → ↓", _("Go from one row or mark to another")),
        ("Enter", _("Open its items")),
        (key_text(SAVE), _("Save the chart")),
    ]
