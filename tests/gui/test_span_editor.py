import json

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.gui.marking import final, open_study, start_audit
from tests.support import read_sheet, real

TEXT = "😀𠮷 Ann Lee\r\n在北京大学🌸见了 Bo <b>"


def span(words, label):
    return [TEXT.index(words), TEXT.index(words) + len(words), label]


ANN, LEE, BO = span("Ann", "who"), span("Ann Lee", "who"), span("Bo", "who")
SCHOOL, TOWN = span("北京大学", "org"), span("北京大学", "place")
ITEMS = {
    "a": (TEXT, [LEE, SCHOOL, BO], [ANN, TOWN]),
    "b": (TEXT + ".", [LEE, BO], [LEE]),
    "c": (TEXT + "!", [BO], [BO]),
}


def conflicts(editor):
    return [name for name in ("boundary", "label", "missed") if editor.chips[name].isVisible()]


def point(editor, offset):
    sheet = editor.text_view.sheet
    area = sheet.area(sheet.text.line_of(offset), (offset, offset))
    return QPoint(round(area.left()), round(area.center().y()))


def test_conflicts_are_told_apart_and_none_is_settled_silently(lead):
    editor = open_study(lead, "spans", ITEMS)
    assert [conflicts(editor) for _ in range(3) if lead.press("Right")] == [["label"], ["missed"], ["boundary"]]
    assert [choice.label for choice in editor.version_list.choices] == ["who “Ann Lee”", "who “Ann”"]
    lead.press("W", "Return")
    assert (lead.item, "2 conflicts open" in lead.page.pane.message.text()) == ("a", True)
    lead.press("Q", "Del", "Return")
    assert (lead.item, final(lead, "a")) == ("b", [ANN, SCHOOL])
    assert lead.page.table.queue.index(0, 3).data() == "✓ who, org"


def test_a_raters_version_is_taken_and_changed_and_comes_back_as_decided(lead):
    editor = open_study(lead, "spans", ITEMS)
    lead.press("B", "Down", "Down", "Return", "T", "1", "Return", "Up")
    assert final(lead, "a") == [span("Ann Lee", "org"), TOWN]
    assert (editor.draft.answer, len(editor.draft.places)) == (lead.label_row("a").final_label, 3)
    assert "differs" in lead.press("Del").page.pane.message.text()


def test_offsets_selected_by_keyboard_count_code_points(lead):
    open_study(lead, "spans", ITEMS)
    lead.press("Down", "Del", "I", "Home", "Right", *["Shift+Right"] * 5, "2")
    lead.press("I", "Home", "Shift+Right", "Return")
    assert lead.page.pane.message.text().startswith("Give the selected words a label")
    lead.press("L").type("new").press("Return", "Return")
    assert [(TEXT[start:end], label) for start, end, label in final(lead, "b")] == [
        ("Ann Lee", "who"),
        ("在", "new"),
        ("北京大学🌸", "place"),
    ]


def test_offsets_selected_by_mouse_count_code_points(lead):
    editor = open_study(lead, "spans", ITEMS)
    lead.press("Down", "Q")
    view, wanted = editor.text_view.viewport(), [span("𠮷", "org"), span("Lee\r\n在北京大学🌸", "org")]
    for start, end, _label in wanted:
        QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=point(editor, end))
        QTest.mouseMove(view, point(editor, start))
        QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=point(editor, start))
        lead.click(editor.legend.viewport(), editor.legend.visualItemRect(editor.legend.item(0)).center())
    lead.click(editor.decide_button)
    assert final(lead, "b") == sorted([*wanted, LEE, BO])


def test_each_raters_bars_lie_under_their_words_and_a_double_click_accepts_one(lead):
    editor = open_study(lead, "spans", ITEMS)
    sheet = editor.text_view.sheet
    bars = {lane.name: bar for bar, mark, lane in sheet.bars(1) if mark.label != "who"}
    assert {name: round(bar.left()) for name, bar in bars.items()} == dict.fromkeys(
        ["ann", "bo"], point(editor, TOWN[0]).x()
    )
    QTest.mouseDClick(editor.text_view.viewport(), Qt.MouseButton.LeftButton, pos=bars["bo"].center().toPoint())
    assert json.loads(editor.draft.answer) == [TOWN]


def test_spans_are_never_given_to_several_items(lead):
    open_study(lead, "spans", ITEMS)
    lead.press("Shift+Down", "Q", "Return")
    assert [lead.label_row(item).status for item in "ab"] == ["open", "open"]
    assert "Select a single item" in lead.page.pane.message.text()


def test_an_auditor_marks_the_bare_text(lead):
    editor = open_study(lead, "spans", ITEMS)
    start_audit(lead)
    assert (lead.item, editor.text_view.sheet.lanes, editor.draft.marks) == ("c", {}, [])
    lead.press("I", "Shift+Right", "3", "Return")
    assert final(lead, "c") == [span("😀", "who")]


def test_real_spans_go_from_opening_to_export(lead):
    first = lead.open(real("label_studio_spans.json")).press("Ctrl+2").item
    theirs = lead.page.pane.detail.votes[0].label
    lead.press("B", "Down", "Return", "Return", "Ctrl+Shift+M", "Return", "Ctrl+E", "Return", "Return")
    rows = read_sheet(next(lead.folder.glob("*-labels.xlsx")))
    assert [row["final_label"] for row in rows if (row["item"], row["question"]) == (first, "label")] == [theirs]
