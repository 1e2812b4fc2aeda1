from PySide6.QtCore import QPointF

from tests.gui.marking import final, open_study
from tests.gui.test_item_views import paint


def box(x, label="cat", side=100):
    return {"bbox": [x, 50, side, 100], "label": label}


def mask(x):
    return box(x) | {"segmentation": [[x, 50, x + 100, 50, x, 150]]}


ITEMS = {
    "a": ("a.png", [box(10), box(200, "dog"), box(400)], [box(20), box(204)]),
    "b": ("gone.png", [box(10), box(300)], [box(14)]),
    "c": ("c.png", [mask(10)], [mask(14)]),
}


def open_boxes(lead, items=ITEMS):
    paint(lead.folder / "a.png", "#000000", 600, 300)
    paint(lead.folder / "c.png", "#000000", 600, 300)
    return open_study(lead, "boxes", items, "image")


def colour_at(lead, x, y):
    canvas = lead.page.pane.gallery.canvases[0]
    return canvas.viewport().grab().toImage().pixelColor(canvas.mapFromScene(QPointF(x, y))).name()


def test_boxes_are_accepted_dropped_and_averaged(lead):
    editor = open_boxes(lead)
    assert (lead.listed, editor.position.text()) == (["a", "b", "c"], "Conflict 1 of 2")
    assert "differ on the label" in lead.press("A").page.pane.message.text()
    lead.press("2", "A", "Del", "Shift+Right", "W", "Return")
    assert final(lead, "a") == [box(20), box(202, "dog")]


def test_boxes_are_drawn_where_they_lie_and_a_click_goes_to_one(lead):
    editor, canvas = open_boxes(lead), lead.page.pane.gallery.canvases[0]
    assert colour_at(lead, 450, 100) == "#000000"
    lead.click(canvas.viewport(), canvas.mapFromScene(QPointF(450, 100)))
    assert (editor.position.text(), editor.remark.text()) == ("Conflict 2 of 2", "not marked by bo")
    lead.press("T")
    assert colour_at(lead, 450, 100) != colour_at(lead, 520, 100) == "#000000"
    lead.press("Z")
    assert (canvas.is_fitted, lead.press("Z") and canvas.is_fitted) == (False, True)


def test_without_its_picture_the_boxes_lie_on_a_blank_canvas(lead):
    open_boxes(lead)
    frame = lead.press("Down", "T").page.pane.gallery.frames[0]
    assert (frame.problem.text(), frame.canvas.sceneRect().contains(400, 150)) == (
        "The picture gone.png was not found.",
        True,
    )
    assert colour_at(lead, 350, 100) != colour_at(lead, 200, 100)
    lead.press("Return")
    assert final(lead, "b") == [box(12), box(300)]


def test_masks_are_picked_among_and_never_averaged(lead):
    open_boxes(lead)
    assert "cannot be averaged" in lead.press("Down", "Down", "A").page.pane.message.text()
    lead.press("W")
    assert colour_at(lead, 40, 75) != colour_at(lead, 95, 130) == "#000000"
    lead.press("Return")
    assert final(lead, "c") == [mask(14)]


def test_coordinates_from_0_to_1_are_shares_of_the_picture(lead):
    shares = [{"bbox": [0.5, 0.5, 0.25, 0.25], "label": "cat"}]
    open_boxes(lead, ITEMS | {"a": ("a.png", shares, [])})
    lead.press("T")
    assert colour_at(lead, 375, 190) != colour_at(lead, 200, 190) == "#000000"
