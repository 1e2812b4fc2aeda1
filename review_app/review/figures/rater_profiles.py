"""All that is known about each rater, and about each model beside them."""

from dataclasses import dataclass, replace

from review_app.model.i18n import _, sentences
from review_app.review.standing import Standing
from review_app.stats.habits import Leniency, leniencies, seconds_per_item
from review_app.stats.raters import (
    Confusions,
    Rate,
    RaterFigures,
    confusions_with,
    confusions_with_others,
    miss_rates,
    rater_figures,
)
from review_app.stats.suspects import Flag, flags
from review_app.stats.trends import RaterTrend, Trend

RISK = 0.005
"""The chance that one kind of finding is raised on sound data. All kinds together stay well under 5%."""


@dataclass(frozen=True)
class RaterProfile(RaterFigures):
    is_model: bool
    gold_accuracy: Rate | None
    leniency: Leniency | None
    seconds: float | None
    flags: tuple[Flag, ...]
    trend: RaterTrend | None

    @property
    def evidence(self) -> str:
        return sentences(*(flag.evidence for flag in self.flags))


def rater_profiles(standing: Standing, trend: Trend | None = None, period_name: str = "") -> list[RaterProfile]:
    votes = standing.votes
    if not (figures := rater_figures(votes, standing.judged_label(), standing.labels)):
        return []
    seconds = seconds_per_item(standing.question.ratings, standing.selected, len(votes.raters))
    signs, lenient = flags(votes, figures, seconds, RISK), leniencies(votes)
    gold = miss_rates(votes, *standing.gold) if standing.gold else None
    profiles = []
    for f in figures:
        own_trend = trend.raters.get(f.rater) if trend else None
        profiles.append(
            RaterProfile(
                **vars(f),
                is_model=f.rater in standing.models,
                gold_accuracy=gold[f.code].inverse if gold else None,
                leniency=lenient.get(f.code),
                seconds=float(seconds[f.code]) if seconds[f.code] >= 0 else None,
                flags=(*signs.get(f.code, ()), *_declining(own_trend, period_name)),
                trend=own_trend,
            )
        )
    return profiles


def _declining(trend: RaterTrend | None, period_name: str) -> list[Flag]:
    if trend is None or trend.decline is None:
        return []
    text = _("Their kappa fell from {before:z.2f} to {after:z.2f}, beginning with {column} {since}.")
    return [Flag("decline", text.format(column=period_name, **vars(trend.decline)))]


def as_seen_by(standing: Standing, rater: str) -> Standing:
    """The votes in which a rater or model is compared: the people's, and the model's own if it is one."""
    return replace(standing, guest=rater) if rater in standing.models else standing


def model_profiles(standing: Standing) -> list[RaterProfile]:
    return [
        replace(profile, flags=())
        for model in standing.models
        for profile in rater_profiles(as_seen_by(standing, model))
        if profile.rater == model
    ]


def confusion_matrices(standing: Standing) -> dict[str, Confusions]:
    """Against `others`, the `lead` and, where there is any, `gold`."""
    votes = standing.votes
    found = {
        "others": confusions_with_others(votes),
        "lead": confusions_with(votes, standing.judged_label(), standing.labels),
    }
    return found | ({"gold": confusions_with(votes, *standing.gold)} if standing.gold else {})
