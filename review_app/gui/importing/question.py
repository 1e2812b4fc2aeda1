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
from review_app.review.mapping_edits import with_settings

_MOST_LABELS = 12
_MOST_COUNTED = 5000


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


def _labels_text(question: Question) -> str:
    notation, names = question.scale.notation, question.categories or question.labels
    uses = np.bincount(question.ratings.value, minlength=len(question.labels)).tolist()
    counts: Counter[str] = Counter()
    # Taking very many different answers apart would hold up the window.
    if counted := not notation or len(uses) <= _MOST_COUNTED:
        for answer, count in zip(question.labels, uses, strict=True):
            for name in [mark.label for mark in notation.read(answer)] if notation else [answer]:
                counts[name] += count
    shown = [shortened(name, 28) + f" ({counts[name]:,})" * counted for name in names[:_MOST_LABELS]]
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
