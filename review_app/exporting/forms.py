"""Workbooks that somebody fills in and sends back."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from review_app.exporting.workbook import SHEET_ROWS, column_width, refuse_overflow
from review_app.model import progress
from review_app.model.errors import ReviewError
from review_app.model.i18n import _

_ESCAPED = r"[\x00-\x08\x0b\x0c\x0e-\x1f]"


def write_form(
    table: pl.DataFrame,
    answers: Sequence[str],
    labels: Mapping[str, str],
    instruction: str,
    target: Path,
    only_listed: bool,
) -> None:
    """The first of the `answers` columns has a drop-down of the labels, which a second sheet lists and defines."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    if table.height > SHEET_ROWS:
        raise ReviewError(_("That is more items than a sheet holds. Choose fewer."))
    refuse_overflow(table)
    book = Workbook(write_only=True)
    wrapped, bold, blank = Alignment(wrap_text=True, vertical="top"), Font(bold=True), PatternFill("solid", "FFF9E5")
    legend = pl.DataFrame(
        {"label": list(labels), "definition": list(labels.values())},
        schema={"label": pl.String, "definition": pl.String},
    )
    pages = (
        (_("Items"), table),
        ("Labels", legend),
        (_("Instructions"), pl.DataFrame({_("Instructions"): [instruction]})),
    )
    for title, rows in pages:
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "A2"
        for n, column in enumerate(rows, 1):
            sheet.column_dimensions[get_column_letter(n)].width = max(
                column_width(column, 70), 26 * (column.name in answers)
            )
        if rows is table:
            # A list on a sheet, because one in the rule itself is limited to 255 characters and no commas.
            rule = DataValidation(
                type="list", formula1=f"Labels!$A$2:$A${len(labels) + 1}", showErrorMessage=only_listed
            )
            letter = get_column_letter(table.columns.index(answers[0]) + 1)
            rule.add(f"{letter}2:{letter}{table.height + 1}")
            sheet.data_validations.append(rule)
        for number, row in enumerate(
            [rows.columns, *rows.select(pl.all().str.replace_all(_ESCAPED, "\ufffd")).iter_rows()]
        ):
            if number % 500 == 0:
                progress.report(_("Writing"), number / (rows.height + 1))
            cells = [WriteOnlyCell(sheet, value) for value in row]
            for name, cell in zip(rows.columns, cells, strict=True):
                # Text stays text, both ours and what is typed in: 007 is not 7, and =A1 does not run.
                cell.data_type, cell.number_format, cell.alignment = "s" if cell.value else "n", "@", wrapped
                if number == 0:
                    cell.font = bold
                elif name in answers:
                    cell.fill = blank
            sheet.append(cells)
    book.save(target)
