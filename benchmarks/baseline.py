"""The script that a lead's engineer would write instead: pandas, statsmodels and krippendorff, with no intervals.

python benchmarks/baseline.py FILE
"""

import sys

import krippendorff
import numpy as np
import pandas as pd
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa


def read(path):
    return (
        pd.read_excel(path, engine="calamine") if str(path).endswith(".xlsx") else pd.read_csv(path, engine="pyarrow")
    )


def codes_of(table):
    raters = [name for name in table.columns if name.startswith("rater")]
    codes, labels = pd.factorize(pd.concat([table[name] for name in raters]))
    return codes.reshape(len(raters), -1).T, len(labels)


def counts_of(codes, label_count):
    return aggregate_raters(np.ascontiguousarray(codes), label_count)[0]


def agreement(codes, label_count):
    counts = counts_of(codes, label_count)
    return fleiss_kappa(counts), krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")


def bootstrap(counts):
    random = np.random.default_rng(0)
    kappas = [fleiss_kappa(counts[random.integers(len(counts), size=len(counts))]) for _ in range(2000)]
    return np.quantile(kappas, [0.025, 0.975])


def write(table, path):
    if path.suffix == ".xlsx":
        table.to_excel(path, index=False, engine="xlsxwriter")
    else:
        table.to_csv(path, index=False)


if __name__ == "__main__":
    print(*agreement(*codes_of(read(sys.argv[1]))))
