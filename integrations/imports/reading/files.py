"""Telling a file's format from its content, since its name often misleads."""

import io
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import IO

import webencodings

from accounts import charsets
from accounts.phrases import phrase
from integrations.imports.reading import ENCODINGS, LONGEST_ROW, Row, Unreadable, delimited, json_records, workbooks

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NOT_ASCII = bytes(range(128, 256))
_LINES_JUDGED = 200
_WESTERN = "windows-1252"
_BY_CODEC = {known.codec_info.name: name for name in ENCODINGS if (known := webencodings.lookup(name))}


def is_workbook(file: IO[bytes]) -> bool:
    file.seek(0)
    return file.read(4) in _WORKBOOKS


def rows_of(file: IO[bytes], kind: str, encoding: str = "") -> tuple[bool, Iterator[Row]]:
    """Whether it is JSON, and the rows. `encoding` is for a file that is not in Unicode."""
    if is_workbook(file):
        return False, workbooks.rows(file, kind)
    text = io.TextIOWrapper(file, charsets.encoding_of(_telling_line(file), encoding or _WESTERN))
    if not (encoding or text.encoding.startswith("utf")):
        _require_western(file)
    text.seek(0)
    start = text.read(100_000)
    text.seek(0)
    # The byte-order mark.
    start = start.removeprefix(text.read(start.startswith("\ufeff")))
    if json_records.looks_like(start):
        return True, json_records.rows(text, start)
    return False, delimited.rows(text, start, kind)


def _require_western(file: IO[bytes]) -> None:
    """Any bytes pass for Windows-1252. The detector errs on short files, so it asks and never decides."""
    sample = b"".join(line[:10_000] for line in islice(_not_ascii(file), _LINES_JUDGED))
    likely = charsets.likeliest(sample, among=_BY_CODEC)
    if sample.decode(likely, "replace") != sample.decode(_WESTERN, "replace"):
        question = phrase(
            "Which encoding is the file in? It is not Unicode, and may be %(name)s. "
            "Send it again with its encoding, or save it as CSV in UTF-8.",
            name=_BY_CODEC.get(likely, likely),
        )
        raise Unreadable(question)


def _not_ascii(file: IO[bytes]) -> Iterator[bytes]:
    """Its other lines say nothing, since nearly all encodings share ASCII."""
    file.seek(0)
    return (line for line in iter(partial(file.readline, LONGEST_ROW), b"") if not line.isascii())


def _telling_line(file: IO[bytes]) -> bytes:
    """It ends between two characters."""
    line = next(_not_ascii(file), b"\n")
    line = line.rstrip(_NOT_ASCII) if len(line) == LONGEST_ROW else line
    return line + b"\0" * (len(line) % 2)
