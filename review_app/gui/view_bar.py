"""Filters and what-ifs: the menu that adds them, and the one row that shows them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFrame, QMenu, QPushButton

from review_app.gui.dialogs.labels import LabelsDialog
from review_app.gui.dialogs.prompts import ask_text, pick
from review_app.gui.session import Session
from review_app.gui.widgets import STRETCH, button, clear, entry, label, literal, row
from review_app.model.i18n import _, listed, shortened
from review_app.model.view import ALL_RATINGS, ColumnIs, Condition, RatedBy, VotedFor
from review_app.review import setup_changes
from review_app.review.figures.grouping import column_values, groupable_columns

_MOST_IN_A_MENU = 20
_MOST_CHIPS = 5


def leave_out(session: Session, parent: QFrame | QPushButton, raters: tuple[str, ...]) -> None:
    prompt = _("Why leave out {raters}? The reason is recorded, and the step can be undone.").format(
        raters=listed(raters, 4)
    )
    ask_text(
        parent,
        _("Leave out"),
        prompt,
        lambda reason: session.recount(lambda standing: setup_changes.left_out(standing, raters, reason)),
        required=True,
    )


class ViewButton(QPushButton):
    def __init__(self, session: Session) -> None:
        super().__init__(_("Filter or try") + "  ▾")
        self._session = session
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill)
        self.setMenu(self._menu)

    def _fill(self) -> None:
        session, menu = self._session, self._menu
        standing = session.standing()
        items = standing.dataset.items
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        menu.clear()
        menu.addAction(_("Show only the items")).setEnabled(False)
        for name in groupable_columns(items)[:_MOST_IN_A_MENU]:
            self._submenu(
                _("whose {column} is").format(column=name),
                partial(column_values, items, name),
                partial(self._toggle, name),
            )
        raters = [rater for rater in standing.dataset.raters if rater not in standing.uncounted_raters]
        self._submenu(
            _("with a vote for"), lambda: list(standing.votes.categories), lambda label: self._add(VotedFor(label))
        )
        if raters:
            self._submenu(_("rated by"), lambda: raters, lambda rater: self._add(RatedBy(rater)))
        menu.addSeparator()
        menu.addAction(_("See what would happen")).setEnabled(False)
        entry(menu, _("with two labels merged…"), lambda: LabelsDialog(self, session).open())
        if raters:
            self._submenu(_("without the rater"), lambda: raters, session.try_without)

    def _submenu(self, title: str, values: Callable[[], list[str]], choose: Callable[[str], None]) -> None:
        def fill() -> None:
            submenu.clear()
            found = values()
            for value in found[:_MOST_IN_A_MENU]:
                entry(submenu, value or _("(blank)"), partial(choose, value))
            if len(found) > _MOST_IN_A_MENU:
                entry(submenu, _("All {n:,}…").format(n=len(found)), lambda: pick(self, title, found, choose))

        submenu = self._menu.addMenu(literal(title))
        submenu.aboutToShow.connect(fill)

    def _add(self, condition: Condition) -> None:
        view = self._session.view
        self._session.show_view(replace(view, conditions=tuple(dict.fromkeys((*view.conditions, condition)))))

    def _toggle(self, column: str, value: str) -> None:
        """A second value of one column widens the filter, since no item could have both."""
        view = self._session.view
        same = [c for c in view.conditions if isinstance(c, ColumnIs) and c.column == column]
        values = tuple(dict.fromkeys([*(v for c in same for v in c.values), value]))
        self._session.show_view(
            replace(view, conditions=(*(c for c in view.conditions if c not in same), ColumnIs(column, values)))
        )


class ViewBar(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("kind", "banner")
        self._session = session
        self._chips = row(spacing=6)
        self.keep = button(_("Keep for good"), self._keep, hint=_("Make what you are trying a step of the project"))
        self.clear = button(_("Clear"), lambda: session.show_view(ALL_RATINGS))
        self.setLayout(row(label(_("Showing"), "heading"), self._chips, STRETCH, self.keep, self.clear, margin=5))
        session.votes_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        view = self._session.view
        clear(self._chips)
        chips = [
            (str(c), replace(view, conditions=tuple(o for o in view.conditions if o != c))) for c in view.conditions
        ]
        for pair in view.merges:
            text = _("trying “{label}” as “{into}”").format(label=shortened(pair[0], 18), into=shortened(pair[1], 18))
            chips.append((text, replace(view, merges=tuple(other for other in view.merges if other != pair))))
        if view.without:
            chips.append(
                (_("trying without {raters}").format(raters=listed(view.without, 3)), replace(view, without=()))
            )
        for text, rest in chips[:_MOST_CHIPS]:
            shown = shortened(text, max(130 // len(chips), 22))
            self._chips.addWidget(button(f"{shown} ✕", partial(self._session.show_view, rest), "chip", text))
        if len(chips) > _MOST_CHIPS:
            self._chips.addWidget(label(_("and {n} more").format(n=len(chips) - _MOST_CHIPS)))
        self.keep.setVisible(view.is_trial)
        self.setVisible(bool(view))

    def _keep(self) -> None:
        view = self._session.view

        def keep_exclusions() -> None:
            if view.without:
                leave_out(self._session, self, view.without)

        if view.merges:
            self._session.recount(lambda standing: setup_changes.merged(standing, view.merges), keep_exclusions)
        else:
            keep_exclusions()
