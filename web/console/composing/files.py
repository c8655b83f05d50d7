"""A member's uploads and downloads."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.http import HttpResponse, JsonResponse
from django.template.defaultfilters import filesizeformat

from accounts import tenancy
from accounts.actors import Can
from accounts.ids import parse_id
from tickets import queries
from tickets.attachments import reading, uploads
from tickets.attachments.models import Attachment
from web import attachments
from web.body_limit import takes_file
from web.console import typed
from web.console.access import Visit, console_view, storing_view


@takes_file(settings.ATTACHMENT_BYTES)
@storing_view(Can.WORK_TICKETS)
def upload(visit: Visit, number: int) -> HttpResponse:
    with tenancy.atomic():
        ticket = queries.by_number(number)
    attachment = uploads.store(typed.file(visit), conversation=ticket.conversation, by=visit.actor)
    return JsonResponse(described(visit, attachment), status=201)


@console_view("POST", Can.WORK_TICKETS)
def remove(visit: Visit, number: int) -> HttpResponse:
    ticket = queries.by_number(number)
    uploads.remove(parse_id(visit.typed("id"), "id"), conversation=ticket.conversation, by=visit.actor)
    return HttpResponse(status=204)


@console_view("GET")
def download(visit: Visit, attachment_id: UUID) -> Any:
    return attachments.serve(reading.for_team(attachment_id, by=visit.actor))


def described(visit: Visit, attachment: Attachment) -> dict[str, Any]:
    shown = {"size": filesizeformat(attachment.size), "url": visit.url("attachment", attachment.id)}
    return attachment.described() | shown
