"""Ids that stand for more than one item: they name different texts, or the same raters rate them again."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from review_app.importing.marks.label_rows import LabelRows
from review_app.importing.names import short_names
from review_app.importing.parts import Part
from review_app.model.arrays import Ints, first_members
from review_app.model.dataset import Notice
from review_app.model.doubt import Answer, Doubt
from review_app.model.i18n import _, ngettext, shortened
from review_app.model.mapping import Mapping, Role

_MANY_REPEATS = 0.2


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows of all parts, end to end."""

    parts: list[Part]

    @cached_property
    def part(self) -> Ints:
        return np.repeat(np.arange(len(self.parts), dtype=np.int32), [part.height for part in self.parts])

    @property
    def are_batches(self) -> bool:
        return len(self.parts) > 1 and len({part.raters for part in self.parts}) == 1

    def have(self, role: Role) -> bool:
        return any(part.mapping.having(role) for part in self.parts)

    def joined(self, role: Role) -> pl.Series:
        pieces = []
        for part in self.parts:
            cells = part.table.body[:, part.mapping.having(role)]
            if cells.width > 1:
                cells = cells.select(pl.concat_str(pl.all(), separator=" ", ignore_nulls=True))
            pieces.append(cells.to_series().fill_null("") if cells.width else pl.repeat("", part.height, eager=True))
        return pl.concat(pieces)

    def places(self, rows: Ints) -> tuple[tuple[str, int], ...]:
        starts = np.cumsum([0, *(part.height for part in self.parts)])
        own = zip(self.part[rows[:100]].tolist(), rows[:100].tolist(), strict=True)
        return tuple((self.parts[n].name, int(self.parts[n].table.rows[row - starts[n]])) for n, row in own)


@dataclass(frozen=True, eq=False)
class _Clash:
    rows: Ints
    problem: str
    variants: pl.Series
    """For every row, which of its id's items it is about, from 1."""
    may_be_questions: bool = False


def told_apart(rows: Rows, keys: pl.Series, codes: Ints, mapping: Mapping, notices: list[Notice]) -> pl.Series | None:
    """New keys, if one key turns out to stand for several items."""
    clash = _different_texts(rows, keys, codes) if rows.have(Role.TEXT) else None
    # Within one table, the same text shows that it is the same item, rated again.
    if not clash and mapping.same_id != "questions" and (len(rows.parts) > 1 or not rows.have(Role.TEXT)):
        clash = _rated_again(rows, keys, codes)
        if clash and mapping.same_id is None:
            clash = _rated_again(rows, keys, _without_further_labels(rows, codes, mapping))
    if not clash:
        return None
    places = rows.places(clash.rows)
    message = ngettext(
        "{table}, row {row}: {problem}.", "{table}, row {row}: {problem}. {n:,} rows are like that.", len(clash.rows)
    ).format(table=places[0][0], row=places[0][1], problem=clash.problem, n=len(clash.rows))
    if mapping.same_id is None:
        answers = [
            Answer(_("One id is one item"), "--same-id same-item", replace(mapping, same_id="same-item")),
            Answer(_("They are different items"), "--same-id separate", replace(mapping, same_id="separate")),
            Answer(_("Each table is a question"), "--same-id questions", replace(mapping, same_id="questions")),
        ]
        raise Doubt(message, *answers[: 2 + clash.may_be_questions])
    notices.append(Notice("reused_id", len(clash.rows), message, places))
    return _separated(rows, keys, codes, clash.variants) if mapping.same_id == "separate" else None


def _without_further_labels(rows: Rows, codes: Ints, mapping: Mapping) -> Ints:
    """Rows that may only add a label to a set are asked about later."""
    kept = []
    for part, items in zip(rows.parts, np.split(codes, np.cumsum([p.height for p in rows.parts])[:-1]), strict=True):
        columns = (LabelRows(part, n, items, mapping) for n in part.mapping.having(Role.LABEL))
        sets = next((own for own in columns if own.look_like_sets()), None)
        kept.append(np.where(sets.further, -1, items) if sets else items)
    return np.concatenate(kept)


