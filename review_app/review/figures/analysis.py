"""Every figure about one question, each computed once and only when it is asked for."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from review_app.model.i18n import _
from review_app.model.view import ColumnIs
from review_app.review.figures import grouping
from review_app.review.figures.bridges import Bridge, bridges
from review_app.review.figures.coverage import Correctness, Coverage
from review_app.review.figures.grouping import Grouping
from review_app.review.figures.rater_profiles import RISK, RaterProfile, model_profiles, rater_profiles
from review_app.review.standing import Standing
from review_app.stats.agreement import coefficient, coefficients, headline_for, on_each_label
from review_app.stats.bootstrap import bootstrapped
from review_app.stats.coefficient import Coefficient
from review_app.stats.conventions import Gate
from review_app.stats.label_pairs import LabelPairs
from review_app.stats.pairs import RaterPairs
from review_app.stats.trends import Trend, trend
from review_app.stats.unfolded import unfolded
from review_app.stats.votes import Votes


@dataclass(frozen=True, eq=False)
class Analysis:
    standing: Standing
    name: str
    by: str | None = None
    trend_by: str | None = None
    bootstrap: bool = False
    is_group: bool = False

    @property
    def votes(self) -> Votes:
        return self.standing.votes

    @property
    def scale(self) -> str:
        return self.votes.scale.name

    @property
    def categories(self) -> tuple[str, ...]:
        return self.votes.categories

    @property
    def items(self) -> int:
        return int(self.votes.tally_items.sum())

    @property
    def pairable_items(self) -> int:
        return self.votes.pairable_items

    @property
    def ratings(self) -> int:
        return int(self.votes.label_ratings.sum())

    @property
    def raters(self) -> int | None:
        votes = self.votes.compact
        return None if votes.ballots.rater is None else int(np.count_nonzero(votes.rater_ratings(votes.ballot_items)))

    @property
    def conflicts(self) -> int:
        return int(self.votes.tally_items @ self.standing.is_conflict)

    @cached_property
    def rater_pairs(self) -> RaterPairs:
        return RaterPairs(self.votes)

    @cached_property
    def label_pairs(self) -> LabelPairs:
        return LabelPairs.of(unfolded(self.votes.compact).votes)

    @cached_property
    def coefficients(self) -> list[Coefficient]:
        found = coefficients(self.votes, lambda: self.rater_pairs)
        return bootstrapped(self.votes, found, lambda: self.rater_pairs) if self.bootstrap else found

    @cached_property
    def each_label(self) -> dict[str, list[Coefficient]]:
        """The figures of the labels that were compared, the least agreed first."""
        found: dict[str, list[Coefficient]] = {}
        for figure in on_each_label(self.votes.compact):
            found.setdefault(figure.category or "", []).append(figure)
        defined = {label: own for label, own in found.items() if own[-1].value is not None}
        return dict(sorted(defined.items(), key=lambda each: 2 if each[1][0].value is None else each[1][0].value))

    def coefficient(self, name: str, variant: str | None = None) -> Coefficient:
        """By name and, unless the first will do, by its weights, form or category."""
        for found in self.coefficients:
            if found.name == name and variant in (None, found.weights, found.form, found.category):
                return found
        raise KeyError(name)

    @cached_property
    def pooled(self) -> Coefficient:
        """The headline coefficient over all the items in view, whatever their guideline."""
        return coefficient(self.votes, self.standing.settings.headline)

    @property
    def headline(self) -> Coefficient | None:
        """None where it would mix versions of the guideline and the lead has not asked for that."""
        return None if self.versions and not self.standing.setup.pool_versions else self.pooled

    @property
    def headline_reason(self) -> str:
        if self.headline is None:
            return _("The guideline changed, so each version has its own figure.")
        by_design = headline_for(self.standing.first_round)
        return _("Chosen by the lead.") if self.standing.settings.headline_chosen else by_design.reason

    @property
    def unchanged(self) -> Coefficient | None:
        """The headline on all ratings as they were imported, if these figures are of anything else."""
        if not self.standing.is_changed or self._would_mix_versions:
            return None
        return coefficient(self.standing.weighted(self.standing.first_round), self.standing.settings.headline)

    @property
    def _would_mix_versions(self) -> bool:
        """Whether a figure over all items, whatever the filter, would span versions against the lead's wish."""
        items = self.standing.dataset.items
        if items.version_column is None or self.standing.setup.pool_versions:
            return False
        return len(grouping.column_values(items, items.version_column)) > 1

    @property
    def gate(self) -> Gate | None:
        return Gate.of(self.headline, self.standing.setup.gate) if self.headline else None

    def _split(self, column: str) -> list[Analysis]:
        standing, found = self.standing, grouping.by_column(self.standing.dataset.items, column)
        present = np.flatnonzero(np.bincount(found.of_item[standing.items_in_view]))
        views = {found.values[n]: (*standing.view.conditions, ColumnIs(column, (found.values[n],))) for n in present}
        return [
            Analysis(
                replace(standing, view=replace(standing.view, conditions=conditions)),
                value,
                bootstrap=self.bootstrap,
                is_group=True,
            )
            for value, conditions in views.items()
        ]

    @cached_property
    def groups(self) -> list[Analysis]:
        return self._split(self.standing.counter.column_named(self.by)) if self.by else []

    @cached_property
    def versions(self) -> list[Analysis]:
        """One for each version of the guideline, if there are several."""
        column = self.standing.dataset.items.version_column
        found = self._split(column) if column else []
        return found if len(found) > 1 else []

    @property
    def parts(self) -> list[Analysis]:
        """Those that have a headline: this one, or else each version of the guideline."""
        return [self] if self.headline else self.versions

    @cached_property
    def bridges(self) -> list[Bridge]:
        return bridges(self.standing, {version.name: version.standing.items_in_view for version in self.versions})

    @cached_property
    def periods(self) -> Grouping | None:
        standing = self.standing
        column = self.trend_by and standing.counter.column_named(self.trend_by)
        found = None if self.is_group else grouping.periods(standing.dataset.items, standing.question, column)
        if found is None:
            return None
        return grouping.within(found, standing.selected)

    @cached_property
    def trend(self) -> Trend | None:
        if (found := self.periods) is None:
            return None
        return trend(self.votes, self.standing.settings.headline, found.of_item, found.values, RISK)

    @cached_property
    def version_breaks(self) -> dict[str, str]:
        """Each version of the guideline but the first, and the trend's period in which it first appears."""
        if (found := self.periods) is None:
            return {}
        within = {version.name: found.of_item[version.standing.items_in_view] for version in self.versions[1:]}
        return {name: found.values[period[period >= 0].min()] for name, period in within.items() if period.max() >= 0}

    @cached_property
    def rater_deviation(self) -> list[RaterProfile]:
        return rater_profiles(self.standing, self.trend, self.periods.title if self.periods else "")

    @cached_property
    def models(self) -> list[RaterProfile]:
        return model_profiles(self.standing)

    @cached_property
    def coverage(self) -> Coverage:
        return Coverage.of(self.standing)

    @cached_property
    def correctness(self) -> Correctness | None:
        return Correctness.of(self.standing)
