"""Spans and boxes are settled place by place: the lead accepts a version, relabels it or drops it."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from review_app.gui.review.answers import voters
from review_app.gui.review.choice_list import ChoiceList
from review_app.gui.review.choices import MOST_ROWS, voted_for
from review_app.gui.review.editors.composing import Composer, mouse_only
from review_app.gui.review.editors.editor import Case, Desk
from review_app.gui.review.editors.legend import Legend
from review_app.gui.widgets import STRETCH, ElidedLabel, button, chip, column, holding, label, named, row, set_chip
from review_app.model.i18n import _, ngettext
from review_app.model.marks import Mark
from review_app.review.items.mark_draft import Place
from review_app.review.items.typed_answers import chosen_category

VERSION_KEYS = "QWE"


class PlaceEditor(Composer):
    is_whole_answer = False
    rows = 3

    def __init__(self, pane: QWidget, desk: Desk) -> None:
        super().__init__(pane, desk)
        self.place: Place | None = None
        self.position, self.remark = label(kind="heading"), ElidedLabel("muted")
        self.chips = {name: chip() for name in ("boundary", "label", "missed", "state")}
        self.version_list, self.legend = ChoiceList(_("The raters' versions"), padding=6), Legend()
        self.drop = mouse_only(button(_("Drop (Del)"), self._drop, "link", _("Leave this one out of the answer")))
        arrows = [
            named(mouse_only(button(sign, partial(self._step, by, False), "chip", hint)), hint)
            for sign, by, hint in (
                ("‹", -1, _("The previous conflict (Left)")),
                ("›", 1, _("The next conflict (Right)")),
            )
        ]
        self.links = row(self.drop, spacing=14)
        first, last = (*arrows, self.position, *self.chips.values()), (self.remark, self.links)
        lines = ((*first, STRETCH), last) if self.controls_stand_aside else (first + last,)
        heading = [row(*line, spacing=6) for line in lines]
        heading[-1].setStretchFactor(self.remark, 1)
        self.controls = holding(column(*heading, self.version_list, self.legend, spacing=3))
        self.version_list.picked.connect(self._accept)
        self.legend.picked.connect(self.pick)
        self.commands |= {
            "drop": self._drop,
            "try": self._try_next,
            "back": partial(self._step, -1, False),
            "on": partial(self._step, 1, False),
            "back one": partial(self._step, -1, True),
            "on one": partial(self._step, 1, True),
            **{action: partial(self._accept, n) for n, action in enumerate(("first", "second", "third"))},
        }

    @property
    def typing_finds(self) -> bool:
        return False

    def describe(self, mark: Mark) -> str:
        raise NotImplementedError

    def draw(self) -> None:
        """Brings the text or the picture up to date with the draft and the current place."""
        raise NotImplementedError

    def show_case(self, case: Case) -> None:
        super().show_case(case)
        self.legend.show_labels(case.style, case.standing.definitions)
        if case.selected > 1 and not case.blind:
            text = _("{n:,} items are selected. You can vote on, discuss, exclude or reopen them together.")
            self.desk.say(text.format(n=case.selected))

    def begin(self) -> None:
        places = self.draft.places
        self.place = next(iter([place for place in places if place.is_disputed] or places), None)

    def go_to(self, place: Place) -> None:
        self.place = place
        self.desk.carry_on()

    def _step(self, by: int, agreed_too: bool) -> None:
        places = self.draft.places
        if self.place:
            start = places.index(self.place)
            others = [places[(start + by * n) % len(places)] for n in range(1, len(places) + 1)]
            self.go_to(next((place for place in others if place.is_disputed or agreed_too), others[0]))

    def settle(self, mark: Mark | None) -> None:
        """And goes on to the next conflict, if there is one further on."""
        if place := self.place:
            self.draft.keep(place, mark)
            later = self.draft.places[self.draft.places.index(place) + 1 :]
            self.place = next((other for other in later if other.is_disputed), next(iter(self.draft.waiting), place))
            self.changed()

    def _drop(self) -> None:
        self.settle(None)

    def _offered(self) -> list[Mark]:
        return list(dict.fromkeys([*self.place.versions, self.place.shown])) if self.place else []

    def _accept(self, row: int) -> None:
        if row < len(offered := self._offered()):
            self.settle(offered[row])

    def _try_next(self) -> None:
        if place := self.place:
            versions = list(place.versions)
            after = versions.index(place.kept) + 1 if place.kept in versions else 0
            self.draft.keep(place, versions[after % len(versions)])
            self.changed()

    def pick(self, label: str) -> None:
        if self.place:
            self.draft.relabel(self.place, self.known(label))
            self.changed()

    def known(self, label: str) -> str:
        return label and chosen_category(self.case.standing, label, allow_new=True)

    def objection(self) -> str:
        if self.case.selected > 1 and not self.case.blind:
            return _("Spans and boxes belong to one item. Select a single item to decide it.")
        if not (waiting := self.draft.waiting):
            return ""
        self.go_to(waiting[0])
        return ngettext(
            "The votes leave {n:,} conflict open. Accept a version of it, or drop it.",
            "The votes leave {n:,} conflicts open. Accept a version of each, or drop it.",
            len(waiting),
        ).format(n=len(waiting))

    def list_choices(self, typed: str) -> None:
        """The labels take the versions' room while one is being looked for."""
        if typed:
            self.desk.choices.show_choices(self.label_choices([], [], [], typed), MOST_ROWS - 3, shows_votes=False)
        else:
            self._show_place()
            self.draw()
        self.desk.choices.setVisible(bool(typed))
        if self.controls:
            self.controls.setVisible(not typed or self.controls_stand_aside)

    def _show_place(self) -> None:
        place, votes, choices = self.place, self.counted, []
        for n, mark in enumerate(self._offered() if place else ()):
            assert place is not None
            given, colour = [votes[k] for k in place.versions.get(mark, ())], self.case.style.colour(mark.label)
            choice = voted_for(mark.label, VERSION_KEYS[n : n + 1], colour, given, votes, mark == place.kept)
            choices.append(replace(choice, label=self.describe(mark), share=choice.share if given else None))
        most = max((len(each.versions) for each in self.draft.places), default=0)
        # Under the list, a height that changed with the item would make the list jump.
        rows = self.rows if self.controls_stand_aside else min(most + 1, self.rows)
        self.version_list.show_choices(choices, rows, bool(votes))
        self.version_list.reveal_final()
        conflicts = place.spot.conflicts if place else ()
        for name, text in (("boundary", _("boundary")), ("label", _("label")), ("missed", _("missed"))):
            set_chip(self.chips[name], text if name in conflicts else "", "warn")
        state = ("", "plain") if place is None else _state(place)
        set_chip(self.chips["state"], *state)
        missed = (
            voters([vote for vote, mark in zip(votes, place.spot.marks, strict=False) if not mark]) if place else ""
        )
        self.remark.say(_("not marked by {raters}").format(raters=missed) if missed else "")
        self.position.setText(self._position())
        self.drop.setEnabled(place is not None)

    def _position(self) -> str:
        places, place = self.draft.places, self.place
        disputed = [each for each in places if each.is_disputed]
        if place is None:
            return _("Nothing is marked")
        if place.is_disputed:
            return _("Conflict {n:,} of {all:,}").format(n=disputed.index(place) + 1, all=len(disputed))
        return _("Mark {n:,} of {all:,}").format(n=places.index(place) + 1, all=len(places))


def _state(place: Place) -> tuple[str, str]:
    if place.waits:
        return _("to settle"), "accent"
    return (_("kept"), "good") if place.kept else (_("dropped"), "plain")
