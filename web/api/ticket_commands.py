"""Commands on one ticket: merging it, using a macro, and writing first."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import contacts
from accounts.actors import Actor
from tickets import queries, services
from tickets.macros import applying, library, variables
from web.api import errors
from web.api.endpoint import Endpoint
from web.api.resources import command
from web.api.shapes import Choice, Flag, Id, Shape, Text
from web.api.ticket_shapes import NewTicketContactSerializer, TicketSerializer
from web.api.tickets import shown


class MergeSerializer(Shape):
    into = Id(help_text="The ticket to keep.")


class MacroUseSerializer(Shape):
    macro = Id()
    private = Flag(default=False, help_text="Leave its words as a note.")


class OutboundTicketSerializer(Shape):
    contact = NewTicketContactSerializer()
    subject = Text(max_length=255)
    body = Text(max_length=settings.MESSAGE_BYTES)
    language = Choice(settings.LANGUAGES, default="en")


class Outbound(Endpoint):
    serializer_class = TicketSerializer

    @extend_schema(request=OutboundTicketSerializer, responses={201: TicketSerializer})
    def post(self, request: Request) -> Response:
        """Write to a contact first. They are mailed a link to the conversation."""
        given = self.given(OutboundTicketSerializer)
        contact = contacts.for_address(**given.pop("contact"), by=self.by)
        return self.one(shown(services.start_ticket(contact, **given, by=self.by).id), 201)


def _merge(ticket_id: UUID, *, into: UUID, by: Actor) -> Any:
    return shown(services.merge(ticket_id, into=into, by=by).id)


def _use_macro(ticket_id: UUID, *, macro: UUID, private: bool, by: Actor) -> Any:
    ticket = queries.get(ticket_id)
    with errors.about("macro"):
        words = variables.fill(library.get(macro, by=by).body, ticket, by=by)
    (services.add_note if private else services.reply)(ticket_id, words, by=by)
    applying.apply(macro, ticket_id, by=by)
    return shown(ticket_id)


urlpatterns = [
    path("tickets/outbound/", Outbound.as_view(), name="tickets-outbound"),
    command(
        "tickets/<uuid:ticket_id>/merge/",
        "Close this ticket into another, which is returned. Reopening it undoes the merge.",
        _merge,
        takes=MergeSerializer,
        gives=TicketSerializer,
    ),
    command(
        "tickets/<uuid:ticket_id>/macro/",
        "Send a shared macro's words, and make its changes.",
        _use_macro,
        takes=MacroUseSerializer,
        gives=TicketSerializer,
    ),
]
