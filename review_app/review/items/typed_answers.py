"""What somebody typed as a decision, as one of the question's answers."""

from difflib import get_close_matches

from review_app.importing.marks.mark_cells import read_marks
from review_app.model.errors import ReviewError
from review_app.model.i18n import _, listed
from review_app.model.spelling import folded, number
from review_app.review.standing import Standing


def chosen_label(standing: Standing, typed: str, allow_new: bool) -> str:
    """The answer that the text means. A label that nobody has used is taken only where a new one is allowed."""
    scale = standing.question.scale
    if scale.notation is None or not folded(typed):
        return chosen_category(standing, typed, allow_new)
    marks = read_marks(scale, typed, standing.categories)
    return scale.notation.write(mark._replace(label=chosen_category(standing, mark.label, allow_new)) for mark in marks)


def chosen_category(standing: Standing, typed: str, allow_new: bool) -> str:
    if known := standing.counted.known(typed):
        return known
    if not folded(typed):
        raise ReviewError(_("A label cannot be empty."))
    labels = standing.categories
    if added := {folded(label): label for label in labels[len(standing.votes.categories) :]}.get(folded(typed)):
        return added
    if standing.question.scale.numeric:
        if (value := number(typed)) is None:
            raise ReviewError(_("“{label}” is not a number, as this scale needs.").format(label=typed))
        return next((label for label in labels if number(label) == value), typed.strip())
    if not allow_new:
        message = _("“{label}” is not one of the labels ({labels}).")
        raise ReviewError(message.format(label=typed, labels=listed(labels, 20)))
    return typed.strip()


def looks_mistyped(standing: Standing, typed: str) -> bool:
    """Whether the text has a new label that is very like a known one."""
    scale, labels = standing.question.scale, standing.categories
    names = [mark.label for mark in read_marks(scale, typed, labels)] if scale.notation and typed.strip() else [typed]
    known = list(map(folded, labels))
    return any(get_close_matches(name, known, n=1, cutoff=0.8) for name in map(folded, names) if name not in known)


def check_fits(standing: Standing, item: int, answer: str) -> None:
    """A span must lie within its item's text."""
    question, lengths = standing.question, standing.counted.votes.lengths
    if question.scale.name != "span" or question.scale.notation is None or lengths is None or not lengths[item]:
        return
    if (end := max((mark.place[1] for mark in question.scale.notation.read(answer)), default=0)) > lengths[item]:
        message = _("A span ends at {end:,}, but the text of “{key}” has only {n:,} characters.")
        raise ReviewError(message.format(end=end, key=standing.dataset.items.keys[item], n=lengths[item]))
