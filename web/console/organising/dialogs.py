"""What each bulk action asks before it is made: a template under console/organising/, and what that shows."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _

from accounts import members
from accounts.ids import new_id
from tickets.macros import library
from tickets.models import Priority, Status, Tag, Team, Ticket
from tickets.search import finding
from tickets.services import merging
from web.console.access import Visit

Dialog = tuple[str, dict[str, Any]]

_MOST_CANDIDATES = 8


def _picker(title: str, options: Iterable[tuple[Any, Any]], present: Iterable[Any] = (), **more: Any) -> Dialog:
    """The value that all the tickets share, if they do, is marked."""
    values = {value or "" for value in present}
    return "picker", {"title": title, "options": options, "shared": values.pop() if len(values) == 1 else None, **more}


def status(visit: Visit, tickets: list[Ticket]) -> Dialog:
    return _picker(_("Set the status"), Status.choices, (ticket.status for ticket in tickets))


def priority(visit: Visit, tickets: list[Ticket]) -> Dialog:
    return _picker(_("Set the priority"), Priority.choices[::-1], (ticket.priority for ticket in tickets))


def assign(visit: Visit, tickets: list[Ticket]) -> Dialog:
    own_first = sorted(members.assignable(), key=lambda member: member != visit.member)
    options = [*((member.id, member) for member in own_first), ("", _("Unassigned"))]
    return _picker(_("Assign to"), options, (ticket.assignee_id for ticket in tickets))


def team(visit: Visit, tickets: list[Ticket]) -> Dialog:
    options = [*Team.objects.values_list("id", "name"), ("", _("No team"))]
    return _picker(_("Give to a team"), options, (ticket.team_id for ticket in tickets))


def tag(visit: Visit, tickets: list[Ticket]) -> Dialog:
    return _picker(_("Add a tag"), [(each.name, each) for each in Tag.objects.all()], can_create=True)


def untag(visit: Visit, tickets: list[Ticket]) -> Dialog:
    theirs = Tag.objects.filter(taggings__ticket__in=tickets).distinct()
    return _picker(_("Remove a tag"), [(each.id, each) for each in theirs])


def snooze(visit: Visit, tickets: list[Ticket]) -> Dialog:
    return "snooze", {"title": _("Snooze until"), "is_any_snoozed": any(ticket.snoozed_until for ticket in tickets)}


def merge(visit: Visit, tickets: list[Ticket]) -> Dialog:
    """The ticket to keep is one of those chosen, another of their customers', or any that a search finds."""
    unclosed = Ticket.objects.exclude(status=Status.CLOSED).select_related("contact", "filed_from")
    others = unclosed.exclude(pk__in=[ticket.id for ticket in tickets])
    if search := visit.request.GET.get("q", "").strip():
        candidates = finding.page(others, search, size=_MOST_CANDIDATES).tickets
    elif len(tickets) > 1:
        candidates = [ticket for ticket in tickets if ticket.status != Status.CLOSED]
    else:
        contact = tickets[0].contact
        theirs = Q(contact__email=contact.email) if contact.email else Q(contact=contact)
        candidates = list(others.filter(theirs).order_by("-number")[:_MOST_CANDIDATES])
    judged = [
        (kept, all(merging.is_one_contacts(ticket, kept) for ticket in tickets if ticket != kept))
        for kept in candidates
    ]
    return "merge", {"title": _("Merge into"), "candidates": judged, "search": search}


def block(visit: Visit, tickets: list[Ticket]) -> Dialog:
    return "block", {"title": _("Block as spam"), "contacts": list(dict.fromkeys(each.contact for each in tickets))}


def reply(visit: Visit, tickets: list[Ticket]) -> Dialog:
    return "reply", {"title": _("Reply to each"), "macros": library.usable(visit.actor), "client_id": new_id()}
