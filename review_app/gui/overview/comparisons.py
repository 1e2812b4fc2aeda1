"""The headline side by side: for questions, guideline versions, groups of items and periods."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from review_app.gui import theme
from review_app.gui.charts.estimates import Estimate, EstimateRows, EstimateSeries
from review_app.gui.overview.card import Card, Show
from review_app.gui.session import Session
from review_app.gui.tables import Field, FigureTable
from review_app.gui.widgets import button, combo, label, offer, show_text
from review_app.model.errors import ReviewError
from review_app.model.i18n import _, sentences
from review_app.model.view import ColumnIs, VotedFor
from review_app.review import setup_changes
from review_app.review.figures import focus
from review_app.review.figures.agreement import worst_first
from review_app.review.figures.analysis import Analysis
from review_app.review.figures.grouping import Grouping, by_column, groupable_columns
from review_app.review.figures.wording import bridge_text, items_text
from review_app.stats.coefficient import Coefficient

_MOST_GROUPS_SHOWN = 30


def _gate_colour(verdict: str) -> str:
    return {"pass": theme.GOOD, "stop": theme.BAD}.get(verdict, theme.WARN)


def _fields(title: str) -> list[Field]:
    return [
        Field(title, lambda a: a.name or _("(blank)")),
        Field(_("Agreement"), lambda a: str(a.headline or _("by guideline version"))),
        Field("N", lambda a: f"{a.pairable_items:,}", value=lambda a: a.pairable_items),
        Field(_("Conflicts"), lambda a: f"{a.conflicts:,}", value=lambda a: a.conflicts),
        Field(
            _("Gate"),
            lambda a: a.gate.title if a.gate else "",
            colour=lambda a: a.gate and _gate_colour(a.gate.verdict),
        ),
    ]


def _worked_out(analyses: list[Analysis]) -> list[Analysis]:
    """So that painting the table finds every figure cached."""
    for analysis in analyses:
        for field in _fields(""):
            field.text(analysis)
    return analyses


def describe(name: str, figure: Coefficient | None) -> str:
    return f"{name}\n{figure}, {items_text(figure.n)}" if figure else name


def _open_group(session: Session, column: str, value: str) -> None:
    session.show_items(focus.in_group(by_column(session.review.dataset.items, column), value))


class QuestionsCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = FigureTable(_("Questions"), most_rows=12)
        self.fill(_("All questions, worst first"), self.table)
        self.table.chosen.connect(lambda analysis: session.show_question(analysis.standing.question.id))
        self.hide()

    def prepare(self, analysis: Analysis) -> Callable[[], Show]:
        view = self.session.view
        # Labels belong to one question, so only the rest of the view goes to the others.
        shared = replace(view, merges=(), conditions=tuple(c for c in view.conditions if not isinstance(c, VotedFor)))
        others = [s for s in self.session.review.standings(view=shared) if s.question is not analysis.standing.question]
        analyses = [analysis, *(Analysis(standing, standing.question.name) for standing in others)]
        return lambda: partial(self._show, _worked_out(worst_first(analyses)))

    def _show(self, analyses: list[Analysis]) -> None:
        self.setVisible(len(analyses) > 1)
        self.table.show_rows(_fields(_("Question")), analyses)


class VersionsCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table, self.bridge = FigureTable(_("Guideline versions"), most_rows=8), label(wrap=True)
        self.pool = button(
            "",
            lambda: session.configure(setup_changes.pool_versions, not session.standing().setup.pool_versions),
            "link",
        )
        self.fill(_("Guideline versions"), self.table, self.bridge, beside=(self.pool,))
        self.table.chosen.connect(
            lambda found: _open_group(session, session.review.dataset.items.version_column or "", found.name)
        )
        self.hide()

    def compute(self, analysis: Analysis) -> Show:
        versions, bridges = _worked_out(analysis.versions), "\n".join(map(bridge_text, analysis.bridges))

        def show() -> None:
            self.setVisible(bool(versions))
            self.table.show_rows(_fields(_("Version")), versions)
            self.bridge.setText(bridges or _("No item was rated under two versions, so nothing bridges them."))
            self.pool.setText(_("Keep them apart") if analysis.standing.setup.pool_versions else _("Pool them anyway"))

        return show


class _ByColumnCard(Card):
    def __init__(self, session: Session, refresh: Callable[[], None], automatic: str = "") -> None:
        super().__init__(session)
        self.choice = combo(_("Column"), refresh, letters=22)
        self.choice.setMinimumWidth(theme.scaled(90))
        self.note = label(kind="muted", wrap=True)
        self._automatic = {"": automatic} if automatic else {}
        self._items: object = None
        self.hide()

    def column(self) -> str | None:
        items = self.session.review.dataset.items
        if items is not self._items:
            self._items = items
            offer(self.choice, self._automatic | {name: name for name in groupable_columns(items)})
        return self.choice.currentData() or None


class GroupsCard(_ByColumnCard):
    def __init__(self, session: Session, refresh: Callable[[], None]) -> None:
        super().__init__(session, refresh)
        self.chart = EstimateRows(_("Agreement by group"))
        self.fill(
            _("Agreement by group"),
            self.note,
            self.chart,
            beside=(self.choice,),
            explanation=_(
                "The headline for the items that share a value of a column. "
                "Groups whose intervals overlap widely may not really differ."
            ),
        )

    def compute(self, analysis: Analysis) -> Show:
        try:
            groups, problem = analysis.groups, ""
        except ReviewError as error:
            groups, problem = [], str(error)
        shown = (
            groups
            if len(groups) <= _MOST_GROUPS_SHOWN
            else worst_first(sorted(groups, key=lambda g: -g.pairable_items)[:_MOST_GROUPS_SHOWN])
        )
        figures, overall = {group.name: group.pooled for group in shown}, analysis.headline

        def show() -> None:
            self.setVisible(bool(analysis.by))
            note = _("{name} with its 95% interval, and each group's N.").format(name=analysis.pooled.title)
            part = _("The {n} largest of {all:,} groups.").format(n=len(shown), all=len(groups))
            note = sentences(note, _("Dashed: all items in view.") * bool(overall), part * (len(shown) < len(groups)))
            self.note.setText(problem or note)
            column = analysis.by or ""
            estimates = [
                Estimate(
                    f"{self.chart.fitted(value or _('(blank)'), 95)} ({figure.n:,})",
                    figure,
                    describe(str(ColumnIs(column, (value,))), figure),
                    partial(_open_group, self.session, column, value),
                )
                for value, figure in figures.items()
            ]
            self.chart.show_estimates(estimates, overall.value if overall else None)

        return show


class TrendCard(_ByColumnCard):
    def __init__(self, session: Session, refresh: Callable[[], None]) -> None:
        super().__init__(session, refresh, _("batch or date"))
        self.chart = EstimateSeries(_("Trend"))
        self.fill(
            _("Trend"),
            self.note,
            self.chart,
            beside=(self.choice,),
            explanation=_(
                "The headline in each period, with its 95% interval. A fall is marked only if it is more than noise."
            ),
        )

    def compute(self, analysis: Analysis) -> Show:
        trend, periods, breaks = analysis.trend, analysis.periods, guideline_breaks(analysis)

        def show() -> None:
            self.setVisible(bool(trend) or self.choice.count() > 1)
            self.chart.setVisible(bool(trend))
            if not trend or not periods:
                show_text(
                    self.note, _("No batches or dates were found in this view. Choose a column that has an order.")
                )
                return
            note = _("{name} by {column}.").format(name=analysis.pooled.title, column=periods.title)
            note = sentences(note, _("The upright line is a change of guideline.") * bool(breaks))
            self.note.setText(sentences(note, _("Diamonds: a decline beyond noise.") * bool(trend.decline)))
            since = trend.periods.index(trend.decline.since) if trend.decline else len(trend.periods)
            estimates = [
                Estimate(name, figure, describe(name, figure), partial(self._open, periods, name), n >= since)
                for n, (name, figure) in enumerate(zip(trend.periods, trend.team, strict=True))
            ]
            self.chart.show_estimates(estimates, breaks=breaks)

        return show

    def _open(self, periods: Grouping, name: str) -> None:
        self.session.show_items(focus.in_group(periods, name))


def guideline_breaks(analysis: Analysis) -> list[int]:
    """The positions of the periods in which a new version begins."""
    periods = analysis.periods.values if analysis.periods else []
    return sorted(periods.index(period) for period in analysis.version_breaks.values())
