"""The apostrophe that keeps a spreadsheet from running a cell of a CSV file."""

import polars as pl

FORMULA_START = r"([\t\r]|\s*[-=+@－＝＋＠])"


def unguarded(cells: pl.Expr) -> pl.Expr:
    return cells.str.replace(f"^'{FORMULA_START}", "${1}")
