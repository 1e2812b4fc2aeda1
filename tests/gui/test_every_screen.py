"""Walks all pages and dialogs, as someone without a mouse or without sight would."""

import re
from unittest import mock

import pytest
from PySide6.QtCore import QCoreApplication, QSize, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QTextEdit,
    QToolButton,
    QWidget,
)

from review_app.gui.charts.chart import Chart
from review_app.gui.dialogs.dialog import Dialog
from review_app.gui.dialogs.prompts import OrderDialog, pick
from review_app.gui.dialogs.settings import SettingsDialog, WeightsDialog
from review_app.model.resources import resource
from tests.support import fill_in

FIELDS = (QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit, QTextEdit)
DIALOGS = ("export", "vote", "accept", "history", "name", "labels", "guideline", "settings", "send", "audit", "keys")
LAPTOP = (1366, 700)


def screens(lead):
    yield "welcome", lead.start().window
    yield "preview", lead.start(lead.copy(resource("synthetic-reviews.csv"))).window
    lead.press("Return")
    for keys in ("Ctrl+1", "Ctrl+3", "Ctrl+2"):
        yield keys, lead.press(keys).window
    lead.press("1")
    for name, show in {**{name: lead.window.menus.actions[name].trigger for name in DIALOGS}, **deeper(lead)}.items():
        show()
        lead.wait()
        assert not isinstance(lead.dialog, QMessageBox), lead.dialog.text()
        yield name, lead.dialog
        lead.dialog.reject()
        lead.wait()


def deeper(lead):
    """The dialogs that follow another, or need a file."""
    space, review = lead.workspace, lead.workspace.session.review

    def choosing(path, act):
        with mock.patch.object(QFileDialog, "getOpenFileNames", return_value=([str(path)], "")):
            act()

    def audit_result():
        review.sample(lead.folder / "audit.xlsx", size=20, by="label")
        space.audit_result()

    def returned():
        item = review.queue()["item"][0]
        review.send_discussion(sheet := lead.folder / "talk.xlsx", [item])
        choosing(fill_in(sheet, "agreed_label", {item: "mistyped"}), space.bring_back)

    def updated():
        source = lead.folder / "synthetic-reviews.csv"
        source.write_bytes(source.read_bytes().replace(b"mixed", b"neutral", 5))
        choosing(source, lambda: space.updates.choose(add=False))

    return {
        "order": lambda: OrderDialog(space, ["low", "high"], print).open(),
        "pick": lambda: pick(space, "Labels", ["low", "high"], print),
        "weights": lambda: WeightsDialog(SettingsDialog(space, space.session), space.session.standing(), {}).open(),
        "audit result": audit_result,
        "returned": returned,
        "updated": updated,
        "restore": lead.window.menus.actions["restore"].trigger,
    }


def controls(screen):
    parts = {
        part
        for field in screen.findChildren(QWidget)
        if isinstance(field, FIELDS)
        for part in field.findChildren(QWidget)
    }
    return [
        widget
        for widget in screen.findChildren(QWidget)
        if isinstance(widget, (*FIELDS, QAbstractButton, Chart))
        and widget.isVisible()
        and widget.window() is screen
        and not isinstance(widget, QToolButton)
        and widget not in parts
    ]


def name_of(control):
    captions = [label.text() for label in control.window().findChildren(QLabel) if label.buddy() is control]
    own = control.text() if isinstance(control, QAbstractButton) else ""
    return next((name for name in (control.accessibleName(), own, *captions) if any(map(str.isalnum, name))), "")


def test_every_control_has_a_name_and_a_way_in_by_keyboard(lead):
    faults = []
    for title, screen in screens(lead):
        assert controls(screen)
        for control in controls(screen):
            name = name_of(control)
            # The item's pane is worked from the list, by the Review page's own keys.
            has_a_key = lead.workspace and lead.page.pane.isAncestorOf(control)
            if not name:
                faults.append(f"{title}: a {type(control).__name__} has no name")
            elif not (control.focusPolicy() & Qt.FocusPolicy.TabFocus or has_a_key):
                faults.append(f"{title}: Tab does not reach “{name}”")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_screen_fits_a_small_laptop(lead, speak, monkeypatch, language):
    speak(language)
    # With room to spare, a dialog takes the size that it needs.
    monkeypatch.setattr(Dialog, "_room", lambda dialog: QSize(3000, 3000))
    for title, screen in screens(lead):
        needed = screen.centralWidget().widget().minimumSizeHint() if screen is lead.window else screen.size()
        assert needed.width() <= LAPTOP[0], title
        assert needed.height() <= LAPTOP[1], title
        if screen is lead.window and screen.working:
            area = screen.working.pages.currentWidget()
            around = screen.centralWidget().size() - area.size()
            needed = area.widget().minimumSizeHint() + around
            assert needed == needed.boundedTo(QSize(*LAPTOP)), title


def words_on(screen):
    shown = [widget for widget in screen.findChildren(QWidget) if widget.isVisible()]
    texts = {widget.text() for widget in shown if isinstance(widget, QLabel | QAbstractButton)}
    return texts | {widget.toolTip() for widget in shown} | {widget.accessibleName() for widget in shown}


def test_no_english_sentence_is_left_in_the_chinese_window(lead, speak):
    speak("zh")
    for title, screen in screens(lead):
        plain = [re.sub("<[^>]*>", "", text.replace(str(lead.folder), "")) for text in words_on(screen)]
        assert [text for text in plain if re.search(r"\b(the|of|to|and|with|for|is|are)\b", text)] == [], title


def test_a_change_of_language_keeps_the_place(lead, speak):
    item = lead.open(resource("synthetic-reviews.csv")).press("Ctrl+2", "1", "Down").item
    for language, title, cancel in (("zh_CN", "仲裁", "取消"), ("en", "Review", "Cancel")):
        lead.window.choose("language", language)
        lead.wait()
        assert (lead.workspace.tabs.tabText(1), lead.item) == (title, item)
        assert QCoreApplication.translate("QPlatformTheme", "Cancel") == cancel
