"""The apostrophe that keeps a spreadsheet from running a cell of a CSV file."""

import polars as pl

FORMULA_START = r"('*(?:[\t\r]|\s*[-=+@－＝＋＠]))"
"""A text that looks guarded already is guarded again, so that taking one apostrophe off always restores it."""


def unguarded(cells: pl.Expr) -> pl.Expr:
    return cells.str.replace(f"^'{FORMULA_START}", "${1}")
