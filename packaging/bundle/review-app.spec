# PyInstaller's recipe for all three systems. `python3 packaging/bootstrap.py bundle` runs it.
import re
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
from icon import render_icon
from licences import write_licences

from review_app.model.formats import PROJECT_SUFFIX, SOURCE_SUFFIXES
from review_app.model.i18n import LANGUAGES

TITLE = "Annotation Review"
PROJECT_TYPE = "app.annotation-review.project"
# pandas serves only the Python API, and Pillow only the making of the icon. Decimals need no speed.
UNUSED_MODULES = [
    *("pandas", "PIL", "tkinter", "setuptools", "readline", "pyarrow.flight", "pyarrow._flight", "pyarrow.substrait"),
    *("pyarrow._substrait", "pyqtgraph.examples", "pyqtgraph.opengl", "PySide6.QtNetwork", "_decimal"),
]
UNUSED_FILES = re.compile(
    r"arrow_(python_)?flight|pyarrow/(include|includes|src|tests)/|libq(eglfs|linuxfb|vnc|vkkhr|minimal)|Qt6(EglF|Network)"
    rf"|/translations/(?!qtbase_({'|'.join(LANGUAGES)})\.)|/plugins/(egldeviceintegrations|generic)/"
)
# What a Linux desktop may lack. The rest is taken from it, so that its drivers, themes and fonts fit.
KEPT_LIBRARIES = [
    *(f"libxcb-{name}.*" for name in ("cursor", "icccm", "image", "keysyms", "render-util", "shape", "util", "xkb")),
    *(f"lib{name}*" for name in ("xkbcommon", "python", "sqlite", "ssl", "crypto.", "ffi", "bz2", "lzma", "expat", "zstd")),
]

analysis = Analysis(
    [f"{SPECPATH}/start.py"],
    datas=collect_data_files("review_app") + copy_metadata("review-app", recursive=True),
    hiddenimports=collect_submodules("review_app") + collect_submodules("chardet"),
    excludes=UNUSED_MODULES,
)
if sys.platform == "linux":
    analysis.exclude_system_libraries(KEPT_LIBRARIES)
binaries, datas = (
    [entry for entry in entries if not UNUSED_FILES.search(Path(entry[0]).as_posix())]
    for entries in (analysis.binaries, analysis.datas)
)
# A Python that brings its own libraries needs those, though Qt may have led to the system's older ones first.
own = Path(sys.base_prefix) / "lib"
binaries = [(name, str(own / name) if kind == "BINARY" and (own / name).is_file() else source, kind) for name, source, kind in binaries]
icon = str(render_icon(Path(workpath) / "icon.png"))
code = PYZ(analysis.pure)


def program(name, console):
    return EXE(code, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)


# A Windows program has either a console or none, so the window and the commands are one program each.
if sys.platform == "win32":
    programs = [program(TITLE, console=False), program("review-app", console=True)]
else:
    programs = [program("review-app", console=sys.platform == "linux")]
licences = write_licences(Path(workpath) / "licences", [*analysis.pure, *binaries])
datas += [(file.relative_to(workpath).as_posix(), str(file), "DATA") for file in licences]
folder = COLLECT(*programs, binaries, datas, name="review-app", upx=False)

if sys.platform == "darwin":
    project = {"CFBundleTypeName": f"{TITLE} project", "LSItemContentTypes": [PROJECT_TYPE], "LSHandlerRank": "Owner"}
    ratings = {
        "CFBundleTypeName": "Ratings",
        "CFBundleTypeExtensions": [suffix[1:] for suffix in SOURCE_SUFFIXES],
        "LSHandlerRank": "Alternate",
    }
    BUNDLE(
        folder,
        name=f"{TITLE}.app",
        icon=icon,
        bundle_identifier="app.annotation-review",
        version=version("review-app"),
        info_plist={
            "NSPrincipalClass": "NSApplication",
            # The system's own dialogs speak only the languages listed here.
            "CFBundleLocalizations": list(LANGUAGES),
            "CFBundleDocumentTypes": [project | {"CFBundleTypeRole": "Editor"}, ratings | {"CFBundleTypeRole": "Viewer"}],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": PROJECT_TYPE,
                    "UTTypeDescription": project["CFBundleTypeName"],
                    "UTTypeConformsTo": ["public.data", "public.content"],
                    "UTTypeTagSpecification": {"public.filename-extension": [PROJECT_SUFFIX[1:]]},
                }
            ],
        },
    )
