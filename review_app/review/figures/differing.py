"""The ratings that differ from the others' or from the lead's decision."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from review_app.model.arrays import Flags, Ints, factorize, members, paired, stable_order
from review_app.model.dataset import Items
from review_app.model.marks import NOTHING
from review_app.review.outputs.label_table import looked_up, votes_text
from review_app.review.standing import Standing
from review_app.stats.unfolded import unfolded


def differing_ratings(standing: Standing, raters: Sequence[str] | None = None) -> tuple[Ints, Ints]:
    """Item and ballot rating of all that differ from the others' choice or from the lead's decision."""
    ballots, judged = standing.votes.ballots, standing.judged_label()
    plain = unfolded(standing.counted.votes)
    others = plain.votes.tallies.others_choice[plain.votes.ballots.cell]
    assert ballots.rater is not None
    own = np.array([raters is None or name in raters for name in standing.votes.raters])[ballots.rater]
    deviates = own & plain.ratings_with((others >= 0) & (others != plain.votes.ballots.value))
    concerned: Flags = ballots.items_with(deviates) | (judged >= 0)
    items = np.flatnonzero(concerned if standing.selected is None else concerned & standing.selected)
    owner, rating = members(ballots.bounds, ballots.of_item[items])
    item = items[owner]
    overruled = own[rating] & (judged[item] >= 0)
    overruled[overruled] = ~standing.votes.same(
        standing.labels, ballots.value[rating][overruled], judged[item][overruled]
    )
    kept = deviates[rating] | overruled
    return item[kept], rating[kept]


def _shown(standing: Standing, answers: pl.Series) -> pl.Series:
    """As people read them."""
    if standing.question.scale.notation is None or not answers.count():
        return answers
    distinct = answers.drop_nulls().unique()
    return answers.replace(distinct, [standing.question.scale.shown(answer) for answer in distinct])


def _others_labels(standing: Standing, rating: Ints) -> pl.Series:
    """For each rating, what most of the others gave: with marks, those that most of them made."""
    plain = unfolded(standing.counted.votes)
    ballots, marking = plain.votes.ballots, plain.whole.marking
    others = ballots.tallies.others_choice[ballots.cell]
    if marking is None or plain.mark is None or plain.rating is None:
        return looked_up(plain.votes.labels, others[rating])
    clear = np.flatnonzero((others >= 0) & (others != plain.whole.spots.nothing) & np.isin(plain.rating, rating))
    cast = paired(ballots.ballot, ballots.value, ballots.label_count)
    order = stable_order(cast)
    example = order[np.searchsorted(cast[order], paired(ballots.ballot[clear], others[clear], ballots.label_count))]
    marks, codes = factorize(plain.mark[example])
    names = looked_up([marking.notation.name(marking.table.marks[mark]) for mark in marks], codes)
    lists = (
        pl.DataFrame({"rating": plain.rating[clear], "name": names})
        .group_by("rating")
        .agg(pl.col("name").str.join(", "))
    )
    return pl.Series(rating).replace_strict(
        lists["rating"], lists["name"], default=marking.notation.shown(NOTHING), return_dtype=pl.String
    )


def differing_table(standing: Standing) -> pl.DataFrame:
    item, rating = differing_ratings(standing)
    votes, items = standing.votes, standing.dataset.items
    assert votes.ballots.rater is not None
    order = np.argsort(votes.ballots.rater[rating], kind="stable")
    item, rating = item[order], rating[order]
    judged = standing.judged_label()[item]
    notes = [ruling.note or None for _step, ruling in standing.ledger.entries]
    return pl.DataFrame(
        {
            "rater": looked_up(votes.raters, votes.ballots.rater[rating]),
            "question": pl.repeat(standing.question.name, len(item), dtype=pl.String, eager=True),
            "item": items.keys.gather(item),
            "rater_label": _shown(standing, looked_up(votes.labels, votes.ballots.value[rating])),
            "others_label": _others_labels(standing, rating),
            "lead_label": _shown(standing, looked_up(standing.labels, judged)),
            "votes": votes_text(standing.tallies, votes.labels).gather(standing.tally_of_item[item]),
            "note": looked_up(notes, np.where(judged >= 0, standing.ledger.entry[item], -1)),
            **({"text": item_texts(items, item)} if items.text_columns else {}),
        }
    )


def item_texts(items: Items, positions: Ints) -> pl.Series:
    if not (texts := [items.columns[name].gather(positions).alias(name) for name in items.text_columns]):
        return pl.repeat(None, len(positions), dtype=pl.String, eager=True)
    return pl.DataFrame(texts).select(pl.concat_str(pl.all(), separator="\n", ignore_nulls=True)).to_series()
