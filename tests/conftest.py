import os
import tempfile

import pytest
from hypothesis import settings

from review_app import use_language

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# Commands that the tests start speak English too, whatever the machine does.
os.environ["REVIEW_APP_LANGUAGE"] = "en"
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """No test touches the user's data folder, and `tmp_path` counts as an ordinary folder, not a temporary one."""
    root = tmp_path_factory.mktemp("private")
    (root / "temp").mkdir()
    monkeypatch.setenv("REVIEW_APP_DATA", str(root / "data"))
    monkeypatch.setenv("TMPDIR", str(root / "temp"))
    monkeypatch.setattr(tempfile, "tempdir", str(root / "temp"))
    return root


@pytest.fixture
def speak():
    """Changes the language until the test ends."""
    yield use_language
    use_language("en")
