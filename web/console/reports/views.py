"""The reports, and the tickets behind their figures."""

from dataclasses import replace
from typing import Any

from django.http import HttpResponse

from accounts import text
from accounts.actors import require
from accounts.errors import Invalid
from tickets.events import Kind
from tickets.models import Event
from tickets.reports import catalogue, exporting, people
from tickets.reports.figures import Figure, Report
from tickets.reports.listing import Entry
from tickets.reports.reading import Reading
from tickets.sla.models import Policy
from web import downloads
from web.console import wording as events
from web.console.access import Visit, console_view
from web.console.reports import charts, choosing, wording
from web.console.reports.choosing import Choice
from web.console.responses import page

PAGE = 50


@console_view("GET")
def show(visit: Visit, key: str) -> HttpResponse:
    report = catalogue.REPORTS[key]
    require(visit.actor, report.right)
    tabs = [
        (each, visit.url(f"report_{each.key}")) for each in catalogue.REPORTS.values() if visit.actor.can(each.right)
    ]
    context: dict[str, Any] = {"here": "reports", "report": report, "tabs": tabs}
    try:
        choice = choosing.asked_for(visit)
    except Invalid as refusal:
        response = page(
            visit, "reports/report.html", context | choosing.form(visit, report, None) | {"refusal": refusal}
        )
        response.status_code = refusal.status
        return response
    reading = Reading(report.figures, choice.period, choice.filters, by=visit.actor)
    context |= {
        **choosing.form(visit, report, choice),
        "choice": choice,
        "is_complete": reading.is_complete,
        **_headlines(report, reading, choice),
        "charts": [charts.drawn(chart, reading, choice) for chart in report.charts],
        "lacks_policies": report is catalogue.SLA and not Policy.objects.exists(),
        "lacks_prices": report is catalogue.COST and reading.total(catalogue.FIGURES["unpriced"]),
    }
    if report is catalogue.MEMBERS:
        context["members"] = [(name, charts.totals(figures, reading, choice)) for name, figures in reading.by_member()]
    return page(visit, "reports/report.html", context)


def _headlines(report: Report, reading: Reading, choice: Choice) -> dict[str, Any]:
    """Each with its value in the period before."""
    now = charts.totals(report.headlines, reading, choice)
    if not (earlier := reading.earlier(report.headlines)):
        return {"headlines": [(each, None) for each in now]}
    before = charts.totals(report.headlines, earlier, replace(choice, period=earlier.period))
    when = wording.span(earlier.period.first, earlier.period.last)
    return {"headlines": list(zip(now, before, strict=True)), "earlier": when}


@console_view("GET")
def tickets(visit: Visit) -> HttpResponse:
    figure, choice = _figure(visit), choosing.asked_for(visit)
    reading = Reading([figure], choice.period, choice.filters, by=visit.actor, listing=True)
    typed, found = visit.request.GET.get("page", ""), reading.behind(figure)
    number = max(int(typed), 1) if typed.isdecimal() and len(typed) < 10 else 1
    entries = list(found.rows((number - 1) * PAGE, PAGE))
    reasons = _reasons(entries) if figure.facts.measure == "handed_off" else {}
    report = catalogue.report_of(figure)
    context = {
        "here": "reports",
        "report": report,
        "report_address": visit.url(f"report_{report.key}"),
        "choice": choice,
        "when": wording.span(choice.period.first, choice.period.last),
        "chips": choosing.chips(choice, figure),
        "is_complete": reading.is_complete,
        "total": charts.cell(figure, reading.total(figure), choice),
        "count": len(found),
        "rows": [
            (each, wording.value(each.amount, figure.unit), reasons.get((each.ticket.id, each.at), ""))
            for each in entries
        ],
        "previous": number - 1,
        "next": number + 1 if number * PAGE < len(found) else None,
    }
    return page(visit, "reports/tickets.html", context)


@console_view("GET")
def export(visit: Visit) -> HttpResponse:
    key = text.choice(visit.request.GET.get("report", catalogue.VOLUME.key), "report", catalogue.REPORTS)
    choice = choosing.asked_for(visit)
    return _file(
        key, choice, exporting.of_report(catalogue.REPORTS[key], choice.period, choice.filters, by=visit.actor)
    )


@console_view("GET")
def export_tickets(visit: Visit) -> HttpResponse:
    figure, choice = _figure(visit), choosing.asked_for(visit)
    return _file(figure.key, choice, exporting.of_tickets(figure, choice.period, choice.filters, by=visit.actor))


def _figure(visit: Visit) -> Figure:
    return people.figure(visit.request.GET.get("figure", "opened"))


def _reasons(entries: list[Entry]) -> dict[tuple[Any, Any], str]:
    """What the agent gave as its reason, by ticket and second."""
    handoffs = Event.objects.filter(ticket__in=[each.ticket for each in entries], kind=Kind.HANDLER)
    return {(event.ticket_id, event.created_at.replace(microsecond=0)): events.reason(event) for event in handoffs}


def _file(name: str, choice: Choice, content: bytes) -> HttpResponse:
    return downloads.spreadsheet(f"{name}-{choice.period.first}-{choice.period.last}", content)
