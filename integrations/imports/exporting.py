"""Tickets and contacts as CSV, in columns that an import recognises."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from accounts import spreadsheets, tenancy, text
from accounts.actors import Actor, Can, require
from accounts.audit import trail
from accounts.models import Contact
from accounts.phrases import phrase
from tickets.events import Kind
from tickets.models import ACTIVE, Author, CustomField, Event, Ticket

KINDS = ("tickets", "contacts")

Line = list[object]

_AT_ONCE = 200
_CONTACT = ["email", "name", "phone", "contact_verified"]
_TICKET = "id number subject status priority channel language tags assignee team created_at updated_at resolved_at"
_MESSAGE = ["message_at", "author", "author_name", "author_email", "private", "message"]
_OF_A_MESSAGE = [
    *("message__created_at", "message__author", "actor_name", "message__member__user__email"),
    *("message__private", "message__text", "data__attachments"),
]


class Download(NamedTuple):
    name: str
    media_type: str
    # It opens its own transactions, so read it outside any.
    chunks: Iterator[bytes]


def export(kind: str, *, by: Actor) -> Download:
    require(by, Can.CHANGE_SETTINGS)
    lines = {"tickets": _tickets, "contacts": _contacts}[text.choice(kind, "kind", KINDS)](tenancy.current())
    trail.record("csv.exported", phrase("Exported a CSV file"), by=by, subject=kind)
    return Download(f"{kind}.csv", spreadsheets.CONTENT_TYPE, spreadsheets.as_csv(lines))


def _contacts(workspace_id: UUID) -> Iterator[Line]:
    def page(after: UUID) -> tuple[UUID | None, list[Line]]:
        # An anonymous visitor is nobody to list.
        found = list(
            Contact.objects.filter(pk__gt=after)
            .exclude(name="", email="", phone="", external_id="")
            .order_by("pk")[:_AT_ONCE]
        )
        lines = [
            [each.id, *_of_contact(each), each.external_id, _json(each.attributes), _time(each.created_at)]
            for each in found
        ]
        return found[-1].id if found else None, lines

    yield ["id", *_CONTACT, "external_id", "attributes", "created_at"]
    yield from _paged(workspace_id, page, UUID(int=0))


def _tickets(workspace_id: UUID) -> Iterator[Line]:
    """A row for each message, with its ticket's columns beside it."""
    with tenancy.enter(workspace_id):
        custom = list(CustomField.objects.all())

    def page(after: int) -> tuple[int | None, list[Line]]:
        tickets = Ticket.objects.filter(number__gt=after).select_related("contact", "team", "assignee__user")
        found = list(tickets.prefetch_related("taggings__tag", "field_values").order_by("number")[:_AT_ONCE])
        events, messages = Event.objects.filter(ticket__in=found), defaultdict(list)
        endings = events.filter(kind=Kind.STATUS, data__from__in=ACTIVE)
        ended = dict(endings.values_list("ticket", "created_at"))
        # Plain values, since making three models for each message would take most of the time.
        for ticket_id, *message in events.filter(message__isnull=False).values_list("ticket", *_OF_A_MESSAGE):
            messages[ticket_id].append(_of_message(*message))
        lines = [line for each in found for line in _of_ticket(each, ended.get(each.id), messages[each.id], custom)]
        return found[-1].number if found else None, lines

    yield [*_TICKET.split(), "contact_id", *_CONTACT, "contact_external_id", *_MESSAGE, *(each.name for each in custom)]
    yield from _paged(workspace_id, page, 0)


def _paged(workspace_id: UUID, page: Callable[[Any], tuple[Any, list[Line]]], after: Any) -> Iterator[Line]:
    while after is not None:
        with tenancy.enter(workspace_id):
            after, lines = page(after)
        yield from lines


def _of_ticket(
    ticket: Ticket, ended: datetime | None, messages: list[Line], custom: list[CustomField]
) -> Iterator[Line]:
    tags = sorted(each.tag.name for each in ticket.taggings.all())
    is_plain = all(set(tag).isdisjoint(",;|[{") for tag in tags)
    values = {value.field_id: value.text for value in ticket.field_values.all()}
    shared: Line = [
        *(ticket.id, ticket.number, ticket.subject, ticket.status, ticket.priority, ticket.channel, ticket.language),
        ", ".join(tags) if is_plain else _json(tags),
        ticket.assignee.user.email if ticket.assignee else "",
        ticket.team.name if ticket.team else "",
        *map(_time, (ticket.created_at, ticket.updated_at, None if ticket.status in ACTIVE else ended)),
        *(ticket.contact_id, *_of_contact(ticket.contact), ticket.contact.external_id),
    ]
    for message in messages or [[""] * len(_MESSAGE)]:
        yield [*shared, *message, *(values.get(each.id, "") for each in custom)]


def _of_message(
    at: datetime, author: str, name: str, email: str | None, private: bool, said: str, files: list[Any] | None
) -> Line:
    return [
        _time(at),
        # To other desks, and so to an import, an agent is a person.
        "ai" if author == Author.AGENT else author,
        name if author == Author.MEMBER else "",
        email or "",
        _flag(private),
        said.strip() or ", ".join(each["name"] for each in files or ()),
    ]


def _of_contact(contact: Contact) -> Line:
    return [contact.email, contact.name, contact.phone, _flag(contact.verified)]


def _time(moment: datetime | None) -> str:
    return moment.isoformat() if moment else ""


def _flag(value: bool) -> str:
    return "yes" if value else "no"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False) if value else ""
