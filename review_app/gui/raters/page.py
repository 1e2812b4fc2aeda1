"""Who differs from the others, how, and who needs help."""

from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QTabWidget

from review_app.gui.charts.estimates import Estimate, EstimateRows
from review_app.gui.charts.heat_map import HeatMap
from review_app.gui.live_page import LivePage
from review_app.gui.raters.detail import RaterDetail
from review_app.gui.raters.fields import rater_fields
from review_app.gui.session import Session
from review_app.gui.tables import FigureTable
from review_app.gui.tasks import busy_line
from review_app.gui.widgets import button, card, clear, column, holding, label, row, scrolling
from review_app.model.i18n import _, clauses, sentences, shortened
from review_app.review.figures import focus
from review_app.review.figures.analysis import Analysis
from review_app.review.figures.pair_matrix import PairMatrix, pair_matrix
from review_app.review.figures.rater_profiles import RaterProfile
from review_app.review.figures.wording import items_text, with_marks_note

_MOST_CHARTED = 60
_MOST_PAIRED = 10
_MOST_LEFT_OUT_LISTED = 3


class RatersPage(LivePage):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table, self.detail = FigureTable(_("Raters"), selects=True), RaterDetail(session)
        self.chart, self.pairs = EstimateRows(_("Kappa against the others")), HeatMap(_("Kappa of pairs of raters"))
        self.note, self._chart_note, self._pairs_note = (label(kind="muted", wrap=True) for _each in range(3))
        self.table.setMinimumHeight(6 * self.fontMetrics().height())
        self._left_out = column(spacing=0)
        self.charts = QTabWidget(documentMode=True)
        for title, note, chart in (
            (_("Kappa against the others"), self._chart_note, self.chart),
            (_("Pairs of raters"), self._pairs_note, self.pairs),
        ):
            area = scrolling(column(chart))
            area.setStyleSheet("QScrollArea, QScrollArea > QWidget > QFrame { background: palette(base); }")
            self.charts.addTab(holding(column(note, area, margin=4, spacing=2)), title)
        self._lower = QSplitter(childrenCollapsible=False, handleWidth=10)
        self._lower.addWidget(card(self.charts))
        self._lower.addWidget(self.detail)
        self._lower.setSizes([4500, 5500])
        self._halves = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=10)
        self._halves.addWidget(card(self.note, self.table, self._left_out))
        self._halves.addWidget(self._lower)
        self._halves.setSizes([4200, 5800])
        layout = column(busy_line(self.runner), self._halves, spacing=3)
        layout.setContentsMargins(10, 0, 10, 10)
        self.setLayout(layout)
        self.setFocusProxy(self.table)
        self._chosen: str | None = None
        self._analysis: Analysis | None = None
        self.table.chosen.connect(lambda profile: self._open(profile.rater))
        self.table.selectionModel().selectionChanged.connect(self._show_selected)

    def stages(self) -> list[tuple[Callable[[], Any], Callable[[Any], object]]]:
        analysis = self.session.analysis()
        return [
            (lambda: analysis.rater_deviation + analysis.models, partial(self._show, analysis)),
            (lambda: pair_matrix(analysis, _MOST_PAIRED), self._show_pairs),
        ]

    def _open(self, rater: str) -> None:
        self.session.show_items(focus.differing(self.session.standing(), rater))

    def _show(self, analysis: Analysis, profiles: list[RaterProfile]) -> None:
        self._analysis = analysis
        self._lower.setVisible(bool(profiles))
        self.table.setVisible(bool(profiles))
        advice = self._advice(analysis, profiles)
        self.note.setText(with_marks_note(advice, analysis) if profiles else advice)
        self.table.show_rows(rater_fields(profiles), profiles, stretch=-1)
        self._list_left_out(analysis.standing.setup.left_out)
        charted = profiles[:_MOST_CHARTED]
        kappas = [p.kappa.value for p in profiles if p.kappa.value is not None and not p.is_model]
        note = _("With 95% intervals. Dashed: the typical rater. Diamonds stand out.")
        self._chart_note.setText(
            sentences(note, _("The lowest {n}.").format(n=len(charted)) * (len(charted) < len(profiles)))
        )
        estimates = [
            Estimate(
                p.rater,
                p.kappa,
                f"{p.rater}\n{p.kappa}, {items_text(p.kappa.n)}",
                partial(self._open, p.rater),
                bool(p.flags),
            )
            for p in charted
        ]
        self.chart.show_estimates(estimates, median(kappas) if kappas else None)
        if profiles:
            self.table.selectRow(next((n for n, p in enumerate(self.table.rows) if p.rater == self._chosen), 0))

    @staticmethod
    def _advice(analysis: Analysis, profiles: list[RaterProfile]) -> str:
        if analysis.raters is None:
            return _("The source does not say who gave each rating, so there are no figures for raters.")
        if not profiles:
            return _("No rating is in this view.")
        if analysis.raters == 2:
            return _(
                "Two raters have no majority to deviate from and share one kappa. Your decisions show who is "
                "overruled more."
            )
        return _(
            "Lowest kappa first, allowing for its uncertainty. Deviation is not error: it depends on a rater's "
            "items and colleagues."
        )

    def _list_left_out(self, left_out: dict[str, str]) -> None:
        clear(self._left_out)
        if left_out:
            back = button(_("Bring back…"), lambda: self.detail.bring_back(list(left_out)), "link")
            reasons = [f"{shortened(rater)} ({shortened(reason, 60)})" for rater, reason in left_out.items()]
            more = _(" and {n:,} more").format(n=len(reasons) - _MOST_LEFT_OUT_LISTED) * (
                len(reasons) > _MOST_LEFT_OUT_LISTED
            )
            line = row(label(_("Left out: ") + clauses(reasons[:_MOST_LEFT_OUT_LISTED]) + more, wrap=True), back)
            line.setStretch(0, 1)
            self._left_out.addLayout(line)

    def _show_selected(self) -> None:
        if (selected := self.table.selected) and self._analysis:
            self._chosen = selected[0].rater
            self.detail.show_raters(self._analysis, selected)

    def _show_pairs(self, found: PairMatrix) -> None:
        def hint(r: int, c: int) -> str:
            return f"{found.raters[r]} ↔ {found.raters[c]}\n" + _("Kappa {kappa:z.2f} on {items}").format(
                kappa=found.kappa[r, c], items=items_text(int(found.shared[r, c]))
            )

        def caption(r: int, c: int) -> str:
            kappa = f"{found.kappa[r, c]:z.2f}"
            return f"{kappa} ({found.shared[r, c]:,.0f})" if len(found.raters) <= 5 else kappa.replace("0.", ".")

        def open_pair(r: int, c: int) -> None:
            self.session.show_items(focus.shared_by(self.session.standing(), found.raters[r], found.raters[c]))

        note = _("Cohen's kappa on shared items.")
        part = _("The {n} busiest raters; see “Overlap” for others.").format(n=len(found.raters))
        self._pairs_note.setText(sentences(note, part * found.is_part))
        self.pairs.show_cells(found.raters, found.kappa, caption, hint, open_pair)
