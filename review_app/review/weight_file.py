"""The lead's own table of agreement weights."""

from collections.abc import Mapping
from pathlib import Path

from review_app.importing.formats.files import read_sources
from review_app.model.errors import ReviewError
from review_app.model.i18n import _, listed
from review_app.model.spelling import number
from review_app.review.standing import Standing

WeightTable = Mapping[str, Mapping[str, float]]


def read_weights(path: Path) -> WeightTable:
    """Labels along the first row and down the first column. One triangle is enough."""
    rows = [row for row in read_sources([path])[0][0].cells.rows() if any(row)]
    table: dict[str, dict[str, float]] = {}
    for name, *cells in rows[1:]:
        for column, cell in zip(rows[0][1:], cells, strict=True):
            if cell is not None:
                if (value := number(cell)) is None:
                    raise ReviewError(_("{path}: the weight “{cell}” is not a number.").format(path=path, cell=cell))
                table.setdefault(name or "", {})[column or ""] = value
    return table


def checked_weights(standing: Standing, table: WeightTable) -> dict[str, dict[str, float]]:
    if table and standing.question.scale.notation:
        raise ReviewError(_("Sets, spans and boxes have their own measure of similarity, and take no weights."))
    found: dict[tuple[str, ...], float] = {}
    for row, cells in table.items():
        for column, weight in cells.items():
            pair = [standing.counted.known(name) for name in (row, column)]
            if None in pair:
                message = _("The weights name “{label}”, which is not one of the labels ({labels}).")
                raise ReviewError(
                    message.format(label=(row, column)[pair.index(None)], labels=listed(standing.votes.labels, 20))
                )
            key = tuple(sorted(map(str, pair)))
            if not 0 <= weight <= 1 or found.setdefault(key, weight) != weight or (key[0] == key[1] and weight != 1):
                message = _(
                    "Check the weight of “{row}” and “{column}”. Weights go from 0 to 1, are the same both "
                    "ways, and are 1 for a label with itself."
                )
                raise ReviewError(message.format(row=row, column=column))
    weights: dict[str, dict[str, float]] = {}
    for (first, second), weight in found.items():
        if first != second and weight:
            weights.setdefault(first, {})[second] = float(weight)
    return weights
