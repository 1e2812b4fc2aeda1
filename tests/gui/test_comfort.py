"""Themes, text size, what is remembered, copying and saving."""

import csv
import io

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QSplitter

from review_app.gui import theme
from review_app.gui.preferences import Preferences
from review_app.model.resources import resource
from review_app.model.view import RatedBy, View
from tests.gui.test_box_editor import open_boxes

SAMPLE = resource("synthetic-reviews.csv")


pytestmark = pytest.mark.usefixtures("usual_look")


def share_of(image, colour):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return (np.frombuffer(image.constBits(), dtype=np.uint32) == QColor(colour).rgb()).mean()


def choose(lead, setting, value):
    lead.window.choose(setting, value)
    lead.wait()


def test_a_new_theme_reaches_the_charts_at_once_and_keeps_a_typed_note(lead):
    lead.open(SAMPLE).press("Ctrl+2", "N").type("half a thought")
    light = theme.PAPER
    choose(lead, "theme", "dark")
    assert lead.page.pane.note.text() == "half a thought"
    for keys in ("Ctrl+1", "Ctrl+2", "Ctrl+3"):
        image = lead.press(keys).window.grab().toImage()
        assert share_of(image, theme.PAPER) > 0.5
        assert share_of(image, light) < 0.001
    assert Preferences.load().theme == "dark"


def test_the_theme_follows_the_system_unless_one_is_chosen(lead, qapp, monkeypatch):
    light, hints = theme.PAPER, qapp.styleHints()
    lead.start()
    monkeypatch.setattr(hints, "colorScheme", lambda: Qt.ColorScheme.Dark)
    hints.colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    lead.wait()
    assert QColor(theme.PAPER).lightness() < 80
    choose(lead, "theme", "light")
    assert light == theme.PAPER
    monkeypatch.undo()


def luminance(colour):
    channels = np.array(QColor(colour).getRgbF()[:3])
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("choice", ["light", "dark"])
def test_text_has_the_contrast_that_wcag_aa_asks(qapp, choice):
    theme.apply(qapp, choice)
    pairs = [(ink, ground) for ink in ("INK", "MUTED", "ACCENT", "GOOD", "WARN", "BAD") for ground in ("PAPER", "DESK")]
    pairs += [(ink, f"{ink}_TINT") for ink in ("GOOD", "WARN", "BAD")]
    pairs += [("INK", ground) for ground in ("SELECTED", "NOTICE", "HOT")] + [("ACCENT", "TINT"), ("MUTED", "SHADE")]
    for pair in pairs:
        low, high = sorted(luminance(getattr(theme, name)) for name in pair)
        assert (high + 0.05) / (low + 0.05) >= 4.5, pair


def test_larger_text_keeps_the_filter_the_item_and_the_undo(lead):
    lead.open(SAMPLE)
    lead.workspace.session.show_view(view := View(conditions=(RatedBy("rater_a"),)))
    decided = lead.press("Ctrl+2").item
    item, row = lead.press("1", "Down", "Down").item, lead.page.table.rowHeight(0)
    lead.press("Ctrl+=", "Ctrl+=")
    assert lead.page.table.rowHeight(0) > row
    assert (lead.item, lead.workspace.session.view, Preferences.load().text_size) == (item, view, 125)
    assert lead.press("Ctrl+Z").item == decided
    assert lead.press("Ctrl+0").page.table.rowHeight(0) == row


def test_a_preview_outlasts_a_change_of_size(lead):
    lead.start(lead.copy(SAMPLE)).press("Ctrl+=", "Return")
    assert lead.workspace.overview_page.isVisible()


def drag(widget, start, by):
    QTest.mouseMove(widget, start)
    QTest.mousePress(widget, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(widget, start + by)
    QTest.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=start + by)


