"""The table of items: what the rows, and any side tables, say about each."""

from dataclasses import replace

import numpy as np
import polars as pl

from review_app.importing.detection.contents import are_pictures
from review_app.importing.detection.hints import Hint, hint_of
from review_app.importing.keys import Identity, in_batch, written_keys
from review_app.importing.names import distinguishing
from review_app.importing.parts import Part
from review_app.model.arrays import Ints, first_members
from review_app.model.dataset import Items, Notice
from review_app.model.doubt import Answer, Doubt
from review_app.model.i18n import _
from review_app.model.mapping import Mapping, Role
from review_app.model.spelling import unused_name


def joined_to(identity: Identity, sides: list[Part], mapping: Mapping, notices: list[Notice]) -> Identity:
    """With the item that each row of the side tables describes."""
    of_part = dict(identity.of_part)
    for part in sides:
        if part.mapping.having(Role.ITEM):
            known = identity.keys.to_frame("key").with_row_index()
            rows = (
                in_batch(part, written_keys(part, mapping))
                .to_frame("key")
                .join(known, "key", "left", maintain_order="left")
            )
            of_part[part] = rows["index"].cast(pl.Int32).fill_null(-1).to_numpy()
        elif mapping.join_by_position:
            of_part[part] = np.where(np.arange(part.height) < len(identity.ids), np.arange(part.height), -1)
        else:
            unused = tuple(replace(t, used=False) if t is part.mapping else t for t in mapping.tables)
            raise Doubt(
                _("{table} has no column that names the item.").format(table=part.name),
                Answer(_("Match rows by position"), "--join-by-position", replace(mapping, join_by_position=True)),
                Answer(_("Do not use it"), _("(leave the file out)"), replace(mapping, tables=unused)),
            )
        if count := int((of_part[part] < 0).sum()):
            message = _("{n:,} of the {rows:,} rows of {table} match no rated item.")
            text = message.format(n=count, rows=part.height, table=part.name)
            notices.append(Notice("unmatched_row", count, text, part.table.places(of_part[part] < 0)))
    return replace(identity, of_part=of_part)


def per_item(pieces: list[tuple[Ints, pl.Series]], item_count: int) -> pl.Series:
    """Each item's first filled cell."""
    items, cells = pieces[0]
    if len(pieces) == 1 and len(items) == item_count and np.array_equal(items, np.arange(item_count)):
        return cells
    items = np.concatenate([items for items, _cells in pieces])
    cells = pl.concat(cells for _items, cells in pieces)
    filled = np.where(cells.is_not_null().to_numpy() & (items >= 0), items, item_count)
    return cells.extend_constant(None, 1).gather(first_members(filled, item_count + 1)[:-1])


def build_items(identity: Identity) -> Items:
    pieces: dict[str, list[tuple[Ints, pl.Series]]] = {}
    texts: list[str] = []
    parts = [part for part in identity.of_part if part.mapping.layout != "transposed"]
    for part in parts:
        for n in _describing(part):
            role, name = part.mapping.columns[n].role, part.name_of(n)
            pieces.setdefault(name, []).append((identity.of_part[part], part.table.column(n)))
            if role is Role.TEXT or (role is Role.ITEM and _is_text(part, n)):
                texts.append(name)
    rated = [part for part in parts if part.mapping.holds_ratings]
    if len(rated) > 1 and len({tuple(c.rater for c in part.mapping.columns) for part in rated}) == 1:
        names = distinguishing([part.name for part in rated])
        batches = [(identity.of_part[p], pl.repeat(n, p.height, eager=True)) for p, n in zip(rated, names, strict=True)]
        if sum(len(np.unique(items)) for items, _names in batches) < 1.5 * len(identity.ids):
            pieces[unused_name("batch_file", set(pieces))] = batches
    columns = {name: per_item(found, len(identity.ids)).rename("") for name, found in pieces.items()}
    version = next((part.name_of(n) for part in parts for n in part.mapping.having(Role.VERSION)), None)
    return Items(
        identity.ids, identity.keys.rename(""), columns, tuple(dict.fromkeys(texts)), version, identity.originals
    )


def _describing(part: Part) -> list[int]:
    key = part.mapping.having(Role.ITEM)
    # A key's columns are kept where the key alone would lose them: a text, or a batch to filter by.
    kept = [n for n in key if len(key) > 1 or _is_text(part, n)] if part.mapping.holds_ratings else []
    dated = part.mapping.having(Role.TIME) if part.mapping.layout in ("wide", "counts") else []
    return sorted(part.mapping.having(Role.TEXT, Role.INFO, Role.GOLD, Role.VERSION) + kept + dated)


def _is_text(part: Part, column: int) -> bool:
    cells = part.table.column(column).head(200).drop_nulls().to_list()
    wordy = sum(len(cell.encode()) > 20 and (" " in cell or not cell.isascii()) for cell in cells) > len(cells) / 2
    return wordy or hint_of(part.name_of(column)) is Hint.TEXT or are_pictures(part.table.column(column))
