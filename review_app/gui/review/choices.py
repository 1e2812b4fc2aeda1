"""The labels to choose from, each with its key, its votes, who cast them and why."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtGui import QColor

from review_app.gui.label_style import LabelStyle
from review_app.gui.review.answers import voters
from review_app.model.spelling import folded
from review_app.review.items.item_detail import Vote
from review_app.review.standing import Standing

MOST_ROWS = 7
_MOST_LISTED = 200


@dataclass(frozen=True)
class Choice:
    label: str
    key: str
    colour: QColor
    votes: int = 0
    share: float | None = 0
    """None for what was never put to the vote."""
    voters: str = ""
    is_final: bool = False
    is_new: bool = False
    definition: str = ""
    reasons: tuple[str, ...] = ()


def voted_for(label: str, key: str, colour: QColor, votes: list[Vote], among: list[Vote], is_final: bool) -> Choice:
    count, total = (sum(vote.counts for vote in some) for some in (votes, among))
    return Choice(label, key, colour, count, count / max(total, 1), voters(votes), is_final)


def votes_by_label(standing: Standing, votes: list[Vote]) -> dict[str, list[Vote]]:
    """Those with the most votes first."""
    found: dict[str, list[Vote]] = {}
    for vote in votes:
        for label in dict.fromkeys(standing.question.scale.labels_in(vote.label)):
            found.setdefault(label, []).append(vote)
    return dict(sorted(found.items(), key=lambda pair: -sum(vote.counts for vote in pair[1])))


def labels_to_offer(style: LabelStyle, first: Sequence[str], typed: str) -> list[str]:
    """`first` must be in view. With few labels each keeps its row, which the eye learns."""
    if len(style.labels) > MOST_ROWS:
        labels = list(dict.fromkeys([*first, *style.keys, *style.labels[: None if typed else _MOST_LISTED]]))
    else:
        labels = list(dict.fromkeys([*style.labels, *first]))
    if not (wanted := folded(typed)):
        return labels
    names = {label: name for label in labels if wanted in (name := folded(label))}
    return sorted(names, key=lambda label: (names[label] != wanted, not names[label].startswith(wanted)))[:_MOST_LISTED]


def new_label(style: LabelStyle, offered: list[str], typed: str) -> list[Choice]:
    """The row that adds what was typed, unless that is a label already."""
    is_new = bool(folded(typed)) and not (offered and folded(offered[0]) == folded(typed))
    return [Choice(typed.strip(), "", style.colour(typed), is_new=True)] if is_new else []
