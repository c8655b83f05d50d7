"""Which of a ticket's messages are mailed, and what has become of each."""

import secrets
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import actors, background, tenancy
from accounts.actors import Actor, Can, require
from accounts.errors import Conflict, NotFound
from accounts.phrases import phrase
from integrations.mail import addresses, threads
from integrations.mail.models import Delivery, Thread
from tickets import events
from tickets.events import Kind
from tickets.locking import locked_ticket
from tickets.models import Author, Channel, Event, Message, Ticket
from tickets.services import Cause, echoes

State = Delivery.State

# Keys of the events of the agent's answer, a review's reply, and the notices about a merged ticket.
_WORTH_A_MAIL = {"run", "is_reply", echoes.AWAITS_WORD, echoes.ENDS_WAIT}


@events.on(Kind.MESSAGE)
def mail_reply(ticket: Ticket, event: Event) -> None:
    message = event.message
    if not message or message.private or message.author == Author.CONTACT or "received" in event.data:
        return
    if ticket.channel == Channel.EMAIL:
        if message.author == Author.MEMBER or event.data.keys() & _WORTH_A_MAIL or _tells_of_a_hand_off(ticket, event):
            queue(ticket, message)
    elif "run" in event.data and ticket.verified and ticket.reached_team and went_on_by_mail(ticket):
        queue(ticket, message)


def went_on_by_mail(ticket: Ticket) -> bool:
    """Whether the customer's last word in a chat came by mail."""
    theirs = ticket.events.filter(kind=Kind.MESSAGE, message__author=Author.CONTACT)
    return "received" in (theirs.values_list("data", flat=True).last() or {})


def _tells_of_a_hand_off(ticket: Ticket, event: Event) -> bool:
    """The agent was answering, and now will not."""
    before = ticket.events.filter(seq=event.seq - 1, kind=Kind.HANDLER).first()
    return bool(before and before.data.get("cause") not in (None, Cause.DRAFT, Cause.MEMBER))


def queue(ticket: Ticket, message: Message, *, unless_seen_within: timedelta | None = None) -> None:
    """Under the ticket's lock. Replies that wait to be seen go together, in one mail."""
    thread = threads.of(ticket)
    delivery = Delivery(
        ticket=ticket,
        thread=thread,
        message=message,
        header_id=_new_header_id(thread),
        recipient=threads.recipient(thread, ticket),
        is_automatic=message.author != Author.MEMBER,
        unless_seen=unless_seen_within is not None,
        send_after=timezone.now() + (unless_seen_within or timedelta()),
    )
    if delivery.unless_seen and (waiting := _unseen(thread.id).filter(ticket=ticket, attempts=0).first()):
        delivery.header_id, delivery.send_after = waiting.header_id, waiting.send_after
    if delivery.is_automatic and not has_room_for(delivery.recipient):
        cause = phrase(
            "This address has had its %(limit)s automatic replies for today.",
            limit=settings.AGENT_MAILS_PER_SENDER_PER_DAY,
        )
        delivery.state, delivery.error = State.UNSENT, cause
    delivery.save(force_insert=True)
    if delivery.state == State.WAITING and not unless_seen_within:
        _send_soon(delivery)


def withdraw(conversation: UUID) -> None:
    """The customer has seen every reply in the chat."""
    # Apart, since with statistics that are behind, PostgreSQL may run a joined DELETE's join once for each row.
    if thread_id := Thread.objects.filter(conversation=conversation).values_list("pk", flat=True).first():
        _unseen(thread_id).delete()


def has_room_for(recipient: str) -> bool:
    """The last guard against a loop with a robot that does not say that it is one."""
    since = timezone.now() - timedelta(days=1)
    today = Delivery.objects.filter(recipient=recipient, is_automatic=True, created_at__gt=since)
    return today.count() < settings.AGENT_MAILS_PER_SENDER_PER_DAY


def settle(delivery: Delivery, *, only_if: str | None = None, by: Actor = actors.SYSTEM, **changes: Any) -> None:
    """Change all that travel in its mail. The event is what brings an open page up to date."""
    with locked_ticket(delivery.ticket_id) as ticket:
        together = Delivery.objects.filter(header_id=delivery.header_id)
        if (together.filter(state=only_if) if only_if else together).update(**changes):
            events.record(ticket, Kind.MAIL, {"what": changes.get("state", delivery.state)}, by=by)


def retry(delivery_id: UUID, *, by: Actor) -> None:
    require(by, Can.WORK_TICKETS)
    with tenancy.atomic(), locked_ticket(_get(delivery_id).ticket_id):
        delivery = _get(delivery_id)
        if delivery.state == State.SENT or not delivery.error:
            raise Conflict(_("This reply has been sent, or is being sent."))
        again: dict[str, Any] = {"send_after": timezone.now(), "attempts": 0, "error": "", "unless_seen": False}
        if delivery.state == State.UNDELIVERED:
            # A server that saw the first one would drop a second with its id.
            again["header_id"] = _new_header_id(delivery.thread)
        settle(delivery, state=State.WAITING, by=by, **again)
        _send_soon(delivery)


def _get(delivery_id: UUID) -> Delivery:
    if delivery := Delivery.objects.filter(pk=delivery_id).first():
        return delivery
    raise NotFound(_("There is no such reply."))


def _unseen(thread_id: UUID) -> QuerySet[Delivery]:
    return Delivery.objects.filter(thread=thread_id, unless_seen=True, state=State.WAITING)


def _new_header_id(thread: Thread) -> str:
    address = thread.mailbox.address if thread.mailbox else addresses.of_install()
    return f"{secrets.token_hex(16)}@{address.rpartition('@')[2]}"


def _send_soon(delivery: Delivery) -> None:
    background.enqueue("integrations.mail.tasks.send_reply", delivery.id, expires=60)
