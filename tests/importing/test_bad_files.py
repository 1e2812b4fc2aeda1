"""Files that cannot be used are refused with their cause, before they can exhaust the machine."""

import gzip
import io
import os
import struct
import subprocess
import sys
import zipfile

import openpyxl
import polars as pl
import pytest

from review_app import Review, ReviewError
from review_app.importing.formats import limits
from review_app.importing.formats.by_content import read_bytes
from review_app.model.errors import UnclearEncoding
from tests.support import DATA

ROWS = [["id", "text", "r1", "r2"], *([n, f"这是第{n}条", "ab"[n % 2], "ab"[n % 3 % 2]] for n in range(60))]
CSV = "".join(",".join(map(str, row)) + "\n" for row in ROWS).encode()
FRAME = pl.read_csv(CSV)


def written(write):
    write(buffer := io.BytesIO())
    return buffer.getvalue()


def workbook(rows=ROWS, stray=None, styled=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    if stray:
        book.active[stray] = "x"
    if styled:
        book.active[styled].number_format = "0.00"
    return written(book.save)


def archive(entries):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for name, data in entries.items():
            packed.writestr(name, data)
    return buffer.getvalue()


def with_last_entry(data, offset, layout, value):
    """Changes a field of the archive's directory."""
    changed = bytearray(data)
    struct.pack_into(layout, changed, data.rindex(b"PK\x01\x02") + offset, value)
    return bytes(changed)


def half(data):
    return data[: len(data) // 2]


def kept(name):
    return (DATA / "unusable" / name).read_bytes()


UNUSABLE = {
    "nothing.csv": (lambda: b"", "is empty"),
    "nothing.xlsx": (lambda: b"", "is empty"),
    "lines.csv": (lambda: b"\n" * 9000, "is empty"),
    "commas.csv": (lambda: b",,,\n" * 5, "is empty"),
    "mark.csv": (lambda: "".encode("utf-16"), "is empty"),
    "sheet.xlsx": (lambda: workbook([]), "is empty"),
    "header.csv": (lambda: b"id,r1,r2\n", "no rows of ratings"),
    "nothing.zip": (lambda: archive({}), "holds no spreadsheet"),
    "zeros.xlsx": (lambda: bytes(9000), "failed copy"),
    "half.xlsx": (lambda: half(workbook()), "cut short"),
    "half.xls": (lambda: half(kept("whole.xls")), "cut short"),
    "half.zip": (lambda: half(archive({"a.csv": CSV})), "cut short"),
    "half.parquet": (lambda: half(written(FRAME.write_parquet)), "cut short"),
    "half.json": (lambda: FRAME.write_json()[:500].encode(), "cut short"),
    "mid-row.csv": (lambda: CSV[: CSV.rindex(b",")], "cut short"),
    "half.csv": (lambda: CSV[: CSV.rindex("条".encode()) + 1], "cut short"),
    "locked.zip": (lambda: with_last_entry(archive({"a.csv": CSV}), 8, "<H", 1), "password"),
    **{name: (lambda name=name: kept(name), "password") for name in ("locked.xlsx", "locked.xls", "locked.ods")},
    "packed.csv": (lambda: gzip.compress(CSV), r"\.gz file"),
    "paper.xlsx": (lambda: b"%PDF-1.4\n" + b"plain\n" * 90 + bytes(range(256)), r"\.pdf file"),
    "letter.xlsx": (lambda: archive({"[Content_Types].xml": "", "word/document.xml": ""}), r"\.docx file"),
    "page.xls": (lambda: b"<html><table></table></html>", "web page"),
}


@pytest.mark.parametrize("name", UNUSABLE)
def test_the_cause_is_named(tmp_path, name):
    make, cause = UNUSABLE[name]
    (tmp_path / name).write_bytes(make())
    with pytest.raises(ReviewError, match=f"^{name}.*{cause}"):
        Review.open(tmp_path / name)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".xls", ".json", ".parquet", ".zip"])
def test_the_content_decides_whatever_the_name(tmp_path, suffix):
    for data in (CSV, workbook(), kept("whole.xls"), FRAME.write_json().encode(), written(FRAME.write_parquet)):
        (tmp_path / f"a{suffix}").write_bytes(data)
        assert Review.open(tmp_path / f"a{suffix}").dataset.items.text(59) == "这是第59条"


def test_an_old_workbook_cut_anywhere_is_whole_or_refused():
    whole = kept("whole.xls")
    for end in range(3, len(whole), 101):
        try:
            grids = read_bytes("a.xls", whole[:end])
        except ReviewError:
            continue
        assert grids[0].cells.shape == (61, 4)


