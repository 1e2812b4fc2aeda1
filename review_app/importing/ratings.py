"""A question's answers as sorted arrays, with one rating for each item and rater."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl

from review_app.importing.answers import Answers
from review_app.importing.labels import Vocabulary
from review_app.importing.parts import Part
from review_app.importing.roster import Roster
from review_app.importing.times import read_times
from review_app.model.arrays import Flags, Floats, Ints, paired, stable_order
from review_app.model.dataset import Notice, Ratings
from review_app.model.doubt import Answer, Doubt
from review_app.model.i18n import _, ngettext
from review_app.model.mapping import Mapping, Role

_PER_RATING = (Role.RATER, Role.QUESTION, Role.TIME, Role.SECONDS, Role.REASON)


class RatingsReader:
    def __init__(self, mapping: Mapping, notices: list[Notice]) -> None:
        self.roster = Roster(mapping)
        self._mapping, self._notices = mapping, notices
        self._times = cache(self._read_times)
        self._unclear_dates: str | None = None

    def read(self, question: str, columns: list[Answers], vocabulary: Vocabulary) -> Ratings:
        narrow = np.min_scalar_type(-len(vocabulary.labels) - 1)
        values = [
            np.array([*(vocabulary.codes.get(cell, -1) for cell in a.spellings), vocabulary.blank], narrow)[a.codes]
            for a in columns
        ]
        if (plain := self._side_by_side(columns, values)) is not None:
            return plain
        kept: list[Flags | slice] = []
        for answers, value in zip(columns, values, strict=True):
            rated = (value >= 0) & (answers.items[answers.rows] >= 0)
            kept.append(slice(None) if rated.all() else rated)

        def stacked(per_row: Callable[[Answers], Floats | None], default: Callable[[], float]) -> Floats | None:
            found = [per_row(answers) for answers in columns]
            if all(array is None for array in found):
                return None
            filled = [
                np.full(a.part.height, default()) if f is None else f for a, f in zip(columns, found, strict=True)
            ]
            return np.concatenate([f[a.rows][k] for f, a, k in zip(filled, columns, kept, strict=True)])

        item = _joined([a.items[a.rows][k] for a, k in zip(columns, kept, strict=True)]).astype(np.int32, copy=False)
        value = _joined([v[k] for v, k in zip(values, kept, strict=True)])
        rater = stacked(lambda a: self.roster.of(a.part, a.column), self.roster.nobody)
        time = stacked(lambda a: self._first(a, Role.TIME, self._times), lambda: np.nan)
        seconds = stacked(lambda a: self._first(a, Role.SECONDS, _numbers), lambda: np.nan)
        if rater is None:
            order = stable_order(item)
        else:
            order, repeated = self._one_each(item, rater, time)
            if len(repeated):
                self._note_repeats(question, columns, kept, repeated)
        return Ratings(
            item[order],
            None if rater is None or self._mapping.seats else rater[order].astype(np.int32, copy=False),
            value[order].astype(np.int32, copy=False),
            None if time is None else time[order],
            None if seconds is None else seconds[order],
            _reasons(columns, kept, order),
        )

    def _side_by_side(self, columns: list[Answers], values: list[Ints]) -> Ratings | None:
        """A plain table with a row per item and a column per rater is in order as it stands, so needs no sorting."""
        part, items = columns[0].part, columns[0].items
        names = [part.mapping.columns[a.column].rater for a in columns if a.part is part]
        if len(names) < len(columns) or not all(names) or part.mapping.having(*_PER_RATING):
            return None
        raters = np.array([self.roster.code(name, uses=0) for name in names], dtype=np.int32)
        if items[0] < 0 or (items[1:] <= items[:-1]).any() or (raters[1:] <= raters[:-1]).any():
            return None
        cells = np.stack(values, axis=1)
        if cells.min() >= 0:
            item, rater, value = np.repeat(items, len(raters)), np.tile(raters, len(items)), cells.ravel()
        else:
            rated = cells >= 0
            item, rater, value = (np.broadcast_to(a, cells.shape)[rated] for a in (items[:, None], raters, cells))
        item, value = (codes.astype(np.int32, copy=False) for codes in (item, value))
        return Ratings(item, None if self._mapping.seats else rater, value)

    @staticmethod
    def _first(answers: Answers, role: Role, read: Callable[[Part, int], Floats | None]) -> Floats | None:
        found = answers.part.linked(role, answers.column)
        return read(answers.part, found[0]) if found else None

    def _read_times(self, part: Part, column: int) -> Floats | None:
        cells = part.table.column(column)
        times = read_times(cells, self._mapping.day_first)
        if times is None:
            self._unclear_dates = _("{table}: dates such as “{date}” may have the day or the month first.").format(
                table=part.name, date=cells.drop_nulls()[0]
            )
            advice = _("They are not used until you say which (--day-first or --month-first).")
            self._notices.append(Notice("unclear_dates", cells.count(), f"{self._unclear_dates} {advice}"))
        elif count := int((unread := np.isnan(times) & cells.is_not_null().to_numpy()).sum()):
            message = _("{n:,} of the cells under “{column}” could not be read as dates.")
            text = message.format(n=count, column=part.name_of(column))
            self._notices.append(Notice("unread_date", count, text, part.table.places(unread)))
        return times

    def _one_each(self, item: Ints, rater: Ints, time: Floats | None) -> tuple[Ints, Ints]:
        """The ratings that count, in order, and those that were given again later."""
        turns = paired(item, rater, int(rater.max(initial=0)) + 1)
        order = stable_order(turns)
        turns.sort()
        again = np.append(turns[1:] == turns[:-1], False)[: len(turns)]
        if not again.any():
            return order, order[:0]
        involved = np.flatnonzero(again | np.roll(again, 1))
        if time is not None:
            order[involved] = order[involved][np.lexsort((np.nan_to_num(time[order[involved]]), turns[involved]))]
        elif self._unclear_dates and not self._mapping.keep_repeats:
            raise Doubt(
                self._unclear_dates + " " + _("That decides which of a rater's repeated ratings is the latest."),
                Answer(_("The day is first"), "--day-first", replace(self._mapping, day_first=True)),
                Answer(_("The month is first"), "--month-first", replace(self._mapping, day_first=False)),
            )
        # Ratings with no name are not one person's, and repeats that are kept count as further raters.
        apart = (
            involved if self._mapping.keep_repeats else involved[np.isin(rater[order[involved]], self.roster.unnamed)]
        )
        superseded = again.copy()
        superseded[apart] = False
        turn_numbers = apart - np.searchsorted(turns, turns[apart]) + 1
        for index, turn in zip(order[apart].tolist(), turn_numbers.tolist(), strict=True):
            if turn > 1:
                rater[index] = self.roster.code(f"{self.roster.name(rater[index])} ({turn})")
        counted = order[~superseded]
        if len(apart):
            counted = counted[stable_order(paired(item[counted], rater[counted], int(rater.max()) + 1))]
        return counted, order[superseded]

    def _note_repeats(self, question: str, columns: list[Answers], kept: list[Flags | slice], repeated: Ints) -> None:
        places: list[tuple[str, int]] = []
        start = 0
        for answers, rated in zip(columns, kept, strict=True):
            rows = answers.row_indices()[rated]
            places += answers.part.table.places(
                rows[repeated[(repeated >= start) & (repeated < start + len(rows))] - start]
            )
            start += len(rows)
        message = ngettext(
            "{n:,} rating was given again by the same rater; the latest counts.",
            "{n:,} ratings were given again by the same rater; the latest counts.",
            len(repeated),
        ).format(n=len(repeated))
        self._notices.append(
            Notice("repeated_rating", len(repeated), message, tuple(sorted(set(places))[:100]), question)
        )


def _joined(arrays: list[Ints]) -> Ints:
    """A long table has one column of labels, which needs no copy."""
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def _numbers(part: Part, column: int) -> Floats:
    return part.table.column(column).str.strip_chars().str.replace(",", ".").cast(pl.Float64, strict=False).to_numpy()


def _reasons(columns: list[Answers], kept: list[Flags | slice], order: Ints) -> pl.Series | None:
    if not any(answers.part.linked(Role.REASON, answers.column) for answers in columns):
        return None
    pieces = []
    for answers, rated in zip(columns, kept, strict=True):
        part, linked = answers.part, answers.part.linked(Role.REASON, answers.column)
        # With a single column of reasons, its name adds nothing.
        named = [pl.lit(f"{part.name_of(n)}: " * (len(linked) > 1)) + pl.nth(n) for n in linked]
        cells = named or [pl.lit(None, pl.String)]
        joined = part.table.body.with_columns(reason=pl.concat_str(cells, separator="; ", ignore_nulls=True))
        pieces.append(joined["reason"].gather(answers.row_indices()[rated]))
    return pl.concat(pieces).gather(order).replace("", None)
