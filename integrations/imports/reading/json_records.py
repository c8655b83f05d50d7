"""JSON Lines, and the JSON that desks' APIs give: a list, or an object with a list of tickets, users or articles."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import IO, Any

import ijson

from accounts.phrases import phrase
from integrations.imports.reading import LONGEST_ROW, Row, Unreadable

# The one cell of a line that is not a record.
RAW = ""

_START = re.compile(r"\s*(?:(?://|```).*\s*)?(?:\{|\[\s*[{\]])")
_LISTS = {"tickets", "users", "contacts", "articles", "results"}
# What has one of these is a record, whatever lists it goes on to hold.
_OF_A_RECORD = {"id", "subject", "title", "email", "name"}
_WRAPPERS = {"helpdesk_ticket", "ticket", "user", "article"}
_KEPT_WHOLE = {"attributes", "atributos", "user_fields", "custom_fields", "custom_field"}
_DEEPEST = 4
_MOST_LEVELS = 200
_LEVELS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
# The second is how ijson refuses half a surrogate pair.
_BROKEN = (ijson.JSONError, UnicodeDecodeError)


def looks_like(start: str) -> bool:
    return bool(_START.match(start[:2000]))


def rows(text: IO[str], start: str) -> Iterator[Row]:
    if place := _place_of_list(start):
        return _of_document(text, place)
    # Indented JSON has its first brace on a line of its own.
    return _of_document(text, "") if re.match(r"\s*\{\s*\n", start) else _of_lines(text)


def flattened(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """As `requester.email`. Lists stay whole."""
    cells: dict[str, Any] = {}
    for name, value in record.items():
        if isinstance(value, dict) and name not in _KEPT_WHOLE and prefix.count(".") < _DEEPEST:
            cells |= flattened(value, f"{prefix}{name}.")
        else:
            cells[prefix + name] = value
    return cells


def _place_of_list(start: str) -> str:
    with suppress(Unreadable, *_BROKEN):
        for place, event, _value in ijson.parse(_events(io.StringIO(start))):
            if event == "start_array" and (not place or place in _LISTS):
                return f"{place}.item".lstrip(".")
            if place in _OF_A_RECORD or (event == "end_map" and not place):
                break
    return ""


def _of_lines(text: IO[str]) -> Iterator[Row]:
    for number, line in enumerate(iter(partial(text.readline, LONGEST_ROW), ""), start=1):
        if len(line) == LONGEST_ROW:
            raise Unreadable(phrase("Line %(count)s is too long.", count=number))
        if (line := line.strip().removesuffix(",")) and not line.startswith(("//", "```")):
            try:
                yield _row(number, json.loads(line))
            except (ValueError, RecursionError):
                yield Row(number, {RAW: line}, phrase("It is not valid JSON."))


def _of_document(text: IO[str], place: str) -> Iterator[Row]:
    number = 0
    try:
        for number, record in enumerate(ijson.items(ijson.parse(_events(text)), place), 1):
            yield _row(number, record)
    except _BROKEN:
        raise Unreadable(phrase("The JSON is broken after %(count)s records.", count=number)) from None


def _events(text: IO[str]) -> Iterator[tuple[str, Any]]:
    """ijson keeps each level's whole path, so its memory grows with the square of the depth."""
    level = 0
    # Without `use_float`, a number of thousands of digits crashes the process.
    for event in ijson.basic_parse(_Utf8(text), multiple_values=True, use_float=True):
        if (level := level + _LEVELS.get(event[0], 0)) > _MOST_LEVELS:
            raise Unreadable(phrase("Its markup is nested too deeply."))
        yield event


def _row(number: int, record: object) -> Row:
    if isinstance(record, dict):
        return Row(number, flattened(_unwrapped(record)))
    return Row(number, {RAW: json.dumps(record)}, phrase("It is not a JSON object."))


def _unwrapped(record: dict[str, Any]) -> dict[str, Any]:
    """Freshdesk's export of an account, and an API's answer about one thing, put each record under its kind."""
    kind, inner = next(iter(record.items()), ("", None))
    if len(record) > 1 or kind not in _WRAPPERS or not isinstance(inner, dict):
        return record
    if kind == "helpdesk_ticket":
        # In any other file, a column of notes may hold what the customer must not read.
        notes = inner.pop("notes", None)
        if isinstance(notes, list):
            inner["conversations"] = [each.get("note", each) for each in notes if isinstance(each, dict)]
        # Its API, and its users, know a ticket by this one.
        inner["id"] = inner.pop("display_id", inner.get("id"))
    return inner


class _Utf8:
    def __init__(self, text: IO[str]) -> None:
        self._text = text

    def read(self, size: int) -> bytes:
        return self._text.read(size).encode()
