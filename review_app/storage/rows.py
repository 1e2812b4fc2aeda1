"""Versions and steps as rows. SQLite does not notice a changed byte in a row, so all are summed into a checksum."""

import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from review_app.model import progress
from review_app.model.i18n import _
from review_app.model.steps import Ruling, Step

Blobs = dict[str, bytes]
Row = tuple[Any, ...]
_CHUNK = 1 << 20
_ROWS = 2000
"""Both are small enough that no one call keeps the interpreter from the window."""
_SUMMED = {"blobs": "version, name, part, crc", "steps": "*", "rulings": "*"}


def last_rows(db: sqlite3.Connection) -> dict[str, int]:
    return {table: db.execute(f"SELECT max(rowid) FROM {table}").fetchone()[0] or 0 for table in _SUMMED}


def _batches(cursor: sqlite3.Cursor) -> Iterator[list[Row]]:
    while batch := cursor.fetchmany(_ROWS):
        yield batch


def _sum(rows: Sequence[Row]) -> int:
    return sum(map(zlib.crc32, map(msgspec.msgpack.encode, rows)))


def checksum_after(db: sqlite3.Connection, last: dict[str, int]) -> int:
    """Of the rows added since, read back so that they are summed in the form that SQLite keeps."""
    return sum(
        _sum(batch)
        for table, columns in _SUMMED.items()
        for batch in _batches(db.execute(f"SELECT {columns} FROM {table} WHERE rowid > ?", (last[table],)))
    )


def insert(db: sqlite3.Connection, versions: dict[int, Blobs], steps: Sequence[Step]) -> None:
    for version, blobs in versions.items():
        for name, data in blobs.items():
            for part, start in enumerate(range(0, len(data), _CHUNK)):
                progress.report(_("Saving"))
                chunk = memoryview(data)[start : start + _CHUNK]
                db.execute("INSERT INTO blobs VALUES (?, ?, ?, ?, ?)", (version, name, part, zlib.crc32(chunk), chunk))
    for start in range(0, len(steps), _ROWS):
        progress.report(_("Saving"), start / len(steps))
        some = steps[start : start + _ROWS]
        db.executemany("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?)", (step[:-1] for step in some))
        rulings = ((step.id, *ruling) for step in some for ruling in step.rulings)
        db.executemany("INSERT INTO rulings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rulings)


def last_step(db: sqlite3.Connection) -> Step:
    return msgspec.convert(db.execute("SELECT * FROM steps ORDER BY id DESC").fetchone(), Step)


class Reader:
    """Sums what it reads."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db, self.checksum = db, 0

    def versions(self) -> dict[int, Blobs]:
        parts: dict[int, dict[str, list[bytes]]] = {}
        for version, name, part, crc, data in self._db.execute("SELECT * FROM blobs ORDER BY 1, 2, 3"):
            progress.report(_("Opening the project"))
            if zlib.crc32(data) != crc:
                raise ValueError(_("its data fails a checksum"))
            self.checksum += _sum([(version, name, part, crc)])
            parts.setdefault(version, {}).setdefault(name, []).append(data)
        return {version: {name: b"".join(data) for name, data in own.items()} for version, own in parts.items()}

    def steps(self) -> list[Step]:
        rulings: dict[int, list[Ruling]] = {}
        for batch in self._table("rulings"):
            for row, ruling in zip(batch, msgspec.convert([row[2:] for row in batch], list[Ruling]), strict=True):
                rulings.setdefault(row[1], []).append(ruling)
        steps: list[Step] = []
        for batch in self._table("steps"):
            steps += msgspec.convert([(*row, rulings.pop(row[0], ())) for row in batch], list[Step])
        return steps

    def _table(self, name: str) -> Iterator[list[Row]]:
        for batch in _batches(self._db.execute(f"SELECT * FROM {name} ORDER BY id")):
            progress.report(_("Reading the history"))
            self.checksum += _sum(batch)
            yield batch
