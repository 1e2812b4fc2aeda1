"""The items behind each figure."""

from collections.abc import Sequence

import numpy as np

from review_app.model.arrays import Flags, Ints
from review_app.model.i18n import _, listed
from review_app.review.figures.differing import differing_ratings
from review_app.review.figures.grouping import Grouping
from review_app.review.figures.rater_profiles import as_seen_by
from review_app.review.items.queue import Focus
from review_app.review.standing import Standing
from review_app.stats.unfolded import one_by_one, unfolded


def _of_tallies(standing: Standing, description: str, tallies: Flags) -> Focus:
    return Focus(description, tallies[standing.tally_of_item])


def with_labels(standing: Standing, *labels: str) -> Focus:
    """With marks, several labels must have been given to the same thing."""
    names = _(" and ").join(f"“{label}”" for label in dict.fromkeys(labels))
    description = _("votes for {labels}").format(labels=names)
    if len(labels) == 1:
        return Focus(description, with_any_label(standing, labels).items)
    plain = unfolded(standing.counted.votes)
    each = np.logical_and.reduce([plain.votes.tallies.containing(plain.votes.having([label])) for label in labels])
    return Focus(description, plain.items_with(each[plain.votes.ballots.tally_of_item]))


def with_any_label(standing: Standing, labels: Sequence[str]) -> Focus:
    description = _("votes for {labels}").format(labels=listed(list(labels), 3))
    return _of_tallies(standing, description, standing.tallies.containing(standing.counted.votes.having(set(labels))))


def with_values(standing: Standing, low: float, high: float) -> Focus:
    places = standing.question.scale.places(standing.votes.labels)
    codes = np.flatnonzero((places >= low) & (places <= high))
    return _of_tallies(
        standing, _("votes from {low:g} to {high:g}").format(low=low, high=high), standing.tallies.containing(codes)
    )


def agreement_text(low: float, high: float) -> str:
    return f"Pᵢ {low:.2f}" if low == high else _("Pᵢ {low:.2f} to {high:.2f}").format(low=low, high=high)


def with_agreement(standing: Standing, low: float, high: float) -> Focus:
    return _of_tallies(standing, agreement_text(low, high), (standing.priority >= low) & (standing.priority <= high))


def everything(standing: Standing) -> Focus:
    return Focus(_("the whole batch"), np.ones(standing.question.item_count, dtype=bool))


def with_ratings(standing: Standing, low: int, high: int) -> Focus:
    span = str(low) if low == high else _("{low} to {high}").format(low=low, high=high)
    total = standing.tallies.total
    return _of_tallies(standing, _("{n} ratings").format(n=span), (total >= low) & (total <= high))


def in_group(grouping: Grouping, value: str) -> Focus:
    return Focus(f"{grouping.name} = {value or _('(blank)')}", grouping.of_item == grouping.values.index(value))


def against_gold(standing: Standing) -> Focus:
    assert standing.gold is not None
    final = standing.final_label(standing.status())
    wrong = (standing.gold[0] >= 0) & (final >= 0) & ~standing.is_gold(np.arange(len(final)), final)
    return Focus(_("final label differs from gold"), wrong)


def differing(standing: Standing, *raters: str) -> Focus:
    items = np.zeros(standing.question.item_count, dtype=bool)
    items[differing_ratings(as_seen_by(standing, raters[0]), raters)[0]] = True
    return Focus(_("where {raters} differed").format(raters=listed(raters, 3)), items)


def _answers_by(standing: Standing, rater: str) -> Ints:
    ballots = standing.votes.ballots
    return ballots.given_by(standing.votes.raters.index(rater), ballots.value)


def confused(standing: Standing, rater: str, said: str, other: str, against: str) -> Focus:
    """One cell of a rater's confusion matrix against the `others`, the `lead` or `gold`."""
    seen = as_seen_by(standing, rater)
    description = _("{rater} chose “{said}” for “{other}”").format(rater=rater, said=said, other=other)
    if against == "others":
        plain = unfolded(seen.counted.votes)
        ballots, labels = plain.votes.ballots, plain.votes.labels
        meant = _named(labels, ballots.value, said) & _named(labels, ballots.tallies.others_choice[ballots.cell], other)
        return Focus(
            description, plain.items_with(ballots.items_with(meant & (ballots.rater == seen.votes.raters.index(rater))))
        )
    reference, answers = seen.gold if against == "gold" and seen.gold else (seen.judged_label(), seen.labels)
    own = _answers_by(seen, rater)
    items = np.flatnonzero((own >= 0) & (reference >= 0))
    pair, own, right, names = one_by_one(seen.votes, answers, own[items], reference[items])
    return of_items(standing, description, items[pair][_named(names, own, said) & _named(names, right, other)])


def _named(names: Sequence[str], codes: Ints, name: str) -> Flags:
    return np.asarray(codes == (names.index(name) if name in names else -2))


def shared_by(standing: Standing, first: str, second: str) -> Focus:
    one, other = (_answers_by(standing, rater) for rater in (first, second))
    items = np.flatnonzero((one >= 0) & (other >= 0))
    differing = items[~standing.votes.same(standing.votes.labels, one[items], other[items])]
    return of_items(standing, _("{first} and {second} differ").format(first=first, second=second), differing)


def of_items(standing: Standing, description: str, items: Ints) -> Focus:
    chosen = np.zeros(standing.question.item_count, dtype=bool)
    chosen[items[items >= 0]] = True
    return Focus(description, chosen)
