"""A project's Arrow files. Anybody may have made them, so they are looked over before anything is unpacked."""

import io
import struct
from collections.abc import Buffer, Iterator

import polars as pl

from review_app.model.i18n import _

MOST_BYTES = 16_000_000_000
"""What the tables of one version may unpack to."""
_PLAIN = (pl.String, pl.Boolean, pl.Categorical, pl.Enum)
_DICTIONARY_BATCH = 2
_BATCH_BYTES = 8_000_000


class _Table:
    """A FlatBuffers table, as Arrow's File.fbs and Message.fbs number the fields. No library shows these sizes."""

    def __init__(self, data: bytes, pointer: int) -> None:
        self._data, self._start = data, pointer + struct.unpack_from("<I", data, pointer)[0]

    def field(self, number: int) -> int:
        """Where it lies, or 0 if it is absent."""
        index = self._start - struct.unpack_from("<i", self._data, self._start)[0]
        slot = 4 + 2 * number
        present = slot < struct.unpack_from("<H", self._data, index)[0]
        offset: int = struct.unpack_from("<H", self._data, index + slot)[0] if present else 0
        return offset and self._start + offset

    def table(self, number: int) -> _Table:
        return _Table(self._data, self.field(number))

    def records(self, number: int, layout: str) -> Iterator[tuple[int, ...]]:
        start = _Table(self._data, self.field(number))._start if self.field(number) else 0
        count = struct.unpack_from("<I", self._data, start)[0] if start else 0
        return struct.iter_unpack(layout, self._data[start + 4 : start + 4 + count * struct.calcsize(layout)])


def unpacked_size(data: bytes) -> int:
    """As the file declares it. Polars reserves that much unseen, and ends the process if it cannot."""
    footer = _Table(data, len(data) - 10 - struct.unpack_from("<I", data, len(data) - 10)[0])
    size = 0
    for start, header_length, _body_length in (*footer.records(2, "<QI4xQ"), *footer.records(3, "<QI4xQ")):
        message = _Table(data, start + (8 if data.startswith(b"\xff" * 4, start) else 4))
        batch = message.table(2).table(1) if data[message.field(1)] == _DICTIONARY_BATCH else message.table(2)
        stored = 0
        for offset, length in batch.records(2, "<QQ"):
            compressed = length and batch.field(3)
            stored += max(
                length, struct.unpack_from("<q", data, start + header_length + offset)[0] if compressed else 0
            )
        size += max(stored, sum(rows for rows, _nulls in batch.records(1, "<QQ")))
    return size


class _Pieces(io.BytesIO):
    """Joining them lets other threads run. A buffer that grows is copied while the window waits."""

    def __init__(self) -> None:
        self.pieces: list[Buffer] = []

    def write(self, data: Buffer, /) -> int:
        self.pieces.append(data)
        return memoryview(data).nbytes


def written(table: pl.DataFrame) -> bytes:
    rows = table.height * _BATCH_BYTES // max(int(table.estimated_size()), _BATCH_BYTES)
    table.write_ipc(file := _Pieces(), compression="zstd", record_batch_size=max(rows, 1))
    return b"".join(file.pieces)


def read_table(data: bytes) -> pl.DataFrame:
    # Extension types name code or memory addresses.
    if not all(kind.is_numeric() or kind in _PLAIN for kind in pl.read_ipc_schema(io.BytesIO(data)).values()):
        raise ValueError(_("it holds a column that is neither text nor numbers"))
    return pl.read_ipc(data)
