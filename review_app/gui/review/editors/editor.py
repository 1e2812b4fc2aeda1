"""What every scale's editor has in common. It turns keys and clicks into an answer; the page takes the step."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from review_app.gui.label_style import LabelStyle
from review_app.gui.review.choice_list import ChoiceList
from review_app.gui.review.choices import Choice, labels_to_offer, new_label, voted_for, votes_by_label
from review_app.gui.review.pictures.gallery import Gallery
from review_app.review.items.exhibit import Exhibit, exhibit
from review_app.review.items.item_detail import ItemDetail, Vote
from review_app.review.standing import Standing

Commands = dict[str, Callable[[], object]]
"""By the name of the action in the table of keys."""


@dataclass(frozen=True)
class Case:
    """The item on screen."""

    standing: Standing
    item: int
    detail: ItemDetail
    style: LabelStyle
    selected: int
    blind: bool


class Desk(NamedTuple):
    """The parts of the pane that all editors share."""

    choices: ChoiceList
    finder: QLineEdit
    gallery: Gallery
    say: Callable[[str], None]
    carry_on: Callable[[], None]
    """Lists the choices anew, and puts the focus back where the keys work."""


class Editor(QObject):
    decided = Signal(str)
    case: Case
    is_whole_answer = True
    """Whether raters' answers can be told apart in a few words."""
    controls_stand_aside = False
    """Whether they go under the list, which leaves their height to a picture."""

    def __init__(self, pane: QWidget, desk: Desk) -> None:
        super().__init__(pane)
        self.desk = desk
        self.commands: Commands = {}
        self.view: QWidget | None = None
        """What shows the item's text, if the editor does that itself."""
        self.controls: QWidget | None = None
        self.actions: QWidget | None = None
        """Buttons beside the field that finds a label."""

    @property
    def typing_finds(self) -> bool:
        """Whether letters look for a label, so that commands need Alt."""
        return self.case.style.typed

    def show_case(self, case: Case) -> None:
        self.case = case

    def leave(self) -> None:
        """Another editor takes over."""

    def answered(self) -> None:
        """An answer for the item on screen has been saved."""

    def unfinished(self, standings: Sequence[Standing]) -> list[str]:
        """The keys of the items whose answer was changed and not yet decided."""
        return []

    def discard(self) -> None:
        """Forgets those changes."""

    def pick(self, label: str) -> None:
        """A label's key was pressed, or its row was chosen."""
        raise NotImplementedError

    def list_choices(self, typed: str) -> None:
        raise NotImplementedError

    def exhibit(self, item: int) -> Exhibit:
        return exhibit(self.case.standing.dataset.items, item)

    def blank_canvas(self) -> QRectF:
        """What stands in for a picture that is missing."""
        return QRectF()

    def explained_votes(self) -> list[Vote]:
        """Those whose reasons the editor shows in full."""
        return []

    def label_choices(self, votes: list[Vote], first: Sequence[str], chosen: Sequence[str], typed: str) -> list[Choice]:
        standing, style = self.case.standing, self.case.style
        voted, definitions = votes_by_label(standing, votes), standing.definitions
        offered = labels_to_offer(style, [*voted, *first], typed)
        choices = []
        for label in offered:
            key = "" if typed else style.keys.get(label, "")
            choice = voted_for(label, key, style.colour(label), voted.get(label, []), votes, label in chosen)
            choices.append(replace(choice, definition=definitions[label]) if label in definitions else choice)
        return choices + new_label(style, offered, typed)
