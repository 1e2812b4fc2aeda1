"""Earlier states of each project, in the user's data folder."""

import os
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from review_app.model.errors import ReviewError
from review_app.model.resources import data_folder
from review_app.model.steps import Step
from review_app.storage import rows
from review_app.storage.atomic import replacing
from review_app.storage.database import reading
from review_app.storage.locations import digest
from review_app.storage.project_file import ProjectFile

NEWEST = 5
EARLIER_DAYS = 5
_DAY = 24 * 3600
_IDLE = 90 * _DAY
# Not `.review`: a backup that was opened and worked in would be rotated away.
_SUFFIX = ".backup"
_ORIGIN = "project"


@dataclass(frozen=True)
class Backup:
    file: Path
    project: Path
    last_step: Step

    @property
    def made(self) -> float:
        return _made(self.file)


def _made(file: Path) -> float:
    return int(file.stem) / 1e9


def _files(folder: Path) -> list[Path]:
    """Newest first."""
    with suppress(OSError):
        return sorted((file for file in folder.glob(f"*{_SUFFIX}") if file.stem.isdecimal()), key=_made, reverse=True)
    return []


class Shelf:
    """The backups of the project at one path."""

    def __init__(self, project: Path) -> None:
        self._project = project.resolve()
        self._folder = data_folder() / "backups" / digest([str(self._project)])

    def newest_time(self) -> float:
        return next(map(_made, _files(self._folder)), 0)

    def add(self, versions: dict[int, rows.Blobs], steps: Sequence[Step]) -> None:
        """From memory, so that it neither locks the project nor copies damage that the file has taken since."""
        with self._adding() as target:
            ProjectFile.create(target, versions, steps, replace=True)

    def add_file(self) -> None:
        """The file as it is, before something takes its place."""
        with self._adding() as target, replacing(target) as draft:
            shutil.copyfile(self._project, draft)

    @contextmanager
    def _adding(self) -> Iterator[Path]:
        # Only the user may look in: the project itself may lie in a folder that is closed to others.
        self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._folder.mkdir(exist_ok=True)
        if not (self._folder / _ORIGIN).exists():
            with replacing(self._folder / _ORIGIN) as draft:
                draft.write_bytes(os.fsencode(self._project))
        target = self._folder / f"{time.time_ns()}{_SUFFIX}"
        yield target
        for folder in self._folder.parent.iterdir():
            with suppress(OSError):
                _rotate(folder, target)


def _rotate(folder: Path, added: Path) -> None:
    files, now = _files(folder), _made(added)
    kept = files[: 1 if files and now - _made(files[0]) > _IDLE else NEWEST]
    if len(kept) == NEWEST:
        last_of_day = {date.fromtimestamp(_made(file)): file for file in reversed(files)}
        kept += [file for file in reversed(last_of_day.values()) if file not in kept][:EARLIER_DAYS]
    abandoned = [draft for draft in folder.glob(".*.part") if now - draft.stat().st_mtime > _DAY]
    for file in {*files, *abandoned} - {*kept, added}:
        file.unlink(missing_ok=True)


def listed() -> list[Backup]:
    """Of every project, newest first, without those that can no longer be read."""
    found = []
    for origin in (data_folder() / "backups").glob(f"*/{_ORIGIN}"):
        for file in _files(origin.parent):
            with suppress(OSError, ReviewError), reading(file) as db:
                found.append(Backup(file, Path(os.fsdecode(origin.read_bytes())), rows.last_step(db)))
    return sorted(found, key=lambda backup: backup.made, reverse=True)