@pytest.mark.parametrize("before", [0, 20_000, 300_000])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("这个产品很好，我很喜欢", "gb18030"),
        ("這個產品很好，我很喜歡", "big5"),
        ("とても良い商品です", "cp932"),
        ("Очень хороший товар", "cp1251"),
        ("Très bon café", "cp1252"),
        *(("上面的 😀 很好", encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16")),
    ],
)
def test_the_first_character_beyond_ascii_may_come_late(text, encoding, before):
    data = ("id,text\n" + "1,plain text here\n" * (before // 18) + f"2,{text}\n" * 20).encode(encoding)
    if before and "utf" not in encoding:
        with pytest.raises(UnclearEncoding, match=f"{encoding}: 2,{text}"):
            read_bytes("a.csv", data)
        assert read_bytes("a.csv", data, encoding)[0].cells[-1, 1] == text
    else:
        assert read_bytes("a.csv", data)[0].cells[-1, 1] == text


@pytest.mark.parametrize("labels", ["是 否", "合格 不合格", "相关 不相关", "正面 负面 中性", "高 中 低", "好 差 一般"])
def test_a_few_chinese_labels_are_read_right_or_asked_about(labels):
    names = labels.split()
    text = "id,ann,bo\r\n" + "".join(f"{n},{names[n % len(names)]},{names[n // 3 % 2]}\r\n" for n in range(60))
    try:
        read = read_bytes("a.csv", text.encode("gbk"))[0].cells[1, 1]
    except UnclearEncoding as unclear:
        read = unclear.readings["gb18030"].split(",")[1]
    assert read == names[0]
    # The same choice serves a folder in which other files are Unicode.
    assert read_bytes("b.csv", text.encode(), "gb18030")[0].cells[1, 1] == names[0]


@pytest.mark.parametrize("ending", [b"Total,60", b"Exported on Monday", b"61,a note\n"])
def test_a_short_last_row_need_not_mean_that_a_file_was_cut(ending):
    assert read_bytes("a.csv", CSV + ending)[0].cells.height == 62


def test_a_lead_who_works_in_chinese_is_asked_before_a_western_encoding_is_assumed(speak):
    text = "id,text,ann,bo\r\n" + "".join(f"{n},The parcel arrived late,是,否\r\n" for n in range(60))
    speak("zh")
    with pytest.raises(UnclearEncoding) as unclear:
        read_bytes("a.csv", text.encode("gbk"))
    assert unclear.value.readings["gb18030"].endswith("是,否")


def test_what_is_within_the_limits_is_read():
    longest = "x" * (limits.CELL_BYTES - 20)
    assert read_bytes("a.csv", CSV + f"61,{longest},a,b\n".encode())[0].cells[-1, 1] == longest
    assert read_bytes("a.json", b'[{"a":' + b'{"a":' * 199 + b"1" + b"}" * 200 + b"]")[0].cells[1, 0] == "1"
    assert read_bytes("a.xlsx", workbook(styled="XFD1048576"))[0].cells.shape == (61, 4)


def test_line_breaks_inside_cells_are_not_rows(monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 100)
    assert read_bytes("a.csv", b'a,b\n1,"' + b"line\n" * 200 + b'"\n')[0].cells.height == 2


def understated():
    """A workbook that is large enough to hide much, and whose last part unpacks to more than it says."""
    with zipfile.ZipFile(io.BytesIO(workbook())) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    sheet = parts.pop("xl/worksheets/sheet1.xml")
    parts |= {"xl/media/picture.png": os.urandom(4_000_000), "xl/worksheets/sheet1.xml": sheet + b" " * 10**7}
    return with_last_entry(archive(parts), 24, "<I", 9000)


def constant_parquet(rows):
    return written(pl.DataFrame({"a": pl.repeat(True, rows, eager=True)}).write_parquet)


TOO_LARGE = {
    "unpacked.zip": (lambda: with_last_entry(archive({"a.csv": CSV}), 24, "<I", 4_100_000_000), "bytes when unpacked"),
    "unpacked.xlsx": (lambda: with_last_entry(workbook(), 24, "<I", 4_100_000_000), "bytes when unpacked"),
    "understated.xlsx": (understated, "damaged"),
    "rows.csv": (lambda: CSV + b"\n" * limits.ROWS, "rows, and the limit"),
    "rows.parquet": (lambda: constant_parquet(limits.ROWS + 1), "rows, and the limit"),
    "columns.csv": (lambda: b"a," * limits.COLUMNS + b"a\n", "columns, and the limit"),
    "ragged.csv": (lambda: CSV * 20 + b"," * 3_000_000, "columns, and the limit"),
    "cells.csv": (lambda: (b"a," * 50_000 + b"\n") * 3 + b"\n" * 2_000_000, "cells, and the limit"),
    "cell.csv": (lambda: CSV + b'61,"' + b"x " * 6_000_000 + b'",a,b\n', "row 62 on: a row is longer than the limit"),
    "cell.json": (lambda: b'[{"a": "' + b"x" * 5_000_000 + b'"}]', "bytes in one cell, and the limit"),
    "nested.json": (lambda: b'[{"a":' * 100_000, "nested too deeply"),
    "corner.xlsx": (lambda: workbook(stray="XFD1048576"), "stray cell"),
    "below.xlsx": (lambda: workbook(stray="CP1048576"), "stray cell"),
    "beside.xlsx": (lambda: workbook(stray="XFD6000"), "stray cell"),
}
_CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
from review_app.cli.main import main
main()
"""
needs_caps = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")


def refusal(*arguments):
    # Each thread reserves memory, so the cap would otherwise depend on the number of cores.
    threads = {"POLARS_MAX_THREADS": "2", "OMP_NUM_THREADS": "2"}
    command = [sys.executable, "-c", _CAPPED, "stats", *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | threads, check=False)
    assert done.returncode == 2, done.stderr
    return done.stderr


@needs_caps
@pytest.mark.parametrize("name", TOO_LARGE)
def test_a_limit_is_met_within_a_cap_on_memory_and_time(tmp_path, name):
    make, cause = TOO_LARGE[name]
    (tmp_path / name).write_bytes(make())
    assert cause in refusal(tmp_path / name)
    (tmp_path / name).unlink()


@needs_caps
def test_free_text_as_the_label(tmp_path):
    number = pl.int_range(500_000, eager=True).cast(pl.String)
    pl.DataFrame({"id": number, "a": "Remark number " + number, "b": "Comment " + number}).write_csv(tmp_path / "a.csv")
    assert "free text" in refusal(tmp_path / "a.csv", "--rater", "a", "--rater", "b")
