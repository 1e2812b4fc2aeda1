"""Everything about one item, as the lead needs it to decide."""

import math
from dataclasses import dataclass, replace

from review_app.model.steps import Status
from review_app.review.ledger import Entry
from review_app.review.standing import Standing


@dataclass(frozen=True)
class Vote:
    label: str
    rater: str | None
    counts: bool
    reason: str | None


@dataclass(frozen=True)
class ItemDetail:
    key: str
    texts: dict[str, str]
    others: dict[str, str]
    votes: list[Vote]
    """Under the project's own labels, whatever merge is being tried."""
    agreement: float | None
    tied: bool
    status: Status
    final_label: str | None
    ruling: Entry | None
    thread: list[Entry]
    second_round: list[Vote]

    def unnamed(self) -> ItemDetail:
        first, second = ([replace(vote, rater=None) for vote in votes] for votes in (self.votes, self.second_round))
        return replace(self, votes=first, second_round=second)

    def blind(self, verdict: str | None) -> ItemDetail:
        """Only what the raters saw, and the auditor's own label."""
        status = Status.OPEN if verdict is None else Status.DECIDED
        return ItemDetail(self.key, self.texts, {}, [], None, False, status, verdict, None, [], [])


def item_detail(standing: Standing, item: int) -> ItemDetail:
    items, question, raters = standing.dataset.items, standing.question, standing.dataset.raters
    cells = {name: cell for name, column in items.columns.items() if (cell := column[item]) is not None}
    ratings, merges, votes = question.ratings, standing.settings.merges, []
    for n in range(question.bounds[item], question.bounds[item + 1]):
        label = question.labels[ratings.value[n]]
        rater = None if ratings.rater is None else raters[ratings.rater[n]]
        reason = None if ratings.reason is None else ratings.reason[n]
        votes.append(Vote(question.scale.renamed(label, merges), rater, rater not in standing.uncounted_raters, reason))
    tally = standing.tally_of_item[item]
    return ItemDetail(
        key=items.keys[item],
        texts={name: cells[name] for name in items.text_columns if name in cells},
        others={name: cell for name, cell in cells.items() if name not in items.text_columns},
        votes=votes,
        agreement=None if math.isnan(agreement := standing.priority[tally]) else float(agreement),
        tied=bool(standing.tied[tally]),
        status=standing.status_of(item),
        final_label=standing.final_label_of(item),
        ruling=standing.ledger.in_force(item),
        thread=standing.ledger.thread(item),
        second_round=[
            Vote(
                question.scale.renamed(r.label or "", merges),
                rater,
                rater not in standing.uncounted_raters,
                r.note or None,
            )
            for rater, r in standing.ledger.second_round(item).items()
        ],
    )
