"""Krippendorff's nominal alpha with every character as a unit, and the labels that cover it as its value.

Characters of one text are not independent, so the error treats items as what is sampled.
"""

from dataclasses import replace

import numpy as np

from review_app.model.arrays import Floats, Ints, factorize, group_hashes, members, paired, ratio
from review_app.model.i18n import _
from review_app.stats.coefficient import Coefficient
from review_app.stats.mark_table import MarkTable
from review_app.stats.tallies import Tallies
from review_app.stats.votes import Votes


def _covers(table: MarkTable, tallies: Tallies) -> tuple[Ints, int, Ints]:
    """Between two neighbouring boundaries of anybody's spans, all characters are alike: a stretch.

    Gives where each begins, as `tally * width + offset`; that width; and a key for each stretch, cell and label.
    """
    cell, index = members(table.bounds, tallies.label)
    mark, width = table.mark[index], int(table.places.max(initial=0)) + 1
    cuts, position = factorize(paired(tallies.tally[cell], table.places[:, mark].astype(np.int64), width).ravel())
    start, end = np.split(position, 2)
    cover = np.repeat(np.arange(len(mark), dtype=np.int32), end - start)
    keys = np.arange(len(cover)) + np.repeat(end - np.cumsum(end - start), end - start)
    keys = paired(keys, cell[cover], len(tallies.label))
    keys = paired(keys, table.label[mark[cover]], max(len(table.categories), 1))
    # `factorize` would also make a code for every key, at the peak of memory.
    keys.sort()
    return cuts, width, keys[np.diff(keys, prepend=-1) > 0]


def _values(covers: Ints, tallies: Tallies, q: int) -> tuple[Ints, Ints, Floats]:
    """For each stretch and each set of labels that covers it, how many raters gave that set."""
    firsts = np.flatnonzero(np.diff(covers // q, prepend=-1))
    values, value = factorize(group_hashes(np.append(firsts, len(covers)), covers % q))
    stretch, cell = np.divmod(covers[firsts] // q, len(tallies.label))
    keys, codes = factorize(paired(stretch, value, len(values)))
    return *np.divmod(keys, max(len(values), 1)), np.bincount(codes, tallies.count[cell], len(keys))


def character_alpha(votes: Votes) -> Coefficient:
    result = Coefficient("character_alpha", "nominal", n=votes.pairable_items)
    marking, tallies = votes.marking, votes.tallies
    assert marking is not None
    if result.n == 0:
        return result.corrected(0, 0)
    if votes.lengths is None:
        return replace(result, undefined=_("It needs the text that the spans lie in."))
    cuts, width, covers = _covers(marking.table, tallies)
    stretch, value, count = _values(covers, tallies, max(len(marking.table.categories), 1))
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
    shares = np.bincount(value, length * count * votes.pairable_tallies[tally]) / total
    luck = by_tally(count * shares[value])[own] + blank * blank.sum() / total
    missed, chance = split[own].sum() / total, luck.sum() / total if judged.any() else 1
    result = result.corrected(float(1 - missed * (total - 1) / total), float(chance))
    if result.value is None:
        return result
    influence = split[own] - missed * judged + 2 * missed / (1 - chance) * (luck - chance * judged)
    return result.with_error(float(influence @ influence / judged.mean() ** 2))
