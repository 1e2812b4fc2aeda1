"""Connections to a project file, and what each way of failing means for the user."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from review_app.model.errors import DamagedProject, NotSaved, UnusableProject
from review_app.model.i18n import _

FORMAT_VERSION = 2
_APPLICATION_ID = int.from_bytes(b"AnRv")
SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
CREATE TABLE head (token TEXT NOT NULL);
CREATE TABLE blobs (
    version INTEGER, name TEXT, part INTEGER, crc INTEGER NOT NULL, data BLOB NOT NULL,
    PRIMARY KEY (version, name, part));
CREATE TABLE steps (
    id INTEGER PRIMARY KEY, action TEXT NOT NULL, summary TEXT NOT NULL, author TEXT NOT NULL,
    at TEXT NOT NULL, target INTEGER, setup TEXT);
CREATE TABLE rulings (
    id INTEGER PRIMARY KEY, step INTEGER NOT NULL, question TEXT NOT NULL, kind TEXT NOT NULL, label TEXT,
    note TEXT NOT NULL, items BLOB NOT NULL, cause TEXT NOT NULL, rule TEXT NOT NULL, by TEXT NOT NULL,
    at TEXT NOT NULL, bulk INTEGER NOT NULL, saw_suggestion INTEGER NOT NULL);
INSERT INTO head VALUES ('');
"""
"""Files are compared with this text, so even its spacing is part of the format."""
_PATIENCE = 5.0


def connect(path: Path) -> sqlite3.Connection:
    # The empty authority keeps Windows network paths valid; `rw` never creates a file.
    address = path.resolve().as_uri().replace("file://", "", 1)
    db = sqlite3.connect(
        f"file://{'' if address.startswith('/') else '//'}{address}?mode=rw", timeout=_PATIENCE, uri=True
    )
    db.execute("PRAGMA trusted_schema = OFF")
    # On macOS a plain flush stops at the drive's cache.
    db.execute("PRAGMA fullfsync = ON")
    return db


def _layout(db: sqlite3.Connection) -> set[tuple[object, ...]]:
    return set(db.execute("SELECT type, name, sql FROM sqlite_master"))


@cache
def _own_layout() -> set[tuple[object, ...]]:
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(SCHEMA)
        return _layout(db)


def check_kind(db: sqlite3.Connection, path: Path) -> None:
    """Before any table is touched: views, triggers and computed columns are programs, and a project has none."""
    if db.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
        raise DamagedProject(_("{path} is not an Annotation Review project.").format(path=path), path)
    if db.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
        message = _("{path} was saved by a newer version of Annotation Review. Update to open it.")
        raise UnusableProject(message.format(path=path))
    if _layout(db) != _own_layout():
        raise damaged(path, _("its tables are not those of a project"))


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _obstacle(error: Exception) -> str | None:
    """What is in the way, where that is not the file's content."""
    return {
        sqlite3.SQLITE_FULL: _("the disk is full"),
        sqlite3.SQLITE_BUSY: _("another program is using it"),
        sqlite3.SQLITE_READONLY: _("it or its folder is read-only"),
        sqlite3.SQLITE_CANTOPEN: _("the system denies access to it or its folder"),
        sqlite3.SQLITE_IOERR: _("the disk is full, disconnected or failing"),
    }.get(_code(error))


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except UnusableProject as error:
        raise replaced(path) from error
    except (sqlite3.Error, UnicodeError) as error:
        if _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise replaced(path) from error
        message = _("{path} could not be written: {cause}. Use Save As to keep your work in another place.")
        raise NotSaved(message.format(path=path, cause=_obstacle(error) or error)) from error


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(connect(path)) as db:
            db.execute("BEGIN")
            check_kind(db, path)
            yield db
    except (sqlite3.Error, ValueError, TypeError, MemoryError) as error:
        if obstacle := _obstacle(error):
            raise UnusableProject(_("{path} cannot be opened: {cause}.").format(path=path, cause=obstacle)) from error
        raise damaged(path, error) from error


def replaced(path: Path) -> NotSaved:
    message = _("{path} was damaged or replaced, so no step can be saved. Use Save As to keep your work.")
    return NotSaved(message.format(path=path))


def damaged(path: Path, cause: object) -> DamagedProject:
    message = _("{path} is damaged or is not a project ({cause}). It was left untouched.")
    return DamagedProject(message.format(path=path, cause=cause), path)
