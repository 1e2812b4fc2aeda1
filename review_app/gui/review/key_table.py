"""The Review page's keys: one table, which both dispatches them and describes them."""

from typing import NamedTuple

from review_app.gui.widgets import key_text
from review_app.model.i18n import _


class Binding(NamedTuple):
    actions: dict[str, str]
    """Keys, as Qt writes them, and the action of each."""
    description: str
    repeats: bool = False
    """A key that is held down must not decide one item after another."""


def bindings() -> list[Binding]:
    moves = {"Alt+Up": "up", "Alt+Down": "down", "Alt+Left": "left", "Alt+Right": "right"}
    return [
        Binding({"L": "find"}, _("Find another label, or add a new one")),
        Binding({"M": "majority"}, _("Take the majority")),
        Binding({"D": "discuss"}, _("Set aside for discussion")),
        Binding({"N": "note"}, _("Write a note")),
        Binding({"C": "cause"}, _("Give the next decision a cause and a rule")),
        Binding({"G": "alike"}, _("Select the open items with the same dispute")),
        Binding({"S": "suggest"}, _("Show the model's suggestion")),
        Binding({"X": "exclude"}, _("Exclude the item")),
        Binding({"R": "reopen"}, _("Reopen the item")),
        Binding({" ": "skip"}, _("Skip the item")),
        Binding({"O": "other question"}, _("Go to the item's next open question")),
        Binding(moves, _("Scroll a long text, or move a zoomed picture"), repeats=True),
        Binding({"+": "zoom in", "=": "zoom in", "-": "zoom out"}, _("Zoom a picture in or out"), repeats=True),
        Binding({"Enter": "decide"}, _("Sets, spans and boxes: decide with the answer as shown")),
        Binding({"Del": "drop", "Backspace": "drop"}, _("Sets: no label applies. Spans and boxes: drop this one")),
        Binding({"B": "versions"}, _("Sets, spans and boxes: start from a rater's answer, or the majority's")),
        Binding({"Left": "back", "Right": "on"}, _("Spans and boxes: the previous or next conflict"), repeats=True),
        Binding(
            {"Shift+Left": "back one", "Shift+Right": "on one"},
            _("Spans and boxes: the previous or next one, agreed ones too"),
            repeats=True,
        ),
        Binding(
            {"Q": "first", "W": "second", "E": "third"}, _("Spans and boxes: accept the first, second or third version")
        ),
        Binding({"T": "try"}, _("Spans and boxes: try the next version")),
        Binding({"I": "select"}, _("Spans: select text with the arrows and Shift, then press a label's key")),
        Binding({"A": "average"}, _("Boxes: take the average of the raters' boxes")),
        Binding({"Z": "close in"}, _("Boxes: zoom to this box, and back")),
    ]


def _shown(key: str) -> str:
    return _("Space") if key == " " else key_text(key)


def described_keys() -> list[tuple[str, str]]:
    """For the sheet of shortcuts."""
    digits = ("1 … 9", _("Decide with a label. Sets: tick it. Spans and boxes: give it to this one"))
    named = [(", ".join(_shown(key) for key in each.actions), each.description) for each in bindings()]
    return [digits, *named]
