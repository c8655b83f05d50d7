"""Bytes from outside as text."""

import re
from collections.abc import Iterable, Iterator

import chardet
import webencodings
from bs4 import UnicodeDammit

# What programs still write. Among all that the detector knows, short texts are often taken for a DOS code page.
_IN_USE = [
    *("ascii", "utf-8", "iso8859-2", "koi8-r", "euc-jp", "gb18030", "big5"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))),
]
_LONG_ASCII = re.compile(rb"(?<![\0-\x7f])([\0-\x7f]{40})[\0-\x7f]+([\0-\x7f]{40})")


def decoded(content: bytes, label: str | None = None) -> str:
    # ISO-2022-JP is ASCII with escapes, so it reads ASCII rightly, and would itself pass for UTF-8.
    return (_read(content, label, "iso2022_jp_ext").unicode_markup or "") if content else ""


def encoding_of(sample: bytes, label: str | None = None) -> str:
    """For a file that is too long to decode at once. The sample must not end in half a character."""
    return _read(sample, label).original_encoding or "utf-8"


def likeliest(sample: bytes, among: Iterable[str] = _IN_USE) -> str:
    """A codec's name. A few words are often too little to tell by."""
    # Markup or an English quote would outweigh the words that tell.
    telling = _LONG_ASCII.sub(rb"\1 \2", sample)
    return chardet.detect(telling, include_encodings=among, compat_names=False)["encoding"] or "cp1252"


def _read(content: bytes, label: str | None, *first: str) -> UnicodeDammit:
    return UnicodeDammit(content, user_encodings=_candidates(content, label, *first))


def _candidates(content: bytes, label: str | None, *first: str) -> Iterator[str]:
    """One at a time, since the detector's tables take 25 MB and most text never needs them."""
    # Labels are often wrong, so UTF-8, which other text almost never passes for, comes before them.
    yield from (*first, "utf-8")
    label = label or likeliest(content)
    # Programs name a standard and send their vendor's superset of it, which the WHATWG's table knows.
    yield known.codec_info.name if (known := webencodings.lookup(label)) else label
    yield "windows-1252"
