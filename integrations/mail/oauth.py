"""Signing in to Gmail and Microsoft 365, with the workspace's own registered application."""

import base64
import hashlib
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

import requests
from django.utils import timezone

from accounts import outbound_requests, tenancy
from accounts.phrases import phrase
from integrations.mail.connections import SECONDS_PER_STEP, Failure, Server
from integrations.mail.models import Mailbox, Security, SignIn

_MARGIN = timedelta(minutes=2)


@dataclass(frozen=True)
class Service:
    """Its servers are fixed, so that a token never goes to a host that someone typed."""

    authorize_url: str
    token_url: str
    scope: str
    imap: Server
    smtp: Server
    extras: dict[str, str] = field(default_factory=dict)


SERVICES: dict[str, Service] = {
    SignIn.GOOGLE: Service(
        "https://accounts.google.com/o/oauth2/v2/auth",
        "https://oauth2.googleapis.com/token",
        "https://mail.google.com/",
        Server("imap.gmail.com", 993, Security.TLS),
        Server("smtp.gmail.com", 465, Security.TLS),
        # Without both, a second consent brings no refresh token.
        {"access_type": "offline", "prompt": "consent"},
    ),
    SignIn.MICROSOFT: Service(
        "https://login.microsoftonline.com/{tenant}/oauth2/v2.0/authorize",
        "https://login.microsoftonline.com/{tenant}/oauth2/v2.0/token",
        "offline_access https://outlook.office.com/IMAP.AccessAsUser.All https://outlook.office.com/SMTP.Send",
        Server("outlook.office365.com", 993, Security.TLS),
        Server("smtp.office365.com", 587, Security.STARTTLS),
        {"prompt": "select_account"},
    ),
}


def consent_url(mailbox: Mailbox, *, back_to: str, state: str, verifier: str) -> str:
    service = SERVICES[mailbox.reading]
    challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).rstrip(b"=")
    query = {
        "client_id": mailbox.client_id,
        "redirect_uri": back_to,
        "response_type": "code",
        "scope": service.scope,
        "state": state,
        "login_hint": mailbox.address,
        "code_challenge": challenge.decode(),
        "code_challenge_method": "S256",
    }
    return f"{_at(service.authorize_url, mailbox)}?{urlencode(query | service.extras)}"


def redeem(mailbox: Mailbox, code: str, *, back_to: str, verifier: str) -> None:
    _renew(mailbox, grant_type="authorization_code", code=code, redirect_uri=back_to, code_verifier=verifier)
    if not mailbox.refresh_token:
        raise Failure(phrase("Access was given only for now. Allow offline access, and sign in again."))


def access_token(mailbox: Mailbox) -> str:
    if not mailbox.refresh_token:
        raise Failure(phrase("Nobody has signed in to this mailbox yet."))
    if not (mailbox.access_until and mailbox.access_until > timezone.now() + _MARGIN):
        _renew(mailbox, grant_type="refresh_token", refresh_token=mailbox.refresh_token)
    return mailbox.access_token


def sign_in_line(mailbox: Mailbox, token: str) -> str:
    """What XOAUTH2 sends, to IMAP and SMTP alike."""
    return f"user={mailbox.address}\1auth=Bearer {token}\1\1"


def distrust(mailbox: Mailbox) -> None:
    """A server has refused the token, so the next try gets another."""
    _keep(mailbox, access_until=None)


def _renew(mailbox: Mailbox, **grant: str) -> None:
    url = _at(SERVICES[mailbox.reading].token_url, mailbox)
    form = grant | {"client_id": mailbox.client_id, "client_secret": mailbox.client_secret}
    words = {"service": mailbox.get_reading_display()}
    try:
        with outbound_requests.Session(seconds=SECONDS_PER_STEP) as session:
            response = session.post(url, data=form)
        # These carry an `error` too, but say nothing against the sign-in.
        if response.status_code == 429 or response.status_code >= 500:
            response.raise_for_status()
        answer = response.json()
        if refusal := answer.get("error"):
            words["detail"] = str(answer.get("error_description") or refusal)
            raise Failure(phrase("%(service)s refused the sign-in. Sign in again. It said: %(detail)s", **words))
        until = timezone.now() + timedelta(seconds=int(answer.get("expires_in", 3600)))
        # Microsoft replaces the refresh token each time.
        refresh = str(answer.get("refresh_token") or mailbox.refresh_token)
        _keep(mailbox, access_token=str(answer["access_token"]), access_until=until, refresh_token=refresh)
    except (requests.RequestException, AttributeError, KeyError, TypeError, ValueError):
        raise Failure(phrase("The sign-in service of %(service)s did not answer.", **words)) from None


def _keep(mailbox: Mailbox, **fields: Any) -> None:
    vars(mailbox).update(fields)
    same = {name: getattr(mailbox, name) for name in ("pk", "address", "reading", "client_id", "tenant")}
    with tenancy.atomic():
        Mailbox.objects.filter(**same).update(**fields)


def _at(url: str, mailbox: Mailbox) -> str:
    return url.format(tenant=mailbox.tenant or "common")
