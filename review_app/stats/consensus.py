"""A suggested label for each item, and how likely any label is to be wrong."""

from dataclasses import dataclass

import numpy as np

from review_app.model import progress
from review_app.model.arrays import Flags, Floats, Ints
from review_app.model.i18n import _
from review_app.stats.consensus_blend import blended, softened
from review_app.stats.consensus_cases import Candidates, Cases, normalized, slots_of
from review_app.stats.consensus_habits import habit_scores
from review_app.stats.consensus_skill import IMPOSSIBLE, skill_scores
from review_app.stats.votes import Votes

_TRUST_IN_HABITS = 0.75
_TRUST_IN_SKILL = 0.25
_UNOFFERED_ODDS = 0.1
"""Of a label that no rater could choose against the least likely one that they could, once one has been true."""


@dataclass(frozen=True, eq=False)
class Consensus:
    label: Ints
    """For each item: its known label, or else the likeliest; -1 with neither a rating nor a known label."""
    probability: Floats
    """That `label` is right: 1 where it is known, NaN where it is -1."""
    _known: Ints
    _ballot: Ints
    _candidates: Ints
    _chances: Floats
    """Slots by ballots. The last slot holds the chance of any one label that is not a candidate."""

    def doubt(self, current_labels: Ints, items: Ints | Flags | None = None) -> Floats:
        """The probability that each current label is wrong; the labels run parallel to `items` (None for all).

        No label (-1) is judged as if the suggestion were taken. An item without a suggestion gives NaN.
        """
        chosen = slice(None) if items is None else items
        suggested, known, ballot = self.label[chosen], self._known[chosen], self._ballot[chosen]
        if len(current_labels) != len(suggested):
            raise ValueError("there must be one current label for each of the items")
        doubt = 1 - self.probability[chosen]
        other = np.flatnonzero((current_labels != suggested) & (current_labels >= 0) & (suggested >= 0))
        slot = slots_of(self._candidates, ballot[other], current_labels[other])
        doubt[other] = np.where(known[other] >= 0, 1, 1 - self._chances[slot, ballot[other]])
        return np.asarray(doubt)


def fit(votes: Votes, known: Ints) -> Consensus:
    """`known` holds each item's true label or -1. All items count, whatever `votes.selected` says."""
    ballots = votes.ballots
    if len(known) != len(ballots.of_item):
        raise ValueError("there must be one known label, or -1, for each item")
    progress.report(_("Weighing the raters"))
    if len(ballots.value):
        candidates, chances = (table[:, : ballots.size] for table in _weighed(votes, Cases.of(votes, known)))
    else:
        candidates, chances = np.full((1, ballots.size), -1), np.zeros((2, ballots.size))
    best, rated = (chances[:-1].argmax(axis=0), np.arange(ballots.size)), np.diff(ballots.bounds) > 0
    label = np.where(rated, candidates[best], -1)[ballots.of_item]
    probability = np.where(rated, chances[best], np.nan)[ballots.of_item]
    settled = np.flatnonzero(known >= 0)
    label[settled], probability[settled] = known[settled], 1
    return Consensus(label, probability, known.copy(), ballots.of_item, candidates, chances)


def _weighed(votes: Votes, cases: Cases) -> tuple[Ints, Floats]:
    if cases.label_count > 1 and cases.weighs_every_label:
        return _weighed_in_full(cases)
    return _weighed_by_skill(cases, Candidates.most_voted(votes, cases))


def _weighed_in_full(cases: Cases) -> tuple[Ints, Floats]:
    candidates = Candidates.every_label(cases)
    skill = skill_scores(cases, candidates)[:-1]
    models = [softened(scores, cases.ratings) for scores in (habit_scores(cases, normalized(skill)), skill)]
    models = [np.vstack([scores, scores.min(axis=0)]) for scores in models]
    base: Floats = np.zeros((cases.label_count + 1, 1))
    base[-1] = np.log(_UNOFFERED_ODDS if cases.label_count in cases.truth else IMPOSSIBLE)
    base = np.broadcast_to(base, models[0].shape)
    trust = [_TRUST_IN_HABITS, _TRUST_IN_SKILL]
    return candidates.label, blended(cases, models, trust, base, candidates.of_truth, np.arange(len(base)))


def _weighed_by_skill(cases: Cases, candidates: Candidates) -> tuple[Ints, Floats]:
    scores, filled = skill_scores(cases, candidates), candidates.label >= 0
    others = cases.label_count - filled.sum(axis=0)
    base = np.log(IMPOSSIBLE) * ~np.vstack([filled, others > 0])
    if cases.label_count in cases.truth:
        base[-1, others == 0] = np.log(_UNOFFERED_ODDS)
    # Slots that hold nothing are ruled out by `base`, and must not sway the trust in the scores.
    scores = np.where(base < 0, np.where(base < 0, np.inf, scores).min(axis=0), scores)
    scores[:, cases.ratings == 0] = 0
    chances = blended(
        cases, [softened(scores, cases.ratings)], [1.0], base, candidates.of_truth, np.array([len(filled)])
    )
    chances[-1] /= np.maximum(others, 1)
    return candidates.label, chances
