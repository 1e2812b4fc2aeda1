"""The lead's weights as they apply now. They were given under the names that the labels had at the time."""

from collections.abc import Sequence

from review_app.model.dataset import Question
from review_app.model.steps import QuestionSetup


def weights_among(labels: Sequence[str], question: Question, settings: QuestionSetup) -> dict[str, dict[str, float]]:
    """They follow a renamed label, and one that takes another in keeps its own. Marks have none."""
    if question.scale.notation:
        return {}
    imported = set(question.labels)
    renamed = {old: new for old, new in settings.merges.items() if new not in imported}
    present = set(labels)
    by_new_name = {renamed.get(label, label): label for label in labels}

    def now(name: str) -> str | None:
        return name if name in present else by_new_name.get(renamed.get(name, name))

    found: dict[str, dict[str, float]] = {}
    for name, row in settings.weights.items():
        for other, weight in row.items():
            if (first := now(name)) and (second := now(other)) and first != second:
                found.setdefault(min(first, second), {})[max(first, second)] = weight
    return found
