"""Sets that have a column per label, ticked with 1, x or TRUE."""

from collections.abc import Collection

import msgspec
import numpy as np
import polars as pl

from review_app.importing.missing import comparable
from review_app.importing.parts import Part, coded
from review_app.model.errors import ReviewError
from review_app.model.i18n import _, shortened
from review_app.model.mapping import Role

_CHECKS = frozenset(("✓", "✔", "✔️", "√", "☑", "☑️", "✅"))
_CROSSES = frozenset(("x", "×", "✗", "✘"))
_YES = _CHECKS | {"1", "true", "yes", "y", "on", "checked", "selected", "是", "有", "wahr", "vrai"}
_NO = frozenset(("0", "false", "no", "n", "off", "unchecked", "☐", "❌", "否", "无", "無", "falsch", "faux"))


def are_ticks(values: Collection[str], label: str = "") -> bool:
    """Of folded values. Survey tools tick a column by repeating its label."""
    return all(value in _YES or value in _NO or value in _CROSSES or _repeats(label, value) for value in values)


def _repeats(label: str, value: str) -> bool:
    return not value or (len(value.encode()) > 2 and label.rstrip("])）】").endswith(value))


def unticked(values: Collection[str]) -> set[str]:
    """A cross is a tick, except beside check marks."""
    return set(values) & (_NO | _CROSSES if _CHECKS.intersection(values) else _NO)


def ticked_labels(part: Part, columns: list[int]) -> pl.Series:
    """One rater's tick columns as a list of labels for each row, null where the row was not rated."""
    cells = [coded(part.table.column(n)) for n in columns]
    values = [[comparable(cell) for cell in spellings] for _codes, spellings in cells]
    noes = unticked({value for own in values for value in own if value})
    # Where only ticks are written, a row that names its rater and has none says that nothing applies.
    names = part.linked(Role.RATER, columns[0]) if not noes else []
    rated = part.table.column(names[0]).is_not_null().to_numpy() if names else np.zeros(part.height, bool)
    pieces = []
    for n, (codes, spellings), own in zip(columns, cells, values, strict=True):
        option = part.mapping.columns[n].option
        for code, value in enumerate(own):
            if value and not are_ticks([value], comparable(option) or ""):
                table, row = part.table.places(codes == code)[0]
                message = _("{table}, row {row}: “{cell}” under “{column}” is neither a tick (1, x, yes) nor 0 or no.")
                cell = shortened(spellings[code])
                raise ReviewError(message.format(table=table, row=row, cell=cell, column=part.name_of(n)))
        rated = rated | np.array([*map(bool, own), False])[codes]
        entries = [msgspec.json.encode(option).decode() if value and value not in noes else None for value in own]
        pieces.append(pl.Series(str(n), [*entries, None], dtype=pl.String).gather(codes))
    listed = pl.format("[{}]", pl.concat_str(pl.all(), separator=",", ignore_nulls=True))
    return pl.DataFrame(pieces).select(pl.when(pl.Series(rated)).then(listed)).to_series()
