"""Times the main job on synthetic ratings, beside `baseline.py`, and prints Markdown tables.

python benchmarks/main_job.py [stats] [recompute] [bootstrap] [export] [window]
"""

import json
import sys
from functools import cache

import baseline
import numpy as np
from inputs import LABELS, saved, wide
from measuring import HERE, Cost, call, command, header, output_of, process, row, scratch_folder, side_by_side

from review_app import Review
from review_app.model.view import ColumnIs, View
from review_app.stats.bootstrap import bootstrapped

SMALL, MEDIUM, LARGE = 1000, 100_000, 1_000_000


@cache
def source(folder, items, suffix=".csv"):
    return saved(wide(items), folder / f"{items}{suffix}")


def stats(folder):
    for items, suffix, target in ((SMALL, ".csv", None), (LARGE, ".csv", 3), (MEDIUM, ".xlsx", 2.5)):
        path = source(folder, items, suffix)
        ours = json.loads(output_of("-m", "review_app", "stats", path, "--json"))["questions"][0]["coefficients"]
        kappa = next(found["value"] for found in ours if found["name"] == "fleiss_kappa")
        assert abs(kappa - float(output_of(HERE / "baseline.py", path).split()[0])) < 1e-9
        costs = side_by_side(command("stats", path), process(HERE / "baseline.py", path), runs=9)
        yield f"`stats` on {suffix[1:].upper()}, whole process", items, target, costs


def recompute(folder):
    """A different filter, merge and dropped rater in each run, so that no figure comes from a cache."""
    for items, target in ((SMALL, None), (LARGE, 10)):
        review, table = Review.open(source(folder, items)), baseline.read(source(folder, items))
        (codes, label_count), batch = baseline.codes_of(table), table["batch"].to_numpy()

        def ours(run, review=review):
            others = tuple(str(n) for n in range(10) if n != run)
            view = View((ColumnIs("batch", others),), ((LABELS[run % 3 - 1], LABELS[run % 3]),), (f"rater{run}",))
            found = review.agreement(view=view).questions[0]
            return found.coefficients, found.rater_deviation

        def theirs(run, codes=codes, batch=batch, label_count=label_count):
            kept = np.delete(codes[batch != run], run, axis=1)
            return baseline.agreement(np.where(kept == (run - 1) % 3, run % 3, kept), label_count)

        costs = side_by_side(call(ours), call(theirs), runs=5)
        yield "Recompute after a filter, a merge and a dropped rater", items, target, costs


def bootstrap(folder):
    review, table = Review.open(source(folder, MEDIUM)), baseline.read(source(folder, MEDIUM))
    counts = baseline.counts_of(*baseline.codes_of(table))

    def ours(_run):
        return review.agreement(bootstrap=True).questions[0].coefficient("fleiss_kappa").bootstrap_ci95

    def theirs(_run):
        assert np.allclose(baseline.bootstrap(counts), interval, atol=0.001)

    def fleiss_only(_run):
        found = review.agreement().questions[0]
        return bootstrapped(found.votes, [found.coefficient("fleiss_kappa")], lambda: found.rater_pairs)

    interval = ours(0)
    one, seven, loop = side_by_side(call(fleiss_only), call(ours), call(theirs))
    yield "Bootstrap of 2,000 resamples, Fleiss' kappa", MEDIUM, 100, (one, loop)
    yield "The same for all seven coefficients, beside the loop for one", MEDIUM, None, (seven, loop)


def export(folder):
    for items, suffix, target in (
        (SMALL, ".csv", None),
        (LARGE, ".csv", 4),
        (SMALL, ".xlsx", None),
        (MEDIUM, ".xlsx", 4),
    ):
        review, ours, theirs = Review.open(source(folder, items)), folder / f"ours{suffix}", folder / f"theirs{suffix}"
        labels = review.labels()
        costs = side_by_side(
            call(lambda _run, review=review, path=ours: review.export(path)),
            call(lambda _run, labels=labels, path=theirs: baseline.write(labels, path)),
            runs=7 if suffix == ".csv" else 3,
        )
        yield f"Export labels to {suffix[1:].upper()}", items, target, costs


def window(folder):
    small, large = (json.loads(output_of(HERE / "window.py", source(folder, n)))["times"] for n in (SMALL, LARGE))
    header("In the window", f"{SMALL:,} items", f"{LARGE:,} items")
    for work in small:
        row(work[0].upper() + work[1:], Cost(small[work]), Cost(large[work]))


def main(wanted):
    with scratch_folder() as folder:
        header("Work", "Items", "Annotation Review", "The script", "Ratio", "Target")
        for part in (stats, recompute, bootstrap, export):
            for work, items, target, (ours, theirs) in part(folder) if not wanted or part.__name__ in wanted else ():
                row(work, items, ours, theirs, f"{theirs.seconds / ours.seconds:.1f}x", f"{target}x" if target else "")
        if not wanted or "window" in wanted:
            window(folder)


if __name__ == "__main__":
    main(sys.argv[1:])
