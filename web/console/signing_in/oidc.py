"""Signing in at the operator's OIDC provider. allauth speaks the protocol, and `accounts.oidc` says who came."""

import logging
from typing import Any, NoReturn, cast

import requests
from allauth.account.utils import get_next_redirect_url, perform_login
from allauth.core import ratelimit
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.core.internal import ratelimit as counting
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp, SocialLogin
from allauth.socialaccount.providers.base import AuthError, AuthProcess
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.db import connection
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from accounts import oidc
from accounts.errors import Refused
from web.console.phrases import translated

logger = logging.getLogger(__name__)

# allauth reads the provider's answers without checking their shape.
_BAD_ANSWER = (requests.RequestException, OAuth2Error, KeyError, TypeError, ValueError)


@never_cache
@require_GET  # The pages' CSP would stop a form's redirect to another site.
def start(request: HttpRequest) -> HttpResponse:
    provider = _provider(request)
    if not counting.consume(request, app="allauth.account", action="login", limit_get=True):
        return cast(HttpResponse, ratelimit.respond_429(request))
    try:
        return cast(HttpResponse, provider.redirect(request, AuthProcess.LOGIN, get_next_redirect_url(request)))
    except _BAD_ANSWER as fault:
        return _failed(request, fault)


@never_cache
@require_GET
def finish(request: HttpRequest) -> HttpResponse:
    flow = _provider(request).get_oauth2_adapter(request)
    try:
        return cast(HttpResponse, OAuth2CallbackView.adapter_view(flow)(request))
    except _BAD_ANSWER as fault:
        return _failed(request, fault)


class _Flow(OpenIDConnectOAuth2Adapter):
    def get_provider(self) -> "_Provider":
        return _provider(self.request)

    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        return settings.PUBLIC_URL + reverse("account_oidc_callback")

    @property
    def basic_auth(self) -> bool:
        """A provider that names no method takes this one, by the specification. allauth would use the other."""
        return super().basic_auth or "token_endpoint_auth_methods_supported" not in self.openid_config

    def complete_login(self, request: HttpRequest, *args: Any, **kwargs: Any) -> SocialLogin:
        """Three checks that the specification asks for and allauth leaves out."""
        login = super().complete_login(request, *args, **kwargs)
        said = login.account.extra_data
        if (named := self.openid_config["issuer"]).rstrip("/") != settings.OIDC_ISSUER:
            raise OAuth2Error(f"The provider calls itself {named}, which MOSTRADOR_OIDC_ISSUER must be.")
        if "id_token" not in said:
            raise OAuth2Error("The provider gave no ID token.")
        if said["userinfo"]["sub"] != said["id_token"]["sub"]:
            raise OAuth2Error("The ID token and the user info are of different people.")
        return login


class _Provider(OpenIDConnectProvider):
    oauth2_adapter_class = _Flow
    pkce_enabled_default = True


class Adapter(DefaultSocialAccountAdapter):
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> NoReturn:
        # An address and whether it is verified must come from the same answer.
        token, info = (sociallogin.account.extra_data[name] for name in ("id_token", "userinfo"))
        claims = token if token.get("email") and ("email_verified" in token or not info.get("email")) else info
        try:
            user = oidc.user_for({"name": info.get("name")} | claims)
        except Refused as refusal:
            raise ImmediateHttpResponse(_refused(request, translated(refusal.detail), 403)) from None
        raise ImmediateHttpResponse(perform_login(request, user, redirect_url=sociallogin.state.get("next")))

    def on_authentication_error(
        self, request: HttpRequest, provider: object, error: str = "", exception: Exception | None = None, **rest: Any
    ) -> NoReturn:
        if error == AuthError.CANCELLED:
            response: HttpResponse = redirect("account_login")
        elif exception or "state" in rest["extra_context"]:
            response = _failed(request, exception or OAuth2Error(request.GET.get("error", "")[:100]))
        else:
            response = _refused(request, _("That sign-in took too long, or began in another browser."), 400)
        raise ImmediateHttpResponse(response)

    def get_requests_session(self) -> Any:
        """The pool gets its connection back while we wait."""
        connection.close()
        return super().get_requests_session()


def _provider(request: HttpRequest) -> _Provider:
    if not settings.OIDC_ISSUER:
        raise Http404
    client = {"client_id": settings.OIDC_CLIENT_ID, "secret": settings.OIDC_CLIENT_SECRET}
    app = SocialApp(provider=_Provider.id, provider_id="oidc", settings={"server_url": settings.OIDC_ISSUER}, **client)
    return _Provider(request, app=app)


def _failed(request: HttpRequest, fault: Exception) -> HttpResponse:
    logger.warning("Signing in through %s failed: %.300r", settings.OIDC_ISSUER, fault.__cause__ or fault)
    reason = _("%(provider)s did not answer as it should. The operator can find the cause in the log.")
    return _refused(request, reason % {"provider": settings.OIDC_NAME}, 400)


def _refused(request: HttpRequest, reason: str, status: int) -> HttpResponse:
    return render(request, "account/oidc_refused.html", {"reason": reason}, status=status)
