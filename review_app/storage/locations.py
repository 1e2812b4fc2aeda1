"""Where a source's project is kept, and how it is found again."""

import hashlib
import os
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from review_app.model.errors import NotSaved
from review_app.model.formats import PROJECT_SUFFIX
from review_app.model.resources import data_folder
from review_app.storage.atomic import replacing


def digest(resolved: Sequence[str]) -> str:
    paths = sorted(os.fsencode(os.path.normcase(path)) for path in resolved)
    return hashlib.sha256(b"\0".join(paths)).hexdigest()[:16]


def _digest(sources: Sequence[Path]) -> str:
    return digest([str(source.resolve()) for source in sources])


def _beside(sources: Sequence[Path]) -> Path:
    first = min(source.resolve() for source in sources)
    # The extension stays in the name, so that a.csv and a.xlsx each have their own project.
    if len(sources) == 1:
        return first.with_name(first.name + PROJECT_SUFFIX) if first.name else first / f"ratings{PROJECT_SUFFIX}"
    names = hashlib.sha256(b"\0".join(sorted(os.fsencode(source.name) for source in sources))).hexdigest()
    return first.with_name(f"{first.name}+{len(sources) - 1}-{names[:6]}{PROJECT_SUFFIX}")


def _in_data_folder(sources: Sequence[Path]) -> Path:
    return data_folder() / "projects" / _digest(sources) / _beside(sources).name


def _link(sources: Sequence[Path]) -> Path:
    return data_folder() / "links" / _digest(sources)


def were_opened_here(resolved: Sequence[str]) -> bool:
    """Whether this user has saved a project of these sources. The sources themselves are not touched."""
    return os.path.lexists(data_folder() / "links" / digest(resolved))


def existing_project(sources: Sequence[Path]) -> Path | None:
    """The project that was last written for these sources."""
    candidates = [_beside(sources), _in_data_folder(sources)]
    with suppress(OSError):
        candidates.insert(0, Path(os.fsdecode(_link(sources).read_bytes())))
    return next((path for path in candidates if os.path.isfile(path)), None)  # noqa: PTH113 - never raises


def remember_project(sources: Sequence[Path], project: Path) -> None:
    """So that a project under any name is found from its source. Its steps are safe without this."""
    with suppress(OSError, NotSaved):
        link = _link(sources)
        link.parent.mkdir(parents=True, exist_ok=True)
        with replacing(link) as draft:
            draft.write_bytes(os.fsencode(project))


def new_project_path(sources: Sequence[Path], name: str) -> Path:
    """An unused path: beside the source, unless that folder is read-only or gets emptied by the system."""
    if not sources:
        path = data_folder() / "projects" / f"{name}{PROJECT_SUFFIX}"
    else:
        path = _beside(sources)
        if not _is_lasting(path.parent):
            path = _in_data_folder(sources)
    return _numbered(path)


def unused_path(wanted: Path) -> Path:
    """That path or one like it; in the data folder if its own folder will not do."""
    return _numbered(wanted if _is_lasting(wanted.parent) else data_folder() / "projects" / wanted.name)


def _numbered(path: Path) -> Path:
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
    stem, n = path.stem, 1
    while os.path.lexists(path):
        n += 1
        path = path.with_name(f"{stem} ({n}){PROJECT_SUFFIX}")
    return path


def _is_lasting(folder: Path) -> bool:
    if folder.is_relative_to(Path(tempfile.gettempdir()).resolve()):
        return False
    # Only trying tells: on Windows and network drives, `os.access` says yes to read-only folders.
    probe = folder / f".{os.urandom(6).hex()}.part"
    try:
        probe.touch(exist_ok=False)
        probe.unlink()
    except OSError:
        return False
    return True
