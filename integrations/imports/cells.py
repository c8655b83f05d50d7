"""A row's cells by the field that they are mapped to, as clean values."""

import json
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Any

from accounts import text
from accounts.errors import Invalid
from accounts.phrases import phrase
from integrations.imports import columns, dates, words
from integrations.imports.reading import json_records

DATES = ("created_at", "updated_at", "resolved_at", "message_at")

_NOTHING = {"-", "null", "NULL", "None", "N/A", "n/a", "#N/A"}
_WHOLE = re.compile(r"([0-9]+)[.,]0+")
_ROUNDED = re.compile(r"[0-9][.,][0-9]+[eE]\+[0-9]+")
_MARKUP = re.compile(r"\s*<(?:p|div|h[1-6]|ul|ol|table|span|html|body)[\s>]", re.IGNORECASE)
_ANY_MARKUP = re.compile(r"<(?:br\s?/?|/(?:p|div|a|b|i|li|span|strong|h[1-6]))>", re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    """How one file is to be read."""

    kind: str
    columns: dict[str, list[str]]
    desk: str
    date_order: str
    zone: tzinfo


class Cells:
    def __init__(self, number: int, cells: dict[str, Any], dialect: Dialect) -> None:
        self.number, self.dialect, self._cells = number, dialect, cells

    def column(self, field: str) -> str:
        """The first of the field's columns that holds something in this row."""
        for name in self.dialect.columns.get(field, ()):
            value = self._cells.get(name)
            if value.strip() if isinstance(value, str) else value not in (None, [], {}):
                return name
        return ""

    def each(self, field: str) -> list["Cells"]:
        """For each of the field's columns, the row with only that one."""
        names = self.dialect.columns.get(field, ())
        return [Cells(self.number, {name: self._cells.get(name)}, self.dialect) for name in names]

    def raw(self, field: str) -> Any:
        return self._cells[name] if field in self.dialect.columns and (name := self.column(field)) else None

    def text(self, field: str) -> str:
        if (value := self.raw(field)) is None:
            return ""
        if isinstance(value, list | dict):
            raise self.fault(field, phrase("It must be text."))
        written = str(int(value) if isinstance(value, float) and value.is_integer() else value)
        return unicodedata.normalize("NFC", written.replace("\r\n", "\n").replace("\0", "")).strip()

    def line(self, field: str, most: int = 500) -> str:
        """Exports put a dash or a word where there is no value."""
        if field not in self.dialect.columns or not (written := self.text(field)) or written in _NOTHING:
            return ""
        return text.line(" ".join(written.split()), self.column(field), most=most)

    def key(self, field: str) -> str:
        if not (written := self.line(field, 255)):
            return ""
        if _ROUNDED.fullmatch(written):
            raise self.fault(field, phrase("A spreadsheet has rounded this id. Format the column as text."))
        return whole[1] if (whole := _WHOLE.fullmatch(written)) else written

    def word(self, field: str, meanings: dict[str, str], otherwise: str | None = None) -> str:
        """Empty for an empty cell. A word that is not known is refused, unless there is an `otherwise`."""
        if field not in self.dialect.columns or not (word := columns.plain(self.key(field))):
            return ""
        numbered = words.FRESHDESK.get(field, {}) if self.dialect.desk == "freshdesk" else {}
        if (meaning := numbered.get(word) or meanings.get(word, otherwise)) is None:
            choices = ", ".join(dict.fromkeys(meanings.values()))
            raise self.fault(field, phrase("It must be one of: %(choices)s.", choices=choices))
        return meaning

    def flag(self, field: str) -> bool | None:
        return {"yes": True, "no": False}.get(self.word(field, words.FLAGS))

    def moment(self, field: str, clock: str = "") -> datetime | None:
        """`clock` is the time of day, where a file has a column for it."""
        if not (written := self.line(field)):
            return None
        if ":" in clock and ":" not in written:
            written = f"{written} {clock}"
        if read := dates.moment(written, self.dialect.date_order, self.dialect.zone):
            return read
        raise self.fault(field, phrase("It is not a date like the others. Write it as 2030-12-31 14:30."))

    def data(self, field: str) -> Any:
        """A list or an object, which a table holds as JSON. Other text is returned as it is."""
        value = self.raw(field)
        if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
            with suppress(ValueError, RecursionError):
                return json.loads(value)
        return value

    def is_markup(self, field: str) -> bool:
        """Markdown and plain text may mention a tag, so one alone decides only where that desk keeps HTML."""
        name, written = columns.plain(self.column(field)), self.text(field)
        is_article = self.dialect.kind == "articles"
        keeps_html = self.dialect.desk == "freshdesk" or (is_article and self.dialect.desk == "zendesk")
        if "html" in name or (is_article and _MARKUP.match(written)):
            return True
        return keeps_html and not name.endswith("text") and bool(_ANY_MARKUP.search(written))

    def messages(self) -> list["Cells"]:
        """The entries of a ticket's list. Text in its place is one message, and a number only counts them."""
        if not (listed := self.data("messages")) or (not isinstance(listed, list) and str(listed).strip().isdigit()):
            return []
        found = []
        for entry in listed if isinstance(listed, list) else [listed]:
            cells = json_records.flattened(entry) if isinstance(entry, dict) else {"text": entry}
            known = columns.by_field("messages", ((name, columns.field_for("messages", name)) for name in cells))
            dialect = Dialect("messages", known, self.dialect.desk, self.dialect.date_order, self.dialect.zone)
            found.append(Cells(self.number, cells, dialect))
        return [each for each in found if not each.is_discarded()]

    def is_discarded(self) -> bool:
        """Freshdesk exports what was deleted or marked as spam too, and says so only beside it."""
        return any(self._cells.get(mark) is True for mark in ("deleted", "spam"))

    def stands_for_missing_comments(self) -> bool:
        """Zendesk's export has this in the place of a ticket's comments, if they come to over 1 MB."""
        return self._cells.get("error") == "MaximumCommentsSizeExceeded"

    def may_open_with_a_note(self) -> bool:
        """Zendesk's description is the submitter's comment, and one by staff can be private."""
        submitter, requester = (
            self._cells.get(f"{who}_id") or self._cells.get(f"{who}.id") for who in ("submitter", "requester")
        )
        is_by_another = bool(submitter and requester and submitter != requester)
        return self.dialect.desk == "zendesk" and (is_by_another or self._cells.get("is_public") is False)

    def attachments(self) -> int:
        """Zendesk and Freshdesk list them beside a message, and leave the files themselves out."""
        return len(listed) if isinstance(listed := self._cells.get("attachments"), list) else 0

    def fault(self, field: str, cause: str) -> Invalid:
        value = text.storable(str(self.raw(field))[:60])
        return Invalid(
            phrase("“%(value)s” in %(column)s: %(cause)s", value=value, column=self.column(field), cause=cause)
        )
