"""The table of final labels, which is also the form of the queue."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from review_app.model import progress
from review_app.model.arrays import Floats, Ints
from review_app.model.errors import ReviewError
from review_app.model.i18n import _
from review_app.model.spelling import unused_name
from review_app.model.steps import METHODS, Kind, Status
from review_app.review.ledger import CODES, KINDS, when, who
from review_app.review.standing import Standing
from review_app.review.voting import plan_vote
from review_app.stats.tallies import Tallies

RESOLUTIONS = {"majority": Kind.MAJORITY, "median": Kind.MEDIAN, "suggested": Kind.SUGGESTED}


def looked_up(values: Sequence[str | None], codes: Ints) -> pl.Series:
    """Code -1 is empty."""
    return pl.Series([*values, None], dtype=pl.String).gather(codes)


def _of_items(cells: pl.Series, items: Ints) -> pl.Series:
    """Most exports have every item once and in order, and need no copy."""
    return cells if len(items) == len(cells) and (items[1:] > items[:-1]).all() else cells.gather(items)


def votes_text(tallies: Tallies, labels: Sequence[str]) -> pl.Series:
    """Each tally as `positive: 2; neutral: 1`."""
    cells = pl.DataFrame({"tally": tallies.tally, "label": looked_up(labels, tallies.label), "count": tallies.count})
    cells = cells.sort("tally", "count", descending=[False, True], maintain_order=True)
    texts = cells.group_by("tally", maintain_order=True).agg(pl.format("{}: {}", "label", "count").str.join("; "))
    empty = pl.repeat(None, tallies.size, dtype=pl.String, eager=True)
    return empty.scatter(texts["tally"], texts.to_series(1)) if texts.height else empty


def _shares(per_tally: Floats, tally: Ints) -> pl.Series:
    return pl.Series(per_tally).fill_nan(None).gather(tally)


def item_rows(standing: Standing, items: Ints, resolve: Kind | None, weighted: bool) -> pl.DataFrame:
    progress.report(_("Collecting the labels"))
    ledger, tally = standing.ledger, standing.tally_of_item[items]
    status, kind = standing.status(items), ledger.kind[items]
    final = standing.final_label(status, items)
    entry = np.where((kind > 0) & (status != Status.STALE), ledger.entry[items], -1)
    notes = [ruling.note or None for _step, ruling in ledger.entries]
    note = entry
    if resolve:
        plan = plan_vote(standing, resolve, items, least_probability=0)
        voted = np.isin(items, plan.items)
        status[voted], kind[voted], final[voted] = Status.DECIDED, CODES[resolve], plan.labels
        note = np.where(voted, len(notes), entry)
        notes.append(_("Resolved for this export only"))
    return pl.DataFrame(
        {
            "item": _of_items(standing.dataset.items.keys, items),
            "question": pl.repeat(standing.question.name, len(items), dtype=pl.String, eager=True),
            "final_label": looked_up(standing.labels, final),
            "status": looked_up([s.name.lower() for s in Status], status),
            "method": looked_up([METHODS.get(k) for k in KINDS], np.where(status == Status.DECIDED, kind, 0)),
            "agreement": _shares(
                standing.priority if standing.question.scale.placed else standing.tallies.agreement(), tally
            ),
            **({"weighted_agreement": _weighted(standing, tally)} if weighted else {}),
            "votes": votes_text(standing.tallies, standing.votes.labels).gather(tally),
            "decided_by": looked_up(list(map(who, ledger.entries)), entry),
            "decided_at": looked_up(list(map(when, ledger.entries)), entry),
            "note": looked_up(notes, note),
            "_position": items,
            "_priority": standing.priority[tally],
        }
    )


def _weighted(standing: Standing, tally: Ints) -> pl.Series:
    return _shares(standing.priority if standing.question.scale.graded else standing.priority * np.nan, tally)


def with_item_columns(standing: Standing, rows: pl.DataFrame) -> pl.DataFrame:
    table = rows.drop("_position", "_priority", strict=False)
    columns = standing.dataset.items.columns
    own = {*table.columns, "weighted_agreement"}
    taken = own | set(columns)
    names = [unused_name(f"{name}_source", taken, "{name}_{n}") if name in own else name for name in columns]
    items = rows["_position"].to_numpy()
    return table.hstack([_of_items(cells, items).alias(n) for n, cells in zip(names, columns.values(), strict=True)])


def resolution(resolve: str | None) -> Kind | None:
    if resolve is not None and resolve not in RESOLUTIONS:
        raise ReviewError(
            _("Open items can be resolved by majority, median or suggested, not by “{how}”.").format(how=resolve)
        )
    return RESOLUTIONS[resolve] if resolve else None


def question_rows(standings: Sequence[Standing], resolve: str | None = None) -> list[pl.DataFrame]:
    """For each question, a row for each item in view."""
    kind, weighted = resolution(resolve), any(standing.question.scale.graded for standing in standings)
    return [item_rows(standing, standing.items_in_view, kind, weighted) for standing in standings]


def interleaved(parts: Sequence[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(parts, how="diagonal").sort("_position", maintain_order=True) if len(parts) > 1 else parts[0]


def label_table(standings: Sequence[Standing], resolve: str | None = None, settled_only: bool = False) -> pl.DataFrame:
    """A row for each item and question, in the source's order."""
    rows = interleaved(question_rows(standings, resolve))
    return with_item_columns(standings[0], rows.drop_nulls("final_label") if settled_only else rows)
