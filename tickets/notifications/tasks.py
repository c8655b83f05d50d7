from datetime import timedelta
from uuid import UUID

from celery import shared_task
from django.utils import timezone

from accounts import background, tenancy
from accounts.workspace_tasks import workspace_task
from tickets.notifications import mailing
from tickets.notifications.doors import members_to_mail, old_notifications
from tickets.notifications.models import Notification

KEPT_FOR = timedelta(days=90)


@workspace_task
def mail_notifications(member_id: UUID) -> None:
    mailing.mail_what_is_due(member_id)


@workspace_task
def mail_approvals() -> None:
    """One task for all the members, so that a large team's mail does not stand ahead of the action itself."""
    for member_id in mailing.free_to_hear_of_approvals():
        mailing.mail_what_is_due(member_id)


@shared_task
def sweep_notifications() -> None:
    for workspace_id, member_id in members_to_mail():
        with tenancy.scope(workspace_id):
            background.enqueue("tickets.notifications.tasks.mail_notifications", member_id, expires=60)
    for workspace_id, ids in old_notifications(timezone.now() - KEPT_FOR):
        with tenancy.enter(workspace_id):
            Notification.objects.filter(pk__in=ids).delete()
