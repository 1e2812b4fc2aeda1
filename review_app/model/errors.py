"""Failures that are shown to the user as a message, never as a traceback."""

from pathlib import Path

from review_app.model.i18n import _


class ReviewError(Exception):
    """A problem with the input or the call. The message names the cause and the way out."""


class NotSaved(ReviewError):
    """A step could not be written to the project, so it was not taken."""


class ChangedElsewhere(NotSaved):
    """The project file is sound, but is no longer as this window or program left it."""


class UnusableProject(ReviewError):
    """A project file is damaged, or is of a kind that this version cannot read."""


class DamagedProject(UnusableProject):
    def __init__(self, message: str, path: Path) -> None:
        super().__init__(message)
        self.path = path


class SourceChanged(ReviewError):
    def __init__(self, source: Path, project: Path) -> None:
        super().__init__(
            _(
                "{source} has changed since its project was made. The project, {project}, is safe and holds "
                "the earlier ratings with your decisions. Take the changes in (review-app update), name that "
                "project to go on without them, or start a new one (review-app new)."
            ).format(source=source, project=project)
        )
        self.source, self.project = source, project


class UnclearEncoding(ReviewError):
    def __init__(self, file: str, readings: dict[str, str]) -> None:
        """`readings` are some of its words, in each encoding that can read them."""
        message = _(
            "{file} does not say how its characters are stored. Save it as UTF-8 or XLSX, "
            "or name the encoding that reads right (--encoding)."
        )
        lines = [f"  {encoding}: {text}" for encoding, text in readings.items()]
        super().__init__("\n".join([message.format(file=file), *lines]))
        self.file, self.readings = file, readings


class Cancelled(Exception):
    """The user stopped long work."""
