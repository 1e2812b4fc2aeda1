"""One number for each rater: how often they know the label rather than guess it.

The model is MACE (Hovy, Berg-Kirkpatrick, Vaswani and Hovy 2013), fitted by moments. Half of the guesses follow the
team's label shares and half land anywhere: shares alone would let one vote for a rare label outweigh two others.
"""

import numpy as np

from review_app.model import progress
from review_app.model.arrays import Floats
from review_app.model.i18n import _
from review_app.stats.consensus_cases import Candidates, Cases, normalized

_ROUNDS = 4
_USUAL_SKILL = 0.7
_TEAM_PRIOR_RATINGS = 4.0
_RATER_PRIOR_RATINGS = 10.0
_SKILL_LIMITS = (0.02, 0.995)
IMPOSSIBLE = 1e-30


def skill_scores(cases: Cases, candidates: Candidates) -> Floats:
    """Log posteriors up to a constant, slots by cases, with a last slot for all other labels."""
    shares = np.append(cases.label_shares, [IMPOSSIBLE])[candidates.label]
    prior = np.log(np.vstack([shares, np.maximum(1 - shares.sum(axis=0), IMPOSSIBLE)]))
    cell = candidates.of_rating * len(cases) + cases.case
    chance = cases.label_shares[cases.value]
    guess = (chance + 1 / cases.label_count) / 2
    known = np.arange(len(cases))[cases.known]

    def scores_at(skill: Floats | float) -> Floats:
        support = np.bincount(cell, np.log1p(skill / ((1 - skill) * guess)), prior.size).reshape(prior.shape)
        support[-1] = 0
        return np.asarray(support + prior)

    # A lone rating agrees with itself, which says nothing about its rater.
    telling = cases.ratings > 1
    telling[known] = True
    own = telling[cases.case] & (candidates.of_rating < len(shares))
    weight = (cases.weight * telling)[cases.case]
    room = np.bincount(cases.rater, weight * (1 - chance), cases.rater_count)
    others_room = np.maximum(room[cases.rater] - telling[cases.case] * (1 - chance), 0) + _RATER_PRIOR_RATINGS
    scores = scores_at(_skill_from_agreement(cases, np.bincount(cell, minlength=prior.size)[cell] * own))
    for _round in range(_ROUNDS):
        progress.report(_("Weighing the raters"))
        posterior = normalized(scores)
        posterior[:, known] = 0
        posterior[candidates.of_truth, known] = 1
        beyond_chance = posterior.ravel()[cell] * own - chance
        gained = np.bincount(cases.rater, weight * beyond_chance, cases.rater_count)
        team = (gained.sum() + _TEAM_PRIOR_RATINGS * _USUAL_SKILL) / (room.sum() + _TEAM_PRIOR_RATINGS)
        # Each rating is weighed by its rater's other ratings, so that it cannot vouch for itself.
        others = (gained + _RATER_PRIOR_RATINGS * team)[cases.rater] - telling[cases.case] * beyond_chance
        scores = scores_at(np.clip(others / others_room, *_SKILL_LIMITS))
    if candidates.centrality is not None:
        scores[:-1] += candidates.centrality
    return scores


def _skill_from_agreement(cases: Cases, same_votes: Floats) -> float:
    """Two raters agree beyond chance when both know, so the team's skill is the root of its kappa."""
    others = cases.ratings[cases.case] - 1
    weight = cases.weight[cases.case] * (others > 0)
    chance = cases.label_shares[cases.value]
    gained = weight @ (np.maximum(same_votes - 1, 0) / np.maximum(others, 1) - chance)
    kappa = (gained + _TEAM_PRIOR_RATINGS * _USUAL_SKILL**2) / (weight @ (1 - chance) + _TEAM_PRIOR_RATINGS)
    return float(np.clip(np.sqrt(max(kappa, 0)), *_SKILL_LIMITS))
