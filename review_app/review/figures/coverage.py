"""What agreement does not tell: how many ratings the items have, and how many labels are right by gold."""

from dataclasses import dataclass

import numpy as np

from review_app.model.steps import Kind
from review_app.review.standing import Standing
from review_app.stats.raters import Rate


@dataclass(frozen=True)
class Coverage:
    ratings_per_item: dict[int, int]
    """How many items have each number of ratings."""
    rated_twice: Rate
    target: int
    below_target: int

    @classmethod
    def of(cls, standing: Standing) -> Coverage:
        votes, target = standing.votes, standing.setup.target_ratings
        counts = np.bincount(votes.tallies.total, votes.tally_items)
        per_item = {ratings: int(items) for ratings, items in enumerate(counts) if items}
        return cls(per_item, Rate(votes.pairable_items, int(counts.sum())), target, int(counts[:target].sum()))


@dataclass(frozen=True)
class Correctness:
    gold_items: int
    final_labels: Rate
    majority: Rate

    @classmethod
    def of(cls, standing: Standing) -> Correctness | None:
        if standing.gold is None:
            return None
        items = standing.items_in_view[standing.gold[0][standing.items_in_view] >= 0]
        final = standing.final_label(standing.status(items), items)
        majority = standing.outcome(Kind.MAJORITY)[standing.tally_of_item[items]]
        rates = (
            Rate(int(standing.is_gold(items, given).sum()), int((given >= 0).sum())) for given in (final, majority)
        )
        return cls(len(items), *rates)
