"""A mailbox's folder on its server. It is only ever read: nothing is flagged, moved or deleted."""

import imaplib
import re
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from typing import IO, Any

from django.conf import settings
from imapclient import IMAPClient
from imapclient.exceptions import LoginError

from accounts.phrases import phrase
from integrations.mail import connections, oauth
from integrations.mail.connections import Failure, Server
from integrations.mail.models import Mailbox, Security

_CHUNK = 2 * 2**20
# A search's answer is one line, and imaplib takes a megabyte of that.
WINDOW = 20_000
# A refusal that the next message would meet too: response codes, and the words of servers that give none.
_OF_THE_ACCOUNT = re.compile(
    r"\[(UNAVAILABLE|OVERQUOTA|INUSE)\]|rate limit|throttled|server unavailable|not connected", re.I
)


class Withheld(Exception):
    """The server is well, and will not give this one message."""


class _Protocol(imaplib.IMAP4):
    def __init__(self, line: socket.socket, host: str) -> None:
        self._line = line
        super().__init__(host)

    def _create_socket(self, timeout: float | None) -> socket.socket:
        return self._line

    def read(self, size: int) -> bytes:
        if size > settings.EMAIL_BYTES:
            raise self.abort("The server sent more than was asked for.")
        return super().read(size)


class _Client(IMAPClient):
    def __init__(self, line: socket.socket, host: str) -> None:
        self._line = line
        super().__init__(host, ssl=False, timeout=connections.SECONDS_PER_STEP)
        self.normalise_times = False
        # Or a log at DEBUG would hold customers' mail.
        self._imap.debug = 0

    def _create_IMAP4(self) -> imaplib.IMAP4:
        return _Protocol(self._line, self.host)


class Folder:
    def __init__(self, client: Any, name: str) -> None:
        self._client = client
        status = client.select_folder(name, readonly=True)
        self.validity, self.size = int(status.get(b"UIDVALIDITY", 0)), int(status.get(b"EXISTS", 0))
        self.top = int(status[b"UIDNEXT"]) - 1 if b"UIDNEXT" in status else max(client.search(["UID", "*"]), default=0)

    def uids(self, after: int, until: int, *, since: datetime | None = None) -> list[int]:
        """The next of them, in order. None are left if it is empty."""
        # A server compares days, in a zone of its own.
        dated = ["SINCE", (since - timedelta(days=1)).date()] if since else []
        step = WINDOW
        while after < until:
            end = min(until, after + step)
            found = sorted(
                uid for uid in self._client.search(["UID", f"{after + 1}:{end}", *dated]) if after < uid <= end
            )
            if found:
                return found
            # Some servers leave gaps of millions.
            after, step = end, step * 2 if self.size < 4 * WINDOW else step
        return []

    def facts(self, uid: int) -> tuple[datetime, int] | None:
        """When it arrived, and its size. None if it has since been deleted."""
        if not (found := self._fetch(uid, "INTERNALDATE", "RFC822.SIZE")):
            return None
        arrived = found.get(b"INTERNALDATE") or datetime.now(UTC)
        return arrived.astimezone(UTC), int(found.get(b"RFC822.SIZE") or 0)

    def download(self, uid: int, into: IO[bytes]) -> Iterator[None]:
        """It yields after each piece, and stops once past the limit: the size that a server states is a guess."""
        while into.tell() <= settings.EMAIL_BYTES:
            found = self._fetch(uid, f"BODY.PEEK[]<{into.tell()}.{_CHUNK}>")
            piece = next((value for name, value in found.items() if name.startswith(b"BODY[")), None) or b""
            if not found:
                raise Withheld(phrase("It was deleted while it was being read."))
            if not (piece or into.tell()):
                raise Withheld(phrase("It came empty."))
            into.write(piece)
            if len(piece) != _CHUNK:
                return
            yield

    def _fetch(self, uid: int, *items: str) -> dict[bytes, Any]:
        try:
            return dict(self._client.fetch([uid], items).get(uid, {}))
        except imaplib.IMAP4.abort:
            raise
        except imaplib.IMAP4.error as error:
            if _OF_THE_ACCOUNT.search(str(error)):
                raise
            raise Withheld(str(error)) from error


@contextmanager
def folder_of(mailbox: Mailbox, *, seconds: float) -> Iterator[Folder]:
    """Call it with no transaction open. Whatever goes wrong with the server is a `Failure`."""
    typed = Server(mailbox.imap_host, mailbox.imap_port, mailbox.imap_security)
    server = oauth.SERVICES[mailbox.reading].imap if mailbox.uses_oauth else typed
    token = oauth.access_token(mailbox) if mailbox.uses_oauth else ""
    with connections.opened(server, seconds=seconds) as line:
        client = _Client(line, server.host)
        try:
            if server.security == Security.STARTTLS:
                client.starttls(connections.tls())
            _sign_in(client, mailbox, token)
            yield Folder(client, mailbox.folder)
            with suppress(OSError, imaplib.IMAP4.error):
                client.logout()
        finally:
            with suppress(OSError):
                client.shutdown()


def _sign_in(client: Any, mailbox: Mailbox, token: str) -> None:
    user = mailbox.imap_user or mailbox.address
    try:
        if token:
            # A refusal comes as a second challenge, which wants an empty answer.
            answers = iter([oauth.sign_in_line(mailbox, token)])
            client.sasl_login("XOAUTH2", lambda challenge: next(answers, ""))
        elif (user + mailbox.imap_password).isascii():
            client.login(user, mailbox.imap_password)
        else:
            client.plain_login(user, mailbox.imap_password)
    except LoginError as error:
        if token:
            oauth.distrust(mailbox)
        raise Failure(phrase("The IMAP server refused the sign-in: %(detail)s", detail=error)) from None
