"""A signed-in customer's pages."""

import re
from typing import Any
from uuid import UUID, uuid4

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from accounts import actors
from accounts.errors import Invalid, RateLimited, Refused
from accounts.models import Contact
from tickets import queries
from tickets.attachments import uploads
from tickets.blocking import Blocked
from tickets.models import ACTIVE, Ticket
from web import markdown
from web.chat import files, seen, wording
from web.chat.portal import writing
from web.chat.portal.access import contact_view
from web.chat.surveys import pages as surveys
from web.chat.visits import Visit

_ON_A_PAGE, _MESSAGES_ON_A_PAGE = 25, 50


@contact_view("GET")
def tickets(visit: Visit, contact: Contact) -> HttpResponse:
    theirs = contact.tickets.filter(reached_team=True).alias(is_active=Q(status__in=ACTIVE))
    page = Paginator(theirs.order_by("-is_active", "-last_message_at", "-number"), _ON_A_PAGE)
    return visit.page("portal/tickets.html", {"contact": contact, "page": page.get_page(visit.request.GET.get("page"))})


@contact_view("GET", "POST")
def ticket(visit: Visit, contact: Contact, number: int) -> HttpResponse:
    theirs, refusal = queries.by_number(number, contact.tickets.all()), None
    survey = theirs.surveys.last()
    if survey and "survey" in visit.request.POST:
        if not (refusal := surveys.submit(visit, survey)):
            return redirect(visit.url("portal_ticket", number) + "#survey")
    elif visit.request.method == "POST" and "survey" not in visit.request.POST:
        try:
            sent = writing.answer(theirs, visit.typed("text"), _attached(visit), _form_id(visit))
            return redirect(visit.url("portal_ticket", sent.ticket.number) + f"#message-{sent.seq}")
        except (Invalid, RateLimited, Blocked) as refused:
            refusal = refused
    follower = theirs.followers.first()
    seen.mark(Ticket.objects.filter(pk=theirs.id), theirs.head)
    context = {"ticket": theirs, "follower": follower} | _thread(theirs, visit.request.GET.get("before", ""))
    # Once the ticket is reopened, an earlier resolution's answer is history.
    if survey and theirs.status not in ACTIVE:
        context |= surveys.context(visit, survey)
    return _form(visit, contact, "portal/ticket.html", context, refusal)


@contact_view("GET", "POST")
def new_ticket(visit: Visit, contact: Contact) -> HttpResponse:
    refusal = None
    if visit.request.method == "POST":
        try:
            opened = writing.open_ticket(
                contact, visit.typed("subject"), visit.typed("text"), _attached(visit), _form_id(visit)
            )
            return redirect(visit.url("portal_ticket", opened.number))
        except (Invalid, RateLimited, Blocked) as refused:
            refusal = refused
    return _form(visit, contact, "portal/new.html", {"most": writing.SUBJECT_CHARACTERS}, refusal)


def _thread(ticket: Ticket, before: str) -> dict[str, Any]:
    """The latest messages, or those before a number."""
    public = ticket.events.filter(message__private=False).select_related("message").order_by("-seq")
    if is_earlier := bool(re.fullmatch("[0-9]{1,9}", before)):
        public = public.filter(seq__lt=int(before))
    latest = list(public[: _MESSAGES_ON_A_PAGE + 1])
    entries = [
        {
            "message": message,
            "name": _(wording.AUTHORS[message.author]),
            "html": markdown.of_message(message) if message.text.strip() else "",
            "files": event.data.get("attachments", []),
        }
        for event in reversed(latest[:_MESSAGES_ON_A_PAGE])
        if (message := event.message)
    ]
    return {"thread": entries, "has_earlier": len(latest) > _MESSAGES_ON_A_PAGE, "is_earlier": is_earlier}


def _form(
    visit: Visit, contact: Contact, template: str, context: dict[str, Any], refusal: Refused | None
) -> HttpResponse:
    holder = writing.holder_of_files(contact, context.get("ticket"))
    waiting = uploads.unsent(holder, by=actors.of_contact(contact.id)).order_by("pk")
    tray = files.for_scripts() | {"waiting": [each.described() for each in waiting]}
    form = {"contact": contact, "form_id": uuid4(), "typed": visit.request.POST, "tray": tray}
    return visit.page(template, context | form, refusal)


def _attached(visit: Visit) -> list[UUID]:
    return files.ids_of(visit.request.POST.getlist("attachments"))


def _form_id(visit: Visit) -> UUID:
    try:
        return UUID(visit.typed("form"))
    except ValueError:
        raise Invalid(_("This cannot be accepted. Check it and try again.")) from None
