"""How long a mailbox's server is left alone, so that its provider does not lock the account."""

import re
from datetime import timedelta

from django.conf import settings
from django.db.models import Sum
from django.utils import timezone

from accounts import tenancy
from integrations.mail.models import Mailbox, Received, SignIn

# Gmail suspends IMAP for up to a day once an account has downloaded 2,500 MB in one. The rest is for new mail.
GMAIL_BYTES_PER_DAY = 1500 * 10**6
_GMAIL_HOSTS = ("imap.gmail.com", "imap.googlemail.com")
_ASKED_BY_EXCHANGE = re.compile(r"Suggested Backoff Time: (\d{1,9}) milliseconds")
_LONGEST_OWN_WAIT, _LONGEST_ASKED_WAIT = 600, 3600


def seconds_after(cause: str, failures: int) -> float:
    own: float = min(settings.MAILBOX_POLL_SECONDS * 2 ** min(failures - 1, 10), _LONGEST_OWN_WAIT)
    asked = _ASKED_BY_EXCHANGE.search(cause)
    return max(own, min(int(asked[1]) / 1000, _LONGEST_ASKED_WAIT)) if asked else own


def import_must_wait(mailbox: Mailbox) -> bool:
    is_gmail = mailbox.reading == SignIn.GOOGLE or (
        mailbox.reading == SignIn.PASSWORD and mailbox.imap_host.lower() in _GMAIL_HOSTS
    )
    if not (is_gmail and mailbox.is_importing):
        return False
    with tenancy.atomic():
        lately = Received.objects.filter(mailbox=mailbox, created_at__gt=timezone.now() - timedelta(days=1))
        return bool(lately.aggregate(bytes=Sum("size", default=0))["bytes"] >= GMAIL_BYTES_PER_DAY)
