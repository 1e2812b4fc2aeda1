"""The sources that a project names. One from somebody else can name a server, which even a glance would contact."""

import ntpath
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from review_app.model.version import Batch
from review_app.storage.locations import were_opened_here


def _is_within(path: str, folder: Path) -> bool:
    return Path(path).is_relative_to(folder) and ".." not in Path(path).parts and "\0" not in path


def _names(path: PureWindowsPath) -> list[str]:
    """With either separator, and with nothing that leads to another folder, drive or device."""
    names = [PureWindowsPath(part.replace("\0", "")) for part in path.parts]
    return ["_" if ntpath.isreserved(name.name) or not name.name.strip(". ") else name.name for name in names] or ["_"]


def at_home(batch: Batch, home: Path) -> Batch:
    """Files that this user has not opened themselves are looked for only in `home`, the project's own folder."""
    trusted = [home, *map(Path, batch.paths)] if were_opened_here(batch.paths) else [home]
    given = set(map(PureWindowsPath, batch.paths))

    def moved(path: str) -> str:
        if any(_is_within(path, folder) for folder in trusted):
            return path
        whole = PureWindowsPath(path)
        top = next((folder for folder in whole.parents if folder in given), whole)
        return str(home.joinpath(*_names(whole)[max(len(top.parts) - 1, 0) :]))

    paths = tuple(map(moved, batch.paths))
    sources = tuple(replace(source, path=moved(source.path)) for source in batch.sources)
    origin = batch.origin or (batch.paths if paths != batch.paths else ())
    return replace(batch, paths=paths, sources=sources, origin=origin)
