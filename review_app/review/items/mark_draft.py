"""An answer that the lead is putting together from the raters' marks. It starts as the majority's."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from review_app.model.marks import Mark
from review_app.model.scales import Scale
from review_app.stats.item_spots import Spot, spots
from review_app.stats.markings import averaged


def overlap(span: Mark, other: Mark) -> bool:
    return span.place[0] < other.place[1] and other.place[0] < span.place[1]


@dataclass(eq=False)
class Place:
    """One thing that somebody marked."""

    versions: dict[Mark, list[int]]
    """The commonest first, each with the positions of the answers that have it."""
    spot: Spot = field(default=Spot((), (), None, False))
    kept: Mark | None = None
    waits: bool = False
    """The votes do not settle it, and the lead has not yet."""

    @classmethod
    def of(cls, spot: Spot) -> Place:
        versions: dict[Mark, list[int]] = {}
        for n, mark in enumerate(spot.marks):
            if mark:
                versions.setdefault(mark, []).append(n)
        return cls(dict(sorted(versions.items(), key=lambda pair: -len(pair[1]))), spot)

    @property
    def shown(self) -> Mark:
        return self.kept or next(iter(self.versions))

    @property
    def is_disputed(self) -> bool:
        return bool(self.spot.conflicts) or self.spot.is_open

    @property
    def average(self) -> Mark | None:
        """Of boxes that differ. Masks have none."""
        marks = [mark for mark in self.spot.marks if mark]
        if len({mark.place for mark in marks}) < 2 or any(mark.mask for mark in marks):
            return None
        return averaged(marks)._replace(label=self.shown.label)


class MarkDraft:
    def __init__(self, scale: Scale, answers: Sequence[str], least_iou: float) -> None:
        assert scale.notation is not None
        self._scale, self._notation, self._least_iou = scale, scale.notation, least_iou
        self.places = [Place.of(spot) for spot in spots(scale, answers, least_iou)] if answers else []
        self.take_majority()
        self.is_touched = False

    @property
    def marks(self) -> list[Mark]:
        return [place.kept for place in self.places if place.kept]

    @property
    def answer(self) -> str:
        return self._notation.write(self.marks)

    @property
    def waiting(self) -> list[Place]:
        return [place for place in self.places if place.waits]

    def keep(self, place: Place, mark: Mark | None) -> None:
        place.kept, place.waits, self.is_touched = mark, False, True

    def relabel(self, place: Place, label: str) -> None:
        """With nothing kept there yet, it takes the extent that those who gave the label chose."""
        mark = place.kept or next((mark for mark in place.versions if mark.label == label), place.shown)
        self.keep(place, mark._replace(label=label))

    def take_majority(self) -> None:
        self.take([])
        for place in self.places:
            place.kept, place.waits = place.spot.majority, place.spot.is_open

    def take(self, marks: Sequence[Mark]) -> None:
        """A whole answer. Each mark goes to the place that has it, or else to the one that it lines up with."""
        self.places, left = [place for place in self.places if place.spot.marks], dict.fromkeys(marks)
        for place in self.places:
            self.keep(place, own := next((mark for mark in place.versions if mark in left), None))
            if own:
                del left[own]
        self.is_touched = True
        if not left:
            return
        free = {place.shown: place for place in self.places if place.kept is None}
        answers = [self._notation.write(left), self._notation.write(free)]
        for mark, other in (spot.marks for spot in spots(self._scale, answers, self._least_iou)):
            if mark:
                self.keep(free[other], mark) if other else self._add(mark)

    def mark_span(self, span: Mark) -> Place:
        """It takes the place of an overlapping span of its label, and otherwise stands beside what is there."""

        def is_rival(mark: Mark) -> bool:
            return overlap(mark, span) and (mark.label == span.label or mark.place == span.place)

        rivals = [place for place in self.places if any(map(is_rival, [place.kept] if place.kept else place.versions))]
        for place in rivals:
            self.keep(place, span if place is rivals[0] else None)
        return rivals[0] if rivals else self._add(span)

    def _add(self, mark: Mark) -> Place:
        place = Place({mark: []})
        later = (n for n, other in enumerate(self.places) if other.shown.place > mark.place)
        self.places.insert(next(later, len(self.places)), place)
        self.keep(place, mark)
        return place
