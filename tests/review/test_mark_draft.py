from hypothesis import given, settings
from hypothesis import strategies as st

from review_app.model.marks import Mark
from review_app.model.scales import SCALES
from review_app.review.items.mark_draft import MarkDraft

SPANS = SCALES["span"]
span = st.builds(
    lambda start, size, label: Mark((start, start + size), label),
    st.integers(0, 9),
    st.integers(1, 4),
    st.sampled_from("ab"),
)
box = st.builds(Mark, st.tuples(*[st.integers(4, 9)] * 4), st.sampled_from("ab"), st.just(""))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.data(), st.sampled_from([("span", span), ("box", box)]))
def test_any_answer_that_is_taken_comes_out_unchanged(data, kind):
    scale, marks = SCALES[kind[0]], st.lists(kind[1], max_size=5)
    draft = MarkDraft(scale, [scale.notation.write(own) for own in data.draw(st.lists(marks, max_size=4))], 0.5)
    for _ in range(2):
        answer = scale.notation.write(data.draw(marks))
        draft.take(scale.notation.read(answer))
        assert (draft.answer, draft.waiting) == (answer, [])


def test_a_new_span_replaces_those_of_its_label_that_it_overlaps():
    draft = MarkDraft(SPANS, ['[[0,3,"a"],[4,7,"a"],[4,9,"b"]]'] * 2, 0.5)
    draft.mark_span(Mark((1, 6), "a"))
    assert draft.answer == '[[1,6,"a"],[4,9,"b"]]'
    draft.take_majority()
    assert draft.answer == '[[0,3,"a"],[4,7,"a"],[4,9,"b"]]'
