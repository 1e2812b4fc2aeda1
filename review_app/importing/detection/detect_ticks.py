"""Whether several yes-or-no questions are really the labels of one set, and the change from one to the other."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from review_app.importing.detection.hints import Hint, hint_of
from review_app.importing.marks.ticks import are_ticks, unticked
from review_app.importing.missing import comparable
from review_app.importing.table import Table
from review_app.model.mapping import Column, Mapping, Role
from review_app.model.spelling import unused_name

_SET = "labels"
_HEADED = re.compile(r"(.+?)\s*(?:[:：=\[(（【]| / | - )\s*(.+?)[\])）】]?")
_PREFIXED = re.compile(r"(.+?)[_.\-]+(.+)")
_ASKS = re.compile(r"(?i)[?？吗]$|^(is|has|does|can|was|contains)[ _]|是否|^q(uestion)?[ _]?\d+$")
_LISTS = ("topic", "topics", "emotion", "emotions", "theme", "themes", "error", "errors", "issue", "issues", "主题")


def with_sets(mapping: Mapping, tables: Sequence[Table], stated: bool) -> Mapping:
    """Joins the yes-or-no questions for which there is good evidence, or all of them if the scale is stated."""
    answers = _yes_or_no_questions(mapping, tables)
    groups: dict[str, list[str]] = {}
    for question in answers:
        groups.setdefault(_halves(question)[0], []).append(question)
    headed = [group for heading, group in groups.items() if heading and len(group) > 2 - stated]
    rest = [question for question in answers if not any(question in group for group in headed)]
    plain = len(rest) > 1 if stated else _only_ticked(rest, answers) or _seldom_ticked(rest, answers)
    for group in headed + [rest] * plain:
        if stated or all(_tick_share(question, answers[question]) == 1 for question in group):
            mapping = joined(mapping, group)
    return mapping


def _yes_or_no_questions(mapping: Mapping, tables: Sequence[Table]) -> dict[str, Counter[str]]:
    answers: dict[str, Counter[str]] = {}
    for table, own in zip(tables, mapping.tables, strict=True):
        if not own.used or own.having(Role.QUESTION) or own.layout == "transposed":
            continue
        asked = {own.columns[n].question for n in own.having(Role.LABEL)}
        for n in own.having(Role.LABEL) if len(asked) > 1 else ():
            found = answers.setdefault(own.columns[n].question, Counter())
            for cell, count in table.column(n).head(5000).drop_nulls().value_counts().head(20).iter_rows():
                found[comparable(cell) or ""] += count
    return {name: own for name, own in answers.items() if _tick_share(name, own) > 0.9}


def _tick_share(question: str, answers: Counter[str]) -> float:
    label = comparable(question) or ""
    return 1 - sum(count for value, count in answers.items() if not are_ticks([value], label)) / max(answers.total(), 1)


def _halves(question: str) -> tuple[str, str]:
    """`Topics: price` and `label_price` are a heading and a label. `is_spam` is a question."""
    if found := _HEADED.fullmatch(question):
        return found[1], found[2]
    found = _PREFIXED.fullmatch(question)
    if found and (hint_of(found[1]) is Hint.LABEL or found[1].lower() in _LISTS) and not found[2].isdecimal():
        return found[1], found[2]
    return "", question


def _only_ticked(questions: list[str], answers: dict[str, Counter[str]]) -> bool:
    return len(questions) > 2 and not unticked({value for question in questions for value in answers[question]})


def _seldom_ticked(questions: list[str], answers: dict[str, Counter[str]]) -> bool:
    """Many columns of 0 and 1, few of them ticked in any row, none headed like a question."""
    every = sum((answers[question] for question in questions), Counter[str]())
    if len(questions) < 5 or any(map(_ASKS.search, questions)) or not set(every) <= {"0", "1", "true", "false", ""}:
        return False
    return every["1"] + every["true"] < (every.total() - every[""]) / 3


def joined(mapping: Mapping, questions: Collection[str]) -> Mapping:
    """With these questions as the labels of one."""
    headings = {_halves(question)[0] for question in questions}
    heading = headings.pop() if len(headings) == 1 else ""
    taken = {column.question for table in mapping.tables for column in table.columns} - set(questions)
    name = unused_name(heading or _SET, taken)

    def changed(column: Column) -> Column:
        if column.question not in questions or column.role not in (Role.LABEL, Role.GOLD, Role.MODEL):
            return column
        return replace(column, question=name, option=_halves(column.question)[1] if heading else column.question)

    return mapping.with_columns(changed)


def separated(mapping: Mapping, question: str) -> Mapping:
    """With each tick column of a set as a question of its own."""

    def changed(column: Column) -> Column:
        if column.question != question or not column.option:
            return column
        return replace(
            column, question=column.option if question == _SET else f"{question}: {column.option}", option=""
        )

    return mapping.with_columns(changed)
