"""Adding a notification, in the transaction of the event that causes it."""

from collections.abc import Iterable
from datetime import timedelta
from functools import partial
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from accounts import background
from tickets import live
from tickets.models import Event
from tickets.notifications.models import Kind, Notification, Preferences

# Time to see it in the console first. An approval's mail does not wait, since a customer does.
BEFORE_MAIL = timedelta(minutes=2)


def tell(member_ids: Iterable[UUID], kind: Kind, event: Event, *, action_id: UUID | None = None) -> None:
    """Whoever caused the event is left out."""
    if not (told := [each for each in dict.fromkeys(member_ids) if each != event.by.member_id]):
        return
    declining = Preferences.objects.filter(member__in=told, not_by_mail__contains=[kind])
    by_mail = set(told) - set(declining.values_list("member", flat=True))
    mail_at = timezone.now() + (timedelta() if kind == Kind.APPROVAL else BEFORE_MAIL)
    about = {"ticket_id": event.ticket_id, "kind": kind, "actor_name": event.by.name, "action_id": action_id}
    Notification.objects.bulk_create(
        Notification(member_id=each, mail_at=mail_at if each in by_mail else None, **about) for each in told
    )
    if kind == Kind.APPROVAL and by_mail:
        background.enqueue("tickets.notifications.tasks.mail_approvals")
    wake(told)


def wake(member_ids: Iterable[UUID]) -> None:
    topics = [live.member(each) for each in set(member_ids)]
    transaction.on_commit(partial(live.publish, topics, {"type": "notified"}))
