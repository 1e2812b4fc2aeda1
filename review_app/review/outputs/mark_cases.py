"""Examples for people to read. Of a set, spans or boxes they give the mark in dispute, not the whole answer."""

from collections import Counter
from collections.abc import Collection

import numpy as np
import polars as pl

from review_app.model.i18n import _, shortened
from review_app.model.marks import Mark
from review_app.review.items.item_detail import item_detail
from review_app.review.outputs.label_table import looked_up
from review_app.review.standing import Standing
from review_app.stats.item_spots import spots
from review_app.stats.spot_names import NOT_MARKED, worded
from review_app.stats.unfolded import plain_votes, side_by_side

_CONTEXT = 60


def _span_text(standing: Standing, item: int) -> str:
    question = standing.question
    cells = standing.dataset.items.columns.get(question.subject) if question.scale.name == "span" else None
    return "" if cells is None else cells[item] or ""


def _name(standing: Standing, text: str, mark: Mark | None) -> str:
    assert standing.question.scale.notation is not None
    if mark is None:
        return worded(NOT_MARKED)
    if text:
        return f"{mark.label} “{shortened(text[int(mark.place[0]) : int(mark.place[1])], 80)}”"
    return standing.question.scale.notation.name(mark)


def _around(text: str, mark: Mark) -> str:
    start, end = max(int(mark.place[0]) - _CONTEXT, 0), int(mark.place[1]) + _CONTEXT
    return "…" * (start > 0) + text[start:end] + "…" * (end < len(text))


def disputed_mark(standing: Standing, item: int, labels: Collection[str]) -> tuple[str, list[tuple[str, int]], str]:
    """The first dispute that fits the labels best: the words around it, its votes, and what the final answer has."""
    detail, text = item_detail(standing, item), _span_text(standing, item)
    given = [vote.label for vote in detail.votes if vote.counts]
    answers = given + ([] if detail.final_label is None else [detail.final_label])

    def fit(marks: tuple[Mark | None, ...]) -> tuple[bool, int]:
        cast = marks[: len(given)]
        return len(set(cast)) > 1, len({mark.label if mark else NOT_MARKED for mark in cast} & set(labels))

    marks = max((spot.marks for spot in spots(standing.question.scale, answers, standing.settings.least_iou)), key=fit)
    names = [_name(standing, text, mark) for mark in marks]
    around = _around(text, next(filter(None, marks))) if text else ""
    return around, Counter(names[: len(given)]).most_common(), "".join(names[len(given) :])


def mark_by_mark(standing: Standing, cases: pl.DataFrame) -> pl.DataFrame:
    """From a row for each `label` that differs from its `final_label`, a row for each mark that does."""
    assert standing.votes.marking is not None
    answers = pl.concat([cases["label"], cases["final_label"]]).to_list()
    found = side_by_side(standing.votes.marking, answers, *np.split(np.arange(len(answers)), 2))
    said, right, names = plain_votes(found)
    differs, marks = np.flatnonzero(said != right), [*found.marking.table.marks, None]
    differs = differs[np.argsort(found.pair[differs], kind="stable")]
    cases, names = cases[found.pair[differs]], [worded(name) for name in names]

    def described(item: int, whole: str | None, own: Mark | None, final: Mark | None) -> str | None:
        text, some = _span_text(standing, item), own or final
        if not some or not some.place:
            return whole
        both = _("Yours: {own}. Final: {final}.").format(
            own=_name(standing, text, own), final=_name(standing, text, final)
        )
        return "\n".join(filter(None, [_around(text, some) if text else whole, both]))

    rows = zip(cases["_position"], cases["text"], found.first[differs], found.second[differs], strict=True)
    return cases.with_columns(
        label=looked_up(names, said[differs]),
        final_label=looked_up(names, right[differs]),
        text=pl.Series([described(item, whole, marks[a], marks[b]) for item, whole, a, b in rows], dtype=pl.String),
    )
