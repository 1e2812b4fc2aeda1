"""Which rows are about the same item."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from review_app.importing.formats.cells import evaluated
from review_app.importing.names import short_names
from review_app.importing.parts import Part
from review_app.importing.reused_ids import Rows, told_apart
from review_app.model.arrays import Ints, factorize, first_members, scrambled
from review_app.model.dataset import Notice
from review_app.model.doubt import Answer, Doubt
from review_app.model.errors import ReviewError
from review_app.model.i18n import _
from review_app.model.mapping import Mapping, Role

_BLOCK = 1 << 15


@dataclass(frozen=True, eq=False)
class Identity:
    keys: pl.Series
    ids: Ints
    of_part: dict[Part, Ints]
    """The item of each row (of each label column, where raters are in rows); -1 for none."""
    originals: Ints | None


def first_seen(keys: pl.Series) -> tuple[Ints, Ints]:
    """Codes in order of first appearance, -1 for null, and the first row of each code."""
    # An item's rows mostly follow each other, and then only the first of them needs looking up.
    head = keys.head(1000)
    if len(keys) > len(head) and head.rle().len() < len(head) / 2:
        starts = keys.ne_missing(keys.shift()).scatter(0, True).arg_true().to_numpy()
        codes, first = first_seen(keys.gather(starts))
        return np.repeat(codes, np.diff(starts, append=len(keys))), starts[first]
    hashes = keys.hash().to_numpy()
    ascending = np.sort(hashes)
    if not keys.null_count() and (ascending[1:] != ascending[:-1]).all():
        return np.arange(len(keys), dtype=np.int32), np.arange(len(keys))
    distinct, codes = factorize(hashes)
    first = first_members(codes, len(distinct))[codes]
    if not keys.eq_missing(keys.gather(first)).all():
        first = keys.to_frame("key").with_row_index().select(pl.first("index").over("key")).to_series().to_numpy()
    present = keys.is_not_null().to_numpy()
    leads = (first == np.arange(len(keys))) & present
    return np.where(present, (np.cumsum(leads, dtype=np.int32) - 1)[first], -1), np.flatnonzero(leads)


def _is_padded() -> pl.Expr:
    return pl.any_horizontal(pl.all().str.len_bytes() != pl.all().str.strip_chars().str.len_bytes()).fill_null(False)


def written_keys(part: Part, mapping: Mapping) -> pl.Series:
    cells = part.table.body[:, part.mapping.having(Role.ITEM)]
    if mapping.blank_keys == "above":
        cells = cells.fill_null(strategy="forward")
    trim = not mapping.keep_key_spaces and evaluated(cells, _is_padded().any()).item()
    each = pl.all().str.strip_chars() if trim else pl.all()
    if cells.width == 1:
        return cells.select(each).to_series()
    joined = pl.concat_str(each.fill_null(""), separator="|")
    return cells.select(pl.when(pl.any_horizontal(pl.all().is_not_null())).then(joined)).to_series()


def in_batch(part: Part, keys: pl.Series) -> pl.Series:
    return f"{part.mapping.batch}|" + keys if part.mapping.batch else keys


def identify(parts: list[Part], mapping: Mapping, notices: list[Notice]) -> Identity:
    names = short_names([part.table.grid for part in parts])
    per_part = [
        in_batch(part, _keys(part, name, parts, mapping, notices)) for part, name in zip(parts, names, strict=True)
    ]
    keys = pl.concat(per_part)
    rows = Rows(parts)
    codes, first = first_seen(keys)
    original_rows = None
    if any(part.mapping.having(Role.VERSION) for part in parts) and len(keys) == sum(p.height for p in parts):
        versions, original_rows = rows.joined(Role.VERSION).str.strip_chars(), np.append(first, [0])[codes]
        keys = keys.zip_with(versions == versions.gather(original_rows), keys + "|" + versions)
        codes, first = first_seen(keys)
    in_rows = all(part.mapping.layout != "transposed" for part in parts)
    if in_rows and len(first) < len(keys) and (new := told_apart(rows, keys, codes, mapping, notices)) is not None:
        keys = new
        codes, first = first_seen(keys)
    if not len(first):
        raise ReviewError(_("{table}: the column chosen as the item is empty.").format(table=parts[0].name))
    # An id is the sum of the source rows' marks, so a new mapping that groups the same rows finds the same item.
    ids = np.zeros(len(first) + 1, dtype=np.uint64)
    of_part = np.split(codes, np.cumsum([len(cells) for cells in per_part])[:-1])
    for part, items in zip(parts, of_part, strict=True):
        for start in range(0, len(items), _BLOCK):
            block = slice(start, start + _BLOCK)
            np.add.at(ids, items[block], scrambled(_marks(part, block)))
    originals = None if original_rows is None else codes[original_rows[first]]
    return Identity(
        keys if len(first) == len(keys) else keys.gather(first),
        ids[:-1],
        dict(zip(parts, of_part, strict=True)),
        originals,
    )


def _marks(part: Part, block: slice) -> Ints:
    transposed = part.mapping.layout == "transposed"
    places = np.array(part.mapping.having(Role.LABEL)) + (1 << 39) if transposed else part.table.rows
    return np.asarray(places[block] + (part.number << 40))


def _keys(part: Part, name: str, parts: list[Part], mapping: Mapping, notices: list[Notice]) -> pl.Series:
    if part.mapping.layout == "transposed":
        return pl.Series([part.mapping.columns[n].item or part.name_of(n) for n in part.mapping.having(Role.LABEL)])
    if part.mapping.having(Role.ITEM):
        keys = written_keys(part, mapping)
        if not keys.equals(part.table.column(part.mapping.having(Role.ITEM)[0])):
            _note_trimmed(part, mapping, notices)
        return _with_blanks_settled(part, keys, name if len(parts) > 1 else "", mapping, notices)
    numbers = pl.int_range(1, part.height + 1, eager=True).cast(pl.String)
    parts = [other for other in parts if other.mapping.batch == part.mapping.batch]
    if len(parts) == 1:
        return numbers
    if mapping.join_by_position is None and not set.intersection(*(set(other.raters) for other in parts)):
        raise Doubt(
            _("{table} has no id or text by which its rows can be matched with the other tables'.").format(
                table=part.name
            ),
            Answer(_("Match rows by position"), "--join-by-position", replace(mapping, join_by_position=True)),
            Answer(_("They are different items"), "--no-join-by-position", replace(mapping, join_by_position=False)),
        )
    if mapping.join_by_position:
        return pl.Series(part.table.rows - part.mapping.shape.data_start).cast(pl.String)
    return name + "|" + numbers


def _note_trimmed(part: Part, mapping: Mapping, notices: list[Notice]) -> None:
    cells = part.table.body[:, part.mapping.having(Role.ITEM)]
    padded = cells.select(_is_padded()).to_series()
    if not mapping.keep_key_spaces and (count := int(padded.sum())):
        message = _("Spaces around an item's key were ignored in {n:,} of the rows of {table}.")
        places = part.table.places(padded.to_numpy())
        notices.append(Notice("trimmed_key", count, message.format(n=count, table=part.name), places))


def _with_blanks_settled(
    part: Part, keys: pl.Series, prefix: str, mapping: Mapping, notices: list[Notice]
) -> pl.Series:
    if not keys.null_count():
        return keys
    answers = part.table.body[:, part.mapping.having(Role.LABEL, Role.COUNT)]
    rated = answers.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    orphans = (keys.is_null() & rated).to_numpy()
    if not (count := int(orphans.sum())):
        return keys
    places = part.table.places(orphans)
    if part.mapping.layout != "long" or len(part.mapping.having(Role.RATER)) > 1:
        message = _("{n:,} of the rows of {table} have ratings but no id. Each is an item, named by its row.")
        notices.append(Notice("blank_key", count, message.format(n=count, table=part.name), places))
        stand_ins = f"{prefix} row ".lstrip() + pl.Series(part.table.rows).cast(pl.String)
        return stand_ins.zip_with(pl.Series(orphans), keys)
    if mapping.blank_keys is None:
        raise Doubt(
            _("{table}, row {row}: a rating names no item ({n:,} in all).").format(
                table=part.name, row=places[0][1], n=count
            ),
            Answer(_("It is about the item above"), "--blank-keys above", replace(mapping, blank_keys="above")),
            Answer(_("Leave such rows out"), "--blank-keys skip", replace(mapping, blank_keys="skip")),
        )
    message = _("{n:,} of the rows of {table} name no item and were left out.")
    notices.append(Notice("blank_key", count, message.format(n=count, table=part.name), places))
    return keys
