"""Handing a mail to a mailbox's SMTP server, to its provider, or to the install's server."""

import base64
import smtplib
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from email.utils import parseaddr
from typing import Any

from django.core.mail import EmailMessage, get_connection

from accounts import outbound_requests
from accounts.mail import has_server
from accounts.phrases import phrase
from integrations.mail import connections, oauth, providers
from integrations.mail.connections import Failure, Server
from integrations.mail.models import Mailbox, Provider, Security, Sending

SECONDS = 240


@dataclass(frozen=True)
class Receipt:
    # The server's answer for each address that it would not take, though it took others.
    refused: dict[str, str] = field(default_factory=dict)
    provider_id: str = ""


class _Smtp(smtplib.SMTP):
    def __init__(self, line: socket.socket, host: str, name: str) -> None:
        self._line = line
        super().__init__(host, local_hostname=name)

    def _get_socket(self, host: str, port: int, timeout: float) -> socket.socket:
        return self._line


def send(mail: EmailMessage, mailbox: Mailbox | None) -> Receipt:
    """Call it with no transaction open. It raises `Failure`."""
    try:
        if not mailbox or mailbox.sending == Sending.INSTALL:
            return _by_install(mail)
        if mailbox.sending == Sending.PROVIDER:
            return _by_provider(mail, mailbox)
        with smtp_of(mailbox, seconds=SECONDS) as client:
            return _hand_over(mail, client)
    except ValueError as error:
        raise Failure(phrase("The mail could not be written: %(detail)s", detail=error), final=True) from error


def only_prints(mailbox: Mailbox | None) -> bool:
    return (not mailbox or mailbox.sending == Sending.INSTALL) and not has_server()


def no_server() -> str:
    return phrase("The install has no mail server. Choose SMTP or a provider.")


@contextmanager
def smtp_of(mailbox: Mailbox, *, seconds: float) -> Iterator[smtplib.SMTP]:
    typed = Server(mailbox.smtp_host, mailbox.smtp_port, mailbox.smtp_security)
    server = oauth.SERVICES[mailbox.reading].smtp if mailbox.uses_oauth else typed
    token = oauth.access_token(mailbox) if mailbox.uses_oauth else ""
    name = mailbox.address.rpartition("@")[2]
    # As a host, smtplib would read an IPv6 address's last group as a port.
    with connections.opened(server, seconds=seconds) as line, closing(_Smtp(line, "server", name)) as client:
        client._host = server.host  # type: ignore[attr-defined]
        if server.security == Security.STARTTLS:
            client.starttls(context=connections.tls())
        client.ehlo_or_helo_if_needed()
        _sign_in(client, mailbox, token)
        yield client
        with suppress(OSError):
            client.quit()


def _sign_in(client: smtplib.SMTP, mailbox: Mailbox, token: str) -> None:
    user, password = mailbox.smtp_user or mailbox.address, mailbox.smtp_password
    if token:
        try:
            client.auth("XOAUTH2", lambda challenge=None: "" if challenge else oauth.sign_in_line(mailbox, token))
        except smtplib.SMTPAuthenticationError:
            oauth.distrust(mailbox)
            raise
    elif password and (user + password).isascii():
        client.login(user, password)
    elif password:
        # smtplib writes only ASCII.
        code, words = client.docmd("AUTH", "PLAIN " + base64.b64encode(f"\0{user}\0{password}".encode()).decode())
        if code != 235:
            raise smtplib.SMTPAuthenticationError(code, words)


def _by_install(mail: EmailMessage) -> Receipt:
    with connections.explained(phrase("The install’s mail server")), get_connection() as backend:
        # Django's own sending does not say whom the server refused, if it took anyone.
        if isinstance(client := getattr(backend, "connection", None), smtplib.SMTP):
            client.ehlo_or_helo_if_needed()
            return _hand_over(mail, client)
        backend.send_messages([mail])
    return Receipt()


def _hand_over(mail: EmailMessage, client: smtplib.SMTP) -> Receipt:
    content = mail.message().as_bytes(linesep="\r\n")  # type: ignore[call-arg]
    options = ["BODY=8BITMIME"] if client.has_extn("8bitmime") else []
    refused = client.sendmail(parseaddr(mail.from_email)[1], mail.recipients(), content, options)
    return Receipt({address: connections.said(*answer) for address, answer in refused.items()})


def _by_provider(mail: Any, mailbox: Mailbox) -> Receipt:
    from anymail.exceptions import AnymailAPIError, AnymailError

    options: dict[str, Any] = {
        "server_token" if mailbox.provider == Provider.POSTMARK else "api_key": mailbox.provider_key
    }
    if mailbox.provider_url:
        options["api_url"] = mailbox.provider_url
    backend: Any = get_connection(f"anymail.backends.{mailbox.provider}.EmailBackend", **options)
    words = {"provider": mailbox.get_provider_display()}
    providers.fit(mail, mailbox.provider)
    try:
        with outbound_requests.Session(seconds=SECONDS) as backend.session:
            backend.send_messages([mail])
    except AnymailAPIError as error:
        if error.response is None:
            raise Failure(phrase("%(provider)s could not be reached.", **words)) from error
        words["detail"] = connections.said(error.response.status_code, error.response.content[:300])
        final = providers.is_final(error.response, mailbox.provider)
        raise Failure(phrase("%(provider)s answered: %(detail)s", **words), final=final) from error
    except AnymailError as error:
        words["detail"] = str(error).partition("\n")[0]
        raise Failure(phrase("%(provider)s did not take the mail: %(detail)s", **words), final=True) from error
    statuses = mail.anymail_status.recipients
    refused = {
        address: each.status for address, each in statuses.items() if each.status in ("invalid", "rejected", "failed")
    }
    return Receipt(refused, providers.message_id(mail, mailbox.provider))
