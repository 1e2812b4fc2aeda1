"""Signs of careless work, each with its evidence. They are reasons to look, and nobody is dropped for them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from review_app.model.arrays import Floats
from review_app.model.i18n import _, sentences
from review_app.stats.coefficient import Coefficient
from review_app.stats.habits import Favourite, favourites
from review_app.stats.intervals import TINY, excess
from review_app.stats.kappa import label_shares
from review_app.stats.quantiles import normal_quantile
from review_app.stats.raters import RaterFigures
from review_app.stats.votes import Votes

LEAST_RATINGS = 20
_MARGIN = 0.1
"""How far below the team's kappa it takes to matter."""
_FAST = 0.25
_PLAUSIBLE_SECONDS = 60
"""Platforms also count the time that a task lies open, so the typical pace can be an hour."""
_NEARLY_ALWAYS = 0.9


@dataclass(frozen=True)
class Flag:
    code: str
    evidence: str


def least_items(votes: Votes) -> float:
    """How many items a kappa's standard error needs: where one label dominates, enough for ten of the others."""
    shares = label_shares(votes.tallies, votes.pairable_tallies)
    return LEAST_RATINGS / max(1 - float(shares @ shares), TINY)


def flags(votes: Votes, figures: Sequence[RaterFigures], seconds: Floats, risk: float) -> dict[int, list[Flag]]:
    """`risk` is the chance of flagging anyone in a sound team, however large."""
    judged = [f for f in figures if f.kappa.n >= LEAST_RATINGS]
    z = normal_quantile(risk / max(len(judged), 1))
    kappas = [f.kappa.value for f in judged if f.kappa.value is not None]
    team = float(np.median(kappas)) if len(kappas) >= 3 else None
    paces = np.sort(seconds[[f.code for f in figures]])
    paces = paces[~np.isnan(paces)]
    usual = float(paces[len(paces) // 2]) if len(paces) > 1 else 0.0
    found, favourite, least = {}, favourites(votes), least_items(votes)
    for f in judged:
        signs = [
            _low_kappa(f.kappa, team, z, least),
            _one_label(favourite[f.code], z),
            _too_fast(float(seconds[f.code]), usual),
        ]
        if any(signs):
            found[f.code] = [sign for sign in signs if sign]
    return found


def _clearly_below(kappa: Coefficient, team: float, z: float, least: float) -> bool:
    if kappa.value is None or kappa.observed is None or kappa.chance is None:
        return False
    se = max(kappa.se or 0, 0.5 / kappa.n**0.5)
    if kappa.value + max(z * se, _MARGIN) >= team:
        return False
    if kappa.weights != "unweighted":
        return kappa.n >= least
    # The standard error is far too small where a label is rare, so the count of disagreements must tell as well.
    return excess(1 - kappa.observed, (1 - team) * (1 - kappa.chance), kappa.n) > z


def _low_kappa(kappa: Coefficient, team: float | None, z: float, least: float) -> Flag | None:
    if team is None or kappa.value is None or not _clearly_below(kappa, team, z, least):
        return None
    figure = _("Their kappa is {kappa:z.2f} on {n:,} items, where the typical rater has {team:.2f}.")
    evidence = figure.format(kappa=kappa.value, n=kappa.n, team=team)
    if kappa.value < min(2 / kappa.n**0.5, _MARGIN):
        return Flag("chance_level", sentences(_("They agree with the others no more than guessing would."), evidence))
    return Flag("low_kappa", evidence)


def _one_label(favourite: Favourite, z: float) -> Flag | None:
    share, others = favourite.own.share or 0, favourite.others_share
    # Using the remaining labels a little less than the others do is a matter of taste.
    tolerated = 1 - 0.7 * (1 - others)
    if share < _NEARLY_ALWAYS or excess(share, tolerated, favourite.own.of) <= z:
        return None
    text = _(
        "They chose “{label}” for {share:.0%} of {n:,} items; on the same items the others chose it for {others:.0%}."
    )
    return Flag("one_label", text.format(label=favourite.label, share=share, n=favourite.own.of, others=others))


def _too_fast(seconds: float, usual: float) -> Flag | None:
    if not seconds < min(_FAST * usual, _PLAUSIBLE_SECONDS):
        return None
    text = _("They take {seconds:.1f} s for an item, where the typical rater takes {usual:.1f} s.")
    return Flag("too_fast", text.format(seconds=seconds, usual=usual))
