"""The sheet of shortcuts, made from the actions that answer to them."""

from collections.abc import Iterable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from review_app.gui import theme
from review_app.gui.charts.keys import chart_keys
from review_app.gui.dialogs.dialog import Dialog
from review_app.gui.review.key_table import described_keys
from review_app.gui.tables import SORT_KEY
from review_app.gui.widgets import EXPLAIN_KEY, STRETCH, column, key_text, label, row, scrolling
from review_app.model.i18n import _

Keys = list[tuple[str, str]]


def _shown(*keys: QKeySequence | str) -> str:
    return " / ".join(map(key_text, keys))


def _figure_keys() -> Keys:
    return [
        (_shown("Tab", "Shift+Tab"), _("Go to the next or the previous control")),
        *chart_keys(),
        (key_text(QKeySequence.StandardKey.Copy), _("Copy the table or the chart")),
        (key_text(EXPLAIN_KEY), _("Explain the columns")),
        (key_text(SORT_KEY), _("Sort by this column")),
    ]


def _section(title: str, described: Keys) -> QLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(0)
    grid.setHorizontalSpacing(14)
    grid.setColumnStretch(1, 1)
    for n, (shown, meaning) in enumerate(described):
        keys = label(shown, "key", wrap=True)
        keys.setFixedWidth(theme.scaled(140))
        grid.addWidget(keys, n, 0)
        grid.addWidget(label(meaning, wrap=True), n, 1)
    return column(label(title, "heading"), grid, spacing=6)


class ShortcutsDialog(Dialog):
    def __init__(self, parent: QWidget, actions: Iterable[QAction]) -> None:
        super().__init__(parent, _("Keyboard shortcuts"), _("Close"), 1100)
        in_menus = [(_shown(*a.shortcuts()), a.data().removesuffix("…")) for a in actions if a.shortcuts()]
        halves = row(
            column(_section(_("On the Review page"), described_keys()), STRETCH),
            column(_section(_("Anywhere"), in_menus), _section(_("In tables and charts"), _figure_keys()), STRETCH),
            spacing=30,
        )
        halves.setStretch(0, 4)
        halves.setStretch(1, 3)
        sheet = scrolling(halves, _("Keyboard shortcuts"))
        sheet.setMinimumHeight(min(600, self.screen().availableSize().height() - 160))
        self.cancel.hide()
        self.fill(sheet)
        sheet.setFocus()
