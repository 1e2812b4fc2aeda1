"""Writes the files of one export as drafts. They take their names together, once all are complete."""

from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from review_app.exporting.tables import write_table
from review_app.exporting.targets import check_target
from review_app.exporting.workbook import write_workbook
from review_app.model import progress
from review_app.model.errors import ReviewError
from review_app.model.i18n import _
from review_app.review.outputs import labels
from review_app.review.outputs.decision_log import decision_log
from review_app.review.outputs.label_table import question_rows
from review_app.review.outputs.material import Material
from review_app.review.outputs.plan import ExportPlan
from review_app.review.outputs.pseudonyms import Masker
from review_app.review.outputs.source_copy import write_source_copy
from review_app.review.project import Project
from review_app.storage.atomic import replacing

if TYPE_CHECKING:
    from review_app.exporting.document import Document


class Writer:
    """It has a method for each of `OUTPUTS`. The reports' modules are imported only when one is asked for."""

    def __init__(
        self, project: Project, material: Material, plan: ExportPlan, drafts: ExitStack, masker: Masker | None
    ) -> None:
        self._project, self._material, self._plan, self._drafts = project, material, plan, drafts
        self._standings, self._masker = material.standings, masker
        self.rows = self.open_items = self.guarded_cells = self.earlier_sheets = 0

    @cached_property
    def _parts(self) -> list[pl.DataFrame]:
        return question_rows(self._standings, self._plan.resolve)

    @cached_property
    def _label_parts(self) -> list[pl.DataFrame]:
        self._count_open()
        return [labels.with_extras(s, part, self._plan) for s, part in zip(self._standings, self._parts, strict=True)]

    def _count_open(self) -> None:
        self.open_items = sum(part.select(labels.IS_OPEN.sum()).item() for part in self._parts)

    def _draft(self, target: Path) -> Path:
        return self._drafts.enter_context(replacing(target))

    def _table(self, table: pl.DataFrame, sheet: str, target: Path) -> None:
        self.rows = self.rows or table.height
        self.guarded_cells += write_table(
            table, sheet, self._draft(target), target.suffix.lower(), self._plan.exact_csv
        )

    def _page(self, document: Document, target: Path) -> None:
        from review_app.exporting.pages import write_page

        write_page(document, self._draft(target))

    def labels(self, target: Path) -> None:
        parts = self._label_parts
        if target.suffix.lower() == ".xlsx":
            parts = [labels.with_votes_that_fit_a_cell(part) for part in parts]
        self._table(labels.shaped(self._standings, parts, self._plan), "Labels", target)

    def training_data(self, target: Path) -> None:
        self._table(labels.shaped(self._standings, self._label_parts, self._plan, for_training=True), "Labels", target)

    def ratings(self, target: Path) -> None:
        self._table(labels.rating_table(self._standings, self._parts, self._plan.settled_only), "Ratings", target)

    def workbook_copy(self, target: Path) -> None:
        self._count_open()
        write_source_copy(self._project, self._standings, self._parts, self._draft(target), target, self._masker)

    def log(self, target: Path) -> None:
        self._table(decision_log(self._material), "Log", target)

    def pseudonym_key(self, target: Path) -> None:
        names = self._material.pseudonyms
        key = pl.DataFrame(list(names.items()), {"rater": pl.String, "pseudonym": pl.String}, orient="row")
        self._table(key, "Pseudonyms", target)

    def rater_report(self, target: Path) -> None:
        from review_app.exporting.rater_workbook import write_rater_workbook
        from review_app.review.outputs.rater_report import report_document, report_tables

        if target.suffix.lower() == ".html":
            self._page(report_document(self._material), target)
        else:
            write_rater_workbook(report_tables(self._material), self._draft(target))

    def report(self, target: Path) -> None:
        from review_app.review.outputs.quality_report import quality_document

        self._page(quality_document(self._material, self._parts, self._plan), target)

    def feedback(self, folder: Path) -> None:
        from review_app.review.outputs.feedback import feedback, feedback_document, feedback_sheets, file_names

        sheets = list(feedback(self._material, self._parts))
        names = file_names(sorted(sheet.rater for sheet in sheets))
        try:
            folder.mkdir(exist_ok=True)
        except OSError as error:
            message = _("The folder {path} could not be made: {cause}. Choose another place.")
            raise ReviewError(message.format(path=folder, cause=error.strerror)) from error
        targets = {rater: folder / f"{name}.{self._plan.feedback_format}" for rater, name in names.items()}
        self.earlier_sheets = len(set(folder.glob("feedback-*")) - set(targets.values()))
        for n, sheet in enumerate(sheets):
            progress.report(_("Writing the feedback sheets"), n / len(sheets))
            target = targets[sheet.rater]
            if self._plan.feedback_format == "html":
                self._page(feedback_document(sheet), target)
            else:
                check_target(target, (".xlsx",), self._project.version.sources, None)
                write_workbook(feedback_sheets(sheet), self._draft(target))
