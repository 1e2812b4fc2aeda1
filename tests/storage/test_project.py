import shutil
from pathlib import Path

import pandas as pd
import pytest

from review_app import Review, ReviewError
from review_app.model.errors import NotSaved, SourceChanged
from tests.storage.hardships import run_sql
from tests.support import CLEAN, autosaving


@pytest.fixture
def source(tmp_path):
    return Path(shutil.copy(CLEAN, tmp_path / "ratings.csv"))


def test_the_project_appears_beside_the_source_at_the_first_step(source):
    review = autosaving(source)
    assert [path.name for path in source.parent.iterdir()] == ["ratings.csv"]
    review.decide("006", "neutral")
    assert sorted(path.name for path in source.parent.iterdir()) == ["ratings.csv", "ratings.csv.review"]
    pd.testing.assert_frame_equal(Review.open(source).labels(), review.labels())


def test_a_source_in_a_temporary_folder_has_its_project_in_the_data_folder(private_folders):
    source = shutil.copy(CLEAN, private_folders / "temp")
    review = autosaving(source)
    review.decide("006", "neutral")
    assert review.path.is_relative_to(private_folders / "data")
    assert Review.open(source).path == review.path


def test_a_project_under_any_name_is_found_from_its_source_and_needs_no_source(source, tmp_path):
    review = Review.open(source)
    review.decide("006", "neutral")
    review.save(tmp_path / "mine.review")
    review.note("003", "在讨论中")
    assert Review.open(source).path == tmp_path / "mine.review"
    source.unlink()
    again = Review.open(tmp_path / "mine.review")
    assert again.agreement().to_dict() == review.agreement().to_dict()
    assert [again.undo().step.summary, again.undo().step.summary] == ["Note on 003", "Decide 006: neutral"]
    assert Review.open(tmp_path / "mine.review").redo().step.summary == "Decide 006: neutral"


def test_a_changed_source_is_reported_and_its_project_is_kept(source):
    autosaving(source).decide("006", "neutral")
    project = source.with_suffix(".csv.review")
    saved = project.read_bytes()
    source.write_text(source.read_text().replace("neutral", "negative"))
    with pytest.raises(SourceChanged, match=r"ratings\.csv\.review"):
        Review.open(source)
    fresh = Review.open(source, fresh=True)
    fresh.project.autosave = True
    fresh.decide("006", "negative")
    assert fresh.path != project
    assert project.read_bytes() == saved


def test_a_source_saved_again_with_the_same_cells_resumes(source):
    autosaving(source).decide("006", "neutral")
    source.write_bytes(b"\xef\xbb\xbf" + source.read_bytes())
    assert "decided" in set(Review.open(source).labels()["status"])


def test_options_apply_to_a_copy_and_keep_the_decisions(source):
    autosaving(source).decide("006", "neutral")
    saved = source.with_suffix(".csv.review").read_bytes()
    other = Review.open(source, rater=["annotator_1", "annotator_2"], item="text")
    assert other.labels().set_index("item").loc["Well, that was something", "final_label"] == "neutral"
    assert other.agreement().questions[0].raters == 2
    assert source.with_suffix(".csv.review").read_bytes() == saved


def test_saving_does_not_replace_another_project(source, tmp_path):
    Review.open(source).save(tmp_path / "p.review")
    with pytest.raises(ReviewError, match="exists"):
        Review.open(CLEAN).save(tmp_path / "p.review")


def test_a_second_writer_cannot_overwrite_the_firsts_steps(source, tmp_path):
    Review.open(source).save(tmp_path / "p.review")
    first, second = Review.open(tmp_path / "p.review"), Review.open(tmp_path / "p.review")
    first.decide("006", "neutral")
    with pytest.raises(NotSaved, match="another window"):
        second.decide("003", "neutral")
    assert "decided" not in set(second.labels()["status"])
    pd.testing.assert_frame_equal(Review.open(tmp_path / "p.review").labels(), first.labels())


def test_save_as_rescues_a_project_that_was_removed(source, tmp_path):
    review = autosaving(source)
    review.decide("006", "neutral")
    review.path.unlink()
    with pytest.raises(NotSaved, match="Save As"):
        review.decide("003", "neutral")
    review.save(tmp_path / "rescued.review")
    assert list(Review.open(tmp_path / "rescued.review").labels().query("status == 'decided'")["item"]) == ["006"]


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:6000]), "damaged"),
        (lambda path: path.write_text("id,label"), "damaged"),
        (lambda path: path.write_bytes(b""), "not an Annotation Review project"),
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer version"),
        (lambda path: run_sql(path, "UPDATE blobs SET data = zeroblob(50) WHERE name = 'items'"), "checksum"),
        (lambda path: run_sql(path, "DELETE FROM steps"), "damaged"),
    ],
)
def test_a_project_that_cannot_be_read_is_refused_untouched(source, tmp_path, harm, cause):
    path = tmp_path / "p.review"
    Review.open(source).save(path)
    harm(path)
    before = path.read_bytes()
    with pytest.raises(ReviewError, match=cause):
        Review.open(path)
    assert path.read_bytes() == before
