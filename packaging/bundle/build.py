"""Builds this system's bundle, and the file to hand out, in `dist`. `bootstrap.py bundle` prepares and runs it."""

import platform
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
DIST, WORK = ROOT / "dist", ROOT / "build" / "bundle"
FOLDER = DIST / "review-app"
VERSION = version("review-app")


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def for_linux(name: str) -> None:
    shutil.copytree(HERE / "linux", FOLDER, dirs_exist_ok=True)
    shutil.copyfile(ROOT / "resources" / "icon.svg", FOLDER / "review-app.svg")
    shutil.move(FOLDER / "_internal" / "licences", FOLDER)
    run("tar", "--create", "--gzip", "--file", DIST / f"{name}.tar.gz", "--directory", DIST, FOLDER.name)


def for_windows(name: str) -> None:
    shutil.move(FOLDER / "_internal" / "licences", FOLDER)
    if compiler := shutil.which("iscc"):
        run(compiler, f"/DVersion={VERSION}", f"/DFolder={FOLDER}", f"/O{DIST}", f"/F{name}", HERE / "windows.iss")
    else:
        print(f"{FOLDER} is ready. An installer also needs Inno Setup 6.3 or later, with iscc on the PATH.")


def for_macos(name: str) -> None:
    app, disk = DIST / "Annotation Review.app", WORK / "disk"
    shutil.rmtree(disk, ignore_errors=True)
    run("ditto", app, disk / app.name)
    shutil.copytree(FOLDER / "_internal" / "licences", disk / "licences")
    (disk / "Applications").symlink_to("/Applications")
    run("hdiutil", "create", "-ov", "-format", "UDZO", "-volname", app.stem, "-srcfolder", disk, DIST / f"{name}.dmg")


if __name__ == "__main__":
    places = ("--distpath", DIST, "--workpath", WORK)
    run(sys.executable, "-I", "-m", "PyInstaller", "--noconfirm", "--clean", *places, HERE / "review-app.spec")
    system, finish = {"linux": ("linux", for_linux), "win32": ("windows", for_windows), "darwin": ("macos", for_macos)}[
        sys.platform
    ]
    finish(f"review-app-{VERSION}-{system}-{platform.machine().lower()}")
