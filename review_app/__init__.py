"""Annotation Review: rater agreement, conflict arbitration and final labels."""

from typing import TYPE_CHECKING

from review_app.model.errors import ReviewError
from review_app.model.i18n import use_language

if TYPE_CHECKING:
    from review_app.review.review import Review

__all__ = ["Review", "ReviewError", "use_language"]


def __getattr__(name: str) -> object:
    # The window and `--help` come up before the numerical libraries load.
    if name == "Review":
        from review_app.review.review import Review

        return Review
    raise AttributeError(name)
