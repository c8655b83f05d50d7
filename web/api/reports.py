from datetime import date
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from django.urls import path
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import text
from accounts.errors import Invalid
from tickets.models import Channel, Priority
from tickets.reports import catalogue, people, periods, reading
from tickets.reports.figures import Unit
from tickets.reports.listing import Place
from tickets.reports.periods import Period
from tickets.reports.reading import Reading
from web.api import pages, query
from web.api.endpoint import Endpoint
from web.api.shapes import Choice, Id, Shape

_COMPLETE = "False while a large change, such as an import, is still being counted."
_SCOPE = [
    OpenApiParameter("from", date, description="The first day. By default, 29 days before the last."),
    OpenApiParameter("to", date, description="The last day. By default, today."),
    OpenApiParameter("zone", description="Whose days they are, such as America/Lima. By default, UTC."),
    OpenApiParameter("channel", enum=Channel.values),
    OpenApiParameter("priority", enum=Priority.values),
    *(OpenApiParameter(name, UUID) for name in ("team", "assignee", "tag")),
    OpenApiParameter("hours", enum=["business"], description="Count people’s times in business hours only."),
]


class ReportStepSerializer(Shape):
    first_day = serializers.DateField()
    last_day = serializers.DateField()


class ReportFigureSerializer(Shape):
    key = serializers.CharField()
    name = serializers.CharField()
    unit = Choice([unit.value for unit in Unit])
    total = serializers.FloatField(allow_null=True, help_text="Null if there was nothing to measure.")
    values = serializers.ListField(child=serializers.FloatField(allow_null=True), help_text="One for each step.")


class ReportSerializer(Shape):
    report = serializers.CharField()
    zone = serializers.CharField()
    complete = serializers.BooleanField(help_text=_COMPLETE)
    steps = ReportStepSerializer(many=True)
    figures = ReportFigureSerializer(many=True)


class ReportEntrySerializer(Shape):
    ticket = Id(source="ticket.id")
    number = serializers.IntegerField(source="ticket.number")
    subject = serializers.CharField(source="ticket.subject")
    at = serializers.DateTimeField()
    value = serializers.FloatField(source="amount", allow_null=True, help_text="Seconds, a score or US dollars.")


class ReportEntriesSerializer(Shape):
    count = serializers.IntegerField()
    complete = serializers.BooleanField(help_text=_COMPLETE)
    results = ReportEntrySerializer(many=True)
    next = serializers.URLField(allow_null=True)


class Reports(Endpoint):
    serializer_class = ReportSerializer

    @query.takes(
        OpenApiParameter("report", enum=list(catalogue.REPORTS), required=True),
        OpenApiParameter("by", enum=periods.STEPS, description="By default it depends on the period's length."),
        *_SCOPE,
    )
    def get(self, request: Request) -> Response:
        """Read a report's figures, for the whole period and for each day, week or month of it."""
        asked = request.query_params
        report = catalogue.REPORTS[text.choice(asked.get("report"), "report", catalogue.REPORTS)]
        period = _period(request)
        found = Reading(report.figures, period, reading.checked_filters(asked), by=self.by)
        shares = [each for _name, theirs in found.by_member() for each in theirs] if report is catalogue.MEMBERS else []
        figures: list[dict[str, Any]] = [
            {
                "key": each.key,
                "name": each.label,
                "unit": each.unit,
                "total": found.total(each),
                "values": found.steps(each),
            }
            for each in [*report.figures, *shares]
        ]
        steps = [{"first_day": first, "last_day": last} for first, last in period.spans]
        about = {"report": report.key, "zone": str(period.zone), "complete": found.is_complete}
        return self.one(about | {"steps": steps, "figures": figures})


class ReportTickets(Endpoint):
    serializer_class = ReportEntriesSerializer

    @query.takes(
        OpenApiParameter("figure", description="A figure’s `key`, as its report gives it.", required=True),
        *_SCOPE,
        OpenApiParameter("cursor", description="As `next` gives it."),
        OpenApiParameter("limit", int, description="Rows in a page, up to 200."),
    )
    def get(self, request: Request) -> Response:
        """List the tickets behind a figure: the longest or dearest first, or else the latest."""
        asked, limit = request.query_params, pages.limit_of(request)
        figure = people.figure(asked.get("figure", ""))
        after = _place(cursor) if (cursor := asked.get("cursor")) else None
        found = Reading([figure], _period(request), reading.checked_filters(asked), by=self.by, listing=True)
        listing = found.behind(figure)
        results, place = listing.page(after, limit)
        following = pages.link(request, pages.cursor_of(place)) if place else None
        return self.one({"count": len(listing), "complete": found.is_complete, "results": results, "next": following})


def _place(cursor: str) -> Place:
    with pages.reading(cursor) as values:
        rank, second, number, alike = map(float, values)
        if not alike >= 0:
            raise ValueError(alike)
        return Place(rank, second, number, alike)


def _period(request: Request) -> Period:
    asked = request.query_params
    try:
        zone = ZoneInfo(asked.get("zone") or "UTC")
    except (KeyError, ValueError, OSError):
        raise Invalid("The zone must be a name such as America/Lima.", field="zone") from None
    return periods.checked(asked.get("from", ""), asked.get("to", ""), asked.get("by", ""), zone)


urlpatterns = [
    path("reports/", Reports.as_view(), name="reports"),
    path("reports/tickets/", ReportTickets.as_view(), name="report-tickets"),
]
