"""The consensus model's suggestions for a question, learnt from gold and from the lead's own decisions."""

from functools import lru_cache

import numpy as np

from review_app.model.arrays import Floats, Ints
from review_app.model.errors import ReviewError
from review_app.model.i18n import _
from review_app.model.steps import Status
from review_app.review.counted import Counted
from review_app.review.standing import Standing
from review_app.stats.consensus import Consensus, fit
from review_app.stats.consensus_rounding import remaining_range


def known_labels(standing: Standing) -> Ints:
    """Decisions on many items at once teach nothing about any one of them."""
    single = np.array([*(not ruling.bulk for _step, ruling in standing.ledger.entries), False])
    known = np.where(single[standing.ledger.entry], standing.judged_label(), -1)
    if standing.gold is not None:
        gold = standing.gold[0]
        known = np.where((known < 0) & (gold < len(standing.votes.labels)), gold, known)
    return known.astype(np.int32)


@lru_cache(maxsize=2)
def _fitted(counted: Counted, known: bytes) -> Consensus:
    return fit(counted.votes, np.frombuffer(known, dtype=np.int32))


def suggestions(standing: Standing) -> Consensus:
    """Its labels are positions in `Standing.labels`."""
    if standing.question.scale.notation:
        message = _("“{name}” has sets, spans or boxes. Suggestions and doubt need one label for an item.")
        raise ReviewError(message.format(name=standing.question.name))
    return _fitted(standing.counted, known_labels(standing).tobytes())


def doubt(standing: Standing, items: Ints) -> Floats:
    """The probability that each item's label is wrong or, where it has none yet, that the suggestion is."""
    return suggestions(standing).doubt(standing.final_label(standing.status(items), items), items)


def wrong_labels_left(standing: Standing) -> tuple[int, int]:
    """A range, if the open items took their suggestions."""
    model = suggestions(standing)
    counted = (known_labels(standing) < 0) & (model.label >= 0) & (standing.status() != Status.EXCLUDED)
    items = np.flatnonzero(counted if standing.selected is None else counted & standing.selected)
    return remaining_range(float(doubt(standing, items).sum()), len(items))
