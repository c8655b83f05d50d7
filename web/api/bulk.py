"""One change to many tickets."""

from uuid import UUID, uuid5

from django.conf import settings
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import tenancy
from accounts.errors import NotFound, Refused
from accounts.ids import new_id
from tickets import bulk, services
from tickets.macros import variables
from tickets.models import Ticket
from web.api import ticket_changes
from web.api.endpoint import Endpoint
from web.api.shapes import Id, Shape, Text, list_of
from web.api.ticket_shapes import TicketSerializer


class BulkSerializer(Shape):
    tickets = list_of(Id(), bulk.MOST, min_length=1)
    reply = Text(max_length=settings.MESSAGE_BYTES, required=False, help_text="It may hold a macro's variables.")
    changes = TicketSerializer(required=False, help_text="As in a PATCH of one ticket.")
    merge_into = Id(required=False)


class BulkRefusalSerializer(Shape):
    id = Id()
    code = serializers.CharField()
    detail = serializers.CharField()


class BulkReportSerializer(Shape):
    done = serializers.ListField(child=Id())
    refused = BulkRefusalSerializer(many=True)


class Bulk(Endpoint):
    serializer_class = BulkReportSerializer

    @extend_schema(request=BulkSerializer)
    def post(self, request: Request) -> Response:
        """Reply to, change or merge many tickets. Each is done or refused on its own."""
        given, workspace_id = self.given(BulkSerializer), tenancy.current()
        ids = dict(Ticket.objects.filter(pk__in=given["tickets"]).values_list("number", "pk"))
        reply = variables.check(given["reply"], "reply") if "reply" in given else ""
        # A retry after a crash then repeats no reply.
        batch = uuid5(self.key.id, self.attempt.row.name + self.attempt.row.request) if self.attempt else new_id()

        def change(ticket: Ticket, head: int | None) -> None:
            if reply:
                words = variables.fill(reply, ticket, by=self.by)
                services.reply(ticket.id, words, client_id=uuid5(batch, str(ticket.id)), by=self.by)
            ticket_changes.apply(ticket.id, given.get("changes", {}), by=self.by)
            if given.get("merge_into", ticket.id) != ticket.id:
                services.merge(ticket.id, into=given["merge_into"], by=self.by)

        self.let_go()
        with tenancy.scope(workspace_id):
            report = bulk.each([*map(bulk.Pick, ids)], change, by=self.by) if ids else bulk.Report()
        refused: dict[UUID, Refused] = {ids[number]: why for number, why in report.refused.items()}
        refused |= {each: NotFound("There is no such ticket.") for each in given["tickets"] if each not in ids.values()}
        refusals = [{"id": each, "code": why.code, "detail": why.detail} for each, why in refused.items()]
        return self.one({"done": [ids[number] for number in report.done], "refused": refusals})


urlpatterns = [
    path("tickets/bulk/", Bulk.as_view(), name="tickets-bulk"),
]
