"""The licences of everything that went into a bundle."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.metadata import Distribution, distributions
from pathlib import Path

_TEXTS = Path(__file__).with_name("licences")
_LEGAL = re.compile(r"(?i)\.dist-info/(licen[cs]e|copying|notice|authors|sboms/)")
_QT = ("LGPL-3.0.txt", "GPL-3.0.txt")
# Their wheels hold no text of their licence.
_SUPPLIED = {"PySide6_Essentials": _QT, "shiboken6": _QT, "pycocotools": ("pycocotools.txt",)}
_INTRODUCTION = """Annotation Review contains the software below. Each folder here has the terms of one part.

Qt and PySide6 are used under the LGPL, version 3, and are unchanged. They are separate libraries in the folder
PySide6, which you may replace with your own builds. Their source is at https://download.qt.io/official_releases/.

"""


@dataclass(frozen=True)
class Part:
    name: str
    version: str
    texts: list[Path]


def _files(package: Distribution) -> list[Path]:
    return [Path(str(file.locate())).resolve() for file in package.files or ()]


def _packages(used: set[Path]) -> Iterator[Part]:
    for package in distributions():
        files = _files(package)
        # PyInstaller's loader is in every program.
        if package.name != "review-app" and (package.name == "pyinstaller" or used.intersection(files)):
            texts = [file for file in files if _LEGAL.search(file.as_posix())]
            texts += [_TEXTS / name for name in _SUPPLIED.get(package.name, ())]
            yield Part(package.name, package.version, texts)


def _python() -> Part:
    places = (Path(folder) / "LICENSE.txt" for folder in (sysconfig.get_path("stdlib"), sys.base_prefix))
    return Part("Python", sys.version.split()[0], [path for path in places if path.exists()][:1])


def _dpkg(*arguments: str) -> str:
    return subprocess.run(["dpkg-query", *arguments], capture_output=True, text=True, check=False).stdout


def _system_libraries(used: dict[Path, str]) -> Iterator[Part]:
    """Only a Linux bundle has such libraries. One that came with Python has the terms of the system's namesake."""
    python = Path(sys.base_prefix).resolve()
    own = (Path(sys.prefix).resolve(), python / "lib" / f"python3.{sys.version_info.minor}")
    if not shutil.which("dpkg-query"):
        sys.exit("Build the Linux bundle on Debian or Ubuntu, whose packages say under what terms they come.")
    packages: dict[str, bool] = {}
    for file, library in used.items():
        if ".so" in file.suffixes and not any(map(file.is_relative_to, own)) and not library.startswith("libpython"):
            lines = [
                line for line in _dpkg("--search", f"*/{library}").splitlines() if not line.startswith("diversion")
            ]
            if lines:
                packages[lines[0].split(": ")[0]] = python != Path("/usr") and file.is_relative_to(python)
            else:
                yield Part(library, "", [])
    for name, came_with_python in sorted(packages.items()):
        plain = name.split(":")[0]
        notice = Path("/usr/share/doc", plain, "copyright")
        cited = set(re.findall(r"/usr/share/common-licenses/[\w.+-]*\w", notice.read_text(errors="replace")))
        texts = [notice, *filter(Path.exists, map(Path, sorted(cited)))]
        version = "(as it came with Python)" if came_with_python else _dpkg("--show", "--showformat=${Version}", name)
        yield Part(plain, version, texts)


def write_licences(folder: Path, contents: Iterable[tuple[str, str | None, str]]) -> list[Path]:
    """`contents` are PyInstaller's entries: a name, the file that it came from, and a kind."""
    used = {Path(source).resolve(): name for name, source, kind in contents if source and kind != "SYMLINK"}
    parts = [_python(), *_packages(set(used)), *(_system_libraries(used) if sys.platform == "linux" else ())]
    if lacking := [part.name for part in parts if not part.texts]:
        sys.exit(f"No licence was found for: {', '.join(lacking)}. Add its text to {_TEXTS}.")
    shutil.rmtree(folder, ignore_errors=True)
    for part in parts:
        (folder / part.name).mkdir(parents=True)
        for text in part.texts:
            inner = re.split(r"\.dist-info/(?:licenses/)?", text.as_posix())
            shutil.copyfile(text, folder / part.name / (inner[1].replace("/", "-") if inner[1:] else text.name))
    listing = "".join(sorted((f"{part.name} {part.version}\n" for part in parts), key=str.lower))
    (folder / "README.txt").write_text(_INTRODUCTION + listing, encoding="utf-8")
    return [file for file in folder.rglob("*") if file.is_file()]
