"""Changes that wait for Enter are not lost without a word."""

from tests.gui.marking import open_study
from tests.gui.test_box_editor import open_boxes
from tests.gui.test_item_views import paint


def test_the_lead_is_asked_before_changes_are_given_up(lead):
    open_boxes(lead)
    tried = []
    assert not lead.page.asks_about_edits(lambda: tried.append(True))
    lead.press("Del", "Down")
    assert lead.page.asks_about_edits(lambda: tried.append(True))
    assert (": a." in lead.dialog.text(), tried) == (True, [])
    lead.click(next(each for each in lead.dialog.buttons() if "Discard" in each.text()))
    assert (tried, lead.page.asks_about_edits(print)) == ([True], False)


def test_nothing_is_asked_once_the_item_is_settled(lead):
    open_boxes(lead)
    lead.press("Del", "X", "Del", "Return")
    assert not lead.page.asks_about_edits(print)


def test_the_picture_gets_most_of_the_panes_height(lead):
    open_boxes(lead)
    lead.window.resize(1366, 740)
    lead.wait()
    assert lead.page.pane.gallery.canvases[0].height() > 0.6 * lead.page.pane.height()


def test_so_does_a_picture_with_many_labels(lead):
    paint(lead.folder / "a.png", "#000000", 600, 300)
    open_study(lead, "tags", {"a": ("a.png", list("abcde"), list("efghi")), "b": ("b.png", ["a"], ["b"])}, "image")
    lead.window.resize(1366, 740)
    lead.press("Down")
    pane = lead.page.pane
    assert pane.choices.isVisible()
    assert pane.gallery.canvases[0].height() > 0.5 * pane.height()


def test_an_answer_that_could_not_be_saved_is_still_unfinished(lead):
    open_study(lead, "labels", {key: ("Text", ["art", "law"], ["law", "war"], ["war", "art"]) for key in "ab"})
    lead.press("1", "Return")
    lead.workspace.session.review.path.unlink()
    lead.press("2", "Return")
    lead.dialog.reject()
    editor = lead.page.pane.editor
    assert editor.unfinished(lead.workspace.session.review.standings()) == ["b"]
    editor.discard()
