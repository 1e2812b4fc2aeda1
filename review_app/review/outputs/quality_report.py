"""The quality report, put together."""

from collections.abc import Iterator, Sequence

import polars as pl

from review_app.exporting.document import Block, Bullets, Code, Document, Heading, Table, Text
from review_app.model import progress
from review_app.model.i18n import _, listed
from review_app.model.mapping import Role
from review_app.review.figures.agreement import worst_first
from review_app.review.figures.analysis import Analysis
from review_app.review.figures.grouping import column_values, groupable_columns
from review_app.review.figures.wording import of_question
from review_app.review.outputs.material import Material
from review_app.review.outputs.plan import ExportPlan
from review_app.review.outputs.quality_details import details
from review_app.review.outputs.quality_methods import cleaning, general_limits, limits, methods
from review_app.review.outputs.quality_summary import Outcome, overview, summary

_MOST_GROUPINGS = 3
_MOST_GROUPS = 12


def _group_columns(material: Material, analysis: Analysis) -> list[str]:
    """Not those that hold labels: within the items of one label, kappa is low whatever the raters did."""
    items, tables = analysis.standing.dataset.items, material.version.mapping.tables
    skipped = {table.columns[n].name for table in tables for n in table.having(Role.GOLD)}
    skipped |= {items.version_column or "", analysis.periods.name if analysis.periods else ""}
    found = []
    for name in groupable_columns(items) if analysis.headline else ():
        cells = items.columns[name]
        if name in skipped or cells.n_unique() > _MOST_GROUPS:
            continue
        if (cells.drop_nulls().is_in(list(analysis.votes.labels)).sum() or 0) < cells.count() / 2:
            found.append(name)
    return found[:_MOST_GROUPINGS]


def _sources(material: Material, guideline: str | None) -> Iterator[Block]:
    items = material.standings[0].dataset.items
    versions = listed(column_values(items, items.version_column)) if items.version_column else ""
    yield Heading(_("Sources and guideline"), new_page=len(material.standings) == 1)
    if material.sources:
        yield Table(
            [_("File"), "SHA-256"], sorted(((s.path, Code(s.sha256)) for s in material.sources), key=lambda row: row[0])
        )
    else:
        yield Text(_("The ratings came from a table in memory, not from a file."))
    yield Text(_("Guideline: {version}").format(version=guideline or versions or _("version not stated")))


def quality_document(material: Material, parts: Sequence[pl.DataFrame], plan: ExportPlan) -> Document:
    rows = dict(zip(material.analyses, parts, strict=True))
    outcomes = [Outcome(analysis, rows[analysis]) for analysis in worst_first(material.analyses)]
    several = len(outcomes) > 1
    found = [*(overview(outcomes) if several else summary(outcomes[0], bool(plan.resolve)))]
    found += _sources(material, plan.guideline)
    for n, outcome in enumerate(outcomes):
        progress.report(_("Writing the quality report"), n / len(outcomes))
        if several:
            found.append(Heading(_("Question: {name}").format(name=outcome.analysis.name), 1, new_page=True))
            found += summary(outcome, bool(plan.resolve))
        found += details(outcome, plan.sampling, [plan.by] if plan.by else _group_columns(material, outcome.analysis))
    if several:
        found.append(Heading(_("All questions"), 1, new_page=True))
    own_limits = [of_question(o.analysis.name, limit, several) for o in outcomes for limit in limits(o)]
    found += [*cleaning(material), Heading(_("Known limits")), Bullets([*own_limits, *general_limits()])]
    found += [Heading(_("Methods, for a paper or data card")), *(Text(methods(o, plan), "quote") for o in outcomes)]
    title = _("Annotation quality report")
    return Document(plan.title or title, material.subtitle(title if plan.title else ""), found)