def _comparable(texts: pl.Series) -> pl.Series:
    return texts.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"[\s\p{P}]+", "")


def _different_texts(rows: Rows, keys: pl.Series, codes: Ints) -> _Clash | None:
    texts = rows.joined(Role.TEXT)
    written = (texts != "").to_numpy() & (codes >= 0)
    size = int(codes.max()) + 1
    first = np.minimum(first_members(np.where(written, codes, size), size + 1), len(codes) - 1)[codes]
    suspects = np.flatnonzero(written & (texts != texts.gather(first)).to_numpy())
    clashes = suspects[(_comparable(texts.gather(suspects)) != _comparable(texts.gather(first[suspects]))).to_numpy()]
    if not len(clashes):
        return None
    row = int(clashes[0])
    problem = _("the id “{key}” names two texts, “{first}” and “{second}”").format(
        key=shortened(keys[row]), first=shortened(texts[int(first[row])]), second=shortened(texts[row])
    )
    # A row without a text goes with the id's first text.
    known = _comparable(texts.zip_with(pl.Series(written), texts.gather(first)))
    frame = pl.DataFrame({"code": codes, "text": known}).with_row_index()
    frame = frame.with_columns(pl.col("index").min().over("code", "text"))
    return _Clash(clashes, problem, frame.select(pl.col("index").rank("dense").over("code")).to_series())


def _asked(part: Part) -> set[tuple[str, str]]:
    filled = [part.mapping.columns[n] for n in part.mapping.having(Role.LABEL) if part.table.column(n).count()]
    return {(column.rater, column.question) for column in filled}


def _rated_again(rows: Rows, keys: pl.Series, codes: Ints) -> _Clash | None:
    nameless = all(part.mapping.layout == "long" and part.raters == {""} for part in rows.parts)
    if (
        rows.have(Role.PLACE)
        or (nameless and not rows.have(Role.RATER))
        or (rows.have(Role.TIME) and len(rows.parts) == 1)
    ):
        return None
    # Tables that ask other raters or other questions repeat nothing.
    asked = list(map(_asked, rows.parts))
    turn = {"code": pl.Series(codes)}
    if any(own != asked[0] for own in asked):
        turn["asked"] = pl.Series(np.array([asked.index(own) for own in asked])[rows.part])
    turn |= {role.value: rows.joined(role) for role in (Role.RATER, Role.QUESTION) if rows.have(role)}
    turns = pl.DataFrame(turn).hash_rows()
    ascending = turns.to_numpy()[codes >= 0]
    ascending.sort()
    if np.count_nonzero(ascending[1:] == ascending[:-1]) <= _MANY_REPEATS * len(codes):
        return None
    variants = turns.to_frame("turn").select(pl.int_range(1, pl.len() + 1).over("turn")).to_series()
    clashes = np.flatnonzero((variants > 1).to_numpy() & (codes >= 0))
    problem = _("the id “{key}” is rated again by the same rater").format(key=shortened(keys[int(clashes[0])]))
    return _Clash(clashes, problem, variants, rows.are_batches)


def _separated(rows: Rows, keys: pl.Series, codes: Ints, variants: pl.Series) -> pl.Series:
    frame = pl.DataFrame({"key": keys, "code": codes, "part": rows.part, "variant": variants})
    if rows.are_batches:
        frame = frame.with_columns(
            key=pl.Series(short_names([part.table.grid for part in rows.parts])).gather(rows.part) + "|" + keys,
            variant=pl.col("variant").rank("dense").over("code", "part"),
        )
    numbered = pl.format("{} ({})", "key", "variant")
    return frame.select(pl.when(pl.col("variant") > 1).then(numbered).otherwise("key")).to_series()
