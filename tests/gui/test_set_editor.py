import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from review_app.review import setup_changes
from tests.gui.marking import open_study, start_audit
from tests.support import fill_in, read_sheet, real

ITEMS = {
    "split": ("Nobody agrees here", ["art"], ["law"], ["war"]),
    "most": ("Most agree here", ["art", "law"], ["art", "war"], ["art", "law"]),
    "none": ("Little applies here", [], [], ["war"]),
    "same": ("All agree here", ["art", "war"], ["war", "art"], ["art", "war"]),
}


def ticked(lead):
    return [choice.label for choice in lead.page.pane.choices.choices if choice.is_final]


def test_digits_toggle_and_enter_decides(lead):
    open_study(lead, "labels", ITEMS)
    assert lead.listed == ["split", "none", "most"]
    assert (lead.press("Return").item, lead.page.pane.message.text()[:15]) == ("split", "Tick the labels")
    lead.press("1", "2", "3", "2", "L").type("new & <odd>").press("Return")
    assert (lead.item, ticked(lead)) == ("split", ["art", "war", "new & <odd>"])
    lead.press("Return", "Return")
    assert (lead.item, ticked(lead)) == ("most", ["art", "law"])
    lead.press("Del", "Return")
    assert [lead.label_row(item).final_label for item in ITEMS] == ["art|new & <odd>|war", "[]", "[]", "art|war"]
    assert lead.page.table.queue.index(0, 3).data() == "✓ art, new & <odd>, war"
    assert (lead.press("Ctrl+Z").item, lead.label_row("most").status) == ("most", "open")


def test_the_same_by_mouse_for_several_items(lead):
    editor, choices = open_study(lead, "labels", ITEMS), lead.page.pane.choices
    lead.press("Shift+Down")
    lead.click(choices.viewport(), choices.visualRect(choices.model().index(1)).center())
    lead.click(editor.decide_button)
    assert [lead.label_row(item).final_label for item in ("split", "none", "most")] == ["law", "law", ""]


def test_ticks_wait_on_their_item_and_only_a_fresh_enter_decides(lead):
    open_study(lead, "labels", ITEMS)
    lead.press("2", "Down", "Up", "Ctrl+F").type("here").press("Return")
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier, "\r", True)
    QApplication.sendEvent(lead.page.table, held)
    assert (lead.item, ticked(lead), lead.label_row("split").status) == ("split", ["law"], "open")


def test_a_raters_answer_the_majority_and_a_discussion(lead):
    open_study(lead, "labels", ITEMS)
    lead.press("D").type("art or law?").press("Return", "M", "M", "Ctrl+Z", "Ctrl+Z", "Up")
    assert ticked(lead.press("B", "Down", "Down", "Return")) == ["law"]
    lead.press("Return").type("rule 2").press("Return", "Space", "M")
    found = [tuple(lead.label_row(item)[["final_label", "method", "note"]]) for item in ("split", "most")]
    assert found == [("law", "discussion", "rule 2"), ("art|law", "majority", "")]


def test_suggestions_are_hidden_and_the_bar_is_by_label(lead):
    open_study(lead, "labels", ITEMS)
    page = lead.press("S").page
    assert (page.pane.suggestion.isVisible(), page.queue.order.findData("doubt"), lead.dialog) == (False, -1, None)
    assert page.table.queue.row(page.table.queue.index(2, 1)).votes == [("art", 3), ("law", 2), ("war", 1)]


def test_an_audit_shows_no_votes_and_no_ticks(lead):
    open_study(lead, "labels", ITEMS)
    start_audit(lead)
    assert (lead.item, ticked(lead), lead.page.pane.editor.versions.isVisible()) == ("same", [], False)
    assert lead.press("1", "Return").label_row("same").final_label == "art"


def test_a_second_round_is_shown_and_can_be_taken(lead, monkeypatch):
    open_study(lead, "labels", ITEMS)
    lead.press("D", "Return")
    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getExistingDirectory", lambda *_: str(lead.folder / "out"))
    lead.window.menus.actions["send"].trigger()
    lead.wait()
    lead.press("Return", "Return")
    sheet = fill_in(min((lead.folder / "out").iterdir()), "revote_label", {"split": "war; law"})
    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getOpenFileNames", lambda *_: ([str(sheet)], ""))
    lead.window.menus.actions["back"].trigger()
    lead.wait()
    lead.press("Return", "Escape", "Up")
    assert "law, war: 1 (ann)" in lead.page.pane.thread_view.toPlainText()
    assert ticked(lead.press("B", "Up", "Return")) == ["law", "war"]


@pytest.mark.parametrize("name", ["relations_multilabel.csv", "prodigy_multilabel.jsonl"])
def test_real_sets_go_from_opening_to_export(lead, name):
    first = lead.open(real(name)).press("Ctrl+2").item
    style = lead.workspace.session.style()
    lead.press("Del", "1", "2", "Return", "Ctrl+Shift+M", "Return", "Ctrl+E", "Return", "Return")
    labels = {row["item"]: row for row in read_sheet(next(lead.folder.glob("*-labels.xlsx")))}
    assert set(labels[first]["final_label"].split("|")) == {style.label_for("1"), style.label_for("2")}
    assert "majority" in {row["method"] for row in labels.values()}


def test_a_tried_merge_outlasts_a_step_that_leaves_its_labels_alone(lead):
    open_study(lead, "labels", {key: ITEMS[key] for key in ("most", "none")})
    session = lead.workspace.session
    session.try_merge("law", "art")
    session.configure(setup_changes.definitions, {"war": "Armed conflict"})
    assert session.view.merges == (("law", "art"),)
