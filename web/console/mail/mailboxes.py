"""A workspace's mailboxes, and their health."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.conf import settings
from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.actors import Can
from accounts.database import in_database
from agents.drafting import proposals
from agents.llm.probe import Finding
from integrations.mail import addresses, fields, health, mailboxes, provider_bounces, set_aside, transports, trials
from integrations.mail.connections import Failure
from integrations.mail.models import Delivery, Mailbox, Provider, Security, Sending, SignIn
from tickets.models import Channel
from web.console.access import Visit, console_view, waiting_view
from web.console.mail import consent
from web.console.phrases import translated
from web.console.responses import changed, found, go_to, page, part

_TICKS = ("plus_addressing", "paused")
_MOST_UNSENT = 20


@console_view("GET", Can.CHANGE_SETTINGS)
def show_all(visit: Visit) -> HttpResponse:
    stuck = Delivery.objects.filter(state__in=[Delivery.State.WAITING, Delivery.State.UNSENT]).exclude(error="")
    context = {
        "here": "mailboxes",
        "mailboxes": health.of_all(),
        "aside": set_aside.unreadable().count(),
        "unsent": list(stuck.select_related("ticket").order_by("-pk")[:_MOST_UNSENT]),
        "only_proposes": proposals.are_made_on(Channel.EMAIL),
        "only_prints": transports.only_prints(None),
    }
    return page(visit, "mail/mailboxes.html", context)


@console_view("GET", Can.CHANGE_SETTINGS)
def new(visit: Visit) -> HttpResponse:
    return _form(visit, Mailbox(reading=SignIn.PASSWORD, sending=Sending.SMTP), is_saved=False)


@console_view("GET", Can.CHANGE_SETTINGS)
def show(visit: Visit, mailbox_id: UUID) -> HttpResponse:
    return _form(visit, mailboxes.get(mailbox_id), is_saved=True)


@console_view("GET", Can.CHANGE_SETTINGS)
def show_health(visit: Visit, mailbox_id: UUID) -> HttpResponse:
    mailbox = mailboxes.get(mailbox_id)
    return part(visit, "mail/health.html", {"mailbox": mailbox, "health": health.of(mailbox)})


@waiting_view(Can.CHANGE_SETTINGS)
async def save(visit: Visit, mailbox_id: UUID | None = None) -> HttpResponse:
    mailbox = await in_database(mailboxes.save, mailbox_id, _typed(visit), by=visit.actor)
    await trials.aside(trials.mark_place, mailbox)
    return go_to(visit, visit.url("mailbox", mailbox.id), _("The mailbox is saved."))


@waiting_view(Can.CHANGE_SETTINGS)
async def try_typed(visit: Visit, mailbox_id: UUID | None = None) -> HttpResponse:
    mailbox = await in_database(mailboxes.as_typed, mailbox_id, _typed(visit), by=visit.actor)
    return await _tried(trials.try_servers, mailbox)


@waiting_view(Can.CHANGE_SETTINGS)
async def send_test(visit: Visit, mailbox_id: UUID) -> HttpResponse:
    recipient = await in_database(lambda: visit.member.user.email)
    return await _tried(trials.send_test, mailbox_id, recipient, by=visit.actor)


@console_view("POST", Can.CHANGE_SETTINGS)
def check_now(visit: Visit, mailbox_id: UUID) -> HttpResponse:
    return changed(visit, visit.url("mailbox", mailboxes.check_now(mailbox_id, by=visit.actor).id))


@console_view("POST", Can.CHANGE_SETTINGS)
def import_older(visit: Visit, mailbox_id: UUID) -> HttpResponse:
    mailboxes.import_since(mailbox_id, None if visit.typed("stop") else visit.typed("since"), by=visit.actor)
    saying = _("The import is stopped.") if visit.typed("stop") else _("The import has begun.")
    return go_to(visit, visit.url("mailbox", mailbox_id), saying)


@console_view("POST", Can.CHANGE_SETTINGS)
def delete(visit: Visit, mailbox_id: UUID) -> HttpResponse:
    mailboxes.delete(mailbox_id, by=visit.actor)
    return go_to(visit, visit.url("mailboxes"), _("The mailbox is removed."))


def _form(visit: Visit, mailbox: Mailbox, *, is_saved: bool) -> HttpResponse:
    context = {
        "here": "mailboxes",
        "mailbox": mailbox,
        "health": health.of(mailbox),
        "is_saved": is_saved,
        "readings": SignIn.choices,
        "sendings": Sending.choices,
        "securities": Security.choices,
        "providers": [("", _("Choose one")), *Provider.choices],
        "back_to": consent.back_to(visit),
        "inbound_url": settings.PUBLIC_URL + reverse("api:mail-inbound"),
        "bounces_url": provider_bounces.url_of(mailbox) if is_saved else "",
        "install_address": addresses.of_install(),
    }
    return page(visit, "mail/mailbox.html", context)


def _typed(visit: Visit) -> dict[str, Any]:
    """A field that is out of sight is not read, and an empty secret keeps the stored one."""
    reading, sending = visit.typed("reading"), visit.typed("sending")
    is_oauth = reading in (SignIn.GOOGLE, SignIn.MICROSOFT)
    shown = {
        "imap_": reading == SignIn.PASSWORD,
        "client_": is_oauth,
        "tenant": reading == SignIn.MICROSOFT,
        "smtp_": sending == Sending.SMTP and not is_oauth,
        "provider": sending == Sending.PROVIDER,
    }
    hidden = tuple(start for start, is_shown in shown.items() if not is_shown)
    names = [name for name in fields.CHECKS if name in (*visit.request.POST, *_TICKS) and not name.startswith(hidden)]
    return {name: visit.typed(name) for name in names if visit.typed(name) or name not in fields.SECRETS}


async def _tried(trial: Callable[..., str], *arguments: object, **options: object) -> HttpResponse:
    try:
        return found(Finding(True, await trials.aside(trial, *arguments, **options)))
    except Failure as failure:
        return found(Finding(False, translated(str(failure))))
