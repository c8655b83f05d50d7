"""What a list shows of each ticket that a search found."""

from dataclasses import dataclass
from uuid import UUID

from django.db import connection

from accounts import planning
from tickets.models import Ticket
from tickets.search import marking, shelves
from tickets.search.indexing import STRETCH
from tickets.search.marking import Pieces
from tickets.search.models import TicketEntry
from tickets.search.terms import Word

# Of two that bring as many of the words, the later: an entry leaves out those that came before it.
_BEST_STRETCHES = f"""
    SELECT found.id, substr(text, start + 1, {STRETCH}), private FROM unnest(%s::uuid[]) AS found (id), LATERAL (
        SELECT seq, start FROM search_ticketentry, LATERAL (
            SELECT count(*) AS held FROM unnest(%s::text[]) AS needle WHERE strpos(terms, needle) > 0
        ) AS counted
        WHERE ticket_id = found.id AND part = {TicketEntry.Part.MESSAGE} AND held > 0
        ORDER BY held DESC, seq DESC, start DESC LIMIT 1
    ) AS best, LATERAL (
        SELECT text, private FROM tickets_message WHERE ticket_id = found.id AND seq = best.seq LIMIT 1
    ) AS message"""


@dataclass(frozen=True)
class Found:
    name: Pieces
    subject: Pieces
    # The contact's address, phone or account, if that matches and is not their name.
    detail: Pieces
    snippet: Pieces
    is_note: bool


def describe(tickets: list[Ticket], words: list[Word]) -> None:
    """Give each ticket a `found`, in one query."""
    stretches = _best_stretches(tickets, words) if tickets and words else {}
    for ticket in tickets:
        contact, (stretch, is_note) = ticket.contact, stretches.get(ticket.id, ("", False))
        details = [
            marking.marked(contact.email if contact.name else "", words),
            marking.marked_phone(contact.phone, words),
            marking.marked(contact.external_id, words),
        ]
        vars(ticket)["found"] = Found(
            name=marking.marked(str(contact), words),
            subject=marking.marked(ticket.subject, words),
            detail=next(filter(marking.has_match, details), ()),
            # A chat's subject is its first message.
            snippet=() if stretch.strip() == ticket.subject else marking.snippet(stretch, words),
            is_note=is_note,
        )


def _best_stretches(tickets: list[Ticket], words: list[Word]) -> dict[UUID, tuple[str, bool]]:
    needles = [needle for word in words for needle in shelves.needles(word)]
    with planning.kept(), connection.cursor() as cursor:
        cursor.execute(_BEST_STRETCHES, [[ticket.id for ticket in tickets], needles])
        return {ticket_id: (text, is_note) for ticket_id, text, is_note in cursor.fetchall()}
