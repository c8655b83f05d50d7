"""How the sending providers differ, beyond what Anymail evens out."""

import mimetypes
from contextlib import suppress
from email.encoders import encode_base64
from email.mime.base import MIMEBase
from typing import Any

import requests
from django.utils.html import linebreaks

from accounts import text
from integrations.mail.models import Provider

# Postmark answers 422 for these too: an unconfirmed sender, no credit, and an account that is not yet approved.
_POSTMARK_ON_THE_ACCOUNT = (400, 401, 405, 412, 413)
# SparkPost answers 400 with this while the sender's domain is not set up.
_SPARKPOST_ON_THE_ACCOUNT = "7001"


def fit(mail: Any, provider: str) -> None:
    if provider == Provider.BREVO and not getattr(mail, "alternatives", None):
        # It refuses a mail with no HTML, which codes and notices are.
        mail.alternatives = [(linebreaks(mail.body, autoescape=True), "text/html")]
    if provider == Provider.POSTMARK:
        # Or it replaces our Message-ID, and does not say with what.
        mail.extra_headers["X-PM-KeepID"] = "true"
    if provider == Provider.RESEND:
        mail.attachments = [_typed_by_name(*each) for each in mail.attachments]
    if provider == Provider.SPARKPOST:
        # Or it runs {{ … }} in anyone's text as a template, and takes a reply for marketing.
        mail.esp_extra = {"options": {"perform_substitutions": False, "transactional": True}}


def is_final(refusal: requests.Response, provider: str) -> bool:
    """A refusal of this mail will not change. One of the account may, once an admin sees it."""
    with suppress(ValueError, LookupError, TypeError):
        if provider == Provider.POSTMARK and refusal.json()["ErrorCode"] in _POSTMARK_ON_THE_ACCOUNT:
            return False
        if provider == Provider.SPARKPOST and refusal.json()["errors"][0]["code"] == _SPARKPOST_ON_THE_ACCOUNT:
            return False
    return refusal.status_code in (400, 413, 422)


def message_id(mail: Any, provider: str) -> str:
    """What it calls the mail that it has just taken."""
    status = mail.anymail_status
    if provider == Provider.POSTAL:
        given = status.esp_response.json()["data"].get("message_id")
    else:
        given = getattr(status.recipients.get(mail.to[0]), "message_id", "")
    return stored_id(given, provider)


def stored_id(given: object, provider: str) -> str:
    """Naming a Message-ID proves receipt and a serial number does not, so that gets a space, as no header's does."""
    written = text.storable(str(given or "").strip("<>"))
    return (written if "@" in written or not written else f"{provider} {written}")[:500]


def _typed_by_name(name: str, content: bytes, media_type: str) -> MIMEBase:
    """Resend takes a file only as the type that its name implies."""
    part = MIMEBase(*(mimetypes.guess_type(name)[0] or media_type).split("/"))
    part.add_header("Content-Disposition", "attachment", filename=name)
    if part.get_content_maintype() == "text":
        # Anymail decodes a text and encodes it again, which Latin-1 does to any bytes without changing them.
        part.set_param("charset", "utf-8" if content.decode(errors="ignore").encode() == content else "iso-8859-1")
    part.set_payload(content)
    encode_base64(part)
    return part
