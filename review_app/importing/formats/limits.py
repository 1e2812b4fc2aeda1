"""Input past these limits is refused before it can exhaust the machine."""

from zipfile import ZipFile

from review_app.model.errors import ReviewError
from review_app.model.i18n import _

BYTES = 4_000_000_000
"""Of one file, or of all that an archive or workbook unpacks to."""
FILES = 10_000
ROWS = 100_000_000
COLUMNS = 100_000
CELLS = 300_000_000
MOSTLY_EMPTY_SHEET = 20_000_000
"""Positions up to the last cell of a sheet whose rows or columns are mostly empty."""
CELL_BYTES = 4_000_000
"""Of one cell, and of one row of a text file."""
RATINGS = 200_000_000
NOMINAL_LABELS = 10_000


def check_table(rows: int, columns: int, place: str) -> None:
    check(columns, COLUMNS, place, _("columns"))
    check(rows, ROWS, place, _("rows"))
    check(rows * columns, CELLS, place, _("cells"))


def check_archive(archive: ZipFile, place: str) -> None:
    check(sum(entry.file_size for entry in archive.infolist()), BYTES, place, _("bytes when unpacked"))


def check(amount: float, limit: int, place: str, unit: str) -> None:
    if amount > limit:
        message = _(
            "{place} has {amount:,.0f} {unit}, and the limit is {limit:,}. Split it or remove what is not needed."
        )
        raise ReviewError(message.format(place=place, amount=amount, unit=unit, limit=limit))
