"""What a vote, a re-vote or the suggestions would settle. A tie stays open and no decision is overwritten."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from review_app.model.arrays import Flags, Ints, factorize, members, paired
from review_app.model.errors import ReviewError
from review_app.model.i18n import _
from review_app.model.steps import UNSETTLED, Kind, Ruling, Status
from review_app.review.ledger import CODES, rulings_by_label
from review_app.review.standing import Standing, among
from review_app.review.suggestions import suggestions
from review_app.stats.spots import Spots

BULK_KINDS = (Kind.MAJORITY, Kind.PLURALITY, Kind.MEDIAN, Kind.REVOTE, Kind.SUGGESTED)
LIKELY = 0.9


@dataclass(frozen=True, eq=False)
class VotePlan:
    kind: Kind
    note: str
    items: Ints
    labels: Ints
    """The label that each item gets, as a position in `names`."""
    names: Sequence[str]
    outvoted: list[tuple[str, int]]
    """Labels, and the number of items on which each loses."""
    ties: int
    no_majority: int
    """One label leads, but not by enough."""
    flagged: int
    """Skipped for a vote for an always-review label."""
    revoted: int
    """Skipped because their second round does not bear the first out."""
    discussing: int
    decided: int
    by_mark: bool

    def rulings(self, standing: Standing) -> list[Ruling]:
        template = Ruling(standing.question.id, self.kind.value, None, self.note, b"", bulk=True)
        return rulings_by_label(standing.dataset.items, template, self.items, self.labels, self.names)


def _revotes(standing: Standing, item: int, without: Collection[str] = ()) -> list[str]:
    ballots = standing.ledger.second_round(item)
    return [standing.counted.current_answer(r.label or "") for rater, r in ballots.items() if rater not in without]


def _majority_of(standing: Standing, answers: Sequence[str]) -> tuple[str | None, bool]:
    """And whether they tie."""
    if marking := standing.votes.marking:
        found = Spots.of_answers(standing.question.scale, answers, marking.least_iou)
        merged = found.merged(found.votes.majority)
        return merged.answers[0] if merged.answer[0] >= 0 else None, bool(merged.tied[0])
    (first, most), *others = Counter(answers).most_common(2)
    return first if 2 * most > len(answers) else None, any(count == most for _answer, count in others)


def _outvoted(standing: Standing, kind: Kind, tally: Ints, winner: Ints) -> list[tuple[str, int]]:
    votes = standing.counted.votes
    tallies, q = votes.tallies, len(standing.labels)
    if votes.marking and kind is not Kind.REVOTE:
        spots, q = votes.spots, max(len(votes.categories), 1)
        label, won = votes.marking.table.label[spots.mark], standing.merged(kind).winner[spots.spot]
        keys = factorize(paired(spots.tally[spots.spot], label, q)[spots.vote != won])[0]
        losses = np.bincount(keys % q, np.bincount(tally, minlength=tallies.size)[keys // q])
    elif votes.marking:
        return []
    else:
        pairs, codes = factorize(paired(tally, winner, q))
        owner, cell = members(tallies.bounds, pairs // q)
        lost = np.bincount(codes, minlength=len(pairs))[owner] * (tallies.label[cell] != pairs[owner] % q)
        losses = np.bincount(tallies.label[cell], lost)
    return [(votes.categories[k], int(losses[k])) for k in np.argsort(-losses, kind="stable") if losses[k]]


def _second_round(standing: Standing, items: Ints) -> tuple[Ints, Flags]:
    """The label with more than half of an item's re-votes, of which there must be two; and whether they tie."""
    winners, tied = np.full(standing.question.item_count, -1), np.zeros(standing.question.item_count, dtype=bool)
    for item in standing.ledger.remarked(Kind.BALLOT).tolist():
        if len(answers := _revotes(standing, item, standing.uncounted_raters)) > 1:
            winner, tied[item] = _majority_of(standing, answers)
            winners[item] = -1 if winner is None else standing.book.code(winner)
    return winners[items], tied[items]


def outcome(standing: Standing, kind: Kind, items: Ints, least_probability: float = 0) -> tuple[Ints, Flags]:
    """The label that each item would get or -1, and whether a tie is why."""
    if kind is Kind.REVOTE:
        return _second_round(standing, items)
    if kind is Kind.SUGGESTED:
        model = suggestions(standing)
        likely = model.probability[items] >= least_probability
        return np.where(likely, model.label[items], -1), np.zeros(len(items), dtype=bool)
    if kind is Kind.MEDIAN and not standing.question.scale.ordered:
        message = _("The labels of “{name}” have no order, so they have no median.")
        raise ReviewError(message.format(name=standing.question.name))
    tally = standing.tally_of_item[items]
    tied = standing.merged(kind).tied if standing.question.scale.notation else standing.tied
    return standing.outcome(kind)[tally], tied[tally] | (kind is Kind.MEDIAN)


