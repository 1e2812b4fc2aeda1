"""The rater-deviation report as tables: figures, confusions, and the ratings behind them."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from review_app.model.arrays import Flags, Ints, factorize, members, paired, stable_order
from review_app.model.dataset import Items
from review_app.model.i18n import _, clauses
from review_app.model.marks import NOTHING
from review_app.review.analysis import Analysis
from review_app.review.label_table import looked_up, votes_text
from review_app.review.rater_profiles import RaterProfile, confusion_matrices
from review_app.review.standing import Standing
from review_app.stats.coefficient import Coefficient
from review_app.stats.raters import Rate, RaterFigures
from review_app.stats.spots import worded
from review_app.stats.unfolded import unfolded


def differing_ratings(standing: Standing, raters: Sequence[str] | None = None) -> tuple[Ints, Ints]:
    """Item and ballot rating of all that differ from the others' choice or from the lead's decision."""
    ballots, judged = standing.votes.ballots, standing.judged_label()
    plain = unfolded(standing.counted.votes)
    others = plain.votes.tallies.others_choice[plain.votes.ballots.cell]
    assert ballots.rater is not None
    own = np.array([raters is None or name in raters for name in standing.votes.raters])[ballots.rater]
    deviates = own & plain.ratings_with((others >= 0) & (others != plain.votes.ballots.value))
    concerned: Flags = ballots.items_with(deviates) | (judged >= 0)
    items = np.flatnonzero(concerned if standing.selected is None else concerned & standing.selected)
    owner, rating = members(ballots.bounds, ballots.of_item[items])
    item = items[owner]
    overruled = own[rating] & (judged[item] >= 0)
    overruled[overruled] = ~standing.votes.same(
        standing.labels, ballots.value[rating][overruled], judged[item][overruled]
    )
    kept = deviates[rating] | overruled
    return item[kept], rating[kept]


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
        "rater": p.rater + (" " + _("(model)")) * p.is_model,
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
        "flags": " ".join(flag.evidence for flag in p.flags),
    }


def summary_table(analysis: Analysis) -> pl.DataFrame:
    rows = [_summary_row(analysis.name, profile) for profile in analysis.rater_deviation + analysis.models]
    table = pl.DataFrame(rows, infer_schema_length=None)
    table = table.select(pl.exclude("typical_confusions", "flags"), "typical_confusions", "flags")
    return table.with_columns(pl.col(pl.Null).cast(pl.Float64), pl.col(pl.String).replace("", None))


def shown(standing: Standing, answers: pl.Series) -> pl.Series:
    """As people read them."""
    if standing.question.scale.notation is None or not answers.count():
        return answers
    distinct = answers.drop_nulls().unique()
    return answers.replace(distinct, [standing.question.scale.shown(answer) for answer in distinct])


def _others_labels(standing: Standing, rating: Ints) -> pl.Series:
    """For each rating, what most of the others gave: with marks, those that most of them made."""
    plain = unfolded(standing.counted.votes)
    ballots, marking = plain.votes.ballots, plain.whole.marking
    others = ballots.tallies.others_choice[ballots.cell]
    if marking is None or plain.mark is None or plain.rating is None:
        return looked_up(plain.votes.labels, others[rating])
    clear = np.flatnonzero((others >= 0) & (others != plain.whole.spots.nothing) & np.isin(plain.rating, rating))
    cast = paired(ballots.ballot, ballots.value, ballots.label_count)
    order = stable_order(cast)
    example = order[np.searchsorted(cast[order], paired(ballots.ballot[clear], others[clear], ballots.label_count))]
    marks, codes = factorize(plain.mark[example])
    names = looked_up([marking.notation.name(marking.table.marks[mark]) for mark in marks], codes)
    lists = (
        pl.DataFrame({"rating": plain.rating[clear], "name": names})
        .group_by("rating")
        .agg(pl.col("name").str.join(", "))
    )
    return pl.Series(rating).replace_strict(
        lists["rating"], lists["name"], default=marking.notation.shown(NOTHING), return_dtype=pl.String
    )


def differing_table(standing: Standing) -> pl.DataFrame:
    item, rating = differing_ratings(standing)
    votes, items = standing.votes, standing.dataset.items
    assert votes.ballots.rater is not None
    order = np.argsort(votes.ballots.rater[rating], kind="stable")
    item, rating = item[order], rating[order]
    judged = standing.judged_label()[item]
    notes = [ruling.note or None for _step, ruling in standing.ledger.entries]
    return pl.DataFrame(
        {
            "rater": looked_up(votes.raters, votes.ballots.rater[rating]),
            "question": pl.repeat(standing.question.name, len(item), dtype=pl.String, eager=True),
            "item": items.keys.gather(item),
            "rater_label": shown(standing, looked_up(votes.labels, votes.ballots.value[rating])),
            "others_label": _others_labels(standing, rating),
            "lead_label": shown(standing, looked_up(standing.labels, judged)),
            "votes": votes_text(standing.tallies, votes.labels).gather(standing.tally_of_item[item]),
            "note": looked_up(notes, np.where(judged >= 0, standing.ledger.entry[item], -1)),
            **({"text": item_texts(items, item)} if items.text_columns else {}),
        }
    )


def item_texts(items: Items, positions: Ints) -> pl.Series:
    if not (texts := [items.columns[name].gather(positions).alias(name) for name in items.text_columns]):
        return pl.repeat(None, len(positions), dtype=pl.String, eager=True)
    return pl.DataFrame(texts).select(pl.concat_str(pl.all(), separator="\n", ignore_nulls=True)).to_series()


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
