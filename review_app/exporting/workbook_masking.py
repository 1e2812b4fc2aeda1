"""Taking people's names out of a loaded workbook. What cannot be searched for them is dropped."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, Protocol
from urllib.parse import unquote

from openpyxl.cell.rich_text import CellRichText
from openpyxl.descriptors.serialisable import Serialisable
from openpyxl.packaging.core import DocumentProperties
from openpyxl.packaging.custom import CustomPropertyList
from openpyxl.utils import range_boundaries
from openpyxl.utils.indexed_list import IndexedList
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.header_footer import _HeaderFooterPart
from openpyxl.worksheet.scenario import ScenarioList

from review_app.exporting.formulas import Renaming, identifier, reaches_outside
from review_app.model import progress
from review_app.model.i18n import _
from review_app.model.spelling import unused_name

# By the attribute's name in openpyxl's charts, rules, filters, tables and ranges.
_FORMULAS = {"f", "formula", "formula1", "formula2", "attr_text", "location"}
_TEXTS = {
    *("t", "v", "text", "name", "comment", "description", "help", "statusBar", "customMenu", "display", "tooltip"),
    *("prompt", "promptTitle", "error", "errorTitle", "totalsRowLabel", "filter", "val", "customList", "formatCode"),
}
_DROPPED = {
    *("strCache", "numCache", "multiLvlStrCache", "pivotSource", "codeName", "uniqueName", "hlinkClick"),
    *("headerRowCellStyle", "dataCellStyle", "totalsRowCellStyle"),
}
_PRINT_CODE = re.compile(r'(&(?:"[^"]*"|K[0-9A-F+-]{6}|\d+|[A-Z&]))')
_SIGNATURE = re.compile(r"^.{1,50}:\r?\n")
_LONGEST_TITLE = 31


class Disguise(Protocol):
    def text(self, text: str) -> str: ...

    def title(self, sheet: str) -> str: ...

    def cell(self, sheet: str, row: int, column: int, text: str) -> str: ...


def _unused(name: str, taken: set[str], pattern: str = "{name} ({n})") -> str:
    """Excel tells no two names apart by case."""
    folded = unused_name(name.casefold(), taken, pattern)
    return name + folded[len(name.casefold()) :]


def _renamed(names: dict[str, str], pattern: str) -> dict[str, str]:
    taken = {old.casefold() for old, new in names.items() if old == new}
    return {old.casefold(): _unused(new, taken, pattern) for old, new in names.items() if old != new}


class Masking:
    def __init__(self, book: Any, disguise: Disguise, stored_results: Callable[[], Any]) -> None:
        self._book, self._disguise, self._load_results = book, disguise, stored_results
        self._seen: dict[int, object] = {}

    @cached_property
    def _results(self) -> Any:
        return self._load_results()

    def apply(self) -> None:
        book = self._book
        for sheet in book.worksheets:
            self._cells(sheet)
        self._renaming = self._names()
        for sheet in book.worksheets:
            self._formulas_and_notes(sheet)
            sheet._pivots, sheet._images, sheet.scenarios, sheet.legacy_drawing = [], [], ScenarioList(), None
            rules = [rule for group in sheet.conditional_formatting for rule in group.rules]
            self._walk([sheet.data_validations, sheet.auto_filter, sheet.sheet_properties, rules])
        for sheet in book.chartsheets:
            self._walk([sheet.sheetPr, sheet.headerFooter])
            sheet.customSheetViews = sheet.webPublishItems = None
        for sheet in book._sheets:
            self._walk([sheet._charts, getattr(sheet, "HeaderFooter", None)])
            sheet.title = self._renaming.sheets.get(sheet.title.casefold(), sheet.title)
        self._ranges_and_tables()
        self._styles()
        book.properties, book.custom_doc_props = DocumentProperties(creator=None), CustomPropertyList()
        book._external_links, book.code_name = [], None

    def _each_cell(self, sheet: Any) -> Iterator[Any]:
        for n, cell in enumerate(list(sheet._cells.values())):
            if n % 5000 == 0:
                progress.report(_("Replacing names"), n / len(sheet._cells))
            yield cell

    def _cells(self, sheet: Any) -> None:
        for cell in self._each_cell(sheet):
            if cell.data_type == "f" and reaches_outside(getattr(cell.value, "text", None) or str(cell.value)):
                stored = self._results[sheet.title][cell.coordinate]
                cell.value, cell.data_type = stored.value, stored.data_type
            if cell.data_type != "f" and isinstance(cell.value, str | int | float | CellRichText):
                old = str(cell.value)
                if (new := self._disguise.cell(sheet.title, cell.row, cell.column, old)) != old:
                    cell.value, cell.data_type, cell.hyperlink = new, "s", None

    def _names(self) -> Renaming:
        book, disguise = self._book, self._disguise
        titles = {title: disguise.title(title) for title in book.sheetnames}
        titles = {old: new if new == old else new[: _LONGEST_TITLE - 5].strip("' ") for old, new in titles.items()}
        names = [*book.defined_names, *(n for sheet in book.worksheets for n in (*sheet.defined_names, *sheet.tables))]
        words = {name: identifier(disguise.text(name)) if disguise.text(name) != name else name for name in names}
        columns = {old: new for sheet in book.worksheets for old, new in self._headings(sheet)}
        return Renaming(_renamed(titles, "{name} ({n})"), _renamed(words, "{name}_{n}"), columns, disguise.text)

    def _headings(self, sheet: Any) -> Iterator[tuple[str, str]]:
        """Excel calls a workbook damaged unless a table's columns have different names that match its first row."""
        for table in sheet.tables.values():
            (left, top, *_rest), taken = range_boundaries(table.ref), set[str]()
            for n, column in enumerate(table.tableColumns, left or 1):
                old = column.name
                new = self._disguise.cell(sheet.title, top or 1, n, old)
                column.name = _unused(new, taken)
                if column.name != old:
                    if table.headerRowCount:
                        sheet.cell(top, n, column.name).data_type = "s"
                    yield old.casefold(), column.name

    def _formulas_and_notes(self, sheet: Any) -> None:
        for cell in self._each_cell(sheet):
            if isinstance(cell.value, ArrayFormula):
                cell.value.text = self._renaming.formula(cell.value.text or "")
            elif cell.data_type == "f" and isinstance(cell.value, str):
                cell.value = self._renaming.formula(cell.value)
            if note := cell.comment:
                # Excel begins a note with its author, whose account may go by another name than the rater.
                note.text = self._disguise.text(_SIGNATURE.sub("", note.text.removeprefix(f"{note.author}:")).lstrip())
                note.author = _("Author")
            if link := cell.hyperlink:
                address = unquote(link.target or "")
                if address and (not address.startswith(("http:", "https:")) or self._disguise.text(address) != address):
                    cell._hyperlink = None
                self._walk(link)

    def _ranges_and_tables(self) -> None:
        def name(old: str) -> str:
            return self._renaming.names.get(old.casefold(), old)

        for owner in (self._book, *self._book.worksheets):
            ranges = {name(old): found for old, found in owner.defined_names.items()}
            owner.defined_names.clear()
            for new, found in ranges.items():
                self._walk(found)
                found.name, owner.defined_names[new] = new, found
        for table in (table for sheet in self._book.worksheets for table in sheet.tables.values()):
            title, headings = name(table.displayName), [column.name for column in table.tableColumns]
            self._walk(table, skipped="name")
            self._walk(table.tableStyleInfo)
            table.name = table.displayName = title
            for column, heading in zip(table.tableColumns, headings, strict=True):
                column.name = heading

    def _styles(self) -> None:
        book, text, taken = self._book, self._disguise.text, set[str]()
        for style in book._named_styles:
            if style.builtinId is None:
                style.name = _unused(text(style.name), taken)
            style.number_format = self._number_format(style.number_format)
        formats = [self._number_format(code) for code in book._number_formats]
        # Cells refer to a format by its place, so two that have become one must stay two.
        book._number_formats = IndexedList(code + '""' * formats[:n].count(code) for n, code in enumerate(formats))
        self._walk([book._table_styles, [style.numFmt for style in book._differential_styles.styles]])
        if book.loaded_theme:
            book.loaded_theme = re.sub(rb' name="[^"]*"', b' name=""', book.loaded_theme)

    def _number_format(self, code: str) -> str:
        plain = re.sub(r"(?:\\.){2,}", lambda found: f'"{found[0][1::2]}"', code)
        masked = re.sub(r'"[^"]*"', lambda found: self._disguise.text(found[0]), plain)
        return code if masked == plain else masked

    def _walk(self, part: Any, skipped: str = "") -> None:
        """Through every formula and text that a part of the workbook has, however deep."""
        if isinstance(part, list | tuple):
            for member in part:
                self._walk(member, skipped)
        elif isinstance(part, _HeaderFooterPart):
            pieces = _PRINT_CODE.split(part.text or "")
            pieces[::2] = map(self._disguise.text, pieces[::2])
            part.text = "".join(pieces) or None
        elif hasattr(part, "__dict__") and id(part) not in self._seen:
            self._seen[id(part)] = part
            for key, value in vars(part).items():
                if isinstance(part, Serialisable) and key != skipped:
                    vars(part)[key] = self._attribute(key, value)
                self._walk(vars(part)[key], skipped)

    def _attribute(self, key: str, value: Any) -> Any:
        if key in _DROPPED:
            return None
        if isinstance(value, list) and key in _FORMULAS | _TEXTS:
            return [self._attribute(key, member) for member in value]
        if isinstance(value, str) and key in _FORMULAS:
            return "#REF!" if reaches_outside(value) else self._renaming.formula(value)
        return self._disguise.text(value) if isinstance(value, str) and key in _TEXTS else value
