import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from review_app.model.errors import Cancelled
from review_app.model.once import Once


def test_threads_that_ask_together_get_one_result():
    asking, results = threading.Barrier(4), []

    def work():
        results.append(object())
        # The others get their turn while this one is at work.
        threading.Event().wait(0.02)
        return results[-1]

    once = Once(work)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda _n: (asking.wait(), once.result)[1], range(4)))
    assert found == results * 4


def test_cancelled_work_is_done_by_the_next_to_ask():
    outcomes = [7, Cancelled()]

    def work():
        if isinstance(outcome := outcomes.pop(), Exception):
            raise outcome
        return outcome

    once = Once(work)
    with pytest.raises(Cancelled):
        _result = once.result
    assert (once.result, once.result) == (7, 7)
