"""What the figures mean for the lead, in plain words, most important first."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from review_app.model.arrays import Floats
from review_app.model.i18n import _, listed, ngettext, sentences
from review_app.review.figures.analysis import Analysis
from review_app.review.figures.rater_profiles import RISK
from review_app.stats.agreement import coefficient
from review_app.stats.kappa import label_shares

_LEAST_ITEMS = 30
_LEAST_OUTSIDE_LARGEST = 10
_MOST_NAMED_RATERS = 3


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    next_step: str
    labels: tuple[str, ...] = ()
    raters: tuple[str, ...] = ()
    would_be: float | None = None
    """The headline with the labels merged, or without the raters."""


def findings(analysis: Analysis) -> list[Finding]:
    if not analysis.pairable_items:
        return [
            Finding(
                "no_overlap",
                _("No item has two or more ratings, so agreement cannot be measured."),
                _("Have some of the items rated by a second person."),
            )
        ]
    shares = label_shares(analysis.votes.tallies, analysis.votes.pairable_tallies)
    if np.count_nonzero(shares) == 1:
        label = _commonest(analysis, shares)
        message = _("Every compared rating is “{label}”. Agreement is 100%, but kappa cannot tell it from chance.")
        return [
            Finding("no_variation", message.format(label=label), _("Add items that should get other labels."), (label,))
        ]
    causes = [*_raters(analysis), *_confused_pair(analysis)]
    # Whichever would raise agreement most comes first.
    causes.sort(key=lambda cause: math.inf if cause.would_be is None else -cause.would_be)
    return [*_too_few(analysis), *_decline(analysis), *causes, *_dominant_label(analysis), *_rare_labels(analysis)]


def _commonest(analysis: Analysis, shares: Floats) -> str:
    return analysis.votes.scale.shown(analysis.votes.labels[int(shares.argmax())])


def _what_if(
    analysis: Analysis, merges: tuple[tuple[str, str], ...] = (), without: tuple[str, ...] = ()
) -> float | None:
    standing = analysis.standing
    view = replace(standing.view, merges=standing.view.merges + merges, without=standing.view.without + without)
    votes = replace(standing, view=view).votes
    return None if analysis.headline is None else coefficient(votes, standing.settings.headline).value


def _instead(analysis: Analysis, pattern: str, value: float | None) -> str:
    if value is None:
        return ""
    now = analysis.pooled
    new, old = now.shown(value, 2), now.shown(now.value, 2)
    if new == old:
        return _("This hardly affects the overall figure.")
    return pattern.format(name=now.title, new=new, old=old)


def _too_few(analysis: Analysis) -> Iterator[Finding]:
    votes, n = analysis.votes, analysis.pairable_items
    shares = label_shares(votes.tallies, votes.pairable_tallies)
    if n < _LEAST_ITEMS:
        message = ngettext(
            "Too few items to tell: only {n:,} has two or more ratings.",
            "Too few items to tell: only {n:,} have two or more ratings.",
            n,
        )
        yield Finding(
            "too_few_items", message.format(n=n), _("Have at least 30 items, better 100, rated by two or more people.")
        )
    elif (outside := round(n * (1 - shares.max()))) < _LEAST_OUTSIDE_LARGEST:
        label = _commonest(analysis, shares)
        message = _(
            "Too few items to tell: nearly all are “{label}” and only about {n:,} something else, so agreement "
            "is less certain than its interval suggests."
        )
        yield Finding(
            "too_few_items", message.format(n=outside, label=label), _("Add items of the rarer labels."), (label,)
        )


def _raters(analysis: Analysis) -> Iterator[Finding]:
    flagged = [profile for profile in analysis.rater_deviation if profile.flags]
    step = _("Look at their items and talk to them before leaving anyone out.")
    together = len(flagged) > _MOST_NAMED_RATERS
    for profiles in [flagged] if together else [[profile] for profile in flagged]:
        names = tuple(profile.rater for profile in profiles)
        quoted = listed([f"“{name}”" for name in names], 4)
        if together:
            message = _("{n:,} raters stand out from the team: {names}.").format(n=len(names), names=quoted)
        else:
            message = sentences(_("Rater {name} stands out from the team.").format(name=quoted), profiles[0].evidence)
        value = _what_if(analysis, without=names)
        message = sentences(
            message, _instead(analysis, _("Without them, {name} would be {new} instead of {old}."), value)
        )
        yield Finding("rater_stands_out", message, step, raters=names, would_be=value)


def _decline(analysis: Analysis) -> Iterator[Finding]:
    if analysis.trend and analysis.periods and (decline := analysis.trend.decline):
        message = _(
            "Agreement fell from {before:z.2f} to {after:z.2f}, beginning with {column} {since}. That is more "
            "than noise."
        )
        step = _("Check what changed then: the items, the guideline or the team.")
        yield Finding("decline", message.format(column=analysis.periods.title, **vars(decline)), step)


def _confused_pair(analysis: Analysis) -> Iterator[Finding]:
    pair = analysis.label_pairs.standing_out(RISK)
    if pair and {pair.first, pair.second} <= set(analysis.categories):
        value = _what_if(analysis, merges=((pair.second, pair.first),))
        message = _(
            "The labels “{first}” and “{second}” are often confused: they cause {share:.0%} of all disagreement."
        )
        message = message.format(**vars(pair))
        message = sentences(
            message, _instead(analysis, _("If they were one label, {name} would be {new} instead of {old}."), value)
        )
        step = _("Add a rule that tells them apart to the guideline, or merge them.")
        yield Finding("confused_pair", message, step, (pair.first, pair.second), would_be=value)


def _dominant_label(analysis: Analysis) -> Iterator[Finding]:
    if (votes := analysis.votes.compact).marking:
        return
    kappa = coefficient(
        votes, "cohen_kappa:unweighted" if len(votes.compared_raters) == 2 else "fleiss_kappa:unweighted"
    )
    shares = label_shares(votes.tallies, votes.pairable_tallies)
    low = kappa.value is not None and kappa.value < analysis.standing.setup.gate[1]
    if low and shares.max() >= 0.8 and (kappa.observed or 0) >= 0.8:
        label = _commonest(analysis, shares)
        message = _(
            "The label “{label}” makes up {share:.0%} of the ratings, so kappa is low ({kappa:z.2f}) although "
            "raters agree "
            "{observed:.0%} of the time."
        )
        step = _("Judge by the kappa of the rarer labels and by Gwet's AC1, and add items of those labels.")
        yield Finding(
            "dominant_label",
            message.format(label=label, share=shares.max(), kappa=kappa.value, observed=kappa.observed),
            step,
            (label,),
        )


def _rare_labels(analysis: Analysis) -> Iterator[Finding]:
    uses, q = analysis.votes.category_uses, len(analysis.categories)
    rare = tuple(analysis.categories[k] for k in np.flatnonzero(uses < uses.sum() * min(0.01, 0.05 / q)))
    if rare and not analysis.votes.scale.numeric and uses.sum() >= 20 * q:
        pattern = ngettext(
            "The label {labels} is almost never used.", "The labels {labels} are almost never used.", len(rare)
        )
        message = pattern.format(labels=listed([f"“{label}”" for label in rare], 5))
        yield Finding(
            "rare_label",
            message,
            _("Check for typos, and whether the guideline explains when each label applies."),
            rare,
        )
