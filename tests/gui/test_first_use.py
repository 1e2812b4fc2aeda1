"""What somebody meets who has read only the README."""

import pytest
from PySide6.QtWidgets import QFileDialog, QLabel

from review_app.gui.review.key_table import described_keys
from review_app.model.mapping import Role
from tests.support import CLEAN, write_csv

pytestmark = pytest.mark.usefixtures("usual_look")
BOOKKEEPING = ["HITTypeId", "Title", "Reward", "AssignmentStatus", "Keywords"]


def mturk_batch(folder):
    header = ["HITId", *BOOKKEEPING, "AssignmentId", "WorkerId", "Input.text", "Answer.mood"]
    rows = [
        [f"H{n}", "T", "Moods", "$0.10", "Approved", "mood", f"A{n}{w}", f"W{w}", f"text {n}", "ab"[(n + w) % 2]]
        for n in range(6)
        for w in range(3)
    ]
    return write_csv(folder / "batch.csv", [header, *rows])


def shown_columns(sheet):
    return [found.name for n, found in enumerate(sheet.roles_model.table.columns) if not sheet.cells.isColumnHidden(n)]


def test_the_fourth_action_is_a_decision(lead, monkeypatch):
    source = lead.copy(CLEAN)
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_arguments: ([str(source)], ""))
    lead.start().press("Return", "Ctrl+Return", "1")
    assert (lead.workspace.session.review.labels().status == "decided").sum() == 1


def test_enter_leads_from_the_overview_to_the_conflicts(lead):
    assert not lead.open(CLEAN).page.isVisible()
    assert lead.press("Return").page.isVisible()


@pytest.mark.parametrize(("on_cancel", "settled"), [(True, False), (False, True)])
def test_enter_presses_the_button_that_has_the_focus(lead, on_cancel, settled):
    lead.open(CLEAN).press("Ctrl+2", "Ctrl+Shift+M")
    if on_cancel:
        lead.dialog.cancel.setFocus()
    assert lead.press("Return").dialog is None
    assert (lead.workspace.session.review.labels().status == "decided").any() == settled


def test_a_platforms_bookkeeping_is_folded_away_but_a_column_ignored_by_hand_stays(lead):
    preview = lead.start(mturk_batch(lead.folder)).window.preview
    assert not {*BOOKKEEPING} & {*shown_columns(preview.sheet)}
    preview.set_role([8], Role.IGNORE)
    assert {"HITId", "WorkerId", "Input.text", "Answer.mood"} <= {*shown_columns(preview.sheet)}
    preview.sheet.ignored.click()
    assert len(shown_columns(preview.sheet)) == 10
    assert all(preview.sheet.cells.columnWidth(n) == preview.sheet.roles.columnWidth(n) > 50 for n in range(10))


def test_the_import_check_follows_a_change_of_language(lead):
    rows = [["id", "rater1", "rater2"], *([n, "yes", "Yes" if n else "no"] for n in range(5))]
    lead.start(write_csv(lead.folder / "s.csv", rows)).window.choose("language", "zh_CN")
    lead.wait()
    words = [found.text() for found in lead.window.preview.outcome.findChildren(QLabel) if found.isVisible()]
    assert any(text.startswith("已合并不同写法") for text in words)


def test_chinese_has_its_own_sample_with_no_space_between_sentences_and_arrows_for_keys(lead):
    lead.start().window.choose("language", "zh_CN")
    lead.wait()
    lead.click(lead.window.welcome.sample_button)
    assert set(lead.workspace.session.standing().categories) == {"好评", "差评", "中性", "褒贬兼有"}
    message = lead.workspace.overview_page.findings.found[0].message
    assert (message.count("。"), "。 " in message) == (4, False)
    assert "←, →" in dict(described_keys())


def test_no_estimate_of_wrong_labels_is_given_where_gold_knows_them_all(lead):
    rows = [["id", "gold", "rater1", "rater2", "rater3"], *([n, "a", "a", "ab"[n % 2], "b"] for n in range(9))]
    lead.open(write_csv(lead.folder / "s.csv", rows)).press("Ctrl+2", "S")
    lead.qtbot.waitUntil(lambda: lead.page.adviser.suggestion(0) is not None)
    assert lead.page.queue.estimate.text() == ""


def test_raters_with_long_names_can_be_told_apart_in_a_chart(lead):
    chart = lead.open(CLEAN).workspace.raters_page.chart
    assert len({chart.fitted(f"a_long_name_of_a_study-rater_{letter}", 150) for letter in "abc"}) == 3


def test_the_largest_text_leaves_room_for_raters_and_items(lead):
    lead.open(CLEAN).window.choose("text_size", 200)
    raters = lead.press("Ctrl+3").workspace.raters_page.table
    assert raters.viewport().height() >= 2 * raters.rowHeight(0)
    widths = list(map(lead.press("Ctrl+2").page.table.columnWidth, range(4)))
    assert max(widths) == widths[2]
    assert lead.workspace.pages.currentWidget().verticalScrollBar().maximum() == 0
    figures = lead.press("Ctrl+1").workspace.overview_page.coefficients.table
    assert figures.columnWidth(0) >= figures.sizeHintForColumn(0)


def test_a_search_that_finds_nothing_leads_back_to_the_open_items(lead):
    listed = lead.open(CLEAN).press("Return").listed
    lead.press("Ctrl+F").type("nowhere")
    lead.qtbot.waitUntil(lead.page.finish.show_open.isVisible)
    lead.click(lead.page.finish.show_open)
    assert (lead.listed, lead.item) == (listed, listed[0])
