"""Krippendorff's alpha (Krippendorff 2011), in the agreement form that gives its standard error (Gwet 2014)."""

from dataclasses import replace

import numpy as np

from review_app.model.arrays import Floats, ratio
from review_app.model.i18n import _
from review_app.stats.coefficient import Coefficient
from review_app.stats.kappa import Terms, chance_terms
from review_app.stats.set_weights import SetWeights
from review_app.stats.votes import Votes
from review_app.stats.weights import Quadratic, Ratio, Unweighted, Weights


def level_weights(level: str, votes: Votes, items: Floats) -> Weights:
    if level == "nominal":
        return Unweighted()
    if votes.marking:
        return SetWeights(votes.marking.table, level)
    if level == "ordinal":
        tallies = votes.tallies
        ratings = tallies.sum_by_label(items[..., tallies.tally] * tallies.count)
        return Quadratic(np.cumsum(ratings, axis=-1) - ratings / 2)
    return Ratio(votes.values) if level == "ratio" else Quadratic(votes.values)


def alpha_terms(votes: Votes, weights: Weights, items: Floats) -> Terms:
    """As Fleiss' terms, but every rating weighs the same rather than every item."""
    ratings = items * votes.tallies.total
    observed = np.nan_to_num(votes.tallies.agreement(weights))
    return Terms(observed, chance_terms("fleiss_kappa", votes, weights, ratings), ratings)


def small_sample_agreement(raw: Floats, ratings: Floats) -> Floats:
    return raw + ratio(1 - raw, ratings.sum(axis=-1))


def alpha(votes: Votes, level: str, weights: Weights | None = None) -> Coefficient:
    items = votes.pairable_tallies
    result = Coefficient("krippendorff_alpha", level, n=votes.pairable_items)
    if result.n == 0:
        return result.corrected(0, 0)
    if level == "ratio" and votes.values.min() < 0:
        return replace(result, undefined=_("A ratio scale cannot have negative values."))
    found = alpha_terms(votes, weights or level_weights(level, votes, items), items)
    raw, chance = float(found.mean(found.observed)), float(found.mean(found.chance))
    observed = float(small_sample_agreement(np.asarray(raw), found.items))
    result = result.corrected(observed, chance)
    if result.value is None:
        return result
    size = result.n * votes.tallies.total / found.items.sum()
    pull = 2 * (1 - raw) / (1 - chance) * size * (found.chance - chance)
    influence = size * found.observed - observed * (size - 1) - raw - pull
    return result.with_error(float(items @ influence**2))
