"""What the caller says about the files, in place of what detection would guess."""

from dataclasses import dataclass, replace
from typing import Literal

from review_app.model.errors import ReviewError
from review_app.model.i18n import _, listed
from review_app.model.mapping import Mapping, QuestionMapping
from review_app.model.scales import SCALES
from review_app.model.spelling import folded_name

LAYOUTS = ("wide", "long", "counts", "transposed")


@dataclass(frozen=True)
class Options:
    """Columns are names, or numbers from 1."""

    layout: str | None = None
    sheet: tuple[str, ...] = ()
    item: tuple[str, ...] = ()
    rater: tuple[str, ...] = ()
    label: tuple[str, ...] = ()
    text: tuple[str, ...] = ()
    gold: tuple[str, ...] = ()
    time: tuple[str, ...] = ()
    version: tuple[str, ...] = ()
    model: tuple[str, ...] = ()
    """Columns of predictions. Names that are no column are raters, and no concern of import."""
    header_row: str | None = None
    encoding: str | None = None
    mapping: str | None = None
    scale: str | None = None
    categories: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    not_missing: tuple[str, ...] = ()
    blank_means: str | None = None
    keep_spellings: bool = False
    keep_key_spaces: bool = False
    keep_repeats: bool = False
    seats: bool = False
    same_id: Literal["same-item", "separate", "questions"] | None = None
    blank_keys: Literal["above", "skip"] | None = None
    join_by_position: bool | None = None
    day_first: bool | None = None
    offsets: Literal["code-points", "utf-16"] | None = None

    def __post_init__(self) -> None:
        for name, value, allowed in (("layout", self.layout, LAYOUTS), ("scale", self.scale, tuple(SCALES))):
            if value is not None and value not in allowed:
                message = _("“{value}” is not a {name} that this version knows. Choose from: {allowed}.")
                raise ReviewError(message.format(value=value, name=name, allowed=listed(allowed)))

    @property
    def columns(self) -> tuple[str, ...]:
        return self.item + self.rater + self.label + self.text + self.gold + self.time + self.version

    @property
    def shapes_tables(self) -> bool:
        return bool(self.layout or self.sheet or self.columns or self.header_row or self.mapping)

    def applied(self, mapping: Mapping, question: str | None) -> Mapping:
        """With the options that concern cells. A scale goes to `question`, or to all if that is None."""
        settings = dict(mapping.questions)
        if self.scale or self.categories:
            for name in [question] if question else ["", *settings]:
                known = settings.get(name, QuestionMapping())
                settings[name] = replace(
                    known, scale=self.scale or known.scale, categories=self.categories or known.categories
                )
        switches = ("keep_spellings", "keep_key_spaces", "keep_repeats", "seats")
        answers = ("same_id", "blank_keys", "join_by_position", "day_first", "offsets")
        given = {name: True for name in switches if getattr(self, name)}
        given |= {name: getattr(self, name) for name in answers if getattr(self, name) is not None}
        return replace(
            mapping,
            questions=settings,
            missing=_updated(mapping.missing, self.missing, self.not_missing),
            not_missing=_updated(mapping.not_missing, self.not_missing, self.missing),
            blank_label=self.blank_means or mapping.blank_label,
            **given,  # type: ignore[arg-type]
        )


def _updated(tokens: tuple[str, ...], added: tuple[str, ...], removed: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(token for token in dict.fromkeys(tokens + added) if token not in removed)


def find_column(reference: str, names: list[str]) -> int | None:
    """A name wins over a number, because columns may be named 1, 2, 3."""
    if reference in names:
        return names.index(reference)
    loose = [folded_name(name) for name in names]
    if folded_name(reference) in loose:
        return loose.index(folded_name(reference))
    return int(reference) - 1 if reference.isdecimal() and 1 <= int(reference) <= len(names) else None
