"""Round robin: a team's waiting tickets go to its available members in turn.

Nothing is queued. What waits is read from the tickets each time, so a lost task loses nothing.
"""

from collections import Counter
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.db.models import Count, Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import actors, background, members, tenancy
from accounts.actors import Actor, Can, require
from accounts.audit import trail
from accounts.errors import Invalid
from accounts.models import Member
from accounts.phrases import phrase
from tickets import events, listeners, services
from tickets.events import Kind
from tickets.locking import holding
from tickets.models import AWAKE, PRIORITY_RANK, Event, Handler, Status, Team, Ticket
from tickets.organising import teams
from tickets.rules.models import Absence, Rotation

MOST_OPEN = 1000
# Of a backlog, how many unanswered tickets a member is given in half an hour while a colleague is away.
HELPING = 5

_LISTENER = "rotation"
# After these a ticket may be waiting, or a member may have room.
_KINDS = (Kind.OPENED, Kind.TEAM, Kind.HANDLER, Kind.ASSIGNED, Kind.STATUS, Kind.SNOOZE)
_MOST_IN_ONE_TASK = 100


def configure(team_id: UUID, *, is_on: bool, most_open: object = None, by: Actor) -> Team:
    require(by, Can.CHANGE_SETTINGS)
    with tenancy.atomic():
        team = teams.get(team_id)
        if most_open is not None and not (type(most_open) is int and 1 <= most_open <= MOST_OPEN):
            refusal = _("Write a whole number from 1 to %(most)s, or leave it empty.") % {"most": MOST_OPEN}
            raise Invalid(refusal, field="most_open")
        tenancy.one_at_a_time(_LISTENER)
        before = settings_of(team)
        if is_on:
            Rotation.objects.update_or_create(team=team, defaults={"most_open": most_open})
            _hand_out_soon()
        else:
            team.rotations.all().delete()
        listeners.listen(_LISTENER, _KINDS if Rotation.objects.exists() else ())
        summary = phrase("Changed a team’s round robin")
        trail.record("round_robin.changed", summary, by=by, subject=team.name, before=before, after=settings_of(team))
    return team


def settings_of(team: Team) -> dict[str, bool | int | None]:
    rotation = next(iter(team.rotations.all()), None)
    return {"is_on": bool(rotation), "most_open": rotation.most_open if rotation else None}


def is_available(member_id: UUID) -> bool:
    return not Absence.objects.filter(member=member_id).exists()


def set_available(member_id: UUID, available: bool, *, by: Actor) -> None:
    """A member's own, or anyone's for an admin. They keep the tickets that they have."""
    require(by, Can.WORK_TICKETS if by.member_id == member_id else Can.CHANGE_SETTINGS)
    with tenancy.atomic():
        member = members.get(member_id)
        # So that once this has returned, no ticket is still on its way to them.
        tenancy.one_at_a_time(_LISTENER)
        before = {"available": is_available(member_id)}
        if available:
            member.absences.all().delete()
            _hand_out_soon()
        else:
            Absence.objects.get_or_create(member=member)
        if by.member_id != member_id:
            summary, after = phrase("Changed a member’s availability"), {"available": available}
            trail.record("availability.changed", summary, by=by, subject=str(member), before=before, after=after)


def waiting_for(team_id: UUID) -> QuerySet[Ticket]:
    return _waiting().filter(team=team_id)


def backlogs() -> Counter[UUID]:
    """How many wait for each team."""
    return Counter(dict(_waiting().filter(team__isnull=False).values_list("team").annotate(Count("pk"))))


def _waiting() -> QuerySet[Ticket]:
    """An imported ticket waits only once something has happened on it here."""
    is_live = Exists(Event.objects.filter(ticket=OuterRef("pk"), is_imported=False).exclude(kind=Kind.TRIAGED))
    return Ticket.objects.filter(AWAKE, is_live, assignee=None, handler=Handler.TEAM)


