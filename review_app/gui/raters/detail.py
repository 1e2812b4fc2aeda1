"""One rater close up: the evidence, their confusions, who they overlap with, and their trend."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtWidgets import QFrame, QMenu, QTabWidget

from review_app.gui.charts.estimates import Estimate, EstimateSeries
from review_app.gui.charts.heat_map import HeatMap
from review_app.gui.dialogs.prompts import pick
from review_app.gui.overview.comparisons import describe, guideline_breaks
from review_app.gui.session import Session
from review_app.gui.tables import Field, FigureTable
from review_app.gui.tasks import Runner
from review_app.gui.view_bar import leave_out
from review_app.gui.widgets import ElidedLabel, button, column, combo, entry, holding, label, offer, row, show_text
from review_app.model.arrays import ratio
from review_app.model.i18n import _, listed
from review_app.review import setup_changes
from review_app.review.figures import focus
from review_app.review.figures.analysis import Analysis
from review_app.review.figures.rater_profiles import RaterProfile, as_seen_by, confusion_matrices
from review_app.stats.pairs import RaterPair
from review_app.stats.raters import Confusion

_MOST_LABELS = 8
_MOST_PARTNERS = 200


class RaterDetail(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self._session, self.runner = session, Runner(self)
        self._names: tuple[str, ...] = ()
        self._matrices: dict[str, list[Confusion]] = {}
        self.name, self.evidence = ElidedLabel("heading"), label(kind="bad", wrap=True)
        self.items = button(
            _("Items"),
            lambda: session.show_items(focus.differing(session.standing(), *self._names)),
            hint=_("Where they differ from the others or from you"),
        )
        self.trying = button(_("Try without"), lambda: session.try_without(*self._names))
        self.leaving = button(_("Leave out…"), lambda: leave_out(session, self, self._names))
        more, menu = button("⋯"), QMenu(self)
        self.as_model = entry(menu, _("A model, not a person"), self._mark, checked=False)
        more.setMenu(menu)
        more.setAccessibleName(_("More"))
        self.against, self.confusions = (
            combo(_("Compared with"), self._show_confusions),
            HeatMap(_("The rater's confusions")),
        )
        self.partners, self.trend = FigureTable(_("Overlap"), selects=True), EstimateSeries(_("The rater's trend"))
        reading = row(
            label(_("Rows:"), "muted"),
            self.against,
            label(_("Columns: this rater's label. Cells: how often."), "muted"),
            None,
        )
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.addTab(holding(column(reading, self.confusions, margin=4, spacing=2)), _("Confusions"))
        self.tabs.addTab(self.partners, _("Overlap"))
        self.tabs.addTab(
            holding(
                column(label(_("Their kappa against the others. Dashed: the team."), "muted"), self.trend, margin=4)
            ),
            _("Trend"),
        )
        heading = row(self.name, self.items, self.trying, self.leaving, more, spacing=6)
        heading.setStretch(0, 1)
        self.setLayout(column(heading, self.evidence, self.tabs, margin=12, spacing=4))
        self.partners.chosen.connect(
            lambda pair: session.show_items(focus.shared_by(session.standing(), pair.first, pair.second))
        )

    def _mark(self) -> None:
        names, is_model = self._names, self.as_model.isChecked()
        # The tick follows the step, which may be cancelled.
        self.as_model.setChecked(not is_model)
        self._session.recount(lambda standing: setup_changes.marked_as_model(standing, names, is_model))

    def bring_back(self, raters: list[str]) -> None:
        pick(
            self,
            _("Bring back a rater"),
            raters,
            lambda rater: self._session.recount(lambda standing: setup_changes.brought_back(standing, rater)),
        )

    def show_raters(self, analysis: Analysis, profiles: Sequence[RaterProfile]) -> None:
        """The buttons act on all of them; the figures are of the first."""
        profile, self._names = profiles[0], tuple(p.rater for p in profiles)
        self.name.say(listed(self._names, 4))
        show_text(self.evidence, profile.evidence if len(profiles) == 1 else "")
        self.tabs.setEnabled(len(profiles) == 1)
        self.as_model.setChecked(profile.is_model)
        self.as_model.setEnabled(profile.rater not in analysis.standing.dataset.models)
        for verb in (self.trying, self.leaving):
            verb.setEnabled(not profile.is_model)

        def work() -> tuple[dict[str, list[Confusion]], list[RaterPair], list[int]]:
            seen = (
                Analysis(as_seen_by(analysis.standing, profile.rater), analysis.name) if profile.is_model else analysis
            )
            matrices = {name: found.of(profile.code) for name, found in confusion_matrices(seen.standing).items()}
            return matrices, seen.rater_pairs.listed(_MOST_PARTNERS, profile.code), guideline_breaks(analysis)

        self.runner.start(work, lambda found: self._show(analysis, profile, *found))

    def _show(
        self,
        analysis: Analysis,
        profile: RaterProfile,
        matrices: dict[str, list[Confusion]],
        pairs: list[RaterPair],
        breaks: list[int],
    ) -> None:
        self._matrices, self._order = matrices, analysis.standing.categories
        names = {"others": _("the others' label"), "lead": _("your decision"), "gold": _("the gold label")}
        offer(
            self.against,
            {key: names[key] for key, cells in matrices.items() if cells or key == "others"},
            self.against.currentData(),
        )
        self._show_confusions()
        fields = [
            Field(_("With"), lambda p: p.second if p.first == profile.rater else p.first),
            Field(_("Shared items"), lambda p: f"{p.shared:,}", value=lambda p: p.shared),
            Field(_("Cohen's kappa"), lambda p: "–" if p.kappa is None else f"{p.kappa:z.2f}", value=lambda p: p.kappa),
        ]
        self.partners.show_rows(fields, pairs)
        own, team, periods = profile.trend, analysis.trend, analysis.periods
        self.tabs.setTabVisible(2, own is not None)
        if own and team and periods:
            since = team.periods.index(own.decline.since) if own.decline else len(team.periods)
            estimates = [
                Estimate(name, kappa, describe(name, kappa), partial(self._open_period, analysis, name), n >= since)
                for n, (name, kappa) in enumerate(zip(team.periods, own.kappas, strict=True))
            ]
            self.trend.show_estimates(estimates, [figure.value for figure in team.team], breaks)

    def _open_period(self, analysis: Analysis, name: str) -> None:
        assert analysis.periods is not None
        self._session.show_items(
            focus.differing(self._session.standing(), *self._names) & focus.in_group(analysis.periods, name)
        )

    def _show_confusions(self) -> None:
        session, rater, against = self._session, self._names[0], self.against.currentData()
        uses: Counter[str] = Counter()
        for cell in self._matrices[against]:
            uses.update({cell.said: cell.count}), uses.update({cell.instead_of: cell.count})
        kept = {name for name, _count in uses.most_common(_MOST_LABELS)}
        names = [name for name in dict.fromkeys([*self._order, *uses]) if name in kept]
        counts, totals = np.zeros((len(names), len(names))), np.zeros((len(names), 1))
        for cell in (cell for cell in self._matrices[against] if cell.instead_of in kept):
            totals[names.index(cell.instead_of)] += cell.count
            if cell.said in kept:
                counts[names.index(cell.instead_of), names.index(cell.said)] = cell.count

        def hint(r: int, c: int) -> str:
            text = _("Where the label was “{other}” ({all:,.0f} times), {rater} chose “{said}” {n:,.0f} times")
            return (
                text.format(rater=rater, said=names[c], n=counts[r, c], all=totals[r, 0], other=names[r])
                + "\n"
                + _("They missed {share:.0%} of those").format(share=1 - counts[r, r] / totals[r, 0])
            )

        def open_cell(r: int, c: int) -> None:
            session.show_items(focus.confused(session.standing(), rater, names[c], names[r], against))

        self.confusions.show_cells(
            names, ratio(counts, totals), lambda r, c: f"{counts[r, c]:,.0f}" * bool(counts[r, c]), hint, open_cell
        )
