"""Which bars go under each line of a text: a lane for each group of raters who marked the line alike.

Where that would take too many lanes, each distinct span has one bar, with its number of votes.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from review_app.gui.review.answers import voters
from review_app.model.i18n import _
from review_app.model.marks import Mark
from review_app.review.figures.wording import raters_text
from review_app.review.items.item_detail import Vote
from review_app.review.items.mark_draft import overlap

_MOST_LANES = 4
_MOST_NAMED = 2


class Lane(NamedTuple):
    name: str
    bars: dict[Mark, list[Vote]]
    """Each span, with who marked it."""
    is_pooled: bool = False


def _by_line(spans: Iterable[Mark], starts: Sequence[int]) -> dict[int, list[Mark]]:
    lines: dict[int, list[Mark]] = {}
    for span in sorted(spans):
        first = bisect_right(starts, span.place[0]) - 1
        for line in range(first, max(bisect_left(starts, span.place[1]), first + 1)):
            lines.setdefault(line, []).append(span)
    return lines


def _stacked(name: str, bars: dict[Mark, list[Vote]], is_pooled: bool = False) -> list[Lane]:
    """Spans that overlap each other take further lanes."""
    lanes = [Lane(name, {}, is_pooled)]
    for span, votes in bars.items():
        free = (lane for lane in lanes if not any(overlap(span, other) for other in lane.bars))
        if (lane := next(free, None)) is None:
            lanes.append(lane := Lane("", {}, is_pooled))
        lane.bars[span] = votes
    return lanes


def _name(group: list[Vote], everybody: int) -> str:
    if len(group) == everybody > 1:
        return _("all")
    return (voters(group) if len(group) <= _MOST_NAMED else "") or raters_text(len(group))


def _lanes(groups: dict[tuple[Mark, ...], list[Vote]], everybody: int) -> list[Lane]:
    if len(groups) <= _MOST_LANES:
        stacks = (_stacked(_name(group, everybody), dict.fromkeys(spans, group)) for spans, group in groups.items())
        return [lane for stack in stacks for lane in stack]
    pooled: dict[Mark, list[Vote]] = {}
    for spans, group in groups.items():
        for span in spans:
            pooled.setdefault(span, []).extend(group)
    lanes = _stacked(raters_text(everybody), dict(sorted(pooled.items(), key=lambda pair: -len(pair[1]))), True)
    if rest := sum(len(lane.bars) for lane in lanes[_MOST_LANES:]):
        return [*lanes[:_MOST_LANES], Lane(_("{n:,} more").format(n=rest), {})]
    return lanes[:_MOST_LANES]


def lanes_by_line(
    given: Sequence[tuple[Vote, list[Mark]]], own: list[Mark], starts: Sequence[int]
) -> dict[int, list[Lane]]:
    """`starts` are where the lines begin, in code points. `own` are the lead's spans that no rater has."""
    marked = [(vote, _by_line(spans, starts)) for vote, spans in given]
    found: dict[int, list[Lane]] = {}
    for line in {line for _vote, lines in marked for line in lines}:
        groups: dict[tuple[Mark, ...], list[Vote]] = {}
        for vote, lines in marked:
            groups.setdefault(tuple(lines.get(line, ())), []).append(vote)
        found[line] = _lanes(groups, len(given))
    for line, spans in _by_line(own, starts).items():
        found.setdefault(line, []).extend(_stacked(_("you"), {span: [] for span in spans}))
    return found
