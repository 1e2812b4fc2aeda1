"""Krippendorff's nominal alpha with every character as a unit, and the labels that cover it as its value.

Characters of one text are not independent, so the error treats items as what is sampled.
"""

from dataclasses import replace

import numpy as np

from review_app.model.arrays import Floats, factorize, members, paired, ratio, scrambled
from review_app.model.i18n import _
from review_app.stats.coefficient import Coefficient
from review_app.stats.votes import Votes


def character_alpha(votes: Votes) -> Coefficient:
    result = Coefficient("character_alpha", "nominal", n=votes.pairable_items)
    marking, tallies = votes.marking, votes.tallies
    assert marking is not None
    if result.n == 0:
        return result.corrected(0, 0)
    if votes.lengths is None:
        return replace(result, undefined=_("It needs the text that the spans lie in."))
    table, cells, q = marking.table, len(tallies.label), max(len(marking.table.categories), 1)
    cell, index = members(table.bounds, tallies.label)
    mark = table.mark[index]
    # Between two neighbouring boundaries of anybody's spans, all characters are alike: a stretch.
    offsets = table.places[:, mark].astype(np.int64)
    width = int(offsets.max(initial=0)) + 1
    cuts, position = factorize(paired(tallies.tally[cell], offsets, width).ravel())
    start, end = np.split(position, 2)
    cover = np.repeat(np.arange(len(mark)), end - start)
    stretch = np.arange(len(cover)) + np.repeat(end - np.cumsum(end - start), end - start)
    covers = factorize(paired(paired(stretch, cell[cover], cells), table.label[mark[cover]], q))[0]
    ratings, rating = factorize(covers // q)
    hashes = np.zeros(len(ratings), dtype=np.uint64)
    np.add.at(hashes, rating, scrambled(covers % q))
    values, value = factorize(hashes)
    keys, codes = factorize(paired(ratings // cells, value, len(values)))
    count = np.bincount(codes, tallies.count[ratings % cells], len(keys))
    stretch, value = np.divmod(keys, max(len(values), 1))
    tally, length = cuts[stretch] // width, np.diff(cuts)[stretch]

    def by_tally(per_character: Floats) -> Floats:
        return np.bincount(tally, length * per_character, tallies.size)

    # Ordered pairs of raters that differ: marked against anybody else, and unmarked against marked.
    raters = tallies.total[tally]
    unmarked = raters - np.bincount(stretch, count)[stretch]
    split = np.nan_to_num(ratio(by_tally(count * (raters - count + unmarked)), tallies.total - 1))
    furthest = np.zeros(tallies.size)
    np.maximum.at(furthest, cuts // width, cuts % width)
    pairable = tallies.total[votes.ballots.tally_of_item] >= 2
    own = votes.ballots.tally_of_item[pairable]
    judged = np.maximum(votes.lengths[pairable], furthest[own]) * tallies.total[own]
    blank, total = judged - by_tally(count)[own], max(judged.sum(), 1)
    shares = np.bincount(value, length * count * votes.pairable_tallies[tally], len(values)) / total
    luck = by_tally(count * shares[value])[own] + blank * blank.sum() / total
    missed, chance = split[own].sum() / total, luck.sum() / total if judged.any() else 1
    result = result.corrected(float(1 - missed * (total - 1) / total), float(chance))
    if result.value is None:
        return result
    influence = split[own] - missed * judged + 2 * missed / (1 - chance) * (luck - chance * judged)
    return result.with_error(float(influence @ influence / judged.mean() ** 2))
