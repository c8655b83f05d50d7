"""Writing the rows of the ticket list.

Any change makes every open inbox ask for its list again, and nearly all the rows are then as they were. So the latest
are kept, by all that they show. A row's template sees nothing else, so a kept row cannot be stale or someone else's.
"""

from functools import lru_cache
from html import escape
from operator import attrgetter
from typing import Any

from django import template
from django.template import Context, engines
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from web.console import rows
from web.console.listing import Listing
from web.console.sla import deadlines
from web.templatetags.console import readers_zone

register = template.Library()

_TAGS = 2
# Stands for the list's query, so that all views share a row. No stored text can hold it.
_QUERY = "\0"
_PLAIN = (*rows.OF_TICKET, "is_unread", "holder", "summary", "urgency")
_plain_values = attrgetter(*_PLAIN)


@register.simple_tag(takes_context=True)
def ticket_rows(context: Context, listing: Listing) -> SafeString:
    common = {
        "language": get_language(),
        "readers_zone": readers_zone(context),
        "root": reverse("console:inbox", args=[context["workspace"].slug]),
        "may_pick": context["can"]["work_tickets"],
    }
    written = "".join(_row(**common, **_shown(ticket)) for ticket in listing.tickets)
    return SafeString(written.replace(_QUERY, escape(listing.query)))


def _shown(ticket: Any) -> dict[str, Any]:
    contact = ticket.contact
    return dict(
        zip(_PLAIN, _plain_values(ticket), strict=True),
        name=str(contact),
        is_unverified=bool(contact.email) and not contact.verified,
        is_blocked=bool(contact.blocked_at),
        tags=tuple((tag["name"], tag["colour"]) for tag in ticket.tags[:_TAGS]),
        more_tags=len(ticket.tags[_TAGS:]),
        deadline=ticket.deadline and deadlines.of_row(ticket.deadline),
        found=getattr(ticket, "found", None),
    )


@lru_cache(maxsize=2048)
def _row(**shown: Any) -> str:
    row = engines["django"].engine.get_template("console/row.html")  # type: ignore[attr-defined]
    return str(row.render(Context(shown | {"query": _QUERY})))
