"""When a rule on time falls due on a ticket. A timer only says when to look: the answer is worked out again then."""

from datetime import datetime, timedelta
from functools import cached_property
from itertools import islice
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from accounts import tenancy
from tickets.hours import opening, schedules
from tickets.hours.calendars import Calendar
from tickets.models import Channel, Handler, Priority, Status, Ticket
from tickets.rules.clocks import CLOCKS
from tickets.rules.facts import FACTS
from tickets.rules.models import Rule, Timer

MOST_COUNTED = 10_000
# In one workspace and one sweep, so that catching up leaves the worker free for everything else.
_MOST_LOOKED_AT = 100
_PEOPLE = ("contact", "member", "api", "agent")
_COLUMNS = {"status": Status, "priority": Priority, "channel": Channel, "handler": Handler}


def due(rule: Rule, ticket: Ticket, ran_at_seq: int) -> datetime | None:
    """None if it is not coming. A rule runs once for each start of its clock, and only a person can allow another."""
    return _Reading(ticket).due(rule, ran_at_seq)


def reset(rules: list[Rule], ticket: Ticket) -> None:
    """After a change to the locked ticket."""
    timed = [rule for rule in rules if rule.minutes]
    timers = {timer.rule_id: timer for timer in Timer.objects.filter(ticket=ticket)} if timed else {}
    reading, moved = _Reading(ticket), []
    for rule in timed:
        timer = timers.get(rule.id) or Timer()
        if (look_at := reading.due(rule, timer.ran_at_seq)) != timer.look_at:
            moved.append(Timer(rule=rule, ticket=ticket, look_at=look_at))
    _store(moved)


def tickets_to_look_at() -> list[UUID]:
    """The latest first, so that a rule that is catching up makes nothing else late."""
    with tenancy.atomic():
        passed = Timer.objects.filter(look_at__lte=timezone.now()).order_by("-look_at")
        return list(dict.fromkeys(passed.values_list("ticket", flat=True)[:_MOST_LOOKED_AT]))


def put_off(ticket_id: UUID) -> None:
    """So that a ticket that keeps failing does not take a place in every sweep."""
    with tenancy.atomic():
        now = timezone.now()
        Timer.objects.filter(ticket=ticket_id, look_at__lte=now).update(look_at=now + timedelta(minutes=1))


@schedules.on_change
def hours_changed() -> None:
    """Longer hours bring a timer forward."""
    Rule.objects.filter(is_on=True, in_business_hours=True, minutes__isnull=False).update(needs_timers=True)


def set_for_earlier_tickets() -> None:
    """For rules that are new or changed. Later tickets get their timers from their own events."""
    with tenancy.atomic():
        for rule in Rule.objects.filter(needs_timers=True).select_for_update(no_key=True, skip_locked=True):
            tickets, length = _candidates(rule), _length(rule)
            if not rule.catches_up:
                # Open time passes more slowly. This allows for a desk that opens an hour a day, and for its holidays.
                earliest = rule.since - (length * 24 + timedelta(days=30) if rule.in_business_hours else length)
                tickets = tickets.filter(updated_at__gte=earliest, started_at__gte=earliest)
            starts, now = iter(tickets.values_list("pk", "started_at")), timezone.now()
            while batch := list(islice(starts, 2000)):
                _store([Timer(rule=rule, ticket_id=pk, look_at=max(now, at + length)) for pk, at in batch])
            Rule.objects.filter(pk=rule.id).update(needs_timers=False)


def left_alone(rule: Rule) -> int:
    """At most this many were past its time when it was saved, counting to `MOST_COUNTED`."""
    if not (rule.is_on and rule.minutes) or rule.catches_up:
        return 0
    passed = _candidates(rule).filter(started_at__lt=rule.since - _length(rule))
    return passed.exclude(pk__in=rule.timers.filter(ran_at_seq__gt=0).values("ticket"))[:MOST_COUNTED].count()


class _Reading:
    """A ticket's clocks, each read once however many rules go by it. It holds only while the ticket does not change."""

    def __init__(self, ticket: Ticket) -> None:
        self._ticket = ticket
        self._starts: dict[str, tuple[datetime, int] | None] = {}

    def due(self, rule: Rule, ran_at_seq: int) -> datetime | None:
        if rule.when not in self._starts:
            running = CLOCKS[rule.when].running().filter(pk=self._ticket.id)
            self._starts[rule.when] = running.values_list("started_at", "started_seq").first()
        if not (start := self._starts[rule.when]) or start[1] <= ran_at_seq:
            return None
        if ran_at_seq and self._last_by_a_person <= ran_at_seq:
            return None
        length = _length(rule)
        moment = self._calendar.after(start[0], length) if rule.in_business_hours else start[0] + length
        return moment if moment and (rule.catches_up or moment >= rule.since) else None

    @cached_property
    def _last_by_a_person(self) -> int:
        return self._ticket.events.filter(actor__in=_PEOPLE).values_list("seq", flat=True).last() or 0

    @cached_property
    def _calendar(self) -> Calendar:
        return opening.calendar_for(self._ticket.team_id)


def _candidates(rule: Rule) -> QuerySet[Any]:
    """Narrowed by the conditions that are plain columns."""
    tickets = CLOCKS[rule.when].running()
    for condition in rule.all_of:
        if (name := condition["fact"]) in _COLUMNS:
            allowed = [value for value in _COLUMNS[name].values if FACTS[name].accepts(value, condition)]
            tickets = tickets.filter(**{f"{name}__in": allowed})
    return tickets


def _length(rule: Rule) -> timedelta:
    return timedelta(minutes=rule.minutes or 0)


def _store(timers: list[Timer]) -> None:
    unique = ["ticket", "rule", "workspace"]
    Timer.objects.bulk_create(timers, update_conflicts=True, unique_fields=unique, update_fields=["look_at"])
