"""Putting the chosen language, theme and text size into force."""

from PySide6.QtCore import QLibraryInfo, QLocale, QTranslator
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from review_app.gui import theme
from review_app.gui.preferences import Preferences
from review_app.model import i18n
from review_app.model.i18n import _

TEXT_SIZES = (80, 90, 100, 110, 125, 150, 175, 200)


def _app() -> QApplication:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    return app


def apply_look(preferences: Preferences) -> None:
    theme.apply(_app(), preferences.theme, min(max(preferences.text_size, TEXT_SIZES[0]), TEXT_SIZES[-1]))


def _complete_file_dialog(_left: QWidget | None, entered: QWidget | None) -> None:
    """Qt's own Chinese lacks these two. They show only where the system has no file dialog to offer."""
    if entered and isinstance(dialog := entered.window(), QFileDialog):
        dialog.setLabelText(QFileDialog.DialogLabel.LookIn, _("&Look in:"))
        dialog.setLabelText(QFileDialog.DialogLabel.FileType, _("Files of &type:"))


def apply_language(choice: str) -> None:
    """With no choice, the system's."""
    app = _app()
    i18n.use_language(choice or i18n.first_known(QLocale.system().uiLanguages()))
    # For the words that Qt supplies: file dialogs and the menus of text fields.
    if not (translator := app.findChild(QTranslator)):
        translator = QTranslator(app)
        app.focusChanged.connect(_complete_file_dialog)
    app.removeTranslator(translator)
    if translator.load(f"qtbase_{i18n.language()}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        app.installTranslator(translator)
