"""Random cells, as sets, spans and boxes: marks or a message, never a traceback."""

import json
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from review_app import Review, ReviewError
from review_app.importing.marks.mark_cells import read_marks
from review_app.model.scales import SCALES

KINDS = ["set", "span", "box"]
NAMES = "start end label labels text bbox x y width height x1 y1 x2 y2 points segmentation counts size value rotation"
KEYS = st.sampled_from([*NAMES.split(), "original_width", "original_height", "entities", "choices"])
SMALL = st.integers(0, 12)
NUMBERS = st.one_of(SMALL, SMALL, st.sampled_from([-1, 0.5, 2**31, 2**64, 1e308, float("nan"), float("inf")]))
WORDS = st.sampled_from(["a", "b", "人名", "", " ", "a|b", "3", "[", "NA", "²", "\0", "\ud800"])
VALUES = st.recursive(
    st.one_of(NUMBERS, WORDS, st.none(), st.booleans()),
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(KEYS, inner, max_size=5),
    max_leaves=12,
)
FOUR = st.lists(NUMBERS, min_size=4, max_size=4)
MASKS = st.one_of(
    st.lists(st.lists(NUMBERS, max_size=8), max_size=2),
    st.fixed_dictionaries({"size": st.lists(NUMBERS, max_size=3), "counts": st.lists(NUMBERS, max_size=5) | WORDS}),
)
ENTRIES = {
    "set": WORDS,
    "span": st.tuples(NUMBERS, NUMBERS, WORDS)
    | st.fixed_dictionaries({"start": NUMBERS, "end": NUMBERS}, optional={"label": VALUES, "text": VALUES}),
    "box": st.fixed_dictionaries(
        {"label": WORDS},
        optional={"bbox": FOUR, "segmentation": MASKS, "points": VALUES, "original_width": VALUES, "rotation": VALUES},
    )
    | st.fixed_dictionaries({"bbox": FOUR, "label": WORDS}),
}


def cells(kind, wild=True):
    """Mostly near what is meant, written as JSON or as Python does, and sometimes cut short."""
    values = st.lists(ENTRIES[kind], max_size=3)
    values = st.one_of(values, values, VALUES, st.lists(VALUES, max_size=2)) if wild else values
    written = st.builds(lambda value, write: write(value), values, st.sampled_from([json.dumps, ascii]))
    return st.one_of(written, written, written.map(lambda cell: cell[:-2]), st.text("ab|,; []{}'\"1\n", max_size=9))


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=300)
@given(data=st.data())
def test_any_cell_gives_marks_that_read_back_or_a_message(kind, data):
    scale = SCALES[kind]
    with suppress(ReviewError):
        answer = scale.notation.write(read_marks(scale, data.draw(cells(kind))))
        assert scale.notation.write(scale.notation.read(answer)) == answer


SOUND = {
    "set": ["a|b", "a", "b"],
    "span": ['[[0, 4, "a"]]', '[[2, 6, "b"]]', "[]"],
    "box": ['[{"bbox": [1, 1, 5, 5], "label": "a"}]', '[{"bbox": [2, 1, 5, 5], "label": "b"}]', "[]"],
}


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=60)
@given(data=st.data(), told=st.booleans())
def test_a_table_with_any_cell_gives_figures_or_a_message(kind, data, told):
    table = {f"rater{n}": [SOUND[kind][(row + n * (row % 2)) % 3] for row in range(9)] for n in (1, 2)}
    table["rater1"][4] = data.draw(cells(kind))
    frame = pd.DataFrame({"id": range(9), "text": [f"the text of item {n}" for n in range(9)], **table})
    try:
        review = Review.open(frame, **{"scale": kind} if told else {})
    except ReviewError:
        return
    review.majority()
    assert json.dumps(review.agreement().to_dict(), allow_nan=False)
    assert len(review.labels()) >= 9
