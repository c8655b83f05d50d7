"""Reading a mailbox, one message at a time.

A message is filed before the cursor passes it. So a worker that dies in between has lost nothing, and the next one
finds that the message is a duplicate.
"""

import logging
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import connection
from django.utils import timezone

from accounts import background, tenancy
from accounts.ids import new_id
from accounts.phrases import phrase
from integrations.mail import imap, pacing, receiving
from integrations.mail.connections import Failure
from integrations.mail.models import Mailbox, Outcome
from integrations.mail.receiving import Origin, Result

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=45)
LONGEST_CONNECTION = 900
# Then it queues again, so that new mail gets ahead of an import, and other work gets the thread.
_SECONDS_PER_TURN = 30
_MOST_DEATHS = 3


class _Overtaken(Exception):
    """Another worker has the mailbox, or its settings have changed."""


def read(mailbox_id: UUID) -> None:
    with tenancy.atomic():
        mailbox = (
            Mailbox.objects.select_for_update(no_key=True).filter(pk=mailbox_id, due_at__lte=timezone.now()).first()
        )
        if not (mailbox and mailbox.is_read):
            return
        mailbox.deaths = min(mailbox.deaths + 1, _MOST_DEATHS) if mailbox.lease else 0
        mailbox.lease, mailbox.due_at = new_id(), timezone.now() + LEASE
        mailbox.save(update_fields=["lease", "due_at", "deaths"])
    connection.close()
    try:
        _Turn(mailbox).run()
    except _Overtaken:
        return


def read_soon(mailbox: Mailbox) -> None:
    background.enqueue("integrations.mail.tasks.read_mailbox", mailbox.id, expires=60)


def fetch(
    folder: imap.Folder, origin: Origin, *, since: datetime | None = None, alive: Callable[[], object] = bool
) -> Result | None:
    """None for a message that is gone, or came before `since`. `alive` is called during a long download."""
    assert origin.uid
    try:
        if not (facts := folder.facts(origin.uid)):
            return None
        arrived, size = facts
        if since and arrived < since.replace(microsecond=0):
            return None
        if size > settings.EMAIL_BYTES:
            return receiving.put_aside(None, origin, receiving.too_large(), size=size)
        with tempfile.SpooledTemporaryFile(2**20) as raw:
            for _piece in folder.download(origin.uid, raw):
                alive()
            if origin.mailbox and origin.mailbox.answered_until and arrived < origin.mailbox.answered_until:
                origin = replace(origin, imported=True)
            return receiving.receive(raw, replace(origin, arrived=arrived))
    except imap.Withheld as error:
        cause = Failure(phrase("The server would not give this message: %(detail)s", detail=error))
        return receiving.put_aside(None, origin, str(cause), size=0)


class _Turn:
    def __init__(self, mailbox: Mailbox) -> None:
        self.mailbox, self.began = mailbox, timezone.now()
        self.ends = time.monotonic() + _SECONDS_PER_TURN

    def run(self) -> None:
        only_new = pacing.import_must_wait(self.mailbox)
        connection.close()
        try:
            with imap.folder_of(self.mailbox, seconds=LONGEST_CONNECTION) as folder:
                self._find_place(folder)
                is_done = self._read_new(folder) and (only_new or self._import(folder))
        except Failure as failure:
            return self._fail(str(failure))
        except _Overtaken:
            raise
        except Exception as error:
            logger.warning("Mailbox %s was not read", self.mailbox.id, exc_info=True)
            return self._fail(phrase("Mostrador failed (%(error)s), and will try again.", error=type(error).__name__))
        self._release(settings.MAILBOX_POLL_SECONDS if is_done else 0, failures=0)
        if not is_done:
            read_soon(self.mailbox)

    def _find_place(self, folder: imap.Folder) -> None:
        mailbox = self.mailbox
        changes: dict[str, Any] = {}
        if folder.validity != mailbox.uid_validity:
            # The old numbers mean nothing now. Arrival times narrow the search, and digests drop the repeats.
            settled = mailbox.caught_up_at - timedelta(days=1) if mailbox.caught_up_at else mailbox.connected_at
            changes = {"uid_validity": folder.validity, "last_uid": 0, "unsorted_until": folder.top}
            changes |= {"floor": max(mailbox.connected_at, settled)}
            changes |= {"import_uid": 0, "import_until": folder.top if mailbox.is_importing else 0}
        self._save(read_at=timezone.now(), read_error="", **changes)

    def _read_new(self, folder: imap.Folder) -> bool:
        mailbox = self.mailbox
        for until, since in ((mailbox.unsorted_until, mailbox.floor), (folder.top, None)):
            while uids := folder.uids(mailbox.last_uid, until, since=since):
                for done, uid in enumerate(uids, 1):
                    self._take(folder, uid, since)
                    self._save(last_uid=uid, backlog=len(uids) - done, deaths=0)
                    if time.monotonic() > self.ends:
                        return False
            if mailbox.last_uid < until and since:
                self._save(last_uid=until)
        self._save(caught_up_at=self.began, backlog=0)
        return True

    def _import(self, folder: imap.Folder) -> bool:
        mailbox = self.mailbox
        while uids := folder.uids(mailbox.import_uid, mailbox.import_until, since=mailbox.import_since):
            for uid in uids:
                result = self._take(folder, uid, mailbox.import_since, imported=True)
                is_new = bool(result and result.outcome in (Outcome.CREATED, Outcome.APPENDED))
                self._save(import_uid=uid, imported=mailbox.imported + is_new, deaths=0)
                if time.monotonic() > self.ends:
                    return False
        if mailbox.is_importing:
            self._save(import_uid=mailbox.import_until)
        return True

    def _take(self, folder: imap.Folder, uid: int, since: datetime | None, *, imported: bool = False) -> Result | None:
        origin = Origin(self.mailbox, folder.validity, uid, imported=imported)
        if self.mailbox.deaths >= _MOST_DEATHS:
            return receiving.put_aside(None, origin, phrase("The worker stopped each time that it read this."), size=0)
        return fetch(folder, origin, since=since, alive=self._save)

    def _fail(self, cause: str) -> None:
        failures = self.mailbox.failures + 1
        self._release(pacing.seconds_after(cause, failures), failures=failures, read_error=cause)

    def _release(self, seconds: float, **changes: Any) -> None:
        self._save(lease=None, deaths=0, due_at=timezone.now() + timedelta(seconds=seconds), **changes)

    def _save(self, **changes: Any) -> None:
        """Each write renews the lease."""
        changes = {"due_at": timezone.now() + LEASE} | changes
        with tenancy.atomic():
            if not Mailbox.objects.filter(pk=self.mailbox.id, lease=self.mailbox.lease).update(**changes):
                raise _Overtaken
        connection.close()
        vars(self.mailbox).update(changes)
