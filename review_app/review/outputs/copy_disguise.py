"""What each cell and sheet of the lead's workbook is to say in a copy with pseudonyms."""

import re
from functools import cache
from pathlib import Path

from review_app.model.mapping import Role, TableMapping
from review_app.model.spelling import number
from review_app.model.version import Version
from review_app.review.outputs.pseudonyms import Masker
from review_app.review.outputs.rater_details import heads_people

_ADDRESS = re.compile(r"(?a)[\w.%+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_AS_THEY_ARE = (Role.ITEM, Role.TEXT, Role.LABEL, Role.COUNT, Role.GOLD, Role.MODEL, Role.QUESTION)


class CopyDisguise:
    def __init__(self, version: Version, source: Path, masker: Masker) -> None:
        self._masker, self.text = masker, cache(self._text)
        self._tables = {
            grid.sheet: table
            for grid, table in zip(version.grids(), version.mapping.tables, strict=True)
            if table.used and Path(grid.file).name == source.name
        }
        self._owners = {title: table.table_rater for title, table in self._tables.items()}
        self._details = {
            (detail.grid.sheet, detail.across, detail.index + 1): detail
            for detail in masker.details
            if Path(detail.grid.file).name == source.name
        }

    def _text(self, text: str) -> str:
        masker = self._masker
        if number(text) is None and (rater := masker.finder.owner(text)):
            return masker.name(rater)
        return masker.text(_ADDRESS.sub(lambda found: masker.detail(masker.finder.owner(found[0])), text))

    def _own(self, text: str, rater: str) -> str:
        """In a heading that is known to be this rater's, even `A` or `1` is their name."""
        if (masked := self.text(text)) != text:
            return masked
        alike = r"\d" if rater.isdigit() else "[a-zA-Z]"
        found = list(re.finditer(rf"(?<!{alike}){re.escape(rater)}(?!{alike})", text, re.IGNORECASE))
        if not found:
            return text
        name = self._masker.name(self._masker.finder.owner(rater) or rater)
        return f"{text[: found[-1].start()]}{name}{text[found[-1].end() :]}"

    def title(self, sheet: str) -> str:
        rater = self._owners.get(sheet)
        # The rater of `[A]` in `study.xlsx` is called `study A`.
        if rater and rater.endswith(f" {sheet}"):
            return self._masker.name(rater)
        return self._own(sheet, rater) if rater else self.text(sheet)

    def cell(self, sheet: str, row: int, column: int, text: str) -> str:
        for detail in filter(None, (self._details.get((sheet, *at)) for at in ((False, column), (True, row)))):
            if (rater := detail.owners.get(text, detail.owners.get(text.removesuffix(".0")))) is not None:
                return self._masker.name(rater) if detail.is_id else self._masker.detail(rater)
        table = self._tables.get(sheet)
        if table is None or column > len(table.columns):
            return self.text(text)
        return self._in_table(table, row - 1, column - 1, text, self._owners[sheet] is not None)

    def _in_table(self, table: TableMapping, row: int, index: int, text: str, is_own: bool) -> str:
        shape, column = table.shape, table.columns[index]
        in_body = shape.data_start <= row and (shape.data_end is None or row < shape.data_end)
        # Sheets that were pasted together repeat their header.
        if not in_body or text.strip() in column.name.split(" / "):
            named = column.rater and not is_own and not table.having(Role.RATER)
            return self._own(text, column.rater) if named and text.strip() in column.name else self.text(text)
        if column.role in _AS_THEY_ARE:
            return text
        if heads_people(column.name) and (rater := self._masker.finder.owner(text)):
            return self._masker.name(rater)
        # A grade such as `A` is not the rater of that name.
        return text if len(text) == 1 and text.isascii() else self.text(text)
