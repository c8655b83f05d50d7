"""Mailing a member what they have not read. Approvals have a mail of their own, so that nothing else delays it."""

from collections.abc import Callable
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts import mail, profiles, tenancy, workspaces
from accounts.models import Member, OutgoingMail, Workspace
from tickets.models import ACTIVE
from tickets.notifications import reading, wording
from tickets.notifications.models import Kind, Notification

# The least time between two mails of one sort to one member. Whatever arrives meanwhile shares the next one.
QUIET = timedelta(minutes=15)

_MOST_LISTED = 20
_APPROVALS = "approvals"

Writer = Callable[[Workspace, list[Notification]], tuple[str, str]]


def mail_what_is_due(member_id: UUID) -> None:
    with tenancy.atomic():
        reading.take_turn(member_id)
        theirs = Notification.objects.filter(member=member_id, mail_at__isnull=False)
        locking = theirs.select_for_update(of=["self"], skip_locked=True)
        waiting = list(locking.select_related("ticket", "member__user").order_by("id"))
        _reschedule([each for each in waiting if not _matters(each)], None)
        waiting = [each for each in waiting if _matters(each)]
        _mail(_APPROVALS, _of_approvals, [each for each in waiting if each.kind == Kind.APPROVAL])
        _mail("notifications", _of_the_rest, [each for each in waiting if each.kind != Kind.APPROVAL])


def free_to_hear_of_approvals() -> list[UUID]:
    """Whoever has just had such a mail is left to the sweeper, since nothing can be sent to them yet."""
    with tenancy.atomic():
        theirs = OutgoingMail.objects.filter(recipient=OuterRef("user__email"), topic=_APPROVALS)
        just_mailed = theirs.filter(created_at__gt=timezone.now() - QUIET)
        waiting = Notification.objects.filter(kind=Kind.APPROVAL, mail_at__isnull=False).values("member")
        return list(Member.objects.filter(~Exists(just_mailed), pk__in=waiting).values_list("pk", flat=True))


def _matters(notification: Notification) -> bool:
    is_open = notification.kind in (Kind.MENTION, Kind.RULE, Kind.APPROVAL) or notification.ticket.status in ACTIVE
    return is_open and notification.member.user.is_active


def _mail(topic: str, write: Writer, batch: list[Notification]) -> None:
    now = timezone.now()
    if not any(each.mail_at and each.mail_at <= now for each in batch):
        return
    member = batch[0].member
    if (free_at := _free_at(member, topic, now)) > now:
        return _reschedule(batch, free_at)
    with profiles.writing_to(member.user):
        workspace = workspaces.current()
        subject, body = write(workspace, batch)
        footer = _("Choose what you are mailed: %(link)s") % {"link": _link(workspace, "notification_settings")}
    mail.queue(member.user.email, subject, f"{body}\n\n{footer}", topic=topic)
    _reschedule(batch, None)


def _free_at(member: Member, topic: str, now: datetime) -> datetime:
    last = OutgoingMail.objects.filter(recipient=member.user.email, topic=topic).order_by("-created_at").first()
    if not last:
        return now
    # While the mail server is away, no second mail piles up behind the first.
    return (now if last.state == OutgoingMail.State.WAITING else last.created_at) + QUIET


def _reschedule(batch: list[Notification], when: datetime | None) -> None:
    Notification.objects.filter(pk__in=[each.id for each in batch]).update(mail_at=when)


def _of_approvals(workspace: Workspace, batch: list[Notification]) -> tuple[str, str]:
    about = {"company": workspace.name, "link": _link(workspace, "approvals")}
    subject = _("A request is waiting for a decision at %(company)s")
    body = _(
        "One or more requests at %(company)s need a member's decision. See them here:\n\n%(link)s\n\n"
        "You get this mail because your role can decide them. Requests that arrive close together share one mail."
    )
    return subject % about, body % about


def _of_the_rest(workspace: Workspace, batch: list[Notification]) -> tuple[str, str]:
    listed = batch[:_MOST_LISTED]
    lines = [f"{wording.sentence(each)}\n{_link(workspace, 'ticket', each.ticket.number)}" for each in listed]
    if more := len(batch) - len(listed):
        rest = ngettext("And %(count)s more: %(link)s", "And %(count)s more: %(link)s", more)
        lines.append(rest % {"count": more, "link": _link(workspace, "notifications")})
    several = ngettext("%(count)s notification at %(company)s", "%(count)s notifications at %(company)s", len(batch))
    subject = several % {"count": len(batch), "company": workspace.name}
    return wording.sentence(batch[0]) if len(batch) == 1 else subject, "\n\n".join(lines)


def _link(workspace: Workspace, page: str, *arguments: object) -> str:
    return settings.PUBLIC_URL + reverse(f"console:{page}", args=[workspace.slug, *arguments])
