from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from accounts import actors, background
from tests.support.racing import at_once
from tests.support.rules import add_rule, do, done, where
from tests.support.sla import set_hours
from tickets import listeners, services
from tickets.hours.calendars import DAYS, WHOLE_WEEK
from tickets.hours.models import Schedule
from tickets.models import Event, Ticket
from tickets.rules import doors, library, tasks, timers
from tickets.rules.models import Pending, Rule, Timer


@pytest.fixture(autouse=True)
def no_worker(monkeypatch):
    monkeypatch.setattr(background, "enqueue", lambda *arguments, **options: None)


@pytest.fixture
def after(desk):
    """Let minutes pass, by moving everything into the past, and do the worker's rounds."""

    def let_pass(minutes):
        for pending in desk.rows(Pending):
            tasks.follow_events(str(desk.workspace.id), str(pending.ticket_id))
        with desk.inside():
            for model, field in {Event: "created_at", Ticket: "updated_at", Rule: "since", Timer: "look_at"}.items():
                model.objects.update(**{field: F(field) - timedelta(minutes=minutes)})
        if (desk.workspace.id,) in doors.workspaces_with_due_timers():
            tasks.follow_timers(str(desk.workspace.id))

    return let_pass


def write(desk, ticket):
    desk.as_teammate(services.post_from_contact, ticket.id, "Hello?")


def test_the_wait_runs_from_the_first_unanswered_message_and_once_for_each_wait(desk, after):
    add_rule(desk, "unanswered", do("note", "Late"), minutes=60)
    ticket = desk.open_ticket()
    after(40)
    write(desk, ticket)
    after(19)
    assert done(desk, ticket) == []
    after(2)
    assert len(done(desk, ticket)) == 1

    write(desk, ticket)
    after(500)
    desk.as_teammate(services.reply, ticket.id, "Sorry.")
    after(500)
    assert len(done(desk, ticket)) == 1

    write(desk, ticket)
    after(61)
    assert len(done(desk, ticket)) == 2


def test_each_clock_runs_only_while_its_state_lasts(desk, after):
    for clock in ("unanswered", "customer_silent", "unassigned", "in_status", "unresolved"):
        add_rule(desk, clock, do("note", "Late"), minutes=10, name=clock)
    fresh, answered, resolved, snoozed = (desk.open_ticket() for _ in range(4))
    desk.as_teammate(services.reply, answered.id, "Try again.")
    desk.as_teammate(services.set_status, resolved.id, "resolved")
    desk.as_teammate(services.snooze, snoozed.id, datetime.now(UTC) + timedelta(days=1))

    after(11)

    assert [[name for name, _ in done(desk, each)] for each in (fresh, answered, resolved, snoozed)] == [
        ["unanswered", "unassigned", "in_status", "unresolved"],
        ["customer_silent", "in_status", "unresolved"],
        ["in_status"],
        [],
    ]


def test_it_runs_when_its_conditions_come_true_later_and_once_however_many_workers_look(desk, after):
    add_rule(desk, "unresolved", do("note", "Late"), minutes=10, all_of=[where("priority", "is", "urgent")])
    ticket = desk.open_ticket()
    after(60)
    assert done(desk, ticket) == []

    desk.as_teammate(services.set_priority, ticket.id, "urgent")
    tasks.follow_events(str(desk.workspace.id), str(ticket.id))
    at_once(tasks.follow_timers, [str(desk.workspace.id)] * 3)

    assert len(done(desk, ticket)) == 1


def test_rules_on_time_cannot_keep_each_other_going(desk, after):
    for one, other in (("open", "waiting"), ("waiting", "open")):
        add_rule(desk, "in_status", do("status", other), minutes=10, all_of=[where("status", "is", one)])
    ticket = desk.open_ticket()

    for _ in range(4):
        after(11)

    assert len(done(desk, ticket)) == 2


def test_a_new_rule_leaves_overdue_tickets_alone_until_it_is_told_to_catch_up(desk, after):
    with listeners.importing():
        imported = desk.open_ticket()
    old, other = desk.open_ticket(), desk.open_ticket(priority="low")
    after(1000)
    recent = desk.open_ticket()
    after(30)
    rule = add_rule(desk, "unanswered", do("note", "Late"), minutes=60, all_of=[where("priority", "is", "normal")])
    desk.as_teammate(services.add_tag, old.id, "touched")
    after(0)
    after(31)
    assert [len(done(desk, each)) for each in (imported, old, other, recent)] == [0, 0, 0, 1]

    with desk.inside():
        assert timers.left_alone(library.get(rule.id)) == 1
        library.catch_up(rule.id, by=actors.SYSTEM)
    after(0)
    assert [len(done(desk, each)) for each in (imported, old, other, recent)] == [0, 1, 0, 1]

    with desk.inside():
        library.save(rule.id, {"all_of": []}, by=actors.SYSTEM)
    after(0)
    assert done(desk, other) == []


def test_business_time_skips_the_weekend(desk):
    rule = add_rule(desk, "unanswered", do("note", "Late"), minutes=120, in_business_hours=True)
    ticket = desk.open_ticket()
    with desk.inside():
        shifts = [{"day": day, "start": "09:00", "end": "17:00"} for day in ("monday", "friday")]
        Schedule.objects.create(name="Office", time_zone="UTC", shifts=shifts)
        Event.objects.update(created_at=datetime(2100, 1, 1, 16, tzinfo=UTC))

        assert timers.due(rule, ticket, 0) == datetime(2100, 1, 4, 10, tzinfo=UTC)


@pytest.mark.parametrize("when", ["unanswered", "unassigned"])
def test_time_before_a_resolution_does_not_count_once_the_customer_is_back(desk, after, when):
    add_rule(desk, when, do("note", "Late"), minutes=60)
    ticket = desk.open_ticket()
    desk.as_teammate(services.set_status, ticket.id, "resolved")
    after(500)
    write(desk, ticket)
    after(59)
    assert done(desk, ticket) == []
    after(2)
    assert len(done(desk, ticket)) == 1


def test_longer_hours_bring_a_timer_forward(desk, after):
    closed_now = DAYS[(datetime.now(UTC).weekday() + 3) % 7]
    hours = set_hours(desk, shifts=[{"day": closed_now, "start": "09:00", "end": "17:00"}])
    add_rule(desk, "unanswered", do("note", "Late"), minutes=60, in_business_hours=True)
    after(0)
    ticket = desk.open_ticket()
    after(61)
    assert done(desk, ticket) == []

    set_hours(desk, hours, shifts=WHOLE_WEEK)
    after(0)
    assert len(done(desk, ticket)) == 1


def test_a_change_moves_every_rules_timer_in_the_same_few_queries(desk):
    def queries():
        ticket, rules = desk.open_ticket(), desk.rows(Rule)
        with desk.inside(), CaptureQueriesContext(connection) as captured:
            timers.reset(rules, ticket)
        assert len({timer.look_at for timer in desk.rows(Timer, ticket=ticket.id)}) == len(rules)
        return len(captured)

    add_rule(desk, "unanswered", do("note", "Late"), minutes=60, in_business_hours=True)
    for_one = queries()
    for minutes in (70, 80, 90):
        add_rule(desk, "unanswered", do("note", "Later"), minutes=minutes, in_business_hours=True)

    assert queries() == for_one
