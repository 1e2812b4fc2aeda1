"""MTurk's forms spread one answer over a true/false column per option, or pack all answers into one cell."""

import json
from collections import Counter
from dataclasses import replace

import polars as pl

from review_app.importing.formats.cells import text_frame
from review_app.importing.formats.nesting import cell_of, flattened
from review_app.importing.platforms import platform_named, platform_of
from review_app.model.grid import Grid
from review_app.model.marks import NOTHING

_PACKED = "Answer.taskAnswers"

Columns = dict[str, list[str | None]]


def with_plain_answers(grid: Grid) -> Grid:
    """An MTurk batch with a column per question. Any other grid is returned as it is."""
    headers = [cell or "" for cell in grid.cells.row(0)] if grid.cells.height > 1 else []
    if platform_of(headers) is not platform_named("MTurk"):
        return grid
    own = dict(zip(headers, grid.cells, strict=True))
    written = {header: cells[1:].to_list() for header, cells in own.items() if header.startswith("Answer.")}
    answers = _with_options_joined(_unpacked(written))
    if answers == written:
        return grid
    kept: list[pl.Series] = [cells for header, cells in zip(headers, grid.cells, strict=True) if header not in written]
    return replace(grid, cells=text_frame([*kept, *([header, *cells] for header, cells in answers.items())]))


def _unpacked(columns: Columns) -> Columns:
    if _PACKED not in columns:
        return columns
    try:
        rows = [flattened(json.loads(cell)[0], "Answer.") if cell else {} for cell in columns[_PACKED]]
    except ValueError, LookupError, AttributeError, TypeError:
        return columns
    fields = dict.fromkeys(field for row in rows for field in row)
    rest = {header: cells for header, cells in columns.items() if header != _PACKED}
    return rest | {field: [cell_of(row.get(field)) for row in rows] for field in fields}


def _with_options_joined(columns: Columns) -> Columns:
    groups: dict[str, dict[str, str]] = {}
    buttons = {
        header: header.split(".", 2)[1:]
        for header, cells in columns.items()
        if header.count(".") > 1 and {cell.lower() for cell in cells if cell} <= {"true", "false"}
    }
    names, values = (Counter(button[part] for button in buttons.values()) for part in (0, 1))
    for header, (name, option) in buttons.items():
        # Buttons that each have a name of their own make up one question.
        is_own = names[name] == 1 and (option == "on" or values[option] == 1)
        question = "Answer.choice" if is_own else f"Answer.{name}"
        groups.setdefault(question, {})[header] = name if is_own and option == "on" else option
    joined = dict(columns)
    for question, options in groups.items():
        if len(options) > 1 and question not in columns:
            rows = zip(*(joined.pop(header) for header in options), strict=True)
            ticked = [
                [o for o, cell in zip(options.values(), row, strict=True) if str(cell).lower() == "true"]
                for row in rows
            ]
            are_boxes = any(len(own) > 1 for own in ticked)
            joined[question] = [cell_of(own) or (NOTHING if are_boxes else None) for own in ticked]
    return joined
