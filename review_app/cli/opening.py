"""Opening a review for a command, and saying how it was read."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from review_app.cli.terminal import say
from review_app.model.errors import ReviewError
from review_app.model.i18n import _
from review_app.model.read_ahead import reading_ahead

if TYPE_CHECKING:
    from review_app.review.review import Review


def open_sources(sources: Sequence[str], **keywords: Any) -> Review:
    from review_app.importing.formats.sheets import begin_loading
    from review_app.storage.locations import existing_project

    def load_workbook(data: bytes) -> None:
        if first.suffix.lower() == ".xlsx" and len(sources) == 1 and not existing_project([first]):
            begin_loading(first.name, data)

    # The libraries take as long to load as a large file takes to read, so both happen at once.
    with reading_ahead(first := Path(sources[0] if sources else ""), load_workbook):
        from review_app.review.figures.wording import how_read, of_question
        from review_app.review.review import Review

        review = Review.open(sources, **keywords)
    for line in how_read(review.project.version) if review.path is None else ():
        say(line)
    for notice in review.notices if review.path is None else review.remarks:
        say(of_question(notice.question, notice.message, len(review.dataset.questions) > 1))
    return review


def open_project(project: str, **keywords: Any) -> Review:
    from review_app.review.review import Review

    review = Review.open(project, **keywords)
    if review.path is None:
        raise ReviewError(
            _("{path} has no project to record this in. Make one with `review-app new`.").format(path=project)
        )
    for notice in review.remarks:
        say(notice.message)
    return review
