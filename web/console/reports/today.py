"""The home page: what needs someone today."""

from typing import Any

from django.http import HttpResponse
from django.utils import timezone

from accounts import profiles
from accounts.actors import Can
from agents import budget, configuration, ledger
from agents.models.action import NEEDS_A_MEMBER, Action
from integrations.mail import health, set_aside
from tickets.reports import catalogue, periods
from tickets.reports.periods import Period
from tickets.reports.reading import Reading
from tickets.sla import queries as sla
from tickets.sla.models import Policy
from web.console.access import Visit, console_view
from web.console.reports import charts
from web.console.reports.choosing import Choice
from web.console.responses import page

_MOST_LISTED = 5


@console_view("GET")
def show(visit: Visit) -> HttpResponse:
    zone = profiles.zone_of(visit.member.user)
    choice = Choice(visit, Period(day := periods.today(zone), day, zone), {})
    reading = Reading(catalogue.TODAY, choice.period, {}, by=visit.actor)
    approvals = Action.objects.filter(NEEDS_A_MEMBER)
    context = {
        "day": day,
        "is_complete": reading.is_complete,
        "headlines": [(each, None) for each in charts.totals(catalogue.TODAY, reading, choice)],
        "approvals": approvals.select_related("ticket").order_by("created_at")[:_MOST_LISTED],
        "approval_count": approvals.count(),
        **_risk(),
    }
    return page(visit, "reports/today.html", context | (_upkeep(visit) if visit.actor.can(Can.CHANGE_SETTINGS) else {}))


def _risk() -> dict[str, Any]:
    """A ticket is listed once, for its nearest deadline."""
    nearest: dict[Any, Any] = {}
    for clock in sla.at_risk().select_related("ticket").order_by("due_at")[: 3 * _MOST_LISTED]:
        nearest.setdefault(clock.ticket_id, clock)
    return {
        "has_policies": Policy.objects.exists(),
        "clocks": list(nearest.values())[:_MOST_LISTED],
        "at_risk": sla.at_risk().values("ticket").distinct().count(),
        "now": timezone.now(),
    }


def _upkeep(visit: Visit) -> dict[str, Any]:
    days = ledger.by_day(ledger.month_named(""))
    return {
        "mailboxes": health.of_all(),
        "unreadable": set_aside.unreadable().count(),
        "spent_today": ledger.total([line for line in days if line.of["day"] == budget.today()]),
        "spent_this_month": ledger.total(days),
        "limits": budget.limits_of(visit.workspace, configuration.current()),
    }