def workloads(member_ids: list[UUID]) -> dict[UUID, int]:
    """A ticket that waits on its customer is no work."""
    theirs = Ticket.objects.filter(AWAKE, assignee__in=member_ids).exclude(status=Status.WAITING)
    return dict.fromkeys(member_ids, 0) | dict(theirs.values_list("assignee").annotate(Count("pk")))


@events.on(*_KINDS)
def notice(ticket: Ticket, event: Event) -> None:
    may_matter = ticket.team_id or ticket.assignee_id or event.kind == Kind.ASSIGNED
    if _LISTENER in event.listeners and may_matter and event.actor != "rotation":
        _hand_out_soon()


def hand_out() -> None:
    """The teams take turns too, since they may share members. Each ticket is a transaction of its own."""
    with tenancy.atomic():
        busy = list(Rotation.objects.order_by("pk").values_list("pk", flat=True))
    for _round in range(_MOST_IN_ONE_TASK):
        if not (busy := [rotation_id for rotation_id in busy if _hand_out_one(rotation_id)]):
            return
    with tenancy.atomic():
        _hand_out_soon()


def _hand_out_one(rotation_id: UUID) -> bool:
    with tenancy.atomic():
        tenancy.one_at_a_time(_LISTENER)
        rotation = Rotation.objects.select_related("team").filter(pk=rotation_id).first()
        if not rotation or not (line := _in_line(rotation)):
            return False
        # A ticket that someone is changing is left for the next task or sweep, so no ticket's lock is waited for.
        waiting = waiting_for(rotation.team_id).select_for_update(no_key=True, skip_locked=True)
        if not (ticket := waiting.order_by(PRIORITY_RANK, "number").first()):
            return False
        has_waited = ticket.updated_at < timezone.now() - timedelta(minutes=1)
        if has_waited and not rotation.most_open and not (line := _ready_for_more(rotation, line)):
            return False
        put_back_by = ticket.events.filter(kind=Kind.ASSIGNED).values_list("actor_member", flat=True).last()
        member = next((each for each in line if each.id != put_back_by), line[0])
        # They may have become a viewer just now.
        with suppress(Invalid), holding(ticket):
            services.assign(ticket.id, to=member, by=actors.of_rotation(rotation.team.name))
        served = [*(each for each in rotation.served if each != str(member.id)), str(member.id)]
        Rotation.objects.filter(pk=rotation_id).update(served=served)
    return True


def _in_line(rotation: Rotation) -> list[Member]:
    """Whoever has gone longest without a ticket is first. So someone who was away gets one, and no pile."""
    here = set(rotation.team.places.filter(member__absences=None).values_list("member", flat=True))
    line = [member for member in members.assignable() if member.id in here]
    if most := rotation.most_open:
        loads = workloads([member.id for member in line])
        line = [member for member in line if loads[member.id] < most]
    places = {member_id: place for place, member_id in enumerate(rotation.served)}
    return sorted(line, key=lambda member: places.get(str(member.id), -1))


def _ready_for_more(rotation: Rotation, line: list[Member]) -> list[Member]:
    """Or whoever starts first in the morning would get the whole night's tickets."""
    away = set(rotation.team.places.filter(member__absences__isnull=False).values_list("member", flat=True))
    if away.isdisjoint(member.id for member in members.assignable()):
        return line
    lately = timezone.now() - timedelta(minutes=30)
    given = Event.objects.filter(ticket=OuterRef("pk"), actor="rotation", created_at__gt=lately)
    unanswered = Ticket.objects.filter(AWAKE, Exists(given), assignee__in=line, status=Status.OPEN)
    counts = dict(unanswered.values_list("assignee").annotate(Count("pk")))
    return [member for member in line if counts.get(member.id, 0) < HELPING]


def _hand_out_soon() -> None:
    background.enqueue("tickets.rules.tasks.hand_out", expires=60)
