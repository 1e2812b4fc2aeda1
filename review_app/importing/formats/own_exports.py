"""Knowing the app's own exports and sheets again, which often lie in a folder among the ratings."""

from dataclasses import replace

import polars as pl

from review_app.model.formats import AGREED, AUDITED, REVOTE
from review_app.model.formula_guard import unguarded
from review_app.model.grid import Grid

_EXPORT_HEADERS = (
    {"final_label", "status", "method"},
    {"item", "open_questions"},
    {"rater", "deviation_rate"},
    {"step", "action", "in_force"},
    {"your_label", "final_label"},
    {"added_column", "meaning"},
    *({"item", "question", answer} for answer in (REVOTE, AGREED, AUDITED)),
)


def as_exported(grid: Grid) -> Grid:
    """The apostrophe that our CSV puts before `@ann` would move every span of that text."""
    if grid.sheet or grid.named or not is_our_export(grid):
        return grid
    return replace(grid, cells=grid.cells.select(unguarded(pl.all())))


def is_our_export(grid: Grid) -> bool:
    header = set(grid.cells.row(0) if grid.cells.height else ())
    return header == {"rater", "pseudonym"} or any(ours <= header for ours in _EXPORT_HEADERS)
