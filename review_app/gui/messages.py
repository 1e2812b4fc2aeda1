"""Message boxes. None blocks the caller: what happens next is a callback."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from review_app.gui.widgets import literal
from review_app.model.advice import without_options as without_options
from review_app.model.crash_log import log_crash
from review_app.model.errors import ReviewError
from review_app.model.i18n import _

Choices = dict[str, Callable[[], object]]


def tell(
    parent: QWidget | None,
    text: str,
    choices: Choices | None = None,
    warning: bool = False,
    aside: Choices | None = None,
) -> None:
    """Enter takes the first of the choices, and never one that is only offered aside."""
    icon = QMessageBox.Icon.Warning if warning else QMessageBox.Icon.Information
    box = QMessageBox(icon, _("Annotation Review"), text, parent=parent.window() if parent else None)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    offered = {**(choices or {}), **(aside or {})}
    actions: dict[object, Callable[[], object]] = {}
    buttons = [box.addButton(literal(name), QMessageBox.ButtonRole.AcceptRole) for name in offered]
    last = box.addButton(_("Cancel") if choices or len(offered) > 1 else _("OK"), QMessageBox.ButtonRole.RejectRole)
    actions.update(zip(buttons, offered.values(), strict=True))
    box.setDefaultButton(buttons[0] if choices else last)
    box.finished.connect(lambda: actions.get(box.clickedButton(), lambda: None)())
    box.open()


def complain(parent: QWidget | None, error: BaseException, choices: Choices | None = None) -> None:
    if isinstance(error, ReviewError):
        tell(parent, without_options(str(error)), choices, warning=True)
    else:
        text = _("Something unexpected went wrong ({cause}). Your saved steps are safe. The details are in {log}.")
        tell(parent, text.format(cause=repr(error), log=log_crash(error)), warning=True)
