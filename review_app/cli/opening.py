"""Opening a review for a command, and saying how it was read."""

from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from review_app.cli.terminal import say
from review_app.model.errors import ReviewError
from review_app.model.i18n import _
from review_app.model.read_ahead import Content, ahead, reading_ahead

if TYPE_CHECKING:
    from review_app.review.review import Review


def _begin_reading(path: Path, encoding: str | None, content: Future[Content]) -> None:
    from review_app.storage.locations import existing_project

    if existing_project([path]):
        return
    if path.suffix.lower() == ".xlsx":
        from review_app.importing.formats.sheets import begin_loading

        ahead(begin_loading, path.name, content.result()[0])
    elif path.suffix.lower() in (".csv", ".tsv"):
        from review_app.importing.formats.splitting import Splitting
        from review_app.importing.formats.text import as_utf8

        ahead(Splitting, path.name, ahead(as_utf8, path.name, content.result()[0], encoding))


def open_sources(sources: Sequence[str], **keywords: Any) -> Review:
    first = Path(sources[0] if sources else "")
    begin = partial(_begin_reading, first, keywords.get("encoding")) if len(sources) == 1 else lambda _content: None
    # The libraries take as long to load as a large file takes to read, so both happen at once.
    with reading_ahead(first, begin):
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
