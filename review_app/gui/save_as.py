"""Asking where a project is to be saved."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from review_app.gui.messages import tell
from review_app.model.formats import PROJECT_SUFFIX
from review_app.model.i18n import _


def ask_project_path(owner: QWidget, start: Path, then: Callable[[Path], object]) -> None:
    kinds = f"{_('Annotation Review project')} (*{PROJECT_SUFFIX})"
    if not (name := QFileDialog.getSaveFileName(owner, _("Save As"), str(start), kinds)[0]):
        return
    path = Path(name if name.lower().endswith(PROJECT_SUFFIX) else name + PROJECT_SUFFIX)
    # The dialog has asked about the name as it was typed, not about the one with the extension added.
    if str(path) != str(Path(name)) and path.exists():
        tell(owner, _("{path} exists. Replace it?").format(path=path), {_("Replace"): lambda: then(path)}, warning=True)
    else:
        then(path)
