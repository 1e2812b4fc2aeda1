import sys

import polars as pl
import pytest

from review_app import Review
from review_app.cli.main import main
from review_app.model.resources import data_folder
from tests.support import CLEAN


@pytest.mark.parametrize("kind", [ZeroDivisionError, pl.exceptions.PanicException])
def test_an_unexpected_error_gives_one_line_and_a_log(kind, monkeypatch, capsys):
    def fail(*_arguments, **_keywords):
        raise kind("out of the blue")

    monkeypatch.setattr(Review, "agreement", fail)
    monkeypatch.setattr(sys, "argv", ["review-app", "stats", str(CLEAN)])
    with pytest.raises(SystemExit, match="2"):
        main()
    assert "errors.log" in capsys.readouterr().err.splitlines()[-1]
    assert "in fail" in (data_folder() / "errors.log").read_text()
