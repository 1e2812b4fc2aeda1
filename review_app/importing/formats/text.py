"""Bytes to text."""

import codecs
import mimetypes
import re
from collections import deque
from typing import NoReturn

import chardet

from review_app.model.errors import ReviewError, UnclearEncoding
from review_app.model.formats import ENCODINGS
from review_app.model.i18n import _, language, shortened

_WEIGHED = 16_384
"""chardet scores no further. Given more, it would name a code page for bytes that it has not weighed."""
_NO_CONFIDENCE = 0.005
"""As with a column of just 是 and 否, which are too few characters to tell by."""
_CUT_SHORT = ("unexpected end of data", "incomplete multibyte sequence", "truncated data")
_BLOCK = 1 << 16


def wrong_kind(name: str, suffix: str | None) -> ReviewError:
    if suffix in (None, ".bin"):
        return ReviewError(_("{file} is neither text nor a workbook. Save it as XLSX or CSV.").format(file=name))
    message = _(
        "{file} is neither text nor a workbook: its content is that of a {suffix} file. Save it as XLSX or CSV."
    )
    return ReviewError(message.format(file=name, suffix=suffix))


def as_utf8(name: str, data: bytes, encoding: str | None) -> bytes:
    """`encoding` is for files that are not Unicode, since one folder may hold both kinds."""
    guess = chardet.detect(data, max_bytes=_WEIGHED, include_encodings=("ascii", *ENCODINGS))
    is_unicode = (guess["encoding"] or "").lower().startswith("utf")
    if (found := guess["encoding"] if is_unicode else encoding or guess["encoding"]) is None:
        raise wrong_kind(name, mimetypes.guess_extension(guess["mime_type"] or ""))
    # chardet takes English texts with a few Chinese labels for Western, which a Chinese computer does not save.
    is_foreign = language() == "zh_CN" and found.startswith("Windows-")
    if not (is_unicode or encoding) and (guess["confidence"] < _NO_CONFIDENCE or is_foreign):
        _ask(name, data)
    try:
        # Bit by bit, so that a large file neither stops other threads nor is held twice for nothing.
        blocks = (data[n : n + _BLOCK] for n in range(0, len(data), _BLOCK))
        if found.lower() in ("ascii", "utf-8", "utf-8-sig"):
            deque(codecs.iterdecode(blocks, "utf-8"), maxlen=0)
            return data.removeprefix(codecs.BOM_UTF8)
        return b"".join(text.encode() for text in codecs.iterdecode(blocks, found)).removeprefix(codecs.BOM_UTF8)
    except (UnicodeError, LookupError) as error:
        message = _("{file} cannot be read as {encoding} ({cause}). Save it again as UTF-8 or XLSX.")
        if getattr(error, "reason", "") in _CUT_SHORT:
            message = _("{file} ends in the middle of a character, so it is cut short. Save or download it again.")
        elif not (is_unicode or encoding):
            _ask(name, data)
        raise ReviewError(message.format(file=name, encoding=found, cause=error)) from error


def _ask(name: str, data: bytes) -> NoReturn:
    telling = re.search(rb"[\x80-\xff][^\r\n]{0,60}", data)
    words = (
        data[max(data.rfind(b"\n", 0, telling.start()) + 1, telling.start() - 12) : telling.end()] if telling else b""
    )
    readings = {code: words.decode(code, "replace").rstrip("\ufffd") for code in ENCODINGS if "utf" not in code}
    raise UnclearEncoding(name, {code: shortened(text) for code, text in readings.items() if "\ufffd" not in text})
