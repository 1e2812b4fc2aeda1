"""One item's spots, with each rater's mark at them, for showing and for editing."""

from collections.abc import Sequence
from dataclasses import dataclass

from review_app.model.marks import Mark
from review_app.model.scales import Scale
from review_app.stats.spots import Spots


@dataclass(frozen=True)
class Spot:
    marks: tuple[Mark | None, ...]
    """One for each answer."""
    conflicts: tuple[str, ...]
    """Any of `missed`, `label` and `boundary`."""
    majority: Mark | None
    is_open: bool
    """The votes settle neither keeping nor dropping it."""


def spots(scale: Scale, answers: Sequence[str], least_iou: float) -> list[Spot]:
    """Those of one item, in reading order."""
    found = Spots.of_answers(scale, answers, least_iou)
    marking = found.marking
    rows: list[list[Mark | None]] = [[None] * len(answers) for _spot in found.tally]
    winners: list[list[Mark]] = [[] for _spot in found.tally]
    majority = found.votes.majority.tolist()
    for spot, answer, mark, vote in zip(found.spot, found.cell, found.mark, found.vote, strict=True):
        rows[spot][answer] = own = marking.table.marks[mark]
        if vote == majority[spot]:
            winners[spot].append(own)
    listed = []
    for row, agreeing, winner in zip(rows, winners, majority, strict=True):
        given = [mark for mark in row if mark]
        conflicts = {
            "missed": None in row,
            "label": len({mark.label for mark in given}) > 1,
            "boundary": marking.exact and len({mark.place for mark in given}) > 1,
        }
        blend = marking.blend(agreeing) if agreeing else None
        names = tuple(name for name, present in conflicts.items() if present)
        listed.append(Spot(tuple(row), names, blend, blend is None and winner != found.nothing))
    return listed
