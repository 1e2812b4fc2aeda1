"""Coverage and accuracy against gold, kept apart from agreement: raters can agree and be wrong."""

import numpy as np
from PySide6.QtGui import QColor

from review_app.gui import theme
from review_app.gui.charts.bars import Bar, ColumnBars
from review_app.gui.overview.card import Card, Show
from review_app.gui.overview.labels import binned, compact
from review_app.gui.session import Session
from review_app.gui.widgets import button, label, show_text
from review_app.model.i18n import _
from review_app.review.figures import focus
from review_app.review.figures.analysis import Analysis
from review_app.review.figures.wording import coverage_text, gold_text, items_text


class CompletenessCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.coverage, self.gold, self.chart = (
            label(wrap=True),
            label(wrap=True),
            ColumnBars(_("Items by number of ratings")),
        )
        self._caption, self._gold_title = (
            label(_("Items by their number of ratings"), "muted"),
            label(_("Correctness"), "heading"),
        )
        self._below = button(_("Items below the target"), self._open_below, "link")
        self._wrong = button(
            _("Items whose final label differs from gold"),
            lambda: session.show_items(focus.against_gold(session.standing())),
            "link",
        )
        self.fill(
            _("Coverage"),
            self.coverage,
            self._caption,
            self.chart,
            self._gold_title,
            self.gold,
            self._wrong,
            beside=(self._below,),
            explanation=_("Agreement can be measured only on the items that two or more people rated."),
        )

    def _open_below(self) -> None:
        standing = self.session.standing()
        self.session.show_items(focus.with_ratings(standing, 0, standing.setup.target_ratings - 1))

    def compute(self, analysis: Analysis) -> Show:
        coverage, gold = analysis.coverage, analysis.correctness
        counts = coverage.ratings_per_item
        columns = binned(np.array(list(counts), dtype=float), np.array(list(counts.values())))

        def show() -> None:
            self.coverage.setText(coverage_text(coverage))
            self._below.setVisible(coverage.below_target > 0)
            for widget in (self.chart, self._caption):
                widget.setVisible(len(columns) > 1)
            self.chart.show_bars([self._bar(*found, coverage.target) for found in columns if found[-1]])
            show_text(self.gold, gold_text(gold) if gold else "")
            self._gold_title.setVisible(gold is not None)
            self._wrong.setVisible(gold is not None and gold.final_labels.count < gold.final_labels.of)

        return show

    def _bar(self, _name: str, low: float, high: float, count: int, target: int) -> Bar:
        session, name = self.session, f"{low:.0f}" if low == high else f"{low:.0f}–{high:.0f}"
        colour = QColor(theme.WARN if high < target else theme.ACCENT)
        return Bar(
            name,
            count,
            compact(count),
            colour,
            items_text(count),
            lambda: session.show_items(focus.with_ratings(session.standing(), int(low), int(high))),
        )
