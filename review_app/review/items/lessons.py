"""The causes and guideline rules that the lead's decisions carry, collected."""

from dataclasses import dataclass

import numpy as np

from review_app.model.arrays import Ints
from review_app.model.i18n import _
from review_app.model.spelling import folded
from review_app.review.items.queue import disputed_labels
from review_app.review.standing import Standing


@dataclass(frozen=True, eq=False)
class Lesson:
    cause: str
    rule: str
    dispute: str
    """The labels that got votes, where there is no rule to tell the items apart."""
    items: Ints


def cause_names() -> dict[str, str]:
    return {"guideline": _("Unclear guideline"), "slip": _("Rater's slip"), "ambiguous": _("Ambiguous item")}


def dispute_name(standing: Standing, item: int) -> str:
    votes, tally = standing.counted.votes, standing.tally_of_item[item]
    bounds, labels = disputed_labels(votes)
    return (", " if votes.marking else " ↔ ").join(
        votes.categories[k] for k in labels[bounds[tally] : bounds[tally + 1]]
    )


def lessons(standing: Standing) -> list[Lesson]:
    """Of the rulings in force, those that recur most first."""
    ledger = standing.ledger
    explained = np.array([*(bool(ruling.cause or ruling.rule) for _step, ruling in ledger.entries), False])
    groups: dict[tuple[str, str, str], tuple[str, list[int]]] = {}
    for item in np.flatnonzero(explained[ledger.entry] & (ledger.kind > 0)).tolist():
        ruling = ledger.entries[ledger.entry[item]][1]
        key = (ruling.cause, folded(ruling.rule), "" if ruling.rule else dispute_name(standing, item))
        groups.setdefault(key, (ruling.rule, []))[1].append(item)
    found = [Lesson(cause, rule, dispute, np.array(items)) for (cause, _rule, dispute), (rule, items) in groups.items()]
    return sorted(found, key=lambda lesson: -len(lesson.items))
