"""The quality report's examples of the commonest disputes."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from review_app.exporting.document import Block, Heading, Table
from review_app.model.i18n import _
from review_app.review.figures.differing import item_texts
from review_app.review.figures.focus import with_labels
from review_app.review.outputs import blocks
from review_app.review.outputs.mark_cases import disputed_mark
from review_app.review.outputs.quality_summary import Outcome

_EXAMPLES = 2


def _examples(outcome: Outcome, most_pairs: int) -> pl.DataFrame:
    standing = outcome.analysis.standing
    examples = outcome.rows.clear().with_columns(_first=pl.lit(""), _second=pl.lit(""))
    for pair in outcome.analysis.label_pairs.listed(most_pairs):
        split = with_labels(standing, pair.first, pair.second).items[outcome.rows["_position"].to_numpy()]
        found = outcome.rows.filter(split).join(examples, "_position", "anti")
        # Those that the lead decided and explained teach most, and then those split evenly between just this pair.
        plain = ~pl.col("method").is_in(["expert", "discussion"]).fill_null(False)
        spread = pl.Series(np.diff(standing.tallies.bounds)[standing.tally_of_item[found["_position"].to_numpy()]])
        found = found.sort(plain, pl.col("note").is_null(), pl.lit(spread), "_priority", "_position").head(_EXAMPLES)
        examples = examples.vstack(found.with_columns(_first=pl.lit(pair.first), _second=pl.lit(pair.second)))
    return examples


def typical_conflicts(outcome: Outcome, most_pairs: int) -> Iterator[Block]:
    standing, methods = outcome.analysis.standing, blocks.method_names()
    if not (examples := _examples(outcome, most_pairs)).height:
        return
    texts, rows = item_texts(standing.dataset.items, examples["_position"].to_numpy()), []
    for row, text in zip(examples.iter_rows(named=True), texts, strict=True):
        if standing.votes.marking:
            passage, votes, final = disputed_mark(standing, row["_position"], (row["_first"], row["_second"]))
        else:
            cells = standing.tallies.cells(standing.tally_of_item[row["_position"]])
            passage, votes, final = "", [(f"“{standing.labels[k]}”", count) for k, count in cells], row["final_label"]
        ending = [final, methods[row["method"] or row["status"]], blocks.excerpt(row["note"], 300)]
        rows.append(
            [
                blocks.short_key(row["item"], text),
                *[blocks.excerpt(passage or text, 300)] * bool(texts.count()),
                "\n".join(f"{count} × {name}" for name, count in votes),
                "\n".join(filter(None, ending)),
            ]
        )
    yield Heading(_("Typical conflicts"))
    header = [_("Item"), *[_("Text")] * bool(texts.count()), _("Votes"), _("Outcome")]
    yield Table(header, rows, (10, 44, 22, 24) if texts.count() else (20, 40, 40))
