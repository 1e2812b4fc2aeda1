"""Takes the Review page's keys, wherever the focus is, to what they do."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from review_app.gui.review.editors.editor import Commands
from review_app.gui.review.item_pane import ItemPane
from review_app.gui.review.key_table import bindings
from review_app.gui.review.queue_panel import QueuePanel

Key, Modifier = Qt.Key, Qt.KeyboardModifier
_ENTER = (Key.Key_Return, Key.Key_Enter)


def _name(event: QKeyEvent) -> str:
    """As the table has it. A character is itself, whatever it took to type it."""
    if event.key() < Key.Key_Escape:
        return chr(event.key())
    key = Key.Key_Enter if event.key() in _ENTER else Key(event.key())
    held = event.modifiers() & (Modifier.ShiftModifier | Modifier.AltModifier)
    return QKeySequence(QKeyCombination(held, key)).toString()


class Keys(QObject):
    def __init__(self, page: QWidget, queue: QueuePanel, pane: ItemPane, commands: Commands) -> None:
        super().__init__(page)
        self._table, self._pane, self._commands = queue.table, pane, commands
        self._bound = {key: (action, each.repeats) for each in bindings() for key, action in each.actions.items()}
        self._fields: tuple[QObject, ...] = (pane.finder, pane.note, pane.rule, pane.cause, queue.search)
        for widget in (page, queue.table, pane.text, pane.thread_view, *self._fields):
            widget.installEventFilter(self)

    def command(self, key: str) -> Callable[[], object]:
        """For the button that does the same."""
        return lambda: self._commands[self._bound[key][0]]()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is not QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        if watched in self._fields:
            return self._in_field(watched, event)
        view = self._pane.editor.view
        # What a field or a button lets pass, such as the Enter that ends a search, is not meant for the item.
        is_stray = watched is self.parent() and _name(event) in ("Enter", "Del", "Backspace")
        return not (is_stray and not (view and view.hasFocus())) and self._on_item(event)

    def _in_field(self, field: QObject, event: QKeyEvent) -> bool:
        """Focus always returns to the list, where no input method can swallow the next key."""
        pane, key = self._pane, event.key()
        if key == Key.Key_Escape or (field is pane.rule and key in _ENTER):
            pane.finder.clear()
            self._table.setFocus()
        elif field is pane.finder and key in (Key.Key_Up, Key.Key_Down):
            pane.choices.step(1 if key == Key.Key_Down else -1)
        elif field is pane.finder and key in _ENTER:
            pane.choices.pick_current()
        elif field is pane.note and key in _ENTER:
            pane.add_note.click()
        elif field is pane.cause and (key in _ENTER or event.text() in ("1", "2", "3")):
            pane.cause.setCurrentIndex(pane.cause.currentIndex() if key in _ENTER else int(event.text()))
            pane.rule.setFocus()
        else:
            return False
        return True

    def _on_item(self, event: QKeyEvent) -> bool:
        if event.modifiers() & (Modifier.ControlModifier | Modifier.MetaModifier) or self._table.current_item is None:
            return False
        pane, typed, name = self._pane, event.text(), _name(event)
        editor, with_alt = pane.editor, bool(event.modifiers() & Modifier.AltModifier)
        if (label := editor.case.style.label_for(typed or name)) is not None:
            if not event.isAutoRepeat():
                editor.pick(label)
            return True
        action, repeats = self._bound.get(name, ("", False))
        command = (self._commands | pane.commands).get(action)
        if command and not (editor.typing_finds and len(name) == 1 and name.isalpha() and not with_alt):
            if repeats or not event.isAutoRepeat():
                command()
            return True
        is_text = bool(typed) and typed.isprintable() and not with_alt
        if editor.typing_finds and is_text:
            pane.finder.setFocus()
            pane.finder.insert(typed)
        return is_text
