"""One cell, or one typed answer, as the marks of a set, span or box question."""

from collections.abc import Collection

from review_app.importing.marks.label_lists import Splitter
from review_app.importing.marks.regions import read_boxes, read_spans, span_marks
from review_app.model.errors import ReviewError
from review_app.model.i18n import _
from review_app.model.marks import Mark
from review_app.model.scales import Scale


def read_marks(scale: Scale, cell: str, categories: Collection[str] = ()) -> list[Mark]:
    """Labels are as typed. Those among `categories` stay whole even if they hold a comma or another separator."""
    if scale.name == "span":
        if len(marks := span_marks(spans := read_spans(cell))) < len(spans):
            raise ReviewError(_("A span that ends where it starts covers nothing. Its end is the place after it."))
        return marks
    if scale.name == "box":
        return read_boxes(cell)
    return [Mark((), label) for label in Splitter({cell: 1}, categories, is_set=True).labels(cell)]
