"""The evidence behind the quality report's first page, for one question."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from review_app.exporting.document import Bar, Block, Cell, Heading, Number, Shade, Table, Text
from review_app.model.arrays import largest
from review_app.model.i18n import _, listed, shortened
from review_app.review.figures.analysis import Analysis
from review_app.review.figures.wording import bridge_text, coverage_text, figure_names
from review_app.review.items.lessons import cause_names, lessons
from review_app.review.outputs import blocks
from review_app.review.outputs.quality_conflicts import typical_conflicts
from review_app.review.outputs.quality_summary import Outcome
from review_app.review.rounds.audit import audit_result, error_text
from review_app.stats.conventions import band
from review_app.stats.spot_names import worded

_MOST_ROWS = 30
_MOST_IN_MATRIX = 8
_MOST_PAIRS = 5


def _labels(outcome: Outcome) -> Iterator[Block]:
    analysis, standing = outcome.analysis, outcome.analysis.standing
    ratings = dict(zip(analysis.categories, analysis.votes.category_uses.tolist(), strict=True))
    finals = Counter[str]()
    for answer, items in outcome.rows["final_label"].drop_nulls().value_counts().iter_rows():
        for label in standing.question.scale.labels_in(answer):
            finals[label] += items
    labels, all_given, all_final = standing.categories, sum(ratings.values()), finals.total()
    commonest = set(sorted(labels, key=lambda label: -ratings.get(label, 0))[:_MOST_ROWS])
    rows: list[list[Cell]] = []
    for label in (label for label in labels if label in commonest):
        given, final = ratings.get(label, 0), finals[label]
        shares = blocks.share(given, all_given), blocks.share(final, all_final)
        rows.append(
            [label, blocks.count(given), shares[0], blocks.count(final), shares[1], Bar(final / max(all_final, 1))]
        )
    yield Heading(_("Labels"))
    yield Table([_("Label"), _("Given by raters"), _("Share"), _("Final labels"), _("Share"), ""], rows)
    if len(rows) < len(labels):
        yield Text(_("These are the commonest of {n:,} labels.").format(n=len(labels)), "note")
    if standing.definitions:
        yield Table([_("Label"), _("Definition")], list(standing.definitions.items()), (22, 78))


def _coverage(analysis: Analysis, sampling: str | None) -> Iterator[Block]:
    coverage = analysis.coverage
    yield Heading(_("Items rated twice or more"))
    yield Text(coverage_text(coverage))
    if analysis.pairable_items < analysis.items:
        share = blocks.share(analysis.pairable_items, analysis.items).text
        yield Text(_("The agreement figures rest on this {share} of the items.").format(share=share))
    if sampling:
        yield Text(_("How they were chosen, in the lead's words:"), "lead-in")
        yield Text(sampling, "quote")
    elif analysis.pairable_items < analysis.items:
        yield Text(_("The lead has not said how these items were chosen."))
    most, grouped = min(coverage.ratings_per_item, default=0) + 9, dict[str, int]()
    for ratings, items in coverage.ratings_per_item.items():
        name = str(ratings) if ratings < most else _("{n} or more").format(n=most)
        grouped[name] = grouped.get(name, 0) + items
    if len(grouped) > 1:
        rows: list[list[Cell]] = [[name, blocks.count(n), Bar(n / analysis.items)] for name, n in grouped.items()]
        yield Table([_("Ratings of an item"), _("Items"), ""], rows, (25, 15, 60))


def _coefficients(analysis: Analysis) -> Iterator[Block]:
    general = [found for found in analysis.coefficients if found.category is None]
    rows: list[list[Cell]] = [
        [
            found.title,
            Number(found.shown(found.value, 2)),
            Number(found.shown_interval(2)),
            *(
                Number("" if part is None else f"{part:.1%}")
                for part in (found.observed if found.chance is not None else None, found.chance or None)
            ),
            blocks.count(found.n),
        ]
        for found in general
    ]
    yield Table([_("Coefficient"), _("Value"), _("95% interval"), _("Observed"), _("By chance"), _("Items")], rows)
    for remark in dict.fromkeys(text for found in general for text in (found.undefined, found.note) if text):
        concerned = [found.title for found in general if remark in (found.undefined, found.note)]
        yield Text(f"{listed(concerned, 3)}: {remark}", "note")


def _agreement(analysis: Analysis) -> Iterator[Block]:
    mark = analysis.standing.setup.gate[0]
    yield Heading(_("Agreement"))
    if analysis.versions:
        yield blocks.estimates_table(_("Guideline"), [(v.name, v.pooled) for v in analysis.versions], mark)
        yield from (Text(bridge_text(bridge)) for bridge in analysis.bridges)
    for part in analysis.parts:
        if part is not analysis:
            yield Heading(_("Guideline {name}").format(name=part.name), 3)
        grade = _(", {grade}").format(grade=name) if (name := band(part.pooled)) else ""
        yield Text(
            _("The headline is {figure}{grade}. {reason}").format(
                figure=part.pooled, grade=grade, reason=part.headline_reason
            )
        )
        yield from _coefficients(part)
        yield from _each_label(part, mark)


def _each_label(analysis: Analysis, mark: float) -> Iterator[Block]:
    each = analysis.each_label
    if analysis.votes.marking and each:
        yield Heading(_("Agreement on each label"), 3)
        yield Text(_("The labels that raters agree on least come first, each with its 95% interval."), "note")
        rows: list[list[Cell]] = [
            [name, blocks.count(own[-1].n), *map(blocks.figure, own)] for name, own in each.items()
        ]
        names = [figure_names()[found.name] for found in next(iter(each.values()))]
        yield Table([_("Label"), _("Items"), *names], rows[:_MOST_ROWS])
        yield from blocks.cut_short(_MOST_ROWS, len(rows))
    elif 2 < len(each) <= _MOST_ROWS:
        yield Heading(_("Agreement on each label"), 3)
        yield Text(_("Kappa for each label against all the others. The dashed line is the pass mark."), "note")
        yield blocks.estimates_table(_("Label"), [(k, each[k][0]) for k in analysis.categories if k in each], mark)


def _confusions(analysis: Analysis) -> Iterator[Block]:
    scale, plain = analysis.votes.scale, analysis.label_pairs.votes
    if scale.name == "set" or not (pairs := analysis.label_pairs.listed(_MOST_PAIRS)):
        return
    yield Heading(_("Confusions"))
    titles = (
        (_("Labels given to the same thing"), _("Marks"))
        if scale.placed
        else (_("Labels given to the same item"), _("Items"))
    )
    rows: list[list[Cell]] = [
        [
            f"{worded(pair.first)} ↔ {worded(pair.second)}",
            blocks.count(pair.items),
            blocks.share(pair.share, 1),
            Bar(pair.share),
        ]
        for pair in pairs
    ]
    yield Table([*titles, _("Share of disagreement"), ""], rows, (38, 10, 24, 28))
    codes = largest(plain.label_ratings, _MOST_IN_MATRIX)
    names = [shortened(worded(plain.labels[code]), 24) for code in codes]
    cells = [
        [Shade(blocks.NOTHING, 0) if np.isnan(share) else Shade(f"{share:.0%}", share) for share in row]
        for row in analysis.label_pairs.matrix(codes).tolist()
    ]
    yield Text(_("When one rater chose the row's label, how often another chose the column's:"))
    yield Table(["", *names], [[name, *row] for name, row in zip(names, cells, strict=True)])


def _groups(analysis: Analysis, columns: Sequence[str]) -> Iterator[Block]:
    if columns:
        yield Heading(_("Groups"))
        yield Text(_("{name} within each group. The dashed line is the pass mark.").format(name=analysis.pooled.title))
    for column in columns:
        groups = replace(analysis, by=column).groups
        named = [(group.name, group.pooled) for group in groups[:_MOST_ROWS]]
        yield blocks.estimates_table(column, named, analysis.standing.setup.gate[0])
        yield from blocks.cut_short(_MOST_ROWS, len(groups))
    if analysis.trend:
        yield Heading(_("Trend"))
        yield from blocks.team_trend(analysis)


def _lessons(analysis: Analysis) -> Iterator[Block]:
    found, causes, keys = lessons(analysis.standing), cause_names(), analysis.standing.dataset.items.keys
    yield Heading(_("Proposed guideline changes"))
    rows: list[list[Cell]] = [
        [
            lesson.rule or _("No rule yet for {labels}").format(labels=lesson.dispute),
            causes.get(lesson.cause, ""),
            blocks.count(len(lesson.items)),
            listed(keys.gather(lesson.items).to_list(), 3),
        ]
        for lesson in found
        if lesson.rule or lesson.cause == "guideline"
    ]
    yield Table([_("Rule"), _("Cause"), _("Items"), _("Examples")], rows) if rows else Text(_("None were recorded."))


def _audit_strata(analysis: Analysis) -> Iterator[Block]:
    if (result := audit_result(analysis.standing)) and len(result.strata) > 1:
        yield Heading(_("The audit by group"))
        yield Table([_("Group"), _("Error rate")], [(name, error_text(rate)) for name, rate in result.strata.items()])


def details(outcome: Outcome, sampling: str | None, group_columns: Sequence[str]) -> Iterator[Block]:
    yield from _labels(outcome)
    yield from _coverage(outcome.analysis, sampling)
    yield from _agreement(outcome.analysis)
    yield from _confusions(outcome.analysis)
    yield from _groups(outcome.analysis, group_columns)
    yield from typical_conflicts(outcome, _MOST_PAIRS)
    yield from _lessons(outcome.analysis)
    yield from _audit_strata(outcome.analysis)
