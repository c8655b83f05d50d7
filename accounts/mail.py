"""A workspace's outgoing mail: queued with the change that causes it, sent by the worker, retried."""

import logging
from collections.abc import Callable
from datetime import timedelta
from email.utils import formataddr, parseaddr
from uuid import UUID

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import connection
from django.utils import timezone

from accounts import background, rates, smtp_refusals, tenancy
from accounts.models import OutgoingMail

logger = logging.getLogger(__name__)

State = OutgoingMail.State

# About two days, in all.
_MINUTES_BEFORE_RETRY = [1, 5, 15, 60, 240, 720, 1440]


Carrier = Callable[[EmailMessage], bool]

_carriers: list[Carrier] = []


def carried_by(carrier: Carrier) -> None:
    """Register a way to send that comes before the install's server. It says whether it took the mail."""
    _carriers.append(carrier)


def queue(
    recipient: str,
    subject: str,
    body: str,
    *,
    contact_id: UUID | None = None,
    topic: str = "",
    delay: timedelta = timedelta(),
    by_install: bool = False,
) -> None:
    mail = OutgoingMail.objects.create(
        recipient=recipient,
        subject=" ".join(subject.split())[:255],
        body=body,
        contact_id=contact_id,
        topic=topic,
        by_install=by_install,
        send_after=timezone.now() + delay,
    )
    if not delay:
        background.enqueue("accounts.tasks.send_mail", mail.id)


def has_server() -> bool:
    """Without one, the install's mail is printed for the operator."""
    return settings.EMAIL_BACKEND != "django.core.mail.backends.console.EmailBackend"


def has_room_for(recipient: str) -> bool:
    """Whether an address that nobody vouches for may get another mail today."""
    today = OutgoingMail.objects.filter(recipient=recipient, created_at__gt=timezone.now() - timedelta(days=1))
    return today.count() < rates.allowance(settings.MAILS_PER_RECIPIENT_PER_DAY)


def is_waiting(topic: str) -> bool:
    return OutgoingMail.objects.filter(topic=topic, state=State.WAITING).exists()


def withdraw(topic: str) -> None:
    OutgoingMail.objects.filter(topic=topic, state=State.WAITING).delete()


def move(visitor_id: UUID, *, to: UUID) -> None:
    """A visitor has become a contact. Their mails still count against each recipient's day, and none is sent."""
    theirs = OutgoingMail.objects.filter(contact=visitor_id)
    theirs.filter(state=State.WAITING).update(state=State.FAILED, body="", error="It was no longer needed.")
    theirs.update(contact=to)


def send(mail_id: UUID) -> None:
    """Try once. The next try is booked first, so that a crash here delays the mail and does not lose it."""
    row = OutgoingMail.objects.filter(pk=mail_id)
    with tenancy.atomic():
        mail = row.select_for_update().filter(state=State.WAITING, send_after__lte=timezone.now()).first()
        if not mail:
            return
        last_try = mail.attempts >= len(_MINUTES_BEFORE_RETRY)
        wait = timedelta(minutes=_MINUTES_BEFORE_RETRY[-1 if last_try else mail.attempts])
        row.update(attempts=mail.attempts + 1, send_after=timezone.now() + wait)
        message = _compose(mail, mail.workspace.name)
    connection.close()
    try:
        if mail.by_install or not any(carry(message) for carry in _carriers):
            message.send()
        outcome = {"state": State.SENT, "body": "", "error": ""}
    except (OSError, ValueError) as error:
        logger.warning("Mail %s was not sent: %s", mail_id, type(error).__name__)
        outcome = {"error": str(error)}
        if last_try or _is_final(error):
            outcome |= {"state": State.FAILED, "body": ""}
    with tenancy.atomic():
        row.update(**outcome)


def _compose(mail: OutgoingMail, sender_name: str) -> EmailMessage:
    address = parseaddr(settings.DEFAULT_FROM_EMAIL)[1]
    headers = {
        # The same id on each try lets a receiver drop a repeat.
        "Message-ID": f"<{mail.id}@{address.rpartition('@')[2]}>",
        "Auto-Submitted": "auto-generated",
    }
    sender = formataddr((" ".join(sender_name.split()), address))
    return EmailMessage(mail.subject, mail.body, sender, [mail.recipient], headers=headers)


def _is_final(error: Exception) -> bool:
    """A carrier's error says so itself."""
    return isinstance(error, ValueError) or getattr(error, "final", False) or smtp_refusals.is_final(error)
