"""An answer in a few words, whether it is one label or many marks."""

from collections import Counter

from review_app.model.i18n import _
from review_app.model.scales import Scale
from review_app.review.item_detail import Vote


def labels_in(scale: Scale, answer: str) -> list[str]:
    return [mark.label for mark in scale.notation.read(answer)] if scale.notation else [answer]


def brief(scale: Scale, answer: str) -> str:
    counts = Counter(labels_in(scale, answer))
    named = [f"{label or _('(no label)')}" + f" ×{n}" * (n > 1) for label, n in counts.items()]
    return ", ".join(named) or scale.shown(answer)


def has_suggestions(scale: Scale) -> bool:
    """The consensus model weighs votes for single labels."""
    return scale.notation is None


def voters(votes: list[Vote]) -> str:
    names = [(vote.rater, vote.counts) for vote in votes if vote.rater is not None]
    return ", ".join(name if counts else _("{rater} (not counted)").format(rater=name) for name, counts in names)
