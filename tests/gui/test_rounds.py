import pytest
from PySide6.QtWidgets import QFileDialog

from review_app.model.resources import resource
from tests.support import CLEAN, fill_in, read_sheet, write_csv

SAMPLE = resource("synthetic-reviews.csv")


@pytest.fixture
def chooses(monkeypatch):
    """Answers the next file dialog."""

    def answer(*paths):
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_arguments: (list(map(str, paths)), ""))
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_arguments: (str(paths[0]), ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_arguments: str(paths[0]))

    return answer


def menu(lead, name):
    lead.window.menus.actions[name].trigger()
    lead.wait()
    return lead.dialog


def last_ruling(lead):
    return lead.workspace.session.review.project.history.done[-1].rulings[0]


def test_a_revote_goes_out_is_filled_in_and_comes_back(lead, chooses):
    lead.open(CLEAN).press("Ctrl+2", "D", "Return", "D", "Return")
    chooses(lead.folder / "out")
    assert menu(lead, "send").scope.currentText() == "The items under discussion (2)"
    lead.press("Return", "Return")
    sheets = sorted((lead.folder / "out").iterdir())
    for path, answer in zip(sheets, ["negative", "negative", "neutral"], strict=True):
        fill_in(path, "revote_label", {"006": answer})
    chooses(*sheets)
    assert menu(lead, "back").summary.text() == "Second-round votes: 3."
    assert lead.press("Return").dialog.settles.text() == "Settles 1 item"
    lead.press("Return", "Ctrl+Z")
    assert "negative: 2 (annotator_1, annotator_2); neutral: 1" in lead.page.pane.thread_view.toPlainText()
    lead.press("Ctrl+Y", "Ctrl+1")
    assert (lead.label_row("006").final_label, lead.label_row("006").method) == ("negative", "revote")
    assert lead.workspace.overview_page.headline.value.text() == "0.50"


def test_a_changed_source_is_noticed_shown_taken_in_and_undone(lead):
    header, rows = ["id", "text", "r1", "r2", "r3"], [[f"i{n}", f"text {n}", *"aab"] for n in range(5)]
    source = write_csv(lead.folder / "s.csv", [header, *rows])
    lead.open(source).press("Ctrl+2", "1", "1", "1")
    assert not lead.workspace.updates.banner.isVisible()
    write_csv(
        source, [header, ["i9", "text 9", *"abb"], rows[3], rows[2], ["i1", "text 1", *"bbb"], ["i0", "other", *"aab"]]
    )
    lead.workspace.updates.check()
    lead.wait()
    lead.click(lead.workspace.updates.look)
    changes = [(found.change, found.item) for found in lead.dialog.table.rows]
    assert changes == [("Text", "i0"), ("Votes", "i1"), ("New", "i9"), ("Removed", "i4")]
    lead.press("Return")
    assert lead.listed == ["i9", "i3", "i1", "i0"]
    assert (lead.label_row("i2").status, lead.workspace.updates.banner.isVisible()) == ("decided", False)
    assert (
        "It was decided as a. Its text has changed."
        in lead.press("Down", "Down", "Down").page.pane.thread_view.toPlainText()
    )
    lead.press("Ctrl+Z")
    assert (lead.listed, lead.label_row("i0").status) == (["i3", "i4"], "decided")


def test_a_batch_is_added_from_the_menu(lead, chooses):
    lead.open(CLEAN)
    chooses(
        write_csv(
            lead.folder / "b2.csv",
            [["id", "text", "annotator_1", "annotator_2", "annotator_3"], ["001", "Other", "neutral", "positive", ""]],
        )
    )
    assert menu(lead, "add").summary.text().startswith("New items: 1.")
    assert "b2|001" in lead.press("Return").listed


def test_an_audit_goes_from_size_to_verdict_blind(lead):
    lead.open(SAMPLE)
    dialog = menu(lead, "audit")
    dialog.margin.setValue(25)
    assert dialog.size_text.text() == "15 items to check"
    lead.click(dialog.go)
    pane, keys = lead.page.pane, lead.workspace.session.style().keys
    assert (pane.agreement.text(), sum(choice.votes for choice in pane.choices.choices)) == ("", 0)
    assert not any(choice.is_final for choice in pane.choices.choices)
    first = lead.item
    for n in range(15):
        lead.press("X", keys[lead.label_row(lead.item).final_label] if n > 5 else "L")
        if n <= 5:
            lead.type("spam").press("Return")
    assert lead.label_row(first).final_label == "spam"
    result = menu(lead, "audit")
    assert result.conclusion.text().startswith("Rejected")
    assert "40.0%" in result.overall.text()


def test_an_audit_by_spreadsheet(lead, chooses):
    lead.open(CLEAN)
    menu(lead, "audit")
    lead.click(lead.dialog.go)
    chooses(lead.folder / "audit.xlsx")
    menu(lead, "audit")._save()
    lead.wait()
    lead.press("Return")
    sheet = lead.folder / "audit.xlsx"
    fill_in(sheet, "audit_label", {row["item"]: lead.label_row(row["item"]).final_label for row in read_sheet(sheet)})
    menu(lead, "back")
    assert lead.press("Return").dialog.conclusion.text().startswith("Accepted")


def test_suggestions_are_hidden_until_asked_for_and_the_decision_records_it(lead):
    lead.open(SAMPLE).press("Ctrl+2")
    lead.choose(lead.page.queue.order, "doubt")
    order = lead.listed
    assert (len(order), lead.page.pane.suggestion.text()) == (360, "Show the suggestion (S)")
    assert not last_ruling(lead.press("1")).saw_suggestion
    assert lead.press("S").page.pane.suggestion.text().startswith("Suggested: ")
    assert last_ruling(lead.press("2")).saw_suggestion
    lead.page.adviser.refit()
    lead.wait()
    assert (lead.listed, lead.page.pane.suggestion.text()) == (order, "Show the suggestion (S)")
    assert "Wrong labels, at a guess" in lead.page.queue.estimate.text()
    assert menu(lead, "accept").go.isEnabled()
    assert last_ruling(lead.press("Return")).kind == "suggested"


def test_one_ruling_with_a_note_a_cause_and_a_rule_for_a_whole_dispute(lead):
    lead.open(CLEAN).press("Ctrl+2")
    lead.choose(lead.page.queue.order, "dispute")
    lead.press("G", "N").type("faint praise").press("Return", "C", "1").type("Faint praise is neutral").press(
        "Return", "2"
    )
    assert {tuple(lead.label_row(item)[["final_label", "note"]]) for item in ("015", "003", "012")} == {
        ("neutral", "faint praise")
    }
    dialog = lead.press("Ctrl+G").dialog
    assert "Faint praise is neutral\tUnclear guideline\t3" in dialog.lessons.as_text()
    dialog.fields["neutral"].setText("Neither for nor against")
    lead.click(dialog.go)
    assert [choice.definition for choice in lead.page.pane.choices.choices] == ["", "Neither for nor against", ""]
    assert [step.summary for step in lead.press("Ctrl+H").dialog.table.rows] == [
        "Define labels",
        "Decide 3 items: neutral",
        "Import",
    ]


def test_raters_names_can_be_hidden(lead):
    choices = lead.open(CLEAN).press("Ctrl+2").page.pane.choices
    assert choices.choices[0].voters == "annotator_2"
    menu(lead, "names")
    assert [(choice.votes, choice.voters) for choice in choices.choices] == [(1, "")] * 3
