"""Colours, the text's size and the style sheet.

`theme.INK` and the other colours are those of the theme in force, so read them when painting, never at import.
"""

from dataclasses import dataclass
from string import Template

from PySide6.QtCore import QDir, QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from review_app.model import i18n
from review_app.model.resources import resource

# Each in the light theme and in the dark.
_COLOURS = {
    "INK": ("#1c2430", "#e4e8ee"),
    "MUTED": ("#5b6675", "#a3adbb"),
    "FAINT": ("#8a93a0", "#737d8b"),
    "LINE": ("#d9dee6", "#39414d"),
    "EDGE": ("#b9c1cd", "#535d6c"),
    "PAPER": ("#ffffff", "#232830"),
    "DESK": ("#f4f6f9", "#191d23"),
    "SHADE": ("#eceff3", "#313843"),
    "TINT": ("#e4edfa", "#283750"),
    "SELECTED": ("#cfe0f8", "#2d4569"),
    "COLD": ("#f4f7fc", "#29303b"),
    "HOT": ("#68a0e8", "#2d63b3"),
    "ACCENT": ("#1f5fbf", "#7fb0f7"),
    "PRESSED": ("#174a96", "#a9cbfb"),
    "GOOD": ("#187044", "#6fd09b"),
    "WARN": ("#855400", "#f0bd5e"),
    "BAD": ("#b3261e", "#ff958c"),
    "GOOD_TINT": ("#e0f3e8", "#1f3d2f"),
    "WARN_TINT": ("#ffedc7", "#46391b"),
    "BAD_TINT": ("#fde4e1", "#4b2828"),
    "NOTICE": ("#fff5dc", "#38311e"),
    "NOTICE_EDGE": ("#ecd9a4", "#63552c"),
}

# Okabe and Ito's colours, then Paul Tol's: both were made to be told apart with any colour vision.
_LABELS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#999933"),
    *("#882255", "#44aa99", "#ddcc77", "#aa4499"),
)
_ON_DARK = {"#0072b2": "#1580c4", "#332288": "#8574e0", "#882255": "#c23d66"}
_SCHEMES = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
_USUAL_POINTS = 10
# A system that is not set to Chinese may draw the characters in their Japanese forms.
_CHINESE_FONTS = ("Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC")


@dataclass
class _Look:
    choice: str = "system"
    dark: bool = False
    system_font: QFont | None = None


class _Events(QObject):
    changed = Signal()
    """The colours have changed. What holds one must take it anew; what reads them as it paints need do nothing."""


_look, events = _Look(), _Events()


def __getattr__(name: str) -> str:
    if name not in _COLOURS:
        raise AttributeError(name)
    return _COLOURS[name][_look.dark]


def label_colour(position: int) -> QColor:
    colour = _LABELS[position % len(_LABELS)]
    return QColor(_ON_DARK.get(colour, colour) if _look.dark else colour)


def scaled(pixels: float) -> int:
    """A length that was chosen to suit text of the usual size."""
    return round(pixels * QApplication.font().pointSizeF() / _USUAL_POINTS)


def apply(app: QApplication, choice: str = "system", text_size: int = 100) -> None:
    """`choice` is `light`, `dark` or `system`; `text_size` is in per cent."""
    if _look.system_font is None:
        _look.system_font = app.font()
        app.setStyle("Fusion")
        QDir.addSearchPath("resources", str(resource("")))
        app.styleHints().colorSchemeChanged.connect(lambda: _follow(app), Qt.ConnectionType.QueuedConnection)
    _look.choice = choice
    # For what the system draws: the title bar and its file dialogs.
    app.styleHints().setColorScheme(_SCHEMES.get(choice, Qt.ColorScheme.Unknown))
    font = QFont(_look.system_font)
    font.setPointSizeF(max(font.pointSizeF(), _USUAL_POINTS) * text_size / 100)
    if i18n.language() == "zh_CN":
        font.setFamilies([font.family(), *_CHINESE_FONTS])
    app.setFont(font)
    _paint(app)


def _wants_dark(app: QApplication) -> bool:
    return _SCHEMES.get(_look.choice, app.styleHints().colorScheme()) is Qt.ColorScheme.Dark


def _follow(app: QApplication) -> None:
    if _wants_dark(app) != _look.dark:
        _paint(app)


def _paint(app: QApplication) -> None:
    was_dark, _look.dark = _look.dark, _wants_dark(app)
    colours = {name: pair[_look.dark] for name, pair in _COLOURS.items()}
    app.setPalette(_palette({name: QColor(colour) for name, colour in colours.items()}))
    points = app.font().pointSizeF()
    sheet = Template(resource("window.qss").read_text(encoding="utf-8"))
    sizes = {"TITLE": f"{1.5 * points:.0f}pt", "FIGURE": f"{2.8 * points:.0f}pt", "BOX": f"{scaled(13)}px"}
    app.setStyleSheet(sheet.substitute(colours | sizes))
    if was_dark != _look.dark:
        events.changed.emit()


def _palette(colours: dict[str, QColor]) -> QPalette:
    palette, role = QPalette(colours["DESK"], colours["DESK"]), QPalette.ColorRole
    texts = (role.WindowText, role.Text, role.ButtonText)
    for name, roles in {
        "INK": (*texts, role.HighlightedText, role.ToolTipText),
        "PAPER": (role.Base, role.Button, role.ToolTipBase),
        "DESK": (role.AlternateBase,),
        "SELECTED": (role.Highlight,),
        "MUTED": (role.PlaceholderText,),
        "ACCENT": (role.Accent, role.Link),
    }.items():
        for each in roles:
            palette.setColor(each, colours[name])
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, colours["FAINT"])
    return palette
