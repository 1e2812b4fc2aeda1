"""The rater-deviation report's figures, confusions and trends as tables."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from review_app.model.i18n import _, clauses
from review_app.review.figures.analysis import Analysis
from review_app.review.figures.rater_profiles import RaterProfile, confusion_matrices
from review_app.review.figures.wording import rater_title
from review_app.review.outputs.label_table import looked_up
from review_app.review.standing import Standing
from review_app.stats.coefficient import Coefficient
from review_app.stats.raters import Rate, RaterFigures
from review_app.stats.spot_names import worded


def confusion_text(figures: RaterFigures) -> str:
    pattern = _("{said} instead of {other} ({n:,})")
    return clauses(
        pattern.format(said=worded(c.said), other=worded(c.instead_of), n=c.count) for c in figures.confusions
    )


def _rate(prefix: str, rate: Rate) -> dict[str, float | None]:
    low, high = rate.ci95 or (None, None)
    return {f"{prefix}_rate": rate.share, f"{prefix}_low": low, f"{prefix}_high": high}


def _summary_row(question: str, p: RaterProfile) -> dict[str, object]:
    low, high = p.kappa.ci95 or (None, None)
    return {
        "rater": rater_title(p),
        "question": question,
        "ratings": p.ratings,
        "kappa": p.kappa.value,
        "kappa_low": low,
        "kappa_high": high,
        "compared": p.deviation.of,
        "deviations": p.deviation.count,
        **_rate("deviation", p.deviation),
        "tied": p.tied,
        "too_few_others": p.too_few_others,
        "lead_decided": p.overruled.of,
        "overruled": p.overruled.count,
        **_rate("overruled", p.overruled),
        **({"gold_items": p.gold_accuracy.of, **_rate("gold_accuracy", p.gold_accuracy)} if p.gold_accuracy else {}),
        **({"leniency": p.leniency.mean} if p.leniency else {}),
        **({"seconds_per_item": p.seconds} if p.seconds is not None else {}),
        "typical_confusions": confusion_text(p),
        "flags": p.evidence,
    }


def summary_table(analysis: Analysis) -> pl.DataFrame:
    rows = [_summary_row(analysis.name, profile) for profile in analysis.rater_deviation + analysis.models]
    table = pl.DataFrame(rows, infer_schema_length=None)
    table = table.select(pl.exclude("typical_confusions", "flags"), "typical_confusions", "flags")
    return table.with_columns(pl.col(pl.Null).cast(pl.Float64), pl.col(pl.String).replace("", None))


def confusion_table(standings: Sequence[Standing]) -> pl.DataFrame:
    """Each rater's label against the others' and against the lead's, commonest first."""
    parts = [
        pl.DataFrame(
            {
                "rater": looked_up(standing.votes.raters, found.rater),
                "question": pl.repeat(standing.question.name, len(found.rater), dtype=pl.String, eager=True),
                "against": pl.repeat(name, len(found.rater), dtype=pl.String, eager=True),
                "rater_label": looked_up(found.labels, found.said),
                "instead_of": looked_up(found.labels, found.other),
                "count": found.count.astype(np.uint32),
            }
        ).filter(found.said != found.other)
        for standing in standings
        for name, found in confusion_matrices(standing).items()
        if name != "gold"
    ]
    columns = ["rater", "question", "against", "count", "rater_label", "instead_of"]
    return pl.concat(parts).sort(columns, descending=[False, False, True, True, False, False])


def _estimate(found: Coefficient) -> tuple[float | None, float | None, float | None, int]:
    low, high = found.ci95 or (None, None)
    return found.value, low, high, found.n


def _trend_schema(names: Sequence[str], figure: str) -> dict[str, type[pl.DataType]]:
    figures = dict.fromkeys([figure, f"{figure}_low", f"{figure}_high"], pl.Float64)
    return {**dict.fromkeys(names, pl.String), **figures, "items": pl.Int64}


def trend_table(analyses: Sequence[Analysis]) -> pl.DataFrame:
    rows = [
        (profile.rater, analysis.name, period, *_estimate(kappa))
        for analysis in analyses
        for profile in analysis.rater_deviation
        if analysis.trend and profile.trend
        for period, kappa in zip(analysis.trend.periods, profile.trend.kappas, strict=True)
        if kappa
    ]
    return pl.DataFrame(rows, _trend_schema(["rater", "question", "period"], "kappa"), orient="row")


def team_trend_table(analyses: Sequence[Analysis]) -> pl.DataFrame:
    rows = [
        (analysis.name, period, found.title, *_estimate(found))
        for analysis in analyses
        if analysis.trend
        for period, found in zip(analysis.trend.periods, analysis.trend.team, strict=True)
    ]
    return pl.DataFrame(rows, _trend_schema(["question", "period", "coefficient"], "agreement"), orient="row")


def flag_table(analyses: Sequence[Analysis]) -> pl.DataFrame:
    rows = [
        (p.rater, a.name, flag.code, flag.evidence) for a in analyses for p in a.rater_deviation for flag in p.flags
    ]
    return pl.DataFrame(rows, dict.fromkeys(["rater", "question", "flag", "evidence"], pl.String), orient="row")


def left_out_table(standing: Standing) -> pl.DataFrame:
    reasons = {
        **dict.fromkeys(standing.models, _("A model: it is compared with the people, but not counted among them.")),
        **dict.fromkeys(standing.view.without, _("Left out of this export only.")),
        **{rater: reason or _("No reason was given.") for rater, reason in standing.setup.left_out.items()},
    }
    return pl.DataFrame(list(reasons.items()), dict.fromkeys(["rater", "reason"], pl.String), orient="row")
