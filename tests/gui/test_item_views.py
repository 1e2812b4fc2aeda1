import base64
import json
import struct

import pytest
from PySide6.QtGui import QColor, QImage, QTextTable
from PySide6.QtWidgets import QFileDialog

from review_app.gui.review.key_table import described_keys
from tests.support import write_csv


def paint(path, colour, width=60, height=40):
    path.parent.mkdir(parents=True, exist_ok=True)
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(QColor(colour))
    assert image.save(str(path))
    return path


def review(lead, name, header, cells):
    """Every item is a conflict."""
    votes = (["cat", "dog"], ["dog", "cat"])
    rows = [[f"i{n}", *row, *votes[n % 2]] for n, row in enumerate(cells)]
    lead.open(write_csv(lead.folder / name, [["id", *header, "rater_1", "rater_2"], *rows])).press("Ctrl+2")
    return lead.page.pane


def middle(canvas):
    image = canvas.grab().toImage()
    return image.pixelColor(image.rect().center()).name()


def test_pictures_follow_the_item_and_zoom(lead):
    paint(lead.folder / "images" / "a.png", "#ff0000", 3000, 2000)
    embedded = base64.b64encode(paint(lead.folder / "b.png", "#0000ff").read_bytes()).decode()
    pane = review(lead, "p.csv", ["image"], [[r"images\a.png"], [f"data:image/png;base64,{embedded}"]])
    canvas = pane.gallery.canvases[0]
    whole = canvas.magnification
    assert (middle(canvas), canvas.picture.image.width()) == ("#ff0000", 2048)
    lead.press("+", "+", "+", "+")
    assert (canvas.magnification, canvas.picture.image.width()) == (pytest.approx(whole * 1.5**4), 3000)
    before = canvas.horizontalScrollBar().value()
    lead.press("Alt+Right")
    assert canvas.horizontalScrollBar().value() > before
    lead.press("1")
    assert (middle(canvas), canvas.is_fitted) == ("#0000ff", True)


def test_a_missing_picture_says_so_and_the_chosen_folder_is_remembered(lead, tmp_path_factory, monkeypatch):
    folder = paint(tmp_path_factory.mktemp("far") / "away" / "a.png", "#00ff00").parent
    frame = review(lead, "p.csv", ["image"], [[r"D:\shoot\a.png"], ["b.png"]]).gallery.frames[0]
    assert frame.problem.text() == r"The picture D:\shoot\a.png was not found."
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    lead.click(frame.choose)
    assert middle(frame.canvas) == "#00ff00"
    lead.open(lead.folder / "p.csv").press("Ctrl+2")
    assert middle(lead.page.pane.gallery.canvases[0]) == "#00ff00"


def test_what_cannot_be_shown_gives_its_cause(lead):
    (lead.folder / "drawing.png").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    huge = bytearray(paint(lead.folder / "huge.bmp", "red").read_bytes())
    huge[18:26] = struct.pack("<ii", 9000, 9000)
    (lead.folder / "huge.bmp").write_bytes(huge)
    (lead.folder / "cut.png").write_bytes(paint(lead.folder / "cut.png", "red").read_bytes()[:70])
    causes = {
        "drawing.png": "is not a JPEG",
        "huge.bmp": "9,000 × 9,000 pixels",
        "cut.png": "cannot be read",
        "https://pictures.invalid/a.png": "nothing is fetched",
    }
    frame = review(lead, "p.csv", ["image"], [[cell] for cell in causes]).gallery.frames[0]
    for cause in causes.values():
        assert cause in frame.problem.text()
        lead.press("Down")


def test_a_photograph_is_turned_upright(lead):
    jpeg = paint(lead.folder / "a.jpg", "red", 3000, 1000).read_bytes()
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)
    (lead.folder / "a.jpg").write_bytes(jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:])
    picture = review(lead, "p.csv", ["image"], [["a.jpg"], ["b.jpg"]]).gallery.canvases[0].picture
    assert (picture.size.toTuple(), picture.image.height()) == ((1000, 3000), 2048)


