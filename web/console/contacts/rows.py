"""Contacts as the rows of a list."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Max

from accounts.models import Contact
from tickets.models import Ticket
from tickets.search import marking, terms
from tickets.search.marking import Pieces
from web.console import wording


@dataclass
class Row:
    contact: Contact
    name: Pieces
    details: list[Pieces]
    tickets: int = 0
    last_message_at: datetime | None = None


def of(found: list[Contact], query: str = "") -> list[Row]:
    """In two queries. A contact's tickets include those of the contacts merged into it."""
    words, rows = terms.of_query(query), {}
    for contact in found:
        name, account = wording.contact_name(contact), marking.marked(contact.external_id, words)
        details = [
            marking.marked("" if contact.email == name else contact.email, words),
            marking.marked_phone(contact.phone, words),
            account if marking.has_match(account) else (),
        ]
        rows[contact.id] = Row(contact, marking.marked(name, words), [each for each in details if each])
    kept = dict(Contact.objects.filter(merged_into__in=list(rows)).values_list("pk", "merged_into"))
    totals = Ticket.objects.filter(contact__in=[*rows, *kept]).values_list("contact")
    for contact_id, count, latest in totals.annotate(Count("pk"), Max("last_message_at")):
        for row in (rows[each] for each in (contact_id, kept.get(contact_id)) if each in rows):
            row.tickets += count
            row.last_message_at = max(latest, row.last_message_at or latest)
    return list(rows.values())
