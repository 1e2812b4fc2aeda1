"""What a report is made of. All text in it is plain text, and `pages` shows it as such."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2
    new_page: bool = False


@dataclass(frozen=True)
class Text:
    text: str
    style: str = ""
    """`note` for small print, `quote` for words to be copied."""


@dataclass(frozen=True)
class Bullets:
    lines: Sequence[str]


@dataclass(frozen=True)
class Verdict:
    title: str
    text: str
    tone: str
    """`good`, `warn`, `bad` or `plain`."""


@dataclass(frozen=True)
class Tile:
    name: str
    value: str
    detail: str


@dataclass(frozen=True)
class Tiles:
    tiles: Sequence[Tile]


@dataclass(frozen=True)
class Number:
    text: str
    detail: str = ""
    """Smaller, on a second line."""


@dataclass(frozen=True)
class Bar:
    share: float
    tone: str = "plain"


@dataclass(frozen=True)
class Shade:
    text: str
    share: float


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Estimate:
    value: float | None
    interval: tuple[float, float] | None


@dataclass(frozen=True)
class Axis:
    """The header of a column of estimates. It ends at 1."""

    low: float
    mark: float | None = None

    @classmethod
    def of(cls, estimates: Sequence[Estimate], mark: float | None = None) -> Axis:
        least = min((min(e.interval or (e.value or 0,)) for e in estimates), default=0)
        return cls(0 if least >= 0 else -0.5 if least >= -0.5 else -1, mark)

    @property
    def ticks(self) -> list[float]:
        return [tick for tick in (-1, -0.5, 0, 0.5, 1) if tick >= self.low]

    def percent(self, value: float) -> float:
        return round(100 * (min(max(value, self.low), 1) - self.low) / (1 - self.low), 2)


Cell = str | Number | Bar | Shade | Code | Estimate


@dataclass(frozen=True)
class Table:
    header: Sequence[str | Axis]
    rows: Sequence[Sequence[Cell]]
    widths: Sequence[int] = ()
    """In percent, where tables that follow each other should line up."""


@dataclass(frozen=True)
class Chart:
    """Estimates over a series of periods."""

    periods: Sequence[str]
    points: Sequence[Estimate]
    mark: float | None = None

    @property
    def axis(self) -> Axis:
        return Axis.of(self.points, self.mark)


Block = Heading | Text | Bullets | Verdict | Tiles | Table | Chart


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    blocks: Sequence[Block]
