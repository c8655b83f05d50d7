"""Figures for each member, and in business hours."""

import random
from datetime import UTC, date, datetime, timedelta

import numpy as np
import pytest

from accounts import actors, members
from tests.support.rules import add_team
from tests.support.sla import set_hours
from tests.tickets.sla.conftest import time  # noqa: F401
from tickets import services
from tickets.hours import calendars
from tickets.reports import catalogue, open_time, people
from tickets.reports.periods import Period
from tickets.reports.reading import Reading
from tickets.satisfaction import answers

JANUARY = Period(date(2026, 1, 1), date(2026, 1, 31), UTC)
HOUR = 3600


def read(report, **filters):
    return Reading(report.figures, JANUARY, filters, by=actors.SYSTEM, listing=True)


def test_work_stays_with_who_did_it_after_a_reassignment_and_after_they_leave(desk, time):  # noqa: F811
    owner, teammate = actors.of_member(desk.owner), actors.of_member(desk.teammate)
    passed_on, kept = desk.open_ticket(), desk.open_ticket()
    with desk.inside():
        time.passes(hours=1)
        for ticket in (passed_on, kept):
            services.reply(ticket.id, "Looking.", by=teammate)
        services.assign(passed_on.id, to=desk.owner, by=teammate)
        time.passes(hours=1)
        services.reply(passed_on.id, "Mended.", by=owner)
        for ticket in (passed_on, kept):
            services.set_status(ticket.id, "resolved", by=owner)
        answers.answer(kept.surveys.get().id, 4, by=actors.of_contact(kept.contact_id))
        members.remove(desk.teammate.id, by=owner)

        found = read(catalogue.MEMBERS)
        assert {name: list(map(found.total, figures)) for name, figures in found.by_member()} == {
            str(desk.owner): [1, None, 1, 2 * HOUR, None],
            f"{desk.teammate} (former member)": [2, HOUR, 1, 2 * HOUR, 4],
        }
        theirs = people.figure(f"member_resolved.{desk.teammate.id}")
        assert [each.ticket for each in found.behind(theirs).rows(0, 9)] == [kept]
        assert read(catalogue.VOLUME, assignee=str(desk.teammate.id)).total(catalogue.FIGURES["resolved"]) == 1


def test_business_hours_follow_each_tickets_team_and_leave_out_a_rules_wait(desk, time):  # noqa: F811
    team = add_team(desk)
    set_hours(desk)
    set_hours(desk, name="Late", teams=[team.id], shifts=[{"day": "monday", "start": "15:00", "end": "23:00"}])
    time.passes(hours=7)
    usual, late = desk.open_ticket(), desk.open_ticket()
    with desk.inside():
        services.set_team(late.id, to=team, by=actors.SYSTEM)
        time.passes(hours=18)
        for ticket in (usual, late):
            services.reply(ticket.id, "Good morning.", by=actors.of_member(desk.owner))
        time.passes(days=4, hours=9)
        for ticket in (usual, late):
            services.set_status(ticket.id, "resolved", by=actors.of_rule("Silence"))

        for key in ("first_reply_team_median", "resolution_team_median", "member_resolution_median"):
            figure = catalogue.FIGURES[key]
            found = read(catalogue.report_of(figure), hours="business")
            assert [(each.ticket, each.amount / HOUR) for each in found.behind(figure).rows(0, 9)] == [
                (late, 7),
                (usual, 2),
            ]
            assert read(catalogue.report_of(figure)).total(figure) == 18 * HOUR


def test_open_time_in_bulk_is_the_calendars_own_across_a_change_of_clocks(desk):
    shifts = [{"day": day, "start": "22:00", "end": "06:00"} for day in ("friday", "saturday")]
    calendar, chance = calendars.of(set_hours(desk, time_zone="Europe/Madrid", shifts=shifts)), random.Random(1)
    starts = [datetime(2025, 10, 20, tzinfo=UTC) + timedelta(minutes=chance.randrange(9999)) for _ in range(100)]
    waits = [(start, start + timedelta(minutes=chance.randrange(9999))) for start in starts]

    found = open_time._open_between(calendar, *np.array([[at.timestamp() for at in wait] for wait in waits]).T)

    assert found.tolist() == pytest.approx([calendar.between(*wait).total_seconds() for wait in waits])


@pytest.mark.parametrize(
    ("period", "before"),
    [
        ("2026-03-01 2026-03-31", "2026-02-01 2026-02-28"),
        ("2026-01-01 2026-03-31", "2025-10-01 2025-12-31"),
        ("2026-03-01 2026-03-07", "2026-02-22 2026-02-28"),
        ("1971-01-01 1971-01-02", None),
    ],
)
def test_the_period_before(period, before):
    found = Period(*map(date.fromisoformat, period.split()), UTC).previous

    assert (found and f"{found.first} {found.last}") == before
