"""The pairwise kappas of the raters with most ratings, as a square table."""

from dataclasses import dataclass

import numpy as np

from review_app.model.arrays import Floats, largest
from review_app.review.figures.analysis import Analysis


@dataclass(frozen=True, eq=False)
class PairMatrix:
    raters: list[str]
    kappa: Floats
    shared: Floats
    is_part: bool


def pair_matrix(analysis: Analysis, most: int) -> PairMatrix:
    votes, pairs = analysis.votes, analysis.rater_pairs
    ratings, compared = votes.rater_ratings(votes.pairable_ballots), votes.compared_raters
    shown = compared[largest(ratings[compared], most)]
    place = np.full(len(votes.raters), len(shown))
    place[shown] = np.arange(len(shown))
    tables = []
    for values in pairs.figures:
        table = np.full((len(shown) + 1, len(shown) + 1), np.nan)
        table[place[pairs.first], place[pairs.second]] = table[place[pairs.second], place[pairs.first]] = values
        tables.append(table[:-1, :-1])
    return PairMatrix([votes.raters[g] for g in shown], tables[1], tables[0], len(shown) < len(compared))
