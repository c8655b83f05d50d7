"""Messages that joined no ticket: those that could not be read, and reports on no mail of ours."""

from datetime import timedelta
from uuid import UUID

from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import background, tenancy
from accounts.actors import Actor, Can, require
from accounts.audit import trail
from accounts.errors import Conflict, NotFound
from accounts.phrases import phrase
from integrations.mail import fetching, forgetting, imap, receiving
from integrations.mail.connections import Failure
from integrations.mail.models import Outcome, Received

_LONGEST_TRY = timedelta(seconds=fetching.LONGEST_CONNECTION)


def listed() -> QuerySet[Received]:
    return Received.objects.filter(ticket=None).exclude(outcome="").order_by("-pk")


def unreadable() -> QuerySet[Received]:
    """Each may be a customer who is waiting."""
    return listed().filter(outcome=Outcome.SET_ASIDE)


def get(received_id: UUID) -> Received:
    if row := listed().filter(pk=received_id).first():
        return row
    raise NotFound(_("There is no such message."))


def retry(received_id: UUID, *, by: Actor) -> None:
    """Read it again, and take it for a person's message if it can be read at all."""
    # Not audited: it changes no setting, and the ticket shows the message.
    require(by, Can.CHANGE_SETTINGS)
    with tenancy.atomic():
        row = get(received_id)
        if not (row.has_file or (row.mailbox and row.mailbox.is_read)):
            raise Conflict(_("This message was not kept, and its mailbox is not being read."))
        listed().filter(pk=row.id, retry_at=None).update(retry_at=timezone.now())
        background.enqueue("integrations.mail.tasks.read_again", row.id, expires=60)


def delete(received_id: UUID, *, by: Actor) -> None:
    require(by, Can.CHANGE_SETTINGS)
    with tenancy.atomic():
        forgetting.discard(listed().filter(pk=get(received_id).id))
        trail.record("mail.deleted", phrase("Deleted a message that was set aside"), by=by)


def read_again(received_id: UUID) -> None:
    """It becomes a new row, and this one goes only once that has been dealt with."""
    this = listed().filter(pk=received_id)
    with tenancy.atomic():
        if not this.filter(retry_at__lte=timezone.now()).update(retry_at=timezone.now() + _LONGEST_TRY, key=""):
            return
        row = this.select_related("mailbox").get()
    try:
        _read(row)
    except OSError as error:
        with tenancy.atomic():
            this.update(retry_at=None, cause=str(Failure(str(error))))
    else:
        with tenancy.atomic():
            forgetting.discard(this)


def _read(row: Received) -> None:
    origin = receiving.Origin(row.mailbox, row.uid_validity, row.uid, insisted=True)
    if row.has_file:
        with default_storage.open(row.path) as raw:
            receiving.receive(raw, origin)
        return
    if row.mailbox and row.uid:
        with imap.folder_of(row.mailbox, seconds=fetching.LONGEST_CONNECTION) as folder:
            if folder.validity == row.uid_validity and fetching.fetch(folder, origin):
                return
    raise Failure(phrase("The message is no longer where it was on its server."))
