"""An answer in a few words, whether it is one label or many marks."""

from collections import Counter

from review_app.model.i18n import _, phrases
from review_app.model.marks import Mark
from review_app.model.scales import Scale
from review_app.review.items.item_detail import Vote


def marks_in(scale: Scale, answer: str) -> list[Mark]:
    return scale.notation.read(answer) if scale.notation else []


def brief(scale: Scale, answer: str) -> str:
    counts = Counter(scale.labels_in(answer))
    named = [(label or _("(no label)")) + (f" ×{n}" if n > 1 else "") for label, n in counts.items()]
    return phrases(named) or scale.shown(answer)


def has_suggestions(scale: Scale) -> bool:
    """The consensus model weighs votes for single labels."""
    return scale.notation is None


def voters(votes: list[Vote]) -> str:
    names = [(vote.rater, vote.counts) for vote in votes if vote.rater is not None]
    return ", ".join(name if counts else _("{rater} (not counted)").format(rater=name) for name, counts in names)
