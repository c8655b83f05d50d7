"""What one row says of a ticket and its messages."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings

from accounts import text
from accounts.errors import Invalid
from accounts.folding import fold
from accounts.phrases import phrase
from integrations.imports import words
from integrations.imports.cells import Cells
from integrations.imports.loading.load import digest
from integrations.imports.loading.people import Person, name_and_address, person_in, role_in
from integrations.mail.reading import Unreadable, markup
from tickets import field_values
from tickets.models import Author, Channel, CustomField, FieldKind, Priority, Status
from tickets.services import basics

_REPLY = re.compile(r"^(?:(?:re|rv|fwd?): ?)+")
_AT_THE_OPENING = timedelta(seconds=1)


@dataclass
class Said:
    text: str
    at: datetime | None
    # Empty where the file leaves it to be told from who wrote.
    author: str = ""
    private: bool = False
    name: str = ""
    email: str = ""
    source_id: str = ""
    is_description: bool = False


@dataclass
class TicketRow:
    source_id: str
    key: UUID
    # See `TicketOrigin`.
    marks: list[str]
    person: Person
    subject: str
    status: str
    priority: str
    channel: str
    language: str
    tags: list[str]
    assignee: str
    team: str
    values: dict[CustomField, str]
    created_at: datetime | None
    updated_at: datetime | None
    resolved_at: datetime | None
    said: list[Said]
    attachments: int
    lacks_comments: bool

    @property
    def is_only_a_message(self) -> bool:
        return not (self.person or self.subject)


def read(cells: Cells, custom: dict[str, CustomField]) -> TicketRow:
    person, source_id = person_in(cells), cells.key("id")
    created_at = cells.moment("created_at", cells.line("created_time"))
    subject = basics.first_words(text.checked(cells.text("subject"), "subject", most=10_000, blank=True), 255)
    entries = [cells, *cells.messages()]
    said = _all_said(cells, entries, created_at)
    if not (subject or said):
        raise Invalid(phrase("It has neither a subject nor any text."))
    if not person and said and (subject or not source_id) and said[0].author in ("", Author.CONTACT):
        person = Person(name=said[0].name, email=said[0].email, source_id=said[0].source_id)
    who = person.email or person.external_id or person.source_id or person.sender or fold(person.name) or person.phone
    opened = created_at and created_at.replace(second=0, microsecond=0)
    marks = [who, _REPLY.sub("", fold(subject)), opened]
    language = cells.word("language", words.LANGUAGES, "") or cells.line("language")[:2].lower()
    return TicketRow(
        source_id=source_id,
        key=digest(source_id)
        if source_id
        else digest(who, subject, created_at, *(said[0].text.split() if said else ())),
        marks=[digest(mark).hex[:12] if mark else "" for mark in marks],
        person=person,
        subject=subject,
        status=Status.CLOSED if cells.is_discarded() else cells.word("status", words.STATUSES) or Status.OPEN,
        priority=cells.word("priority", words.PRIORITIES) or Priority.NORMAL,
        # By any other, the way to answer the customer is by mail.
        channel=cells.word("channel", words.CHANNELS, "") or Channel.EMAIL,
        language=language if language in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE,
        tags=_tags(cells),
        assignee="" if (assignee := cells.line("assignee")) == "No Agent" else assignee,
        team="" if (team := cells.line("team")) == "No Group" else team,
        values={field: value for key, field in custom.items() if (value := _value(cells, key, field))},
        created_at=created_at,
        updated_at=cells.moment("updated_at"),
        resolved_at=cells.moment("resolved_at"),
        said=said,
        attachments=sum(each.attachments() for each in entries),
        lacks_comments=any(each.stands_for_missing_comments() for each in entries),
    )


def _all_said(cells: Cells, entries: list[Cells], created_at: datetime | None) -> list[Said]:
    """The author's columns are about the message. Only in a file with no such column are they about the description."""
    said = [each for entry in entries if (each := _said(entry, "message"))]
    if "message" not in cells.dialect.columns:
        description = _said(cells, "description")
    else:
        description = Said(body, None, Author.CONTACT) if (body := _body(cells, "description")) else None
    if description and not any(_repeats(each, description, cells, created_at) for each in said):
        description.at, description.is_description = description.at or created_at, True
        if cells.may_open_with_a_note():
            description.author, description.private = Author.MEMBER, True
        said.insert(0, description)
    elif said and "message_at" not in cells.dialect.columns and cells.raw("message"):
        said[0].at = created_at
    return said


def _repeats(said: Said, description: Said, cells: Cells, created_at: datetime | None) -> bool:
    """Zendesk's first comment is the description again, with other markup. Only the comment says if it is private."""
    is_first = said.at and created_at and abs(said.at - created_at) <= _AT_THE_OPENING
    return said.text == description.text or bool(is_first and cells.dialect.desk == "zendesk" and cells.raw("messages"))


def _said(cells: Cells, field: str) -> Said | None:
    if not (body := _body(cells, field)):
        return None
    author = cells.word("author", words.AUTHORS, "") or next(filter(None, map(role_in, cells.each("name"))), "")
    name, email = name_and_address(cells, "author_email")
    if not author and "@" in cells.line("author"):
        name, email = name_and_address(cells, "author")
    elif not author:
        name = cells.line("author", 200) or name
    private = bool(cells.flag("private")) or cells.flag("public") is False
    private = private or cells.word("visibility", words.VISIBILITIES, "") == "internal"
    if not author and (incoming := cells.flag("incoming")) is not None:
        author = Author.CONTACT if incoming else Author.MEMBER
    author = Author.AGENT if author == "ai" else author
    if private and author != Author.SYSTEM:
        author = Author.MEMBER
    name = cells.line("author_name", 200) or name[:200]
    return Said(body, cells.moment("message_at"), author, private, name, email, cells.key("author_id"))


def _body(cells: Cells, field: str) -> str:
    if not (body := cells.text(field)):
        return ""
    basics.checked_body(body, cells.column(field))
    try:
        return markup.rendered(body).text.strip() if cells.is_markup(field) else body
    except Unreadable as error:
        raise Invalid(str(error)) from None


def _tags(cells: Cells) -> list[str]:
    listed = cells.data("tags")
    if not isinstance(listed, list):
        listed = re.split(r"[,;|\s]" if cells.dialect.desk == "zendesk" else "[,;|]", cells.line("tags", 5000))
    names = (each.get("name") if isinstance(each, dict) else each for each in listed)
    return [name for each in names if (name := " ".join(text.storable(str(each or "")).split()))]


def _value(cells: Cells, key: str, field: CustomField) -> str:
    if not (written := cells.line(key)):
        return ""
    if field.kind == FieldKind.DATE and (moment := cells.moment(key)):
        written = moment.astimezone(cells.dialect.zone).date().isoformat()
    elif field.kind == FieldKind.YES_NO:
        written = cells.word(key, words.FLAGS)
    elif field.kind == FieldKind.CHOICE:
        written = next((option for option in field.options if fold(option) == fold(written)), written)
    try:
        return field_values.checked(field, written)
    except Invalid as refusal:
        raise cells.fault(key, refusal.detail) from None
