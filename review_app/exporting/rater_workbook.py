"""The rater-deviation workbook."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from review_app.exporting.workbook import Sheet, excerpt, write_workbook
from review_app.model.i18n import _

_MOST_CHARTED = 25


@dataclass(frozen=True, eq=False)
class RaterTables:
    summary: pl.DataFrame
    confusions: pl.DataFrame
    ratings: pl.DataFrame
    trend: pl.DataFrame
    team_trend: pl.DataFrame
    flags: pl.DataFrame
    left_out: pl.DataFrame
    about: Sequence[tuple[str, str]]


def _formats(table: pl.DataFrame) -> dict[str, str]:
    shares = ("deviation", "overruled", "gold_accuracy")
    return {
        name: "#,##0" if kind.is_integer() else "0.0%" if name.startswith(shares) else "0.00"
        for name, kind in table.schema.items()
        if kind.is_numeric()
    }


def _sheet(name: str, table: pl.DataFrame, *charts: dict[str, Any]) -> Sheet:
    placed = [
        chart | {"row": 1 + 18 * n, "col": table.width + 1, "width": 720, "height": 340, "legend": False}
        for n, chart in enumerate(charts)
    ]
    sentences = [c for c in ("typical_confusions", "flags", "evidence", "reason", "note", "text") if c in table]
    return Sheet(name, table, _formats(table), placed, sentences)


def _named_by_question(table: pl.DataFrame, column: str) -> pl.DataFrame:
    several = table["question"].n_unique() > 1
    return table.with_columns(pl.format("{} · {}", column, "question").alias(column)) if several else table


def _charts(summary: pl.DataFrame) -> Sheet:
    titles = {
        "kappa": _("Kappa against the other raters"),
        "deviation_rate": _("Differs from the others' majority"),
        "overruled_rate": _("Overruled by the lead"),
        "gold_accuracy_rate": _("Right by the gold labels"),
    }
    titles = {name: title for name, title in titles.items() if name in summary and summary[name].count()}
    ranked = _named_by_question(summary, "rater").sort(pl.int_range(pl.len()).over("question"), maintain_order=True)
    part = " " + _("(the {n} ranked lowest)").format(n=_MOST_CHARTED) if summary.height > _MOST_CHARTED else ""
    charts = [
        {"type": "column", "series": [name, "baseline"], "categories": "rater", "title": title + part}
        for name, title in titles.items()
    ]
    # Without a series of zeros the axis starts near the lowest bar, and makes the least difference look large.
    table = ranked.head(_MOST_CHARTED).select("rater", *titles, baseline=0)
    return _sheet("Charts", table, *charts)


def write_rater_workbook(tables: RaterTables, target: Path) -> None:
    ratings = tables.ratings.with_columns(excerpt(pl.col("text"))) if "text" in tables.ratings else tables.ratings
    by_period = {"type": "column", "series": ["agreement"], "categories": "period", "title": _("The team's agreement")}
    optional = [
        _sheet("Team trend", _named_by_question(tables.team_trend, "period"), by_period),
        _sheet("Trend", tables.trend),
        _sheet("Flags", tables.flags),
        _sheet("Left out", tables.left_out),
    ]
    sheets = [
        _sheet("Raters", tables.summary),
        _charts(tables.summary),
        _sheet("Confusions", tables.confusions),
        *(sheet for sheet in optional if sheet.table.height),
        _sheet("Items", ratings),
        Sheet("About", pl.DataFrame(tables.about, schema=["topic", "explanation"], orient="row"), prose=True),
    ]
    write_workbook(sheets, target)
