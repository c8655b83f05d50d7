import runpy
import secrets

import pytest
from django.core.exceptions import ImproperlyConfigured

from accounts import actors, invitations, oidc
from accounts.models import User
from tests.support.chat import http
from tests.web.console.signing_in.conftest import user_of


def test_a_verified_address_signs_its_member_in(desk, through_provider, stranger):
    email = desk.owner.user.email

    assert "Continue with Sample ID" in stranger.get("/accounts/login/").text
    assert through_provider(email.upper(), "?next=/accounts/profile/", sub="1").url == "/accounts/profile/"
    assert user_of(stranger) == email
    assert through_provider("renamed@team.example", "?next=https://elsewhere.example/", sub="1").url == "/console/"
    assert user_of(stranger) == email


def test_a_provider_that_names_no_method_is_given_the_secret_by_basic_auth(desk, provider, through_provider):
    provider.faults = {"configuration": {"token_endpoint_auth_methods_supported": None}}

    assert through_provider(desk.owner.user.email).url == "/console/"


def test_an_unverified_address_takes_over_nothing(desk, provider, through_provider, stranger, settings):
    email, settings.SIGN_UP_OPEN = desk.owner.user.email, True
    for said in (False, "false", None, 1):
        assert "has not verified" in through_provider(email, email_verified=said).text
    provider.faults = {"id_token": {"email": "mine@team.example", "email_verified": True}}
    through_provider(email, email_verified=None)
    assert user_of(stranger) == "mine@team.example"


def test_a_lookalike_address_is_not_the_members(desk, through_provider):
    User.objects.filter(pk=desk.owner.user_id).update(email=(email := f"k{desk.owner.user.email}"))

    assert through_provider(f"\N{KELVIN SIGN}{email[1:]}").status_code == 403


def test_the_operator_vouches_for_a_domain_only_where_the_provider_is_silent(desk, through_provider, settings):
    settings.OIDC_VERIFIED_DOMAINS = ["team.example"]

    assert through_provider(desk.owner.user.email, email_verified=False).status_code == 403
    assert through_provider(desk.owner.user.email, email_verified=None).url == "/console/"


def test_an_address_that_passed_to_someone_else_is_refused_until_unlinked(desk, through_provider):
    email = desk.owner.user.email
    through_provider(email)

    assert "linked to another account" in through_provider(email, sub="successor").text
    oidc.unlink(desk.owner.user)
    assert through_provider(email, sub="successor").url == "/console/"
    User.objects.filter(email=email).update(is_active=False)
    assert through_provider(email, sub="successor").url == "/accounts/inactive/"


def test_a_stranger_needs_an_invitation(desk, through_provider, stranger):
    email = f"{secrets.token_hex(4)}@team.example"

    assert "has no account here" in through_provider(email).text
    assert not User.objects.filter(email=email).exists()
    with desk.inside():
        invitations.invite(email, role="viewer", by=actors.of_member(desk.owner))
    through_provider(email)
    assert (user_of(stranger), User.objects.get(email=email).name) == (email, "Sample Person")


def test_a_wrong_answer_signs_nobody_in(desk, provider, through_provider, stranger):
    elsewhere = {"iss": "https://other.example"}
    for provider.faults in (
        {"id_token": {"aud": "another-client"}},
        {"id_token": {"exp": 1}},
        {"id_token": elsewhere},
        {"id_token": elsewhere, "configuration": {"issuer": elsewhere["iss"]}},
        {"tokens": {"id_token": None}},
        {"userinfo": {"sub": "someone else"}},
        {"userinfo": {"sub": None}},
    ):
        assert "did not answer as it should" in through_provider(desk.owner.user.email).text, provider.faults
        assert not user_of(stranger)
    provider.faults = {"down": True}
    assert "did not answer as it should" in stranger.get("/accounts/oidc/").text


def test_the_way_back_works_only_in_the_browser_that_set_out(desk, provider, through_provider, stranger, teammate):
    assert through_provider(None).url == "/accounts/login/"
    provider.person = {"sub": "x", "email": desk.owner.user.email, "email_verified": True}
    way_back = http.get(stranger.get("/accounts/oidc/").url).headers["location"]

    assert "another browser" in teammate.client.get(way_back).text
    assert user_of(teammate.client) == desk.teammate.user.email


def test_with_no_provider_there_is_no_such_page(stranger):
    assert "Continue with" not in stranger.get("/accounts/login/").text
    assert {stranger.get(f"/accounts/oidc/{path}").status_code for path in ("", "callback/")} == {404}


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"SIGN_UP": "yes"}, "closed or open"),
        ({"OIDC_ISSUER": "https://id.example"}, "needs all of"),
        ({"OIDC_ISSUER": "http://id.example", "OIDC_CLIENT_ID": "a", "OIDC_CLIENT_SECRET": "b"}, "https"),
    ],
)
def test_a_wrong_setting_stops_the_start(monkeypatch, variables, cause):
    for name, value in variables.items():
        monkeypatch.setenv(f"MOSTRADOR_{name}", value)
    with pytest.raises(ImproperlyConfigured, match=cause):
        runpy.run_path("config/sign_in.py")
