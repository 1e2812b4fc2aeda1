"""The figures under the names that `stats --json` promises."""

from dataclasses import asdict
from typing import Any

from review_app.model.dataset import Notice
from review_app.review.figures.analysis import Analysis
from review_app.review.figures.findings import findings
from review_app.review.figures.rater_profiles import RaterProfile, as_seen_by, confusion_matrices
from review_app.stats.coefficient import Coefficient
from review_app.stats.conventions import band
from review_app.stats.raters import Confusions, Rate

Json = dict[str, Any]
_MOST_RATER_PAIRS = 5000
_MOST_LABEL_PAIRS = 200
_MOST_CONFUSED_LABELS = 200
_MOST_CONFUSED_RATERS_IN_GROUP = 200


def _coefficient(found: Coefficient | None) -> Json | None:
    optional = ("weights", "category", "form", "bootstrap_ci95", "note")
    if found is None:
        return None
    filled = {key: value for key, value in vars(found).items() if value is not None or key not in optional}
    return {key: value for key, value in filled.items() if key != "whole_sets"}


def _rate(rate: Rate | None) -> Json | None:
    return {"count": rate.count, "of": rate.of, "rate": rate.share, "ci95": rate.ci95} if rate else None


def _brief(found: Coefficient | None) -> Json | None:
    return {"value": found.value, "ci95": found.ci95, "n": found.n} if found else None


def _rater(profile: RaterProfile, matrices: dict[str, Confusions]) -> Json:
    trend, missed = profile.trend, matrices["others"].missed(profile.code) if matrices else {}
    return {
        "rater": profile.rater,
        "ratings": profile.ratings,
        "compared": profile.deviation.of,
        "deviations": profile.deviation.count,
        "rate": profile.deviation.share,
        "ci95": profile.deviation.ci95,
        "tied": profile.tied,
        "too_few_others": profile.too_few_others,
        "kappa": profile.kappa.value,
        "kappa_ci95": profile.kappa.ci95,
        "kappa_undefined": profile.kappa.undefined,
        "overruled": _rate(profile.overruled),
        "gold_accuracy": _rate(profile.gold_accuracy),
        "leniency": profile.leniency and vars(profile.leniency),
        "seconds_per_item": profile.seconds,
        "flags": [vars(flag) for flag in profile.flags],
        "confusions": {name: [vars(c) for c in matrix.of(profile.code)] for name, matrix in matrices.items()},
        "missed": {label: _rate(rate) for label, rate in missed.items()},
        "trend": trend
        and {
            "kappas": list(map(_brief, trend.kappas)),
            "decline": trend.decline and vars(trend.decline),
            "joined": trend.joined,
        },
    }


def _raters(analysis: Analysis) -> Json:
    standing = analysis.standing
    few_labels = len(analysis.categories) <= _MOST_CONFUSED_LABELS
    too_long = analysis.is_group and len(analysis.rater_deviation) > _MOST_CONFUSED_RATERS_IN_GROUP
    matrices = confusion_matrices(standing) if analysis.rater_deviation and few_labels and not too_long else {}
    return {
        "rater_deviation": [_rater(profile, matrices) for profile in analysis.rater_deviation],
        "rater_pairs": [vars(pair) for pair in analysis.rater_pairs.listed(_MOST_RATER_PAIRS)],
        "rater_pair_count": len(analysis.rater_pairs.first),
        "models": [
            _rater(p, confusion_matrices(as_seen_by(standing, p.rater)) if few_labels else {}) for p in analysis.models
        ],
        "left_out": [{"rater": rater, "reason": reason} for rater, reason in standing.setup.left_out.items()],
    }


def _trend(analysis: Analysis) -> Json | None:
    trend, periods = analysis.trend, analysis.periods
    if trend is None or periods is None:
        return None
    team = zip(trend.periods, trend.team, strict=True)
    return {
        "by": periods.name,
        "periods": [{"name": name, **(_brief(found) or {})} for name, found in team],
        "decline": trend.decline and vars(trend.decline),
        "breaks": [{"version": version, "period": period} for version, period in analysis.version_breaks.items()],
    }


def _over_time(analysis: Analysis) -> Json:
    bridges = [
        vars(b) | {"before": _brief(b.before), "after": _brief(b.after), "majority_changed": _rate(b.majority_changed)}
        for b in analysis.bridges
    ]
    return {"trend": _trend(analysis), "versions": list(map(question_json, analysis.versions)), "bridges": bridges}


def question_json(analysis: Analysis) -> Json:
    headline, gate, gold, coverage = analysis.headline, analysis.gate, analysis.correctness, analysis.coverage
    return {
        "name": analysis.name,
        "scale": analysis.scale,
        "categories": analysis.categories,
        "items": analysis.items,
        "pairable_items": analysis.pairable_items,
        "raters": analysis.raters,
        "ratings": analysis.ratings,
        "conflicts": analysis.conflicts,
        "headline": headline and headline.name,
        "headline_weights": headline and headline.weights,
        "headline_reason": analysis.headline_reason,
        "band": headline and band(headline),
        "gate": gate and asdict(gate),
        "all_ratings": _coefficient(analysis.unchanged),
        "coefficients": list(map(_coefficient, analysis.coefficients)),
        "findings": [vars(finding) for finding in findings(analysis)],
        "label_ratings": dict(zip(analysis.categories, map(int, analysis.votes.category_uses), strict=True)),
        "confused_pairs": [vars(pair) for pair in analysis.label_pairs.listed(_MOST_LABEL_PAIRS)],
        **_raters(analysis),
        "coverage": vars(coverage) | {"rated_twice": _rate(coverage.rated_twice)},
        "gold": gold
        and {"items": gold.gold_items, "final_labels": _rate(gold.final_labels), "majority": _rate(gold.majority)},
        **_over_time(analysis),
        "groups": list(map(question_json, analysis.groups)),
    }


def summary_json(analysis: Analysis) -> Json:
    headline, gate = analysis.headline, analysis.gate
    return {
        "name": analysis.name,
        "headline": _coefficient(headline),
        "conflicts": analysis.conflicts,
        "gate": gate and gate.verdict,
    }


def notice_json(notice: Notice) -> Json:
    rows = [{"table": table, "row": row} for table, row in notice.places]
    return {
        "code": notice.code,
        "count": notice.count,
        "message": notice.message,
        "question": notice.question or None,
        "rows": rows,
    }
