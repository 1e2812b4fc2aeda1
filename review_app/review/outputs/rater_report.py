"""The rater-deviation report, for a workbook and as a document."""

from collections.abc import Iterator, Sequence

import polars as pl

from review_app.exporting.document import Axis, Block, Cell, Document, Heading, Number, Table, Text
from review_app.exporting.rater_workbook import RaterTables
from review_app.model.i18n import _, clauses, sentences
from review_app.review.figures import rater_tables
from review_app.review.figures.analysis import Analysis
from review_app.review.figures.differing import differing_table
from review_app.review.figures.rater_profiles import RaterProfile
from review_app.review.figures.wording import changes, counts_text, rater_title, with_marks_note
from review_app.review.outputs import blocks
from review_app.review.outputs.material import Material

_MOST_DETAILED = 40
_MOST_PERIODS = 10


def _measures(analyses: Sequence[Analysis]) -> list[tuple[str, str, str]]:
    """Each one's columns in the workbook, its name in the document, and what it means."""
    profiles = [profile for analysis in analyses for profile in analysis.rater_deviation]
    measures = [
        (
            _("Order"),
            _("Order"),
            _(
                "Lowest kappa first, going by the upper end of its interval, so that a few unlucky ratings do "
                "not put a rater at the top."
            ),
        ),
        (
            "kappa",
            _("Kappa"),
            _(
                "Cohen's kappa between the rater and the other ratings of the same items, with quadratic "
                "weights on a numeric scale. 1 is full agreement and 0 is no better than chance. With two "
                "raters both have the same kappa; then see who was overruled more, and the confusions."
            ),
        ),
        (
            "deviation_rate",
            _("Deviation"),
            _(
                "How often the rater differs from the commonest label among the other raters. Their own vote "
                "is never part of that majority. Ratings are not compared where the others were tied or fewer "
                "than two. Deviation is not error: it depends on the items and colleagues that a rater had."
            ),
        ),
        (
            "overruled_rate",
            _("Overruled"),
            _(
                "How often the rater differs from the lead's own expert and discussion decisions. Majority "
                "decisions do not count. Those items are mostly the hard ones, so the rate is higher than over "
                "all items."
            ),
        ),
        (
            "_low, _high",
            _("Intervals"),
            _(
                "Each figure has its 95% interval. Where two raters' intervals overlap widely, the data does "
                "not tell them apart."
            ),
        ),
        (
            "flags",
            _("Flags"),
            _(
                "Raised only where a rater differs from the team by more than chance explains. A flag is a "
                "reason to look at the items and to talk, not a verdict."
            ),
        ),
    ]
    if any(profile.gold_accuracy for profile in profiles):
        measures.append(
            (
                "gold_accuracy_rate",
                _("Gold accuracy"),
                _("How often the rater gave the known true label, on the items that have one."),
            )
        )
    if any(profile.leniency for profile in profiles):
        measures.append(
            (
                "leniency",
                _("Leniency"),
                _("How far above (+) or below (−) the others' mean the rater scores, in steps of the scale."),
            )
        )
    if any(profile.seconds is not None for profile in profiles):
        measures.append(("seconds_per_item", _("Seconds"), _("The rater's median time for an item, without breaks.")))
    return measures


def _basis(analysis: Analysis) -> str:
    figure = _("{figure}.").format(figure=analysis.headline) if analysis.headline else analysis.headline_reason
    text = _("{figure}. {reason}").format(figure=counts_text(analysis), reason=figure)
    if changed := changes(analysis.standing):
        return sentences(text, _("Figures are after these changes: {changes}.").format(changes=clauses(changed)))
    return text


def report_tables(material: Material) -> RaterTables:
    analyses = material.rater_analyses
    ratings = pl.concat(differing_table(analysis.standing) for analysis in analyses)
    about = [
        (_("Report"), material.subtitle(_("Rater-deviation report"))),
        *(
            (_("Question: {name}").format(name=analysis.name), with_marks_note(_basis(analysis), analysis))
            for analysis in analyses
        ),
        *((column, text) for column, _title, text in _measures(analyses)),
        ("compared, deviations", _("deviation_rate is deviations divided by compared.")),
        ("tied, too_few_others", _("The ratings that could not be compared, for either reason.")),
        ("lead_decided, overruled", _("overruled_rate is overruled divided by lead_decided.")),
        (
            _("Confusions"),
            _("Which label the rater chose, and which the others (or the one other rater) or the lead chose instead."),
        ),
        (
            _("Items"),
            _(
                "Every rating that differs from the others' label or from the lead's decision. A text of more "
                "than 1,000 characters is shortened and ends in “…”."
            ),
        ),
    ]
    return RaterTables(
        summary=pl.concat(map(rater_tables.summary_table, analyses), how="diagonal_relaxed"),
        confusions=rater_tables.confusion_table([analysis.standing for analysis in analyses]),
        ratings=ratings.sort("rater", maintain_order=True),
        trend=rater_tables.trend_table(analyses),
        team_trend=rater_tables.team_trend_table(analyses),
        flags=rater_tables.flag_table(analyses),
        left_out=rater_tables.left_out_table(analyses[0].standing),
        about=about,
    )


