"""Reading what a row of the ticket list shows, and no more."""

from uuid import UUID

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Case, CharField, F, IntegerField, OuterRef, Q, QuerySet, Value, When
from django.db.models.functions import Coalesce, JSONObject, NullIf

from tickets import unread
from tickets.models import Author, Tag, Ticket
from web.console.sla import deadlines

OF_TICKET = [
    *("number", "subject", "status", "priority", "handler", "head", "preview", "last_author", "last_message_at"),
    *("woke_at", "snoozed_until", "merged_at"),
]
_OF_CONTACT = [f"contact__{name}" for name in ("name", "email", "phone", "external_id", "verified", "blocked_at")]
_NOTHING_SINCE_TRIAGE = Q(last_message_at__lte=F("triage__triaged_at")) & ~Q(last_author=Author.MEMBER)


def as_seen_by(member_id: UUID, tickets: QuerySet[Ticket]) -> QuerySet[Ticket]:
    tags = Tag.objects.filter(taggings__ticket=OuterRef("pk")).values_list(JSONObject(name="name", colour="colour"))
    rows: QuerySet[Ticket] = tickets.select_related("contact").only(*OF_TICKET, *_OF_CONTACT)
    return rows.annotate(
        is_unread=~unread.is_read_by(member_id),
        tags=ArraySubquery(tags),
        deadline=deadlines.for_rows(),
        holder=Coalesce(NullIf("assignee__user__name", Value("")), "assignee__user__email", output_field=CharField()),
        summary=Case(When(_NOTHING_SINCE_TRIAGE, then="triage__summary")),
        urgency=Coalesce("triage__urgency", 0, output_field=IntegerField()),
    )
