"""All the coefficients that apply to a set of votes, and which of them to lead with."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from review_app.model import progress
from review_app.model.i18n import _
from review_app.stats.alpha import alpha
from review_app.stats.character_alpha import character_alpha
from review_app.stats.coefficient import Coefficient
from review_app.stats.icc import intraclass_correlations
from review_app.stats.kappa import CHANCE, IDENTIFIED, category_kappas, kappa
from review_app.stats.mark_agreement import (
    category_f1s,
    label_votes,
    on_matched_boxes,
    pairwise_f1,
    positive_agreements,
)
from review_app.stats.pairs import RaterPairs
from review_app.stats.votes import Votes
from review_app.stats.weights import Unweighted, Weights, by_position

_MOST_VALUES_WITH_OWN_KAPPA = 30
_VERY_UNEVEN = 0.5
"""The standard deviation of ratings per item, as a share of their mean."""


class _OnMarks(NamedTuple):
    keys: tuple[str, ...]
    """The first leads."""
    reason: Callable[[], str]
    each_label: Callable[[Votes], list[Coefficient]]
    further: Callable[[Votes], list[Coefficient]] = lambda votes: []


def _on_each_of_a_set(votes: Votes) -> list[Coefficient]:
    given = label_votes(votes)
    return category_kappas(votes, given) + positive_agreements(votes, given)


_ON_MARKS = {
    "set": _OnMarks(
        (
            "krippendorff_alpha:masi",
            "krippendorff_alpha:jaccard",
            "krippendorff_alpha:nominal",
            "percent_agreement:unweighted",
            "fleiss_kappa:unweighted",
        ),
        lambda: _("Raters may choose several labels, so sets that overlap count as partly agreeing."),
        _on_each_of_a_set,
    ),
    "span": _OnMarks(
        ("pairwise_f1:exact", "pairwise_f1:overlap", "character_alpha:nominal"),
        lambda: _("Raters marked spans, so agreement is the share of them that another rater marked exactly alike."),
        category_f1s,
    ),
    "box": _OnMarks(
        ("pairwise_f1:iou_and_label", "pairwise_f1:iou"),
        lambda: _("Raters drew boxes, so agreement is the share of them that match another rater's, label included."),
        category_f1s,
        on_matched_boxes,
    ),
}


def weights_named(votes: Votes, weighting: str) -> Weights:
    if weighting == "custom":
        return votes.own_weights or Unweighted()
    return by_position(weighting, len(votes.labels))


def _identified_kappa(votes: Votes) -> str:
    return "cohen_kappa" if len(votes.compared_raters) <= 2 else "conger_kappa"


def coefficient(votes: Votes, key: str) -> Coefficient:
    """One of the `applicable` coefficients, by its `Coefficient.key`."""
    return _named(votes, _coefficient(votes.compact, *key.split(":")))


def title_of(votes: Votes, key: str) -> str:
    name, variant = key.split(":")
    return _named(votes, Coefficient(name, variant)).title


def _named(votes: Votes, found: Coefficient) -> Coefficient:
    is_all_or_nothing = votes.scale.name == "set" and found.weights in ("nominal", "unweighted")
    return replace(found, whole_sets=True) if is_all_or_nothing else found


def _coefficient(votes: Votes, name: str, variant: str) -> Coefficient:
    if name == "pairwise_f1":
        return pairwise_f1(votes, variant)
    if name == "character_alpha":
        return character_alpha(votes)
    if name == "krippendorff_alpha":
        return alpha(votes, variant, votes.own_weights if variant == "custom" else None)
    if name in IDENTIFIED:
        name = "fleiss_kappa" if votes.ballots.rater is None else _identified_kappa(votes)
    return kappa(name, votes, variant, weights_named(votes, variant))


def applicable(votes: Votes, with_own_weights: bool) -> list[str]:
    """The coefficients that have a standard error, and so can be the headline."""
    if marked := _ON_MARKS.get(votes.scale.name):
        has_cohen = not votes.scale.placed and len(votes.compared_raters) == 2
        return [*marked.keys, "cohen_kappa:unweighted"] if has_cohen else list(marked.keys)
    names = list(CHANCE)
    own = ("custom",) if with_own_weights else ()
    if votes.ballots.rater is not None:
        names.insert(2, _identified_kappa(votes))
    kappas = [f"{name}:{weighting}" for weighting in votes.scale.weightings + own for name in names]
    return kappas + [f"krippendorff_alpha:{level}" for level in votes.scale.alpha_levels + own]


def coefficients(votes: Votes, pairs: Callable[[], RaterPairs]) -> list[Coefficient]:
    votes = votes.compact
    found = _with_errors(votes)
    if marked := _ON_MARKS.get(votes.scale.name):
        return found + marked.further(votes) + on_each_label(votes)
    if len(votes.compared_raters) > 2:
        found.append(pairs().light_kappa())
    if votes.scale.numeric and len(votes.compared_raters) >= 2:
        found += intraclass_correlations(votes)
    return found + on_each_label(votes)


def _with_errors(votes: Votes) -> list[Coefficient]:
    found = []
    for key in applicable(votes, votes.own_weights is not None):
        progress.report(_("Computing agreement"))
        found.append(coefficient(votes, key))
    return found


def usual_coefficients(votes: Votes, headline: str) -> list[Coefficient]:
    """The few that most people look for."""
    if marked := _ON_MARKS.get(votes.scale.name):
        return _with_errors(votes) + marked.further(votes.compact)
    keys = ["percent_agreement:unweighted", "fleiss_kappa:unweighted"]
    if len(votes.compared_raters) == 2:
        keys.append("cohen_kappa:unweighted")
    keys += [headline, f"krippendorff_alpha:{votes.scale.name}", "gwet_ac:unweighted"]
    keys = sorted(dict.fromkeys(keys), key=lambda key: key.startswith(("kripp", "gwet")))
    return [coefficient(votes, key) for key in keys]


def on_each_label(votes: Votes) -> list[Coefficient]:
    if marked := _ON_MARKS.get(votes.scale.name):
        return marked.each_label(votes)
    return [] if votes.scale.numeric and len(votes.labels) > _MOST_VALUES_WITH_OWN_KAPPA else category_kappas(votes)


@dataclass(frozen=True)
class Headline:
    key: str
    reason: str


def headline_for(votes: Votes) -> Headline:
    """Chosen from the design and never from the result, so that nobody shops for the highest figure."""
    if marked := _ON_MARKS.get(votes.scale.name):
        return Headline(marked.keys[0], marked.reason())
    if len(votes.compared_raters) == 2:
        if votes.scale.ordered:
            return Headline("cohen_kappa:linear", _("Two raters share the items, and the labels have an order."))
        return Headline("cohen_kappa:unweighted", _("The same two raters share the items."))
    if votes.scale.ordered:
        reason = _("The labels have an order, so ratings that lie close count as partly agreeing.")
        return Headline(f"krippendorff_alpha:{votes.scale.name}", reason)
    if votes.pairable_items:
        mean = np.average(votes.tallies.total, weights=votes.pairable_tallies)
        variance = np.average((votes.tallies.total - mean) ** 2, weights=votes.pairable_tallies)
        if variance**0.5 > _VERY_UNEVEN * mean:
            return Headline("krippendorff_alpha:nominal", _("Some items have far more ratings than others."))
    return Headline("fleiss_kappa:unweighted", _("Several raters chose among labels that have no order."))
