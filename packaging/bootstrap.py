"""Sets up a private environment with locked versions, then opens the app or runs the tests.

    python3 packaging/bootstrap.py [FILE...]      open the window (or run any `review-app` command)
    python3 packaging/bootstrap.py test [ARG...]  run the tests
    python3 packaging/bootstrap.py dev            only set up, with the development tools
    python3 packaging/bootstrap.py bundle         build this system's bundle in `dist`
    python3 packaging/bootstrap.py libraries      only install what Qt needs of Linux

It needs nothing but Python, and uses the version in `.python-version` if that is installed.
"""

# So that an older Python gets as far as finding the right one.
from __future__ import annotations

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGING = ROOT / "packaging"
PYTHON = (ROOT / ".python-version").read_text().strip()
PIP = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps")

# What Qt's wheels expect of Linux, and its package on Debian or Ubuntu, Fedora, and Arch.
LIBRARIES = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
}
INSTALLERS = (("apt-get", "install", "-y"), ("dnf", "install", "-y"), ("pacman", "-S", "--needed", "--noconfirm"))


def run(*command: str | Path) -> None:
    if subprocess.run(command, check=False).returncode:
        sys.exit(f"Set-up stopped because this failed: {' '.join(map(str, command))}")


def is_present(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def provide_system_libraries() -> None:
    missing = [library for library in LIBRARIES if not is_present(library)]
    if not missing:
        return
    found = [n for n, installer in enumerate(INSTALLERS) if shutil.which(installer[0])]
    if not found:
        sys.exit(f"Qt needs these libraries. Install them with your package manager: {', '.join(missing)}")
    commands = [("apt-get", "update")] * (found[0] == 0)
    install = (*INSTALLERS[found[0]], *sorted({LIBRARIES[library][found[0]] for library in missing}))
    if os.geteuid() != 0:
        line = " && ".join("sudo " + " ".join(command) for command in (*commands, install))
        sys.exit(f"Qt needs some system libraries. Run this, and then the same command again:\n\n    {line}\n")
    for command in (*commands, install):
        run(*command)


def version_of(*python: str | Path) -> str:
    """Empty if it does not run."""
    ask = (*python, "-c", "import sys; print(*sys.version_info[:2], sep='.')")
    try:
        return subprocess.run(ask, capture_output=True, text=True, check=False, cwd=ROOT).stdout.strip()
    except OSError:
        return ""


def base_python() -> tuple[str, ...]:
    for python in ((sys.executable,), ("py", f"-{PYTHON}") if os.name == "nt" else (f"python{PYTHON}",)):
        if version_of(*python) == PYTHON:
            return python
    if sys.version_info < tuple(map(int, PYTHON.split("."))):
        sys.exit(f"Annotation Review needs Python {PYTHON}: https://www.python.org/downloads/")
    print(f"Python {PYTHON} is not installed. With this newer one, set-up may need a C compiler.", flush=True)
    return (sys.executable,)


def provide_environment(folder: Path, lock: Path, *project: str | Path) -> Path:
    """Returns its Python. `project` is what to install besides the locked libraries."""
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    inputs = lock.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    stamp, wanted = folder / f"{lock.stem}.installed", hashlib.sha256(inputs).hexdigest()
    if python.exists() and stamp.exists() and stamp.read_text() == wanted:
        return python
    base = base_python()
    print("Setting up. This takes a minute or two, once.", flush=True)
    anew = ["--clear"] if version_of(python) != version_of(*base) else []
    if subprocess.run([*base, "-m", "venv", *anew, folder], check=False, cwd=ROOT).returncode:
        sys.exit("Python's venv module is incomplete. On Debian or Ubuntu, run: sudo apt-get install -y python3-venv")
    run(python, *PIP, "--requirement", lock, *project)
    stamp.write_text(wanted)
    return python


def build_bundle() -> None:
    # In an environment of its own, so that no development tool gets into it.
    python = provide_environment(ROOT / "build" / "environment", PACKAGING / "requirements-bundle.lock")
    run(python, *PIP, "--force-reinstall", ROOT)
    run(python, "-I", PACKAGING / "bundle" / "build.py")


def main(arguments: list[str]) -> int:
    mode = arguments[0] if arguments else ""
    if sys.platform == "linux":
        provide_system_libraries()
    if mode == "bundle":
        build_bundle()
    if mode in ("bundle", "libraries"):
        return 0
    lock = PACKAGING / ("requirements-dev.lock" if mode in ("test", "dev") else "requirements.lock")
    python = provide_environment(ROOT / ".venv", lock, "--editable", ROOT)
    if mode == "test":
        return subprocess.run([python, "-m", "pytest", *arguments[1:]], cwd=ROOT, check=False).returncode
    return 0 if mode == "dev" else subprocess.run([python, "-m", "review_app", *arguments], check=False).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
