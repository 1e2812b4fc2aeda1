"""A project or spreadsheet from someone else runs no code and reaches no network."""

import io
import os
import pickle
import select
import shutil
import socket
import struct
import zipfile
from contextlib import suppress
from pathlib import Path

import openpyxl
import polars as pl
import pyarrow as pa
import pyarrow.parquet
import pytest

from review_app import Review, ReviewError
from review_app.model.errors import NotSaved, UnusableProject
from review_app.model.grid import Source
from review_app.model.version import Batch
from review_app.storage import arrow_files
from review_app.storage.foreign_paths import at_home
from review_app.storage.project_file import ProjectFile
from tests.storage.hardships import decided, ratings, run_sql


@pytest.fixture
def port():
    """Of a listener of our own, which nothing may call."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]
        assert select.select([server], [], [], 0)[0] == []


@pytest.mark.parametrize(
    "program",
    [
        "CREATE TRIGGER t AFTER INSERT ON steps BEGIN DELETE FROM rulings; END",
        "ALTER TABLE steps RENAME TO old; CREATE VIEW steps AS SELECT * FROM old",
        "ALTER TABLE head ADD COLUMN big GENERATED ALWAYS AS (length(hex(token)))",
        "CREATE INDEX i ON steps (upper(summary))",
        "CREATE VIRTUAL TABLE v USING fts5(x)",
    ],
)
def test_a_project_with_a_program_in_its_tables_is_neither_read_nor_written(review, program):
    run_sql(review.path, program)
    with pytest.raises(UnusableProject, match="tables are not those of a project"):
        Review.open(review.path)
    with pytest.raises(NotSaved):
        review.decide("002", "a")


def forged(review, name, change):
    """With one table changed, and every checksum right."""
    blobs = review.project.prepare()[1]
    path = review.path.with_name("forged.review")
    ProjectFile.create(path, {1: blobs | {name: change(blobs[name])}}, review.project.history.steps, replace=True)
    return path


def as_arrow(table):
    with pa.ipc.new_file(sink := io.BytesIO(), table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue()


class MakesFolder:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def with_extension(table, column, name, folder):
    marks = {"ARROW:extension:name": name, "ARROW:extension:metadata": pickle.dumps(MakesFolder(folder), 0)}
    position = table.schema.get_field_index(column)
    return pa.table(table.columns, schema=table.schema.set(position, table.field(column).with_metadata(marks)))


@pytest.mark.parametrize("name", ["arrow.py_extension_type", "_POLARS_PYTHON_OBJECT", "POLARS_EXTENSION_TYPE"])
def test_an_arrow_extension_type_is_not_run(review, tmp_path, name):
    def extended(data):
        return as_arrow(with_extension(pa.ipc.open_file(data).read_all(), "key", name, tmp_path / "ran"))

    with pytest.raises(UnusableProject, match="damaged"):
        Review.open(forged(review, "items", extended))
    table = pa.table({"id": ["1", "2"], "rater1": ["a", "b"], "rater2": ["a", "a"]})
    pa.parquet.write_table(with_extension(table, "rater1", name, tmp_path / "ran"), tmp_path / "r.parquet")
    with suppress(ReviewError):
        assert Review.open(tmp_path / "r.parquet").dataset.questions[0].labels == ("a", "b")
    assert not (tmp_path / "ran").exists()


def test_a_table_that_would_unpack_to_a_terabyte_is_refused(review):
    def swollen(data):
        frame = data.index(b"\x28\xb5\x2f\xfd")
        return data[: frame - 8] + struct.pack("<q", 10**12) + data[frame:]

    with pytest.raises(UnusableProject, match="unpacks to more than"):
        Review.open(forged(review, "items", swollen))


@pytest.mark.parametrize("compression", ["zstd", "lz4", "uncompressed"])
def test_the_declared_size_is_about_the_real_one(compression):
    frame = pl.DataFrame({"n": pl.zeros(100_000, pl.Int64, eager=True)}).with_columns(
        text=pl.int_range(100_000).cast(pl.String).str.zfill(40), kind=pl.lit("a", pl.Categorical)
    )
    frame.write_ipc(buffer := io.BytesIO(), compression=compression)
    real = pa.ipc.open_file(buffer.getvalue()).read_all().get_total_buffer_size()
    assert arrow_files.unpacked_size(buffer.getvalue()) == pytest.approx(real, rel=0.02)


@pytest.mark.parametrize("column", ["item", "rater", "value"])
def test_a_code_that_would_size_an_array_is_refused(review, column):
    def far_off(data):
        return as_arrow(pl.read_ipc(data).with_columns(pl.lit(2_000_000_000).alias(column)).to_arrow())

    with pytest.raises(UnusableProject, match="does not have"):
        Review.open(forged(review, "ratings 0", far_off))


def test_a_source_on_a_server_is_looked_for_only_beside_the_project(tmp_path, port):
    share = rf"\\127.0.0.1@{port}\share"
    for path in (rf"{share}\r.csv", f"{share}/r.csv".replace("\\", "/"), f"http://127.0.0.1:{port}/r.csv"):
        moved = at_home(Batch((path,), (Source(path, ""),), 1), tmp_path)
        assert (moved.paths, moved.sources[0].path) == ((str(tmp_path / "r.csv"),), str(tmp_path / "r.csv"))
    for path in (share, f"/a/{share}", f"{tmp_path}/../x", f"{tmp_path}/..", f"{tmp_path}/a\0b", "/", "", "C:", "NUL"):
        (moved,) = map(Path, at_home(Batch((path,), (), 1), tmp_path).paths)
        assert moved.resolve().parent == tmp_path
    folder = at_home(Batch((rf"{share}\b1",), (Source(rf"{share}\b1\ann\r.csv", ""),), 1), tmp_path)
    assert folder.sources[0].path == str(tmp_path / "b1" / "ann" / "r.csv")


def test_no_work_on_a_mailed_project_touches_the_senders_paths(review, tmp_path, monkeypatch):
    (tmp_path / "inbox").mkdir()
    mailed, touched = shutil.copy(review.path, tmp_path / "inbox"), []
    monkeypatch.setenv("REVIEW_APP_DATA", str(tmp_path / "another user"))
    for name in "stat", "lstat", "scandir", "readlink":
        call = getattr(os, name)
        monkeypatch.setattr(os, name, lambda path, call=call, **more: touched.append(str(path)) or call(path, **more))
    theirs = Review.open(mailed)
    theirs.decide("002", "b")
    for _again in range(2):
        theirs.export(tmp_path / "inbox" / "l.csv", report=tmp_path / "inbox" / "report.html")
    theirs.update(ratings(tmp_path / "inbox" / "next.csv", changed=1))
    theirs.undo()
    assert mailed in touched
    assert [path for path in touched if path.startswith(str(review.path.parent))] == []


def test_a_mailed_project_does_not_take_over_a_file_of_the_same_name(review, tmp_path, monkeypatch):
    monkeypatch.setenv("REVIEW_APP_DATA", str(tmp_path / "another user"))
    own = Review.open(ratings(tmp_path / "r.csv"))
    own.project.autosave = True
    own.decide("009", "b")
    Review.open(shutil.copy(review.path, tmp_path)).decide("002", "b")
    assert decided(Review.open(tmp_path / "r.csv")) == {"009": "b"}


def test_ones_own_project_still_knows_its_source_in_another_folder(review, tmp_path):
    review.save(tmp_path / "data.review")
    (tmp_path / "apart").mkdir()
    moved = Review.open(shutil.move(tmp_path / "data.review", tmp_path / "apart"))
    assert moved.project.version.batches == review.project.version.batches


@pytest.mark.parametrize("entity", [False, True])
def test_links_formulas_and_entities_in_a_workbook_are_not_followed(tmp_path, port, entity):
    address, book = f"http://127.0.0.1:{port}/x", openpyxl.Workbook()
    (tmp_path / "secret").write_text("the secret")
    book.active.append(["id", "text", "rater1", "rater2"])
    for n, text in enumerate([f'=WEBSERVICE("{address}")', f'<img src="{address}">', address, "MARK"] * 3):
        book.active.append([n, text, "a", "ab"[n % 2]])
    book.active["B4"].hyperlink = address
    book.save(plain := io.BytesIO())
    doctype = f'<!DOCTYPE x SYSTEM "{address}" [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'.encode()
    with zipfile.ZipFile(plain) as parts, zipfile.ZipFile(tmp_path / "r.xlsx", "w") as out:
        for name in parts.namelist():
            data = parts.read(name)
            out.writestr(name, doctype + data.replace(b"MARK", b"&e;") if entity and b"MARK" in data else data)
    try:
        review = Review.open(tmp_path / "r.xlsx")
        assert "the secret" not in review.labels().to_csv()
        review.export(report=tmp_path / "report.html", workbook_copy=tmp_path / "copy.xlsx", accept_losses=True)
    except ReviewError:
        assert entity
    else:
        assert "the secret" not in str(list(openpyxl.load_workbook(tmp_path / "copy.xlsx").active.values))
