"""Tables with a row per span or box, whose position is in columns such as `start` and `end`."""

import polars as pl

from review_app.importing.marks.regions import position_fields
from review_app.importing.parts import Part
from review_app.importing.roster import turn_keys
from review_app.model.arrays import Ints
from review_app.model.errors import ReviewError
from review_app.model.i18n import _, listed
from review_app.model.mapping import Mapping, Role


def gathered_marks(part: Part, column: int, items: Ints, mapping: Mapping) -> pl.Series:
    """A rater's marks on an item as one list, in the first of their rows. A row with no position marks nothing."""
    places = part.mapping.having(Role.PLACE)
    if not (fields := position_fields([part.name_of(n) for n in places])):
        message = _("{table}: a position takes the columns start and end, or x, y, width and height, not {columns}.")
        raise ReviewError(message.format(table=part.name, columns=listed([part.name_of(n) for n in places])))
    numbers = {field: part.table.column(places[n]).str.strip_chars() for field, n in fields.items()}
    rows = pl.DataFrame(numbers | {"label": part.table.column(column)})
    mark = pl.when(pl.any_horizontal(pl.col(*fields).is_not_null())).then(pl.struct(pl.all()).struct.json_encode())
    keys = turn_keys(part, column, items, mapping)
    marks, turns = rows.select(mark.alias("mark")).hstack(keys), keys.columns
    together = pl.format("[{}]", pl.col("mark").str.join(",").over(turns))
    return marks.select(pl.when(pl.struct(turns).is_first_distinct()).then(together)).to_series()
