"""Starting triage."""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from accounts import actors, tenancy
from accounts.actors import Actor, Can, require
from accounts.compiled import compiled
from accounts.errors import Invalid, NotFound
from agents.jobs import services as jobs
from agents.jobs.models import OPEN, Item, Job
from agents.llm import choices
from tickets import events
from tickets.events import Kind
from tickets.models import Author, Event, Handler, Ticket
from tickets.triage import preferences
from tickets.triage.models import Triage

KIND = "triage"
# Or a model that cannot triage would be paid to fail again at each of the customer's messages.
MOST_FAILURES = 3


def start(ticket_ids: Iterable[UUID], *, by: Actor) -> Job:
    """Triage these tickets, again if they have been."""
    require(by, Can.WORK_TICKETS)
    ids = list(dict.fromkeys(ticket_ids))
    if not 1 <= len(ids) <= jobs.MOST_ITEMS:
        raise Invalid(_("Choose from 1 to %(most)s tickets.") % {"most": f"{jobs.MOST_ITEMS:,}"}, field="tickets")
    with tenancy.atomic():
        if missing := set(ids) - set(Ticket.objects.filter(pk__in=ids).values_list("pk", flat=True)):
            raise NotFound(_("There is no ticket %(id)s.") % {"id": min(missing)}, field="tickets")
        choices.require_model()
        return jobs.start(KIND, [Item(ticket_id=each) for each in ids], by=by)


def not_in_a_batch(tickets: QuerySet[Ticket]) -> QuerySet[Ticket]:
    waiting = Item.objects.filter(ticket=OuterRef("pk"), state__in=OPEN, job__kind=KIND, job__automatic=False)
    return tickets.exclude(Exists(waiting))


def open_items(ticket: Ticket) -> QuerySet[Item]:
    return Item.objects.filter(ticket=ticket, state__in=OPEN, job__kind=KIND)


@events.on(Kind.MESSAGE, Kind.HANDLER)
def _triage_on_reaching_the_team(ticket: Ticket, event: Event) -> None:
    """A customer may ask for a person before they say why, and then their first words set it off."""
    is_the_teams_own = event.message and event.message.author not in (Author.CONTACT, Author.AGENT)
    if ticket.handler != Handler.TEAM or not ticket.last_author or is_the_teams_own or "imported" in event.data:
        return
    if _was_triaged(ticket.id):
        return
    if preferences.current().automatic and choices.has_model() and _is_worth_a_try(ticket):
        jobs.start(KIND, [Item(ticket=ticket)], automatic=True, by=actors.SYSTEM)


def _is_worth_a_try(ticket: Ticket) -> bool:
    states = list(Item.objects.filter(ticket=ticket, job__kind=KIND).values_list("state", flat=True))
    return set(states).isdisjoint(OPEN) and states.count(Item.State.FAILED) < MOST_FAILURES


@compiled
def _was_triaged(ticket_id: UUID) -> QuerySet[Triage, UUID]:
    return Triage.objects.filter(ticket=ticket_id).exclude(triaged_at=None).values_list("pk", flat=True)
