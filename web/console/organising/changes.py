"""Each bulk action: its form is checked once, and gives the change to make to every ticket."""

from collections.abc import Callable
from datetime import datetime
from uuid import uuid5

from django.utils.translation import gettext as _

from accounts import members, text
from accounts.errors import Invalid, NotFound
from accounts.ids import parse_id
from tickets import blocking, queries, services
from tickets.bulk import Change
from tickets.events import Kind
from tickets.macros import applying, variables
from tickets.models import Priority, Status, Ticket
from tickets.organising import tags, teams
from tickets.services import basics, snoozing
from web.console.access import Visit


def _guarded(visit: Visit, write: Callable[[Ticket], object], *kinds: Kind, wanted: str | None = None) -> Change:
    """Refused if someone else has made one of these kinds of change since the ticket was chosen."""

    def change(ticket: Ticket, head: int | None) -> None:
        with services.untouched_since(ticket.id, head, *kinds, wanted=wanted, by=visit.actor):
            write(ticket)

    return change


def status(visit: Visit) -> Change:
    wanted, by = text.choice(visit.typed("value"), "value", Status.values), visit.actor
    kinds = (Kind.STATUS, Kind.MESSAGE)
    return _guarded(visit, lambda ticket: services.set_status(ticket.id, wanted, by=by), *kinds, wanted=wanted)


def priority(visit: Visit) -> Change:
    level, by = text.choice(visit.typed("value"), "value", Priority.values), visit.actor
    return _guarded(visit, lambda ticket: services.set_priority(ticket.id, level, by=by), Kind.PRIORITY, wanted=level)


def assign(visit: Visit) -> Change:
    chosen, by = visit.typed("value"), visit.actor
    member = members.get(parse_id(chosen, "value")) if chosen else None
    return _guarded(visit, lambda ticket: services.assign(ticket.id, to=member, by=by), Kind.ASSIGNED, wanted=chosen)


def team(visit: Visit) -> Change:
    chosen, by = visit.typed("value"), visit.actor
    given = teams.get(parse_id(chosen, "value")) if chosen else None
    return _guarded(visit, lambda ticket: services.set_team(ticket.id, to=given, by=by), Kind.TEAM, wanted=chosen)


def tag(visit: Visit) -> Change:
    name = tags.checked_name(visit.typed("value"))
    return lambda ticket, head: services.add_tag(ticket.id, name, by=visit.actor)


def untag(visit: Visit) -> Change:
    tag_id = parse_id(visit.typed("value"), "value")
    return lambda ticket, head: services.remove_tag(ticket.id, tag_id, by=visit.actor)


def snooze(visit: Visit) -> Change:
    try:
        until = snoozing.checked_time(datetime.fromisoformat(visit.typed("value")))
    except ValueError:
        raise Invalid(_("Choose a date and a time."), field="until") from None
    return _guarded(visit, lambda ticket: services.snooze(ticket.id, until, by=visit.actor), Kind.SNOOZE, Kind.MESSAGE)


def wake(visit: Visit) -> Change:
    return _guarded(visit, lambda ticket: services.wake(ticket.id, by=visit.actor), Kind.SNOOZE)


def merge(visit: Visit) -> Change:
    try:
        kept = queries.by_number(int(visit.typed("into")))
    except (ValueError, NotFound):
        raise Invalid(_("Choose the ticket to keep."), field="into") from None
    return lambda ticket, head: ticket == kept or services.merge(ticket.id, into=kept.id, by=visit.actor)


def block(visit: Visit) -> Change:
    return lambda ticket, head: blocking.block(ticket.contact_id, by=visit.actor)


def reply(visit: Visit) -> Change:
    body, by = variables.check(basics.checked_body(visit.typed("text"))), visit.actor
    form_id = parse_id(visit.typed("client_id"), "client_id")
    macro_id = parse_id(visit.typed("macro"), "macro") if visit.typed("macro") else None
    then = visit.typed("status") and text.choice(visit.typed("status"), "status", Status.values)

    def write(ticket: Ticket) -> None:
        # The same words from the same form are a repeat, and other words a new message.
        client_id = uuid5(form_id, f"{ticket.id}{body}")
        if services.already_posted(ticket.conversation, client_id):
            return
        services.reply(ticket.id, variables.fill(body, ticket, by=by), client_id=client_id, by=by)
        if macro_id:
            applying.apply(macro_id, ticket.id, by=by)
        if then:
            services.set_status(ticket.id, then, by=by)

    return _guarded(visit, write, Kind.MESSAGE, Kind.STATUS)