def cells_of(text):
    (table,) = [frame for frame in text.document().rootFrame().childFrames() if isinstance(frame, QTextTable)]
    cells = [[table.cellAt(r, c) for c in range(table.columns())] for r in range(table.rows())]
    return [[cell.firstCursorPosition().block().text() for cell in row] for row in cells]


def test_responses_stand_side_by_side_and_a_long_one_scrolls(lead):
    rows = [[f"Which is the better one, {n}?", f"<b>{n}</b>" + "\nmore" * 90, f"第{n}个"] for n in range(4)]
    text = review(lead, "p.csv", ["prompt", "response_a", "response_b"], rows).text
    assert cells_of(text) == [["response_a", "response_b"], ["<b>0</b>", "第0个"]]
    assert text.toPlainText().count("\nmore") == 90
    lead.press("Alt+Down")
    assert (lead.item, text.verticalScrollBar().value() > 0) == ("i0", True)


def test_messages_are_shown_as_turns(lead):
    talks = [[{"role": "user", "content": f"Hello {n}"}, {"role": "assistant", "content": "<i>Hi"}] for n in range(4)]
    text = review(lead, "c.csv", ["messages"], [[json.dumps(talk)] for talk in talks]).text
    assert cells_of(text) == [["user", "Hello 0"], ["assistant", "<i>Hi"]]
    assert lead.page.table.queue.index(1, 2).data() == "Hello 1"


def test_reasons_stand_beside_their_votes_and_long_ones_also_in_full(lead):
    long = "It has whiskers. " * 20 + "So there."
    rows = [[n, *vote] for n in range(4) for vote in (("ann", "cat", long), ("bo", "dog", f"It barks {n}"))]
    lead.open(write_csv(lead.folder / "r.csv", [["item", "rater", "label", "reason"], *rows])).press("Ctrl+2")
    pane = lead.page.pane
    assert [choice.reasons for choice in pane.choices.choices] == [(f"ann: “{long}”",), ("bo: “It barks 0”",)]
    assert (long in pane.text.toPlainText(), "barks" in pane.text.toPlainText()) == (True, False)


def three_questions(lead):
    """Item a is in dispute on all three, b on the first and the last, c on the second."""
    split = {"a": "111", "b": "101", "c": "010", "d": "000"}
    rows = [
        [item, rater, *("low" if flag == "1" and rater == "bo" else "high" for flag in flags)]
        for item, flags in split.items()
        for rater in ("ann", "bo")
    ]
    header = ["item", "rater", "label_safe", "label_true", "label_kind"]
    lead.open(write_csv(lead.folder / "q.csv", [header, *rows])).press("Ctrl+2")

    def after(key):
        return lead.press(key).item, lead.workspace.questions.currentIndex()

    return after


def test_item_by_item_settles_all_of_an_items_questions_first(lead):
    after = three_questions(lead)
    lead.click(lead.page.queue.item_by_item)
    assert lead.page.pane.other_questions.text() == "2 more questions (O)"
    assert [after(key) for key in ("1", "Space", "1", "1", "1")] == [("a", 1), ("a", 2), ("b", 0), ("b", 2), (None, 0)]
    lead.click(lead.page.finish.go_on)
    assert (lead.listed, lead.workspace.questions.currentIndex()) == (["a", "c"], 1)
    assert after("Ctrl+Z") == ("b", 2)


def test_a_key_visits_the_items_next_question_and_the_list_carries_on(lead):
    after = three_questions(lead)
    assert [after(key) for key in ("O", "1", "1")] == [("a", 1), ("b", 0), ("a", 0)]


def test_the_sheet_of_keys_names_each_key_once():
    keys = [key for listed, _what in described_keys() for key in listed.split(", ")]
    assert len(keys) == len(set(keys)) > 20