def test_the_place_columns_and_splitters_are_as_they_were_left(lead):
    item = lead.open(SAMPLE).press("Ctrl+2", "1", "Down", "Down", "Down").item
    splitter = lead.page.findChild(QSplitter)
    drag(splitter.handle(1), QPoint(3, 50), QPoint(-60, 0))
    sizes = splitter.sizes()
    header = lead.press("Ctrl+3").workspace.raters_page.table.horizontalHeader()
    width = header.sectionSize(0)
    drag(header.viewport(), QPoint(width - 1, 5), QPoint(70, 0))
    lead.start(lead.folder / SAMPLE.name)
    assert lead.workspace.raters_page.isVisible()
    assert lead.workspace.raters_page.table.columnWidth(0) == width + 70
    assert lead.press("Ctrl+2").item == item
    assert lead.page.findChild(QSplitter).sizes() == pytest.approx(sizes, abs=2)


def test_two_windows_keep_each_others_preferences():
    first, second = Preferences.load(), Preferences.load()
    first.theme, second.geometry = "dark", b"\x01\xff"
    first.save()
    second.save()
    assert (Preferences.load().theme, Preferences.load().geometry) == ("dark", b"\x01\xff")


def copied(lead):
    lead.press("Ctrl+C")
    return list(csv.reader(io.StringIO(QApplication.clipboard().text()), csv.excel_tab))


def test_a_copied_table_pastes_as_text(lead):
    texts = ["=1+1", '"=2+2"', "a\t=3+3", " @SUM(A1)", "-5", "long " * 100 + "end"]
    with (source := lead.folder / "odd.csv").open("w", newline="") as file:
        rows = [[f"i{n}", text, "yes", "no", "no"] for n, text in enumerate(texts)]
        csv.writer(file).writerows([["id", "text", "rater1", "rater2", "rater3"], *rows])
    header, *rows = copied(lead.open(source).press("Ctrl+2"))
    assert [row[header.index("Item")] for row in rows] == ["'=1+1", texts[1], "a =3+3", "'@SUM(A1)", "-5", texts[5]]
    assert len(copied(lead.press("Shift+Down"))) == 3


def test_a_chart_leads_to_its_items_by_keyboard(lead):
    chart = lead.open(SAMPLE).workspace.overview_page.shares.chart
    chart.setFocus(Qt.FocusReason.TabFocusReason)
    lead.press("Down")
    assert chart.accessibleDescription() == chart.marks[1].hint
    assert lead.press("Return").page.queue.query.focus is not None


def test_a_chart_is_copied_and_saved(lead):
    chart = lead.open(SAMPLE).workspace.overview_page.shares.chart
    chart.setFocus()
    lead.press("Ctrl+C")
    assert share_of(QApplication.clipboard().image(), theme.label_colour(0)) > 0.01
    for name in ("shares", "shares.svg"):
        chart.setFocus()
        lead.press("Ctrl+S").type(str(lead.folder / name)).dialog.accept()
        lead.wait()
    assert share_of(QImage(str(lead.folder / "shares.png")), theme.label_colour(0)) > 0.01
    assert ">positive<" in (lead.folder / "shares.svg").read_text(encoding="utf-8")


def test_the_sheet_lists_every_key_of_the_menus_and_none_is_taken_twice(lead):
    shown = " ".join(label.text() for label in lead.start().press("F1").dialog.findChildren(QLabel)).split()
    keys = [key.toString() for action in lead.window.menus.actions.values() for key in action.shortcuts()]
    assert set(keys) <= set(shown)
    assert len(set(keys)) == len(keys)


@pytest.mark.parametrize("keys", ["Ctrl+=", "Ctrl+W", "Ctrl+Q"])
def test_a_half_made_answer_is_not_lost_without_a_question(lead, keys):
    open_boxes(lead)
    before = lead.press("Del").workspace
    lead.press(keys)
    assert (lead.workspace, lead.window.isVisible()) == (before, True)
    lead.click(next(each for each in lead.dialog.buttons() if "Discard" in each.text()))
    assert lead.workspace is not before or not lead.window.isVisible()
