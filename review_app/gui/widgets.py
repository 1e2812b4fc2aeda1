"""Small widgets, made so that users' text stays text: Qt would read it as HTML, and `&` as a shortcut."""

import html
from collections.abc import Callable

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

from review_app.model.i18n import _, shortened

STRETCH = None
EXPLAIN_KEY = "Shift+F1"
_ARROWS = {"Left": "←", "Up": "↑", "Right": "→", "Down": "↓"}
Part = QWidget | QLayout | None


def tip(text: str) -> str:
    shown = text if len(text) < 1500 else text[:1500] + "…"
    return f"<p style='white-space: pre-wrap'>{html.escape(shown)}</p>" if text else ""


def literal(text: str, most: int = 60) -> str:
    """For buttons, menus and tabs."""
    return shortened(text, most).replace("&", "&&")


def key_text(keys: QKeySequence | QKeySequence.StandardKey | str) -> str:
    """As this system writes them: Ctrl is ⌘ on a Mac."""
    text = QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)
    for key, arrow in _ARROWS.items():
        text = text.replace(QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText), arrow)
    return text


def named[Widget: QWidget](widget: Widget, name: str) -> Widget:
    """With the name that a screen reader says."""
    widget.setAccessibleName(name)
    return widget


def label(text: str = "", kind: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("kind", kind)
    if wrap:
        # One long word, such as a path, must not widen the window.
        widget.setMinimumWidth(40)
    return widget


def chip() -> QLabel:
    widget = label()
    widget.setProperty("chip", "plain")
    return widget


def set_chip(widget: QLabel, text: str, tone: str) -> None:
    widget.setText(text)
    widget.setVisible(bool(text))
    if widget.property("chip") != tone:
        widget.setProperty("chip", tone)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def show_text(widget: QLabel, text: str) -> None:
    """A label that takes no room while it has nothing to say."""
    widget.setText(text)
    widget.setVisible(bool(text))


class ElidedLabel(QLabel):
    """One line that shortens itself to fit, and has the whole text as its tooltip."""

    def __init__(self, kind: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("kind", kind)

    def say(self, text: str) -> None:
        self.setText(shortened(text, 400))
        self.setToolTip(tip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(30, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        QPainter(self).drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, shown)


def button(text: str, on_click: Callable[[], object] | None = None, kind: str = "", hint: str = "") -> QPushButton:
    # Enter presses the button that has the focus, and not a dialog's main one.
    widget = QPushButton(literal(text, 80), autoDefault=True)
    widget.setProperty("kind", kind)
    widget.setToolTip(tip(hint))
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if kind == "link":
        widget.setCursor(Qt.CursorShape.PointingHandCursor)
        widget.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
    if on_click:
        widget.clicked.connect(lambda: on_click())
    return widget


def combo(name: str, on_choice: Callable[[], object], letters: int = 0) -> QComboBox:
    """`on_choice` is called for the user's choices only."""
    widget = named(QComboBox(), name)
    widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    if letters:
        widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        widget.setMinimumContentsLength(letters)
    widget.activated.connect(lambda: on_choice())
    return widget


def offer(widget: QComboBox, choices: dict[str, str], current: str | None = None) -> None:
    """Values and what each is shown as. `currentData` gives the value."""
    widget.clear()
    for value, text in choices.items():
        widget.addItem(shortened(text, 50), value)
    widget.setCurrentIndex(max(widget.findData(current), 0))


def entry(menu: QMenu, text: str, on_choice: Callable[[], object], checked: bool | None = None) -> QAction:
    action = menu.addAction(literal(text, 80))
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))
    action.triggered.connect(lambda: on_choice())
    return action


def context_action(widget: QWidget, text: str, act: Callable[[], object], keys: QKeySequence.StandardKey | str) -> None:
    """In the widget's right-click menu, and on keys while it has the focus."""
    action = QAction(text, widget, autoRepeat=False, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
    action.setShortcut(QKeySequence(keys))
    action.triggered.connect(lambda: act())
    widget.addAction(action)
    if widget.contextMenuPolicy() is Qt.ContextMenuPolicy.DefaultContextMenu:
        widget.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)


def pop_up(widget: QWidget, text: str, at: QPoint | None = None) -> None:
    """A tooltip that does not wait for the mouse."""
    QToolTip.showText(widget.mapToGlobal(at or QPoint(0, 0)), tip(text), widget)


def explainer(text: str) -> QPushButton:
    """A question mark that says what the figure beside it means, to the mouse and to the keyboard."""
    widget = named(button("?", kind="explainer", hint=text), _("What this means"))
    widget.setAccessibleDescription(text)
    widget.clicked.connect(lambda: pop_up(widget, text, widget.rect().center()))
    return widget


def _filled[Box: QBoxLayout](box: Box, parts: tuple[Part, ...], margin: int, spacing: int) -> Box:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


def row(*parts: Part, margin: int = 0, spacing: int = 8) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 8) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def holding(layout: QLayout, kind: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("kind", kind)
    frame.setLayout(layout)
    return frame


def card(*parts: Part) -> QFrame:
    return holding(column(*parts, margin=12, spacing=6), "card")


def scrolling(layout: QLayout, name: str = "") -> QScrollArea:
    area = named(QScrollArea(widgetResizable=True), name)
    area.setWidget(holding(layout))
    return area


def keep_in_sight(widget: QWidget) -> None:
    around: QWidget | None = widget
    while around := around and around.parentWidget():
        if isinstance(around, QScrollArea):
            around.ensureWidgetVisible(widget)


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
            inner.deleteLater()
