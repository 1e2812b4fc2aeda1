"""Charts of the labels: how often each is used, how items' agreement is spread, and which are confused."""

from functools import partial

import numpy as np
from PySide6.QtGui import QColor

from review_app.gui import theme
from review_app.gui.charts.bars import Bar, ColumnBars, RowBars
from review_app.gui.charts.heat_map import MOST_NAMES, HeatMap
from review_app.gui.overview.card import Card, Show
from review_app.gui.session import Session
from review_app.gui.tables import Field, FigureTable
from review_app.gui.widgets import ElidedLabel, label, show_text
from review_app.model.arrays import Floats, largest
from review_app.model.i18n import _
from review_app.review.figures import focus
from review_app.review.figures.analysis import Analysis
from review_app.review.figures.wording import items_text
from review_app.stats.label_pairs import LabelPair
from review_app.stats.spot_names import worded
from review_app.stats.votes import Votes

_MOST_COLUMNS = 11


def _only_some(shown: int, votes: Votes) -> str:
    total = len(votes.categories)
    return _("The {n} commonest of {total:,} labels").format(n=shown, total=total) * (shown < total)


def binned(
    values: Floats, weights: Floats, span: tuple[float, float] | None = None
) -> list[tuple[str, float, float, int]]:
    """Name, lowest value, highest value and weight of each column: one for each value if there are few."""
    values, weights = values[weights > 0], weights[weights > 0]
    distinct, bins = np.unique(values, return_inverse=True)
    if len(distinct) <= _MOST_COLUMNS:
        names = [f"{value:.2f}".removesuffix(".00") for value in distinct]
    else:
        low, high = span or (distinct[0], distinct[-1])
        edges = np.linspace(low, high, _MOST_COLUMNS)
        bins, names = (
            np.searchsorted(edges, values + 1e-12, "right") - 1,
            [f"{edge:.3g}" if edge > 1 else f"{edge:.2f}" for edge in edges],
        )
    found = []
    for n, name in enumerate(names):
        inside = values[bins == n]
        low, high = (float(inside.min()), float(inside.max())) if len(inside) else (np.nan, np.nan)
        found.append((name, low, high, int(weights[bins == n].sum())))
    return found


def compact(count: int) -> str:
    return f"{count:,}" if count < 10_000 else f"{count / 1000:,.0f}k"


class SharesCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.chart, self.histogram = RowBars(_("Label shares")), ColumnBars(_("Values"))
        self._note = label(kind="muted")
        self.fill(
            _("Label shares"),
            self.chart,
            self.histogram,
            beside=(self._note,),
            explanation=_("How often each label was given, as a share of all the labels that raters gave."),
        )
        self.histogram.hide()

    def compute(self, analysis: Analysis) -> Show:
        votes = analysis.votes
        uses, measured = votes.category_uses, votes.scale.numeric and len(votes.labels) > MOST_NAMES
        columns = binned(votes.scale.places(votes.labels), uses) if measured else []
        shown = largest(uses, 0 if measured else MOST_NAMES)

        def show() -> None:
            self.chart.setVisible(not measured)
            self.histogram.setVisible(measured)
            self._note.setText("" if measured else _only_some(len(shown), votes))
            self.chart.show_bars([self._bar(votes.categories[k], int(uses[k]), int(uses.sum())) for k in shown])
            self.histogram.show_bars([self._column(*found) for found in columns])

        return show

    def _bar(self, name: str, count: int, total: int) -> Bar:
        session, share = self.session, count / max(total, 1)
        hint = _("{label}: given {n:,} times").format(label=name, n=count)
        caption = f"{share:.0%}" if share >= 0.01 or not count else "<1%"
        return Bar(
            name,
            count,
            caption,
            session.style().colour(name),
            hint,
            lambda: session.show_items(focus.with_labels(session.standing(), name)),
        )

    def _column(self, name: str, low: float, high: float, count: int) -> Bar:
        session = self.session
        hint = _("{n:,} ratings from {low:g} to {high:g}").format(n=count, low=low, high=high) if count else ""
        return Bar(
            name,
            count,
            compact(count),
            QColor(theme.ACCENT),
            hint,
            lambda: session.show_items(focus.with_values(session.standing(), low, high)),
        )


class AgreementCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.chart = ColumnBars(_("Items by agreement"))
        note = ElidedLabel("muted")
        note.say(_("0: no two raters agree · 1: all agree"))
        explanation = _(
            "Pᵢ is the share of an item's pairs of raters who agree. On an ordered scale near misses count in part, "
            "as do sets that overlap (by MASI) and spans or boxes that match in part (by F1)."
        )
        self.fill(_("Items by agreement, Pᵢ"), self.chart, beside=(note,), explanation=explanation)

    def compute(self, analysis: Analysis) -> Show:
        columns = binned(analysis.standing.priority, analysis.votes.pairable_tallies, (0, 1))
        return lambda: self.chart.show_bars([self._bar(*found) for found in columns])

    def _bar(self, name: str, low: float, high: float, count: int) -> Bar:
        session, colour = self.session, QColor(theme.FAINT if low == 1 else theme.ACCENT)
        hint = items_text(count) + (f", {focus.agreement_text(low, high)}" if count else "")
        return Bar(
            name,
            count,
            compact(count),
            colour,
            hint,
            lambda: session.show_items(focus.with_agreement(session.standing(), low, high)),
        )


class ConfusionCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.chart, self.pairs = HeatMap(_("Label confusion")), FigureTable(_("Most confused pairs"), most_rows=5)
        self._note = label(kind="muted")
        reading = label(
            _("Where one rater chose the row's label, the percentage of the others who chose the column's."),
            "muted",
            wrap=True,
        )
        self.fill(
            _("Label confusion"),
            reading,
            self.chart,
            self.pairs,
            beside=(self._note,),
            explanation=_("Labels that raters often give to the same thing may need a rule that tells them apart."),
        )
        self.pairs.chosen.connect(lambda pair: self._open(pair.first, pair.second))

    def _open(self, first: str, second: str) -> None:
        self.session.show_items(focus.with_labels(self.session.standing(), first, second))

    def compute(self, analysis: Analysis) -> Show:
        pairs, scale = analysis.label_pairs, analysis.votes.scale
        # The labels of a set do not compete with each other.
        if scale.name == "set" or (scale.numeric and len(analysis.categories) > 2 * MOST_NAMES):
            return self.hide
        shown = largest(pairs.votes.label_ratings, MOST_NAMES)
        names = [pairs.votes.labels[k] for k in shown]
        note = _only_some(len(shown), pairs.votes)
        return partial(self._show, names, pairs.matrix(shown), pairs.listed(5), note, scale.placed)

    def _show(self, names: list[str], cells: Floats, pairs: list[LabelPair], note: str, marks: bool) -> None:
        def hint(r: int, c: int) -> str:
            return _("Where one rater chose “{row}”, {share:.0%} of the others chose “{column}”").format(
                row=names[r], column=names[c], share=cells[r, c]
            )

        self.setVisible(bool(pairs))
        show_text(self._note, note)
        self.chart.show_cells(
            names,
            cells,
            lambda r, c: f"{100 * cells[r, c]:.0f}" * bool(cells[r, c] >= 0.005),
            hint,
            lambda r, c: self._open(names[r], names[c]),
        )
        fields = [
            Field(_("Most confused"), lambda p: f"{worded(p.first)} ↔ {worded(p.second)}"),
            Field(
                _("Marks") if marks else _("Items"),
                lambda p: f"{p.items:,}",
                _("With a vote for each of the two"),
                lambda p: p.items,
            ),
            Field(_("Of all disagreement"), lambda p: f"{p.share:.0%}", value=lambda p: p.share),
        ]
        self.pairs.show_rows(fields, pairs)