def plan_vote(
    standing: Standing,
    kind: Kind = Kind.MAJORITY,
    items: Ints | None = None,
    parked: bool = False,
    least_probability: float = LIKELY,
) -> VotePlan:
    """For the given items or all. Items under discussion are taken by a re-vote, or where `parked` says so."""
    items = np.arange(standing.question.item_count) if items is None else items
    if kind is Kind.REVOTE:
        items, parked = items[np.isin(items, standing.ledger.remarked(Kind.BALLOT))], True
    status, tallies, counted = standing.status(items), standing.tallies, standing.counted
    waiting = items[among(status, UNSETTLED if parked else (Status.OPEN, Status.STALE))]
    tally = standing.tally_of_item[waiting]
    winner, tied = outcome(standing, kind, waiting, least_probability)
    guarded = [counted.current(label) for label in standing.settings.always_review]
    flagged = tallies.containing(counted.votes.having(guarded))[tally]
    for n in range(len(waiting)) if kind is Kind.REVOTE and guarded else ():
        given = map(standing.question.scale.labels_in, _revotes(standing, waiting[n]))
        flagged[n] |= any(label in guarded for labels in given for label in labels)
    # The first round does not speak for an item on which people have since voted otherwise.
    revoted = np.isin(waiting, standing.ledger.remarked(Kind.BALLOT)) & ~flagged & (kind is not Kind.REVOTE)
    for n in np.flatnonzero(revoted).tolist():
        revoted[n] = bool(standing.ledger.second_round(waiting[n]))
    if revoted.any():
        revoted &= _second_round(standing, waiting)[0] != winner
    settled = ~flagged & ~revoted & (winner >= 0)
    left = ~flagged & ~revoted & ~settled
    notes = {
        Kind.PLURALITY: _("The commonest label; more than half was not required"),
        Kind.SUGGESTED: _("The model's probability was at least {least:.0%}").format(least=least_probability),
    }
    return VotePlan(
        kind=kind,
        note=notes.get(kind, ""),
        items=waiting[settled],
        labels=winner[settled],
        names=standing.labels,
        outvoted=_outvoted(standing, kind, tally[settled], winner[settled]),
        ties=int((left & tied).sum()),
        no_majority=int((left & ~tied).sum()),
        revoted=int(revoted.sum()),
        flagged=int(flagged.sum()),
        by_mark=standing.question.scale.notation is not None,
        discussing=0 if parked else int((status == Status.DISCUSSING).sum()),
        decided=int(among(status, (Status.DECIDED, Status.EXCLUDED)).sum()),
    )


def stale_rulings(standing: Standing, items: Ints, why: str) -> list[Ruling]:
    template = Ruling(standing.question.id, Kind.STALE.value, None, why, b"")
    return rulings_by_label(standing.dataset.items, template, items, standing.ruled_label(items), standing.labels)


def overturned(standing: Standing, kinds: tuple[Kind, ...] = (Kind.SUGGESTED, Kind.REVOTE)) -> list[Ruling]:
    """Marks as stale the accepted suggestions and re-votes that no longer come out as they did."""
    found = []
    for kind in kinds:
        if len(items := np.flatnonzero(standing.ledger.kind == CODES[kind])):
            items = items[outcome(standing, kind, items)[0] != standing.ruled_label(items)]
            found += stale_rulings(standing, items, _("The votes that count have changed."))
    return found


def left_open(plan: VotePlan) -> list[str]:
    reasons = (
        (plan.ties, _("tied: {n:,}")),
        (
            plan.no_majority,
            _("less likely than that: {n:,}")
            if plan.kind is Kind.SUGGESTED
            else _("no label has more than half: {n:,}"),
        ),
        (plan.flagged, _("a vote for an always-review label: {n:,}")),
        (plan.revoted, _("voted on again since: {n:,}")),
        (plan.discussing, _("under discussion: {n:,}")),
    )
    return [text.format(n=count) for count, text in reasons if count]


def why_not(plan: VotePlan) -> str:
    """For a vote on one item that settles nothing."""
    reasons = (
        (plan.ties and plan.by_mark, _("The votes on part of this item are tied. Settle that part yourself.")),
        (plan.no_majority and plan.by_mark, _("Part of this item has no majority. Settle that part yourself.")),
        (plan.ties, _("It is a tie, so there is no majority. Choose a label, or discuss it.")),
        (plan.no_majority, _("No label has more than half of the votes. Choose a label, or discuss it.")),
        (plan.flagged, _("Somebody chose a label that you always review. Choose the label yourself.")),
        (plan.revoted, _("People have voted on it again since. Choose a label, or vote on the second round.")),
        (plan.decided, _("A vote never overwrites a decision. Reopen the item first.")),
    )
    return next((text for count, text in reasons if count), _("There is no conflict to vote on."))
