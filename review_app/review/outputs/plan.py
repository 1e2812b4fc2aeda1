"""Which exports to write, where, and how."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from review_app.exporting.tables import SUFFIXES as TABLE_SUFFIXES
from review_app.exporting.workbook_copy import SUFFIXES as COPY_SUFFIXES

FOLDER = ()
OUTPUTS: dict[str, tuple[str, ...]] = {
    "labels": TABLE_SUFFIXES,
    "training_data": (".jsonl", ".parquet"),
    "ratings": TABLE_SUFFIXES,
    "workbook_copy": COPY_SUFFIXES,
    "rater_report": (".xlsx", ".html"),
    "feedback": FOLDER,
    "report": (".html",),
    "log": TABLE_SUFFIXES,
    "pseudonym_key": (".csv", ".xlsx"),
}
"""The suffixes that each may have."""
FEEDBACK_FORMATS = ("html", "xlsx")


@dataclass(frozen=True)
class ExportPlan:
    """The fields are the options of `review-app export`."""

    labels: Path | None = None
    training_data: Path | None = None
    ratings: Path | None = None
    workbook_copy: Path | None = None
    rater_report: Path | None = None
    feedback: Path | None = None
    report: Path | None = None
    log: Path | None = None
    pseudonym_key: Path | None = None

    resolve: str | None = None
    settled_only: bool = False
    exact_csv: bool = False
    column_per_question: bool = False
    rater_votes: bool = False
    soft_labels: bool = False
    pseudonyms: bool = False
    accept_losses: bool = False
    feedback_format: str = FEEDBACK_FORMATS[0]

    title: str | None = None
    guideline: str | None = None
    sampling: str | None = None
    by: str | None = None

    @classmethod
    def of(cls, **options: Any) -> ExportPlan:
        paths: dict[str, Any] = {name: Path(options[name]).expanduser() for name in OUTPUTS if options.get(name)}
        return cls(**(options | paths))

    @property
    def targets(self) -> dict[str, Path]:
        return {name: path for name in OUTPUTS if (path := getattr(self, name))}
