"""Sheets for people who have only Excel: re-votes, a discussion, and an audit."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from review_app.exporting.delimited import write_csv
from review_app.exporting.forms import write_form
from review_app.exporting.targets import check_target
from review_app.model.arrays import Ints
from review_app.model.errors import ReviewError
from review_app.model.formats import AGREED, AUDITED, FINAL, REVOTE
from review_app.model.grid import Source
from review_app.model.i18n import _
from review_app.model.spelling import unused_name
from review_app.review.items.item_detail import item_detail
from review_app.review.ledger import who
from review_app.review.outputs.label_table import votes_text
from review_app.review.sources.heritage import votes_of
from review_app.review.standing import Standing
from review_app.storage.atomic import replacing

_OWN_COLUMNS = {
    *(REVOTE, AGREED, AUDITED, FINAL),
    *("item", "question", "rater", "comment", "reason", "note", "votes", "voters", "notes", "status"),
}


class Forms:
    def __init__(self, standing: Standing, sources: Sequence[Source], project: Path | None, overwrite: bool) -> None:
        if standing.question.scale.placed:
            raise ReviewError(_("Spans and boxes cannot be filled in on a sheet. Settle them on the Review page."))
        self._standing, self._sources, self._project, self._overwrite = standing, sources, project, overwrite

    def _items(self, items: Ints) -> pl.DataFrame:
        """Only the text: other columns may hold a gold label or a majority."""
        found, taken = self._standing.dataset.items, set(_OWN_COLUMNS)
        texts = {unused_name(name, taken): found.columns[name].gather(items) for name in found.text_columns}
        return (
            pl.DataFrame({"item": found.keys.gather(items)})
            .with_columns(question=pl.lit(self._standing.question.name))
            .hstack(pl.DataFrame(texts))
        )

    def _write(self, table: pl.DataFrame, answers: Sequence[str], instruction: str, target: Path) -> None:
        table = table.with_columns(pl.lit(None, pl.String).alias(name) for name in answers)
        definitions, several = self._standing.definitions, self._standing.question.scale.notation is not None
        labels = {label: definitions.get(label, "") for label in self._standing.categories}
        if several:
            instruction += " " + _("Put | between several labels, and [] where none applies.")
        with replacing(target) as draft:
            if target.suffix.lower() == ".csv":
                write_csv(table, draft, exact=False)
            else:
                write_form(table, answers, labels, instruction, draft, only_listed=not several)

    def _check(self, items: Ints, target: Path) -> None:
        check_target(target, (".xlsx", ".csv"), self._sources, self._project)
        if target.exists() and not self._overwrite:
            raise ReviewError(_("{path} exists and may have been filled in. Choose another name.").format(path=target))
        if not len(items):
            raise ReviewError(_("There are no items to send out."))

    def revotes(self, items: Ints, folder: Path, raters: Sequence[str] = ()) -> list[Path]:
        """A workbook for each rater with the items that they rated, or with all of them for the `raters` named."""
        standing = self._standing
        if not len(items):
            raise ReviewError(_("There are no items to send out."))
        shares = dict.fromkeys(raters, items)
        if not raters:
            if standing.question.ratings.rater is None:
                raise ReviewError(_("These ratings do not say who gave them. Name the people who are to vote (--to)."))
            votes = votes_of(standing.dataset, standing.question, items).filter(
                ~pl.col("rater").is_in(list(standing.uncounted_raters))
            )
            shares = {
                rater: np.array(own) for rater, own in votes.group_by("rater").agg("item").sort("rater").iter_rows()
            }
        instruction = _(
            "Label each item again by yourself, in the yellow column, and send this file back. The sheet "
            "“Labels” lists the choices."
        )
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # A sheet that is already there may have been filled in.
            taken = {path.stem.casefold() for path in folder.iterdir()}
        except OSError as error:
            raise ReviewError(
                _("{path} could not be written: {cause}").format(path=folder, cause=error.strerror)
            ) from error
        written = []
        for rater, own in shares.items():
            name = unused_name("revote-" + re.sub(r"[^\w-]+", "_", rater)[:60].casefold(), taken)
            written.append(folder / f"{name}.xlsx")
            # In the source's order, since the queue's would give away which items were most disputed.
            self._write(
                self._items(np.sort(own)).with_columns(rater=pl.lit(rater)),
                (REVOTE, "comment"),
                instruction,
                written[-1],
            )
        return written

    def discussion(self, items: Ints, target: Path) -> None:
        standing = self._standing
        self._check(items, target)
        details = [item_detail(standing, item) for item in items.tolist()]
        table = self._items(items).with_columns(
            votes=votes_text(standing.tallies, standing.votes.labels).gather(standing.tally_of_item[items]),
            voters=pl.Series(
                ["; ".join(f"{v.rater}: {v.label}" for v in d.votes if v.rater and v.counts) for d in details]
            ),
            notes=pl.Series(["\n".join(f"{who(entry)}: {entry[1].note}" for entry in d.thread) for d in details]),
        )
        instruction = _(
            "Fill in the label that you agree on and the reason, in the yellow columns, and send this file back."
        )
        self._write(table, (AGREED, "reason"), instruction, target)

    def audit(self, items: Ints, target: Path) -> None:
        self._check(items, target)
        instruction = _("Give each item the label that you find right, in the yellow column, and send this file back.")
        self._write(self._items(items[items >= 0]), (AUDITED, "note"), instruction, target)
