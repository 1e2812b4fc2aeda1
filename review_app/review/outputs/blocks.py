"""Figures as parts of a document, where several reports show them alike."""

from collections.abc import Iterator, Sequence

from review_app.exporting.document import Axis, Block, Cell, Chart, Estimate, Number, Table, Text
from review_app.model.i18n import _
from review_app.review.figures.analysis import Analysis
from review_app.stats.coefficient import Coefficient
from review_app.stats.raters import Rate

NOTHING = "–"


def count(n: float) -> Number:
    return Number(f"{n:,.0f}")


def share(part: float, whole: float) -> Number:
    return Number(f"{part / whole:.1%}" if whole else NOTHING)


def figure(found: Coefficient) -> Number:
    return Number(found.shown(found.value, 2), found.shown_interval(2))


def rate(found: Rate | None) -> Number:
    if found is None or found.ci95 is None:
        return Number(NOTHING)
    return Number(
        _("{share:.0%} of {n:,}").format(share=found.share, n=found.of), _("{:.0%} to {:.0%}").format(*found.ci95)
    )


def estimate(found: Coefficient | None) -> Estimate:
    return Estimate(found.value, found.ci95) if found else Estimate(None, None)


def excerpt(text: str | None, most: int) -> str:
    return text[:most] + "…" if text and len(text) > most else text or ""


def short_key(key: str, text: str | None) -> str:
    """An item that has no id is named by its text, which stands beside it."""
    return excerpt(key, 12) if text and key in text else key


def cut_short(shown: int, total: int) -> Iterator[Block]:
    if total > shown:
        yield Text(_("The first {shown:,} of {total:,} are shown.").format(shown=shown, total=total), "note")


def estimates_table(title: str, named: Sequence[tuple[str, Coefficient]], mark: float | None) -> Table:
    axis = Axis.of([estimate(found) for _name, found in named], mark)
    rows: list[list[Cell]] = [
        [name or _("(blank)"), count(c.n), Number(c.shown(c.value, 2)), Number(c.shown_interval(2)), estimate(c)]
        for name, c in named
    ]
    return Table([title, _("Items"), _("Value"), _("95% interval"), axis], rows, (36, 10, 11, 16, 27))


def team_trend(analysis: Analysis) -> Iterator[Block]:
    if analysis.trend and analysis.periods:
        text = _("{name} of the whole team, by {column}.")
        yield Text(text.format(name=analysis.pooled.title, column=analysis.periods.title))
        yield Chart(analysis.trend.periods, list(map(estimate, analysis.trend.team)), analysis.standing.setup.gate[0])
        for name, period in analysis.version_breaks.items():
            yield Text(_("Guideline {name} begins in {period}.").format(name=name, period=period), "note")


def method_names() -> dict[str, str]:
    """By the `method` of a decided item, and otherwise by its `status`."""
    return {
        "unanimous": _("All raters agreed"),
        "single": _("One rating, not compared"),
        "expert": _("Decided by the lead"),
        "discussion": _("Agreed in discussion"),
        "revote": _("Settled by a second vote"),
        "majority": _("Settled by majority"),
        "median": _("Settled by the median"),
        "suggested": _("The model's suggestion"),
        "open": _("Open"),
        "discussing": _("Under discussion"),
        "stale": _("To be decided again"),
        "unrated": _("Not rated"),
        "excluded": _("Excluded"),
    }