def _ranking(profiles: Sequence[RaterProfile]) -> Table:
    optional: dict[str, list[Number]] = {
        _("Deviation"): [blocks.rate(p.deviation) for p in profiles],
        _("Overruled"): [blocks.rate(p.overruled) for p in profiles],
        _("Gold accuracy"): [blocks.rate(p.gold_accuracy) for p in profiles],
        _("Leniency"): [Number(f"{p.leniency.mean:+z.2f}" if p.leniency else blocks.NOTHING) for p in profiles],
        _("Seconds"): [Number(blocks.NOTHING if p.seconds is None else f"{p.seconds:.1f}") for p in profiles],
    }
    filled = {name: cells for name, cells in optional.items() if any(cell.text != blocks.NOTHING for cell in cells)}
    rows: list[list[Cell]] = [
        [
            f"{rater_title(p)} {_('(flagged)')}" if p.flags else rater_title(p),
            blocks.count(p.ratings),
            blocks.figure(p.kappa),
            blocks.estimate(p.kappa),
            *(cells[n] for cells in filled.values()),
        ]
        for n, p in enumerate(profiles)
    ]
    axis = Axis.of([blocks.estimate(p.kappa) for p in profiles])
    return Table([_("Rater"), _("Ratings"), _("Kappa"), axis, *filled], rows)


def _trends(analysis: Analysis, profiles: Sequence[RaterProfile]) -> Iterator[Block]:
    if analysis.trend and analysis.periods:
        yield Heading(_("Trend"), 3)
        yield from blocks.team_trend(analysis)
        periods = analysis.trend.periods[-_MOST_PERIODS:]
        rows: list[list[Cell]] = [
            [
                p.rater,
                *(
                    Number(k.shown(k.value, 2), _("of {n:,}").format(n=k.n)) if k else Number(blocks.NOTHING)
                    for k in p.trend.kappas[-_MOST_PERIODS:]
                ),
            ]
            for p in profiles
            if p.trend
        ]
        yield Text(
            _("Each rater's kappa against the others in the last {n} periods, and the items behind it.").format(
                n=len(periods)
            )
        )
        yield Table([_("Rater"), *(f"{analysis.periods.name} {p}" if p.isdigit() else p for p in periods)], rows)


def _question(analysis: Analysis) -> Iterator[Block]:
    people = analysis.rater_deviation
    yield Heading(_("Question: {name}").format(name=analysis.name))
    yield Text(_basis(analysis))
    yield Heading(_("Flags"), 3)
    if flagged := [p for p in people if p.flags]:
        rows = [[p.rater, p.evidence] for p in flagged]
        yield Table([_("Rater"), _("Evidence")], rows, (18, 82))
    elif len(people) == 2:
        yield Text(_("None. With two raters, agreement alone cannot say which of them is right."))
    else:
        yield Text(_("No rater stands out from the team."))
    yield Heading(_("Raters, lowest kappa first"), 3)
    yield Text(with_marks_note(_("Under each figure is its 95% interval."), analysis), "note")
    yield _ranking(people + analysis.models)
    detailed = people[:_MOST_DETAILED]
    if rows := [[p.rater, rater_tables.confusion_text(p)] for p in detailed if p.confusions]:
        yield Heading(_("Typical confusions"), 3)
        yield Table([_("Rater"), _("Their label instead of the others' (times)")], rows, (18, 82))
        yield from blocks.cut_short(len(detailed), len(people))
    yield from _trends(analysis, detailed)


def report_document(material: Material) -> Document:
    analyses = material.rater_analyses
    left_out = rater_tables.left_out_table(analyses[0].standing).rows()
    parts: list[Block] = [
        Heading(_("What the measures mean")),
        Table([_("Measure"), _("Meaning")], [measure[1:] for measure in _measures(analyses)], (18, 82)),
        Heading(_("Who was left out")),
        Table([_("Rater"), _("Why")], left_out, (18, 82)) if left_out else Text(_("Nobody was left out.")),
    ]
    questions = [block for analysis in analyses for block in _question(analysis)]
    # With a crowd the ranking runs over many pages, and nobody would find its key behind them.
    is_long = sum(len(analysis.rater_deviation) for analysis in analyses) > _MOST_DETAILED
    return Document(
        _("Rater-deviation report"), material.subtitle(), [*parts, *questions] if is_long else [*questions, *parts]
    )
