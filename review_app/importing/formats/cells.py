"""Typed values as the text that a spreadsheet shows for them."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime, time

import polars as pl

_LONG_COLUMN = 100_000
_SCIENTIFIC = re.compile(r"-?[0-9](\.[0-9]+)?[eE][-+][0-9]{1,2}")


def as_text(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float):
        if value != value:
            return None
        # Fifteen digits are all that a spreadsheet keeps; the rest is noise from binary fractions.
        return str(int(value)) if value.is_integer() and abs(value) < 1e21 else f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time() and value.tzinfo is None:
        return value.date().isoformat()
    return str(value)


def without_exponent(cell: str) -> str:
    """`3.00E+00`, as a scientific number format saves it, is `3`. A code such as `1e3` stays."""
    return as_text(float(cell)) or cell if _SCIENTIFIC.fullmatch(cell) else cell


def _texts(values: Sequence[object]) -> pl.Series:
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {float}:
        numbers = pl.Series(values, dtype=pl.Float64)
        if (whole := numbers.cast(pl.Int64, strict=False)).cast(pl.Float64).equals(numbers):
            return whole.cast(pl.String)
    return pl.Series(values if kinds <= {str} else list(map(as_text, values)), dtype=pl.String)


def text_frame(columns: Sequence[Sequence[object] | pl.Series]) -> pl.DataFrame:
    """Columns of equal length as a grid's cells."""
    texts = (column.cast(pl.String) if isinstance(column, pl.Series) else _texts(column) for column in columns)
    return blanks_as_null(pl.DataFrame([text.alias(str(n)) for n, text in enumerate(texts)]))


def evaluated(cells: pl.DataFrame, expression: pl.Expr) -> pl.Series:
    """A long column is worked through in pieces, on every core."""
    long = cells.height > _LONG_COLUMN
    return (
        cells.lazy().select(expression).collect(engine="streaming") if long else cells.select(expression)
    ).to_series()


def blanks_as_null(cells: pl.DataFrame) -> pl.DataFrame:
    def having(test: Callable[[pl.Expr], pl.Expr], among: list[str]) -> list[str]:
        found = cells[among].select(test(pl.all())).row(0) if among else ()
        return [name for name, own in zip(among, found, strict=True) if own]

    # No cell begins with a space if all lie between `!` and `~`, which is quicker to see.
    suspects = having(lambda texts: (texts.min() < "!") | (texts.max() > "~"), cells.columns)
    names = having(lambda texts: (texts.str.strip_chars() == "").any(), suspects)
    return cells.with_columns(pl.when(pl.col(name).str.strip_chars() != "").then(name) for name in names)
