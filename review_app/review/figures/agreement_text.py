"""The figures as plain text, for a terminal or a notebook."""

from collections.abc import Iterator, Sequence

from review_app.model.i18n import _, phrases, sentences, shortened
from review_app.model.spelling import display_width
from review_app.review.figures.analysis import Analysis
from review_app.review.figures.findings import findings
from review_app.review.figures.rater_profiles import RaterProfile
from review_app.review.figures.wording import bridge_text, counts_text, coverage_text, gold_text, rate_text
from review_app.stats.coefficient import Coefficient
from review_app.stats.conventions import band

_MOST_ROWS = 20


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], most: int | None = None) -> Iterator[str]:
    lines = [header, *rows[:most]]
    widths = [max(map(display_width, column)) for column in zip(*lines, strict=True)]
    yield ""
    for line in lines:
        yield (
            "  "
            + "  ".join(
                cell + " " * (width - display_width(cell)) for cell, width in zip(line, widths, strict=True)
            ).rstrip()
        )
    if len(rows) >= len(lines):
        yield "  " + _("… and {n:,} more (see --json)").format(n=len(rows) - len(lines) + 1)


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:z.3f}"


def _coefficient_row(found: Coefficient) -> list[str]:
    remarks = sentences(found.shown_bootstrap(), found.undefined, found.note)
    figures = [found.shown(found.value), found.shown_interval(), _figure(found.observed), _figure(found.chance)]
    return [shortened(found.title, 50), *figures, f"{found.n:,}", remarks]


def overview_table(title: str, analyses: Sequence[Analysis]) -> Iterator[str]:
    rows = []
    for a in analyses:
        found, gate = a.headline, a.gate
        figure = [found.title, found.shown(found.value), found.shown_interval()] if found else [_("by version"), "", ""]
        rows.append(
            [
                shortened(a.name) or _("(blank)"),
                *figure,
                f"{a.pairable_items:,}",
                f"{a.conflicts:,}",
                gate.title if gate else "",
            ]
        )
    yield from _table([title, _("Coefficient"), _("Value"), _("95% interval"), "N", _("Conflicts"), _("Gate")], rows)


def _rater_row(profile: RaterProfile, with_gold: bool) -> list[str]:
    name = shortened(profile.rater) + (" " + _("(model)") if profile.is_model else "")
    kappa = [_figure(profile.kappa.value) or "–", profile.kappa.shown_interval()]
    gold = [rate_text(profile.gold_accuracy)] if with_gold else []
    remark = _("stands out") if profile.flags else ""
    return [name, f"{profile.ratings:,}", *kappa, rate_text(profile.deviation), *gold, remark]


def _rater_table(analysis: Analysis) -> Iterator[str]:
    gold = [_("Gold accuracy")] if analysis.correctness else []
    kappa = _("Kappa (quadratic)") if analysis.votes.scale.numeric else _("Kappa")
    header = [_("Rater"), _("Ratings"), kappa, _("95% interval"), _("Deviation"), *gold, ""]
    # The table is cut short, and must not lose those whom the findings name.
    people = sorted(analysis.rater_deviation, key=lambda profile: not profile.flags)
    if rows := [_rater_row(profile, bool(gold)) for profile in analysis.models + people]:
        yield from _table(header, rows, _MOST_ROWS)


def _trend_table(analysis: Analysis) -> Iterator[str]:
    trend, periods = analysis.trend, analysis.periods
    if (
        trend is None
        or periods is None
        or periods.name in (analysis.by, analysis.standing.dataset.items.version_column)
    ):
        return
    breaks = {
        period: _("guideline {name} begins").format(name=name) for name, period in analysis.version_breaks.items()
    }
    rows = [
        [name, found.shown(found.value), found.shown_interval(), f"{found.n:,}", breaks.get(name, "")]
        for name, found in zip(trend.periods, trend.team, strict=True)
    ]
    yield from _table([periods.title, analysis.pooled.title, _("95% interval"), "N", ""], rows)


def question_text(analysis: Analysis) -> Iterator[str]:
    yield f"{analysis.name} ({analysis.scale}): {counts_text(analysis)}"
    if headline := analysis.headline:
        yield _("{figure}. {reason}").format(
            figure=phrases([str(headline), band(headline)]), reason=analysis.headline_reason
        )
    else:
        yield analysis.headline_reason
    if analysis.unchanged:
        yield _("These figures are of a changed view. On all ratings: {figure}.").format(figure=analysis.unchanged)
    if gate := analysis.gate:
        yield _("Gate: {verdict}. {explanation}").format(verdict=gate.title, explanation=gate.explanation)
    for finding in findings(analysis):
        yield f"* {sentences(finding.message, finding.next_step)}"
    if analysis.versions:
        yield from overview_table(_("Guideline"), analysis.versions)
        yield from (f"  {bridge_text(bridge)}" for bridge in analysis.bridges)
    if headline:
        header = [_("Coefficient"), _("Value"), _("95% interval"), _("Observed"), _("Chance"), "N", ""]
        general = sum(found.category is None for found in analysis.coefficients)
        yield from _table(header, list(map(_coefficient_row, analysis.coefficients)), general + _MOST_ROWS)
    yield from _rater_table(analysis)
    if analysis.groups:
        yield from overview_table(analysis.by or "", analysis.groups)
    yield from _trend_table(analysis)
    yield ""
    yield coverage_text(analysis.coverage)
    if analysis.correctness:
        yield gold_text(analysis.correctness)
