"""One question in the preview: its scale, its labels, and what its spans or boxes lie in."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from review_app.gui.dialogs.prompts import OrderDialog
from review_app.gui.widgets import Part, button, combo, label, offer, row
from review_app.model.dataset import Dataset, Question
from review_app.model.i18n import _, shortened
from review_app.model.mapping import Mapping
from review_app.model.spelling import number
from review_app.review.sources.mapping_edits import with_settings

_MOST_LABELS = 12
_MOST_WORK = 20_000_000


def _scale_names(question: Question) -> dict[str, str]:
    """Cells that are spans or boxes can be read as nothing else, and labels as neither."""
    regions = {"span": _("Spans of text"), "box": _("Boxes")}
    if question.scale.name in regions:
        return regions
    return {
        "nominal": _("No order"),
        "ordinal": _("Ordered"),
        "interval": _("Numbers"),
        "ratio": _("Numbers from zero"),
        "set": _("Several labels"),
    }


def _uses(question: Question, most: int) -> Counter[str]:
    values = question.ratings.value
    return Counter({name: int(np.count_nonzero(values == n)) for n, name in enumerate(question.labels[:most])})


def _label_counts(question: Question) -> Counter[str]:
    """Empty where taking the answers apart would hold up the window."""
    counts: Counter[str] = Counter()
    if (notation := question.scale.notation) and len(question.labels) * max(len(question.ratings), 5000) < _MOST_WORK:
        for answer, count in _uses(question, len(question.labels)).items():
            for mark in notation.read(answer):
                counts[mark.label] += count
    return counts


def _labels_text(question: Question) -> str:
    notation, names = question.scale.notation, question.categories or question.labels
    counts = _label_counts(question) if notation else _uses(question, _MOST_LABELS)
    shown = [shortened(name, 28) + f" ({counts[name]:,})" * bool(counts) for name in names[:_MOST_LABELS]]
    text = (" < " if question.scale.ordered else ", ").join(shown)
    if len(names) > _MOST_LABELS:
        return _("{names} and {n:,} more").format(names=text, n=len(names) - _MOST_LABELS)
    return text


def question_parts(
    parent: QWidget, mapping: Mapping, dataset: Dataset, question: Question, wanted: Callable[[Mapping], None]
) -> list[Part]:
    def change(**settings: object) -> None:
        wanted(with_settings(mapping, question.name, **settings))

    def ask_order(scale: str) -> None:
        labels = question.categories or question.labels
        OrderDialog(parent, labels, lambda ordered: change(scale=scale, categories=ordered)).open()

    def choose() -> None:
        chosen = scale.currentData()
        scale.setCurrentIndex(scale.findData(question.scale.name))
        if chosen == "ordinal" and any(number(name) is None for name in question.labels):
            ask_order(chosen)
        elif (chosen == "set") != (question.scale.name == "set"):
            change(scale=chosen, categories=())
        else:
            change(scale=chosen)

    scale = combo(_("Scale of {question}").format(question=question.name), choose)
    offer(scale, _scale_names(question), question.scale.name)
    heading = row(
        label(shortened(question.name, 60), "heading", wrap=True),
        button(_("Order…"), partial(ask_order, question.scale.name), "link"),
        scale,
    )
    heading.setStretch(0, 1)
    heading.setContentsMargins(0, 8, 0, 0)
    parts: list[Part] = [heading, label(_labels_text(question), wrap=True)]
    titles = {"span": _("The spans lie in"), "box": _("The picture is in")}
    if (title := titles.get(question.scale.name)) and dataset.items.columns:
        subject = combo(title, lambda: change(subject=subject.currentData()))
        none = {} if question.subject else {"": _("No column")}
        offer(subject, none | {name: shortened(name) for name in dataset.items.columns}, question.subject)
        parts.append(line := row(label(title, "muted"), subject))
        line.setStretch(1, 1)
    return parts
