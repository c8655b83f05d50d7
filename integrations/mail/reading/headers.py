"""A part's header fields, as text."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import cast

from accounts import charsets
from integrations.mail.reading import limits
from integrations.mail.reading.text import decoded

_BRACKETED = re.compile(r"<([^<>]{1,900})>")
_DIRECTION = re.compile("[\u202a-\u202e\u2066-\u2069]")
_BYTES_JUDGED = 2000


class Headers:
    def __init__(self, message: Message) -> None:
        self._message = message
        self._raw: dict[str, list[str]] = {}
        for name, value in message.items():
            self._raw.setdefault(name.lower(), []).append(value)
        # Raw 8-bit values are taken to be in the body's character set.
        self.charset = ""
        self.charset = self.parameter("content-type", "charset")[:40]

    def __contains__(self, name: str) -> bool:
        return name in self._raw

    def all(self, name: str) -> list[str]:
        return [self._text(value) for value in self._raw.get(name, [])]

    def get(self, name: str) -> str:
        return self._text(self._raw[name][0]) if name in self else ""

    def as_mapping(self) -> dict[str, list[str]]:
        return {name: self.all(name) for name in self._raw}

    def token(self, name: str) -> str:
        """A value's first word, without parameters or comments."""
        return re.split(r"[;\s(,]", self.get(name).lower(), maxsplit=1)[0].strip('"')

    @cached_property
    def subject(self) -> str:
        return readable(self.get("subject"))

    def parameter(self, name: str, key: str) -> str:
        """The last, because an RFC 2231 value is listed after the plain one that stands in for it."""
        # The library raises these on pieces that are numbered wrongly.
        with suppress(TypeError, ValueError):
            value: str | tuple[str | None, str | None, str] = dict(self._message.get_params([], name)).get(key, "")
            if isinstance(value, str):
                return self._text(value)
            return decoded(value[2].encode("latin-1", "surrogateescape"), value[0] or "")
        return ""

    def ids(self, name: str) -> list[str]:
        value = " ".join(self.all(name))
        value = value if "<" in value else readable(value)
        found = _BRACKETED.findall(value) or [word for word in value.split() if "@" in word or word == value]
        # Some servers fold a long id in the middle.
        whole = ("".join(one.split()) for one in found)
        return list(dict.fromkeys(one for one in whole if re.fullmatch(r"[!-;=?-~]{1,900}", one)))

    def date(self) -> datetime | None:
        with suppress(ValueError, OverflowError, IndexError, TypeError):
            moment = parsedate_to_datetime(self.get("date")[:100])
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        return None

    def _text(self, value: str) -> str:
        label = self.charset or ("" if value.isascii() else self._likeliest_charset)
        return " ".join(decoded(value.encode("ascii", "surrogateescape"), label).split())

    @cached_property
    def _likeliest_charset(self) -> str:
        """A name or a subject is too short to tell by, so the fields are judged together with the text."""
        fields = "\n".join(value for value in self._message.values() if not value.isascii())
        texts = (
            part.get_payload(decode=True) for part in self._message.walk() if part.get_content_maintype() == "text"
        )
        start = cast(bytes, next(texts, None) or b"")[:_BYTES_JUDGED]
        return charsets.likeliest(fields[:_BYTES_JUDGED].encode("ascii", "surrogateescape") + b"\n" + start)


def readable(value: str) -> str:
    """One line, with RFC 2047 words decoded."""
    value = "=?".join(value[: limits.FIELD_LENGTH].split("=?")[: limits.FIELD_PIECES])
    if "=?" in value:
        # The library takes only ASCII, so what stands around the words is escaped for the trip.
        with suppress(HeaderParseError, UnicodeError):
            pieces = decode_header(value.encode("unicode_escape").decode())
            if isinstance(pieces[0][0], bytes):
                value = "".join(
                    decoded(piece, label.partition("*")[0]) if label else piece.decode("unicode_escape")
                    for piece, label in pieces
                )
    return " ".join(_DIRECTION.sub("", value).split())
