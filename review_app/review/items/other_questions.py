"""What else is open, for a lead who finishes one item, or one question, before the next."""

from review_app.model.dataset import Question
from review_app.model.steps import Status
from review_app.model.view import ALL_RATINGS
from review_app.review.project import Project


def _following(project: Project, question: Question) -> list[Question]:
    """The others, from the next one round to the one before."""
    questions = list(project.version.dataset.questions)
    start = questions.index(question)
    return questions[start + 1 :] + questions[:start]


def open_on_item(project: Project, question: Question, item: int) -> list[Question]:
    """The other questions in whose queue the item waits. One under discussion was set aside on purpose."""
    found = []
    for other in _following(project, question):
        standing = project.standing(other, ALL_RATINGS)
        is_queued = standing.is_conflict[standing.tally_of_item[item]] or standing.ledger.kind[item]
        if is_queued and standing.status_of(item) in (Status.OPEN, Status.STALE):
            found.append(other)
    return found


def next_unsettled(project: Project, question: Question) -> Question | None:
    others = _following(project, question)
    return next((other for other in others if project.standing(other, ALL_RATINGS).progress().unsettled), None)
