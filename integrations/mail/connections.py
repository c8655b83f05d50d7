"""What IMAP and SMTP share: a guarded socket, verified TLS, a deadline, and a failure's cause in words."""

import imaplib
import ipaddress
import smtplib
import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache

from accounts import outbound, outbound_sockets, smtp_refusals, text
from accounts.phrases import phrase
from integrations.mail.models import Security

SECONDS_PER_STEP = 20
_MOST_CAUSE = 500


class Failure(OSError):
    """Its message is for an admin. It is final if trying again unchanged cannot help."""

    def __init__(self, cause: str, *, final: bool = False) -> None:
        super().__init__(" ".join(text.storable(cause[:_MOST_CAUSE]).split()))
        self.final = final


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    security: str


@cache
def tls() -> ssl.SSLContext:
    """It trusts the system's authorities, or those of SSL_CERT_FILE."""
    return ssl.create_default_context()


@contextmanager
def opened(server: Server, *, seconds: float) -> Iterator[socket.socket]:
    """The socket is cut after `seconds`, since a server that drips its answer never trips a timeout."""
    with explained(server.host), ExitStack() as stack:
        line = stack.enter_context(outbound_sockets.connect(server.host, server.port, seconds=SECONDS_PER_STEP))
        if server.security == Security.NONE and ipaddress.ip_address(line.getpeername()[0]).is_global:
            raise Failure(phrase("%(host)s is on the internet, so it must be reached with TLS.", host=server.host))
        # TLS takes the first descriptor over.
        deadline = threading.Timer(seconds, _cut, [stack.enter_context(line.dup())])
        deadline.daemon = True
        deadline.start()
        stack.callback(deadline.cancel)
        if server.security == Security.TLS:
            line = stack.enter_context(tls().wrap_socket(line, server_hostname=server.host))
        yield line


def _cut(line: socket.socket) -> None:
    with suppress(OSError):
        line.shutdown(socket.SHUT_RDWR)


@contextmanager
def explained(host: str) -> Iterator[None]:
    try:
        yield
    except Failure:
        raise
    except (OSError, imaplib.IMAP4.error, UnicodeError) as error:
        raise Failure(_cause(error, host), final=smtp_refusals.is_final(error)) from error


def _cause(error: Exception, host: str) -> str:
    detail = getattr(error, "strerror", None) or str(error)
    match error:
        case outbound.Blocked():
            return detail
        case socket.gaierror():
            return phrase("The name %(host)s was not found.", host=host)
        case TimeoutError():
            return phrase("%(host)s did not answer in time. Check the port and the security.", host=host)
        case ConnectionRefusedError():
            return phrase("%(host)s refused the connection. Check the port.", host=host)
        case ssl.SSLCertVerificationError():
            detail = error.verify_message
            return phrase("The certificate of %(host)s is not trusted: %(detail)s", host=host, detail=detail)
        case ssl.SSLError():
            return phrase("TLS with %(host)s failed. Check the port and the security.", host=host)
        case smtplib.SMTPRecipientsRefused():
            detail = said(*next(iter(error.recipients.values())))
            return phrase("%(host)s refused the recipient: %(detail)s", host=host, detail=detail)
        case smtplib.SMTPResponseException():
            return phrase("%(host)s answered: %(detail)s", host=host, detail=said(error.smtp_code, error.smtp_error))
    return phrase("The exchange with %(host)s failed: %(detail)s", host=host, detail=detail)


def said(code: int, words: bytes | str) -> str:
    return f"{code} {words.decode(errors='replace') if isinstance(words, bytes) else words}"
