"""Columns whose role the lead should look at, because the cells would allow another."""

from collections.abc import Sequence
from statistics import fmean

from review_app.importing.detection.hints import Hint, hint_of, names_a_machine
from review_app.importing.detection.likeness import agreement, mean_agreement
from review_app.importing.detection.profile import Profile
from review_app.importing.marks.ticks import are_ticks
from review_app.importing.parts import Part
from review_app.model.dataset import Notice, Question
from review_app.model.i18n import _, listed
from review_app.model.mapping import Mapping, Role
from review_app.model.spelling import folded


def column_notices(parts: list[Part]) -> list[Notice]:
    found: dict[str, list[str]] = {}
    for part in parts[:20]:
        labels, others = _profiles(part, Role.LABEL), _profiles(part, Role.INFO)
        alike = [p for p in others if any(_same_values(p, label) for label in labels)]
        machines = [p for p in others if names_a_machine(p.name) and (p in alike or p.hint is Hint.DERIVED)]
        found.setdefault("predictions", []).extend(p.name for p in machines)
        if part.mapping.layout == "wide":
            uncounted = [p for p in alike if p not in machines and any(agreement(p, q) > 0.2 for q in labels)]
            found.setdefault("uncounted_column", []).extend(p.name for p in uncounted)
            if (
                len({(part.mapping.columns[p.index].question, part.mapping.columns[p.index].option) for p in labels})
                == 1
            ):
                found.setdefault("unrelated_column", []).extend(p.name for p in _unrelated(labels))
    messages = {
        "predictions": _(
            "Predictions are not counted. To compare them with the raters, mark them as a model "
            "(--model-rater): {names}."
        ),
        "uncounted_column": _(
            "Not counted as raters, although they hold the same labels: {names}. To count them, mark them "
            "as ratings along with the others (--rater)."
        ),
        "unrelated_column": _(
            "Counted as raters, but agreeing with the others no more than by chance: {names}. "
            "If they are not raters, name those that are (--rater)."
        ),
    }
    columns = {code: sorted(set(names)) for code, names in found.items() if names}
    return [Notice(code, len(names), messages[code].format(names=listed(names))) for code, names in columns.items()]


def tick_notices(mapping: Mapping, questions: list[Question]) -> list[Notice]:
    """A set's tick columns and several yes-or-no questions look alike, so the other reading is pointed out."""
    notices = []
    for question in questions:
        own = (c for table in mapping.rated_tables for c in table.columns if c.question == question.name)
        if labels := list(dict.fromkeys(column.option for column in own if column.option)):
            message = _(
                "These columns are read as the labels of one question: {labels}. "
                "They can be yes-or-no questions instead (--scale nominal)."
            )
            notices.append(
                Notice("tick_columns", len(labels), message.format(labels=listed(labels)), (), question.name)
            )
    if len(names := yes_or_no(questions)) > 2 and not any(table.having(Role.QUESTION) for table in mapping.tables):
        message = _(
            "These are read as separate yes-or-no questions: {names}. They can be the labels of one (--scale set)."
        )
        notices.append(Notice("yes_no_questions", len(names), message.format(names=listed(names))))
    return notices


def yes_or_no(questions: Sequence[Question]) -> list[str]:
    plain = (question for question in questions if not question.scale.notation and len(question.labels) < 3)
    return [question.name for question in plain if are_ticks(set(map(folded, question.labels)))]


def _profiles(part: Part, role: Role) -> list[Profile]:
    names = {n: part.mapping.columns[n].name for n in part.mapping.having(role)[:12]}
    return [Profile(n, name, name, hint_of(name), part.table.column(n)) for n, name in names.items()]


def _same_values(column: Profile, label: Profile) -> bool:
    return column.share_within(label.counts) > 0.8 and label.share_within(column.counts) > 0.5


def _unrelated(raters: list[Profile]) -> list[Profile]:
    """A careless rater looks the same, so such a column is pointed out and never dropped."""
    if len(raters) < 3 or min(p.filled for p in raters) < 30 or all(p.stem or p.hint is Hint.RATER for p in raters):
        return []
    odd = [p for p in raters if fmean(agreement(p, other) for other in raters if other is not p) < 0.15]
    return odd if odd and mean_agreement([p for p in raters if p not in odd]) > 0.3 else []
