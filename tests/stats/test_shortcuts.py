"""The quick ways to group, code and guard give what the plain ways give."""

import io

import numpy as np
import polars as pl
import pytest

from review_app.exporting.delimited import runs_as_formula, write_csv
from review_app.importing.formats.cells import as_text, text_frame
from review_app.importing.parts import coded
from review_app.model import arrays
from review_app.model.arrays import factorize, group_bounds
from review_app.stats.bca import bca_intervals


@pytest.mark.parametrize("kind", [np.int32, np.int64, np.uint64])
@pytest.mark.parametrize("distinct", [1, 300, 9000, 50_000])
def test_factorize(kind, distinct):
    random = np.random.default_rng(distinct)
    keys = random.choice(random.integers(0, np.iinfo(kind).max, distinct, dtype=kind), 50_000)
    for ours, plain in zip(factorize(keys), np.unique(keys, return_inverse=True), strict=True):
        assert np.array_equal(ours, plain)


def test_bounds_of_sorted_groups_with_empty_ones():
    assert group_bounds(np.repeat([1, 2, 4], [5, 1, 9]), 6).tolist() == [0, 0, 5, 6, 6, 15, 15]


def test_values_that_first_occur_late():
    cells = ["a", None, "b"] * 40_000 + ["c", "a", None, "d"]
    codes, values = coded(pl.Series(cells))
    assert [[*values, None][code] for code in codes] == cells


@pytest.mark.parametrize("odd", [None, -0.0, 2.5, float("nan"), float("inf"), 2.0**63, 1e20, 1e22, True, "x"])
def test_a_column_of_numbers(odd):
    assert text_frame([[1.0, -7.0, odd]]).to_series().to_list() == ["1", "-7", as_text(odd)]


@pytest.mark.parametrize("blank", ["", " ", "\t\n", "\xa0", "\u3000"])
@pytest.mark.parametrize("other", ["a", "数"])
def test_blank_cells(blank, other):
    assert text_frame([[other, blank, None]]).to_series().to_list() == [other, None, None]


@pytest.mark.parametrize("cell", ["=1", "-a", "+a", "@a", "\tx", " =1", "\u3000=1", "＝1", "-1", ":"])
@pytest.mark.parametrize("others", [["0", "9"], ["A", "z"], ["一", "龥"], ["0", "z"], ["a", "龥"], [None, ""]])
def test_formulas_among_plain_cells(cell, others):
    assert write_csv(pl.DataFrame({"a": [*others, cell]}), io.BytesIO(), exact=False) == runs_as_formula(cell)


def test_bootstrap_of_items_that_are_all_unlike():
    values = np.random.default_rng(0).normal(size=21_000)
    items = np.append(np.ones(20_000), np.full(1000, 2))
    mean = values @ items / items.sum()
    (((low, high), _undefined),) = bca_intervals(
        lambda drawn: (drawn @ values / drawn.sum(axis=-1))[..., None], [mean], items, len(items)
    )
    margin = 1.96 * np.sqrt(np.cov(values, fweights=items) / items.sum())
    assert (low, high) == pytest.approx((mean - margin, mean + margin), abs=0.1 * margin)


@pytest.mark.parametrize("block", [1, 7, 1000])
def test_a_groups_hash_does_not_depend_on_the_block_that_it_falls_in(monkeypatch, block):
    monkeypatch.setattr(arrays, "_BLOCK", block)
    random = np.random.default_rng(0)
    groups = [random.choice([0, 3, 2**14 - 1, 2**14, 2**40], size) for size in [0, *random.integers(0, 4, 80), 30, 0]]
    bounds = np.cumsum([0, *map(len, groups)])
    expected = [arrays.scrambled(group).sum() for group in groups]
    assert arrays.group_hashes(bounds, np.concatenate(groups)).tolist() == expected
