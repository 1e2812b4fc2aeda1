import pytest

from review_app import Review
from tests.storage.hardships import ratings


@pytest.fixture
def review(tmp_path):
    """Saved in a folder of its own, with one decision."""
    (tmp_path / "work").mkdir()
    found = Review.open(ratings(tmp_path / "work" / "r.csv"))
    found.save(tmp_path / "work" / "p.review")
    found.decide("001", "a", note="first")
    return found
