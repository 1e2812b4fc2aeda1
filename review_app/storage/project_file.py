"""The `.review` file: one SQLite database with the imported versions and the history.

No connection stays open, so nothing is left locked. Each write renews a token, by which a file that was replaced or
written to by somebody else is noticed. From format 2 on, the token ends in the checksum of all rows.
"""

import os
import sqlite3
import threading
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from review_app.model.errors import ChangedElsewhere, DamagedProject, NotSaved, UnusableProject
from review_app.model.i18n import _
from review_app.model.steps import Step
from review_app.storage import rows
from review_app.storage.atomic import replacing
from review_app.storage.database import FORMAT_VERSION, SCHEMA, check_kind, connect, reading, replaced, writing
from review_app.storage.rows import Blobs


def _token(db: sqlite3.Connection) -> str:
    (token,) = db.execute("SELECT token FROM head").fetchone()
    return str(token)


class ProjectFile:
    def __init__(self, path: Path, token: str = "", checksum: int = 0) -> None:
        self.path, self._token, self._checksum = path.resolve(), token, checksum
        self._busy = threading.Lock()

    @classmethod
    def create(cls, path: Path, versions: dict[int, Blobs], steps: Sequence[Step], replace: bool) -> ProjectFile:
        file = cls(path)
        with replacing(path) as draft, writing(path), closing(sqlite3.connect(draft)) as db:
            # The draft is flushed once, as a whole.
            db.executescript("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF;" + SCHEMA)
            with db:
                file._token, file._checksum = file._add(db, versions, steps)
            if os.path.lexists(path) and not replace:
                raise NotSaved(_("Another window has just made {path}. Try again.").format(path=path))
            # A journal left by a crash belongs to the file being replaced, and would be played into this one.
            Path(f"{file.path}-journal").unlink(missing_ok=True)
        return file

    @classmethod
    def read(cls, path: Path) -> tuple[ProjectFile, dict[int, Blobs], list[Step]]:
        with reading(path) as db:
            if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise ValueError(_("its pages do not fit together"))
            token, reader = _token(db), rows.Reader(db)
            versions, steps = reader.versions(), reader.steps()
            is_summed = db.execute("PRAGMA user_version").fetchone() != (1,)
            if is_summed and not token.endswith(f":{reader.checksum}"):
                raise ValueError(_("its history fails a checksum"))
            return cls(path, token, reader.checksum), versions, steps

    def is_current(self, path: Path) -> bool:
        """Whether the path holds this project with all of its steps."""
        return path.resolve() == self.path and self.trouble() is None

    def trouble(self) -> NotSaved | None:
        """Why the file no longer holds this project with all of its steps, if that is so."""
        try:
            with self._busy:
                self._require_file()
                with reading(self.path) as db:
                    self._require_token(db)
        except NotSaved as error:
            return error
        except DamagedProject:
            return replaced(self.path)
        except UnusableProject as error:
            return NotSaved(str(error))
        return None

    def append(self, step: Step, versions: dict[int, Blobs]) -> None:
        """Returns only once the step is on the disk."""
        self._require_file()
        with self._busy:
            with writing(self.path), closing(connect(self.path)) as db, db:
                # EXTRA also flushes the journal's removal, which is the moment of commit.
                db.execute("PRAGMA synchronous = EXTRA")
                db.execute("BEGIN IMMEDIATE")
                check_kind(db, self.path)
                self._require_token(db)
                renewed = self._add(db, versions, [step])
            self._token, self._checksum = renewed

    def _add(self, db: sqlite3.Connection, versions: dict[int, Blobs], steps: Sequence[Step]) -> tuple[str, int]:
        before = rows.last_rows(db)
        rows.insert(db, versions, steps)
        checksum = self._checksum + rows.checksum_after(db, before)
        token = f"{os.urandom(16).hex()}:{checksum}"
        db.execute("UPDATE head SET token = ?", (token,))
        db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        return token, checksum

    def _require_file(self) -> None:
        if not os.path.isfile(self.path):  # noqa: PTH113 - never raises
            message = _("{path} was moved or removed, so no step can be saved. Use Save As to keep your work.")
            raise NotSaved(message.format(path=self.path))

    def _require_token(self, db: sqlite3.Connection) -> None:
        if db.execute("SELECT token FROM head").fetchone() != (self._token,):
            message = _(
                "{path} was changed by another window or program, so no step can be saved from here. "
                "Open the project again to see those changes, or use Save As to keep this copy."
            )
            raise ChangedElsewhere(message.format(path=self.path))
