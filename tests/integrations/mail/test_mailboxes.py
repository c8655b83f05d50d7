import ipaddress
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from integrations.mail import oauth
from integrations.mail.connections import Server
from integrations.mail.models import Mailbox
from tests.integrations.mail.conftest import read_now
from tests.support import storage
from tests.support.chat import http
from tests.support.mail import add_mailbox, letter
from tests.support.mail_servers import ADDRESS, PASSWORD, Authority, ImapServer, SmtpServer
from tests.web.api.calls import ok, refused
from tickets import services
from tickets.models import Ticket


@pytest.fixture
def admin(shop, console_of):
    return console_of(shop.owner, shop)


def tried(admin, **fields):
    return admin.post(
        "settings/mail/test/", **{"address": ADDRESS, "reading": "none", "sending": "install"} | fields
    ).text


@pytest.mark.parametrize("server", [ImapServer, SmtpServer])
@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_tls_is_verified(admin, server, security, request, no_errors_logged):
    with server(security) as running:
        assert "is not trusted" in tried(admin, **running.settings)
        request.getfixturevalue("trusted")
        assert "It works" in tried(admin, **running.settings)
        named = {name: "localhost" for name in running.settings if name.endswith("_host")}
        assert "is not trusted" in tried(admin, **running.settings | named)
    # The servers log each handshake that was broken off.
    no_errors_logged[:] = [each for each in no_errors_logged if "ssl" not in each.lower() and "tls" not in each.lower()]


def test_a_trial_names_what_is_wrong_and_saves_nothing(shop, admin, imap, smtp):
    assert "refused the sign-in" in tried(admin, **imap.settings | {"imap_password": "wrong"})
    assert "select failed" in tried(admin, **imap.settings, folder="Missing")
    assert "535" in tried(admin, **smtp.settings | {"smtp_password": "wrong"})
    assert "STARTTLS" in tried(admin, **smtp.settings | {"smtp_security": "starttls"})
    assert shop.rows(Mailbox) == []


def test_the_api_tries_a_mailbox_and_sends_a_test_mail_only_to_a_member(shop, imap, smtp):
    assert ok(shop.api("POST", "mail/mailboxes/test/", json={"address": ADDRESS} | smtp.settings))["works"]
    path = f"mail/mailboxes/{add_mailbox(shop, imap, smtp)['id']}/"
    wrong = ok(shop.api("POST", f"{path}test/", json={"imap_password": "wrong"}))
    assert (wrong["works"], "refused the sign-in" in wrong["detail"]) == (False, True)
    assert ok(shop.api("POST", f"{path}test/"))["works"]
    ok(shop.api("POST", f"{path}check/"))

    refused(shop.api("POST", f"{path}test-mail/", json={"to": "ana@customer.example"}), 400, "invalid")
    assert ok(shop.api("POST", f"{path}test-mail/", json={"to": shop.owner.user.email}))["works"]
    assert [each["To"] for each in smtp.mails] == [shop.owner.user.email]


def test_a_private_server_is_refused_when_typed_and_when_connected_to(shop, imap, smtp, settings, admin):
    mailbox = add_mailbox(shop, imap, smtp)
    settings.OUTBOUND_ALLOW = [ipaddress.ip_network("127.0.0.2/32")]

    assert "private address" in read_now(shop, mailbox).read_error
    assert "private address" in admin.post(f"settings/mail/{mailbox['id']}/test-mail/").text
    refused(
        shop.api("POST", "mail/mailboxes/", json={"address": "a@shop.example"} | smtp.settings), 400, "private_address"
    )
    assert smtp.signed_in == []


def test_secrets_are_encrypted_never_shown_and_not_kept_for_another_server(shop, admin, imap, smtp):
    mailbox = add_mailbox(shop, imap, smtp, smtp_user=ADDRESS)
    path = f"mail/mailboxes/{mailbox['id']}/"
    shown = str(mailbox) + admin.get(f"settings/mail/{mailbox['id']}/").text + admin.get("settings/mail/").text
    assert PASSWORD not in shown + storage.contents(shop.workspace.id)

    ok(shop.api("PATCH", path, json=mailbox | {"name": "Help"}))
    for change, secret in (({"imap_port": smtp.port}, "imap_password"), ({"smtp_host": "localhost"}, "smtp_password")):
        assert list(refused(shop.api("PATCH", path, json=change), 400, "required")["fields"]) == [secret]
    assert read_now(shop, mailbox).read_error == ""


@pytest.mark.parametrize(
    "wrong",
    [
        {"address": "help"},
        {"smtp_host": "a.example:25"},
        {"smtp_port": "0"},
        {"smtp_password": "a\r\nb"},
        {"sending": "x"},
    ],
)
def test_bad_input_is_refused_beside_its_field(admin, smtp, wrong):
    response = admin.post("settings/mail/create/", **{"address": ADDRESS} | smtp.settings | wrong)

    assert (response.status_code, response.json()["field"]) == (400, *wrong)


def test_only_admins_reach_mailboxes(shop, console_of):
    mailbox, responder = add_mailbox(shop), console_of(shop.teammate, shop)

    assert {responder.get(f"settings/mail/{page}").status_code for page in ("", "set-aside/", f"{mailbox['id']}/")} == {
        403
    }
    assert {responder.post(f"settings/mail/{mailbox['id']}/{verb}/").status_code for verb in ("save", "delete")} == {
        403
    }


@pytest.fixture
def authority(imap, smtp, monkeypatch):
    with Authority(imap, smtp) as server:
        places = {"authorize_url": server.url, "token_url": server.url}
        places |= {"imap": Server("127.0.0.1", imap.port, "none"), "smtp": Server("127.0.0.1", smtp.port, "none")}
        for name, service in oauth.SERVICES.items():
            monkeypatch.setitem(oauth.SERVICES, name, replace(service, **places))
        yield server


@pytest.mark.parametrize(
    ("service", "scope"), [("google", "https://mail.google.com/"), ("microsoft", "offline_access")]
)
def test_oauth_reads_sends_refreshes_and_says_when_it_is_revoked(shop, admin, imap, smtp, authority, service, scope):
    mailbox = add_mailbox(shop, reading=service, sending="smtp", client_id="id", client_secret="sample-secret")
    assert mailbox["needs_consent"]
    http.get(admin.post(f"settings/mail/{mailbox['id']}/sign-in/").headers["HX-Redirect"])
    assert scope in authority.asked["scope"]
    finish = "settings/mail/signed-in/finish/"
    assert admin.post(finish, code="sample-code", state="forged").status_code == 400
    http.get(admin.post(f"settings/mail/{mailbox['id']}/sign-in/").headers["HX-Redirect"])
    assert admin.post(finish, code="sample-code", state=authority.asked["state"]).status_code == 200

    imap.deliver(bytes(letter()))
    imap.tokens = set()
    assert "refused the sign-in" in read_now(shop, mailbox).read_error
    assert read_now(shop, mailbox).read_error == ""
    shop.as_teammate(services.reply, shop.rows(Ticket)[0].id, "Hello.")
    smtp.mail()
    assert authority.grants == ["authorization_code", "refresh_token"]
    assert "refresh-2" not in storage.contents(shop.workspace.id)

    authority.refresh_token, authority.is_down, imap.tokens = None, True, set()
    read_now(shop, mailbox)
    assert "did not answer" in read_now(shop, mailbox).read_error
    authority.is_down = False
    assert "It was revoked" in read_now(shop, mailbox).read_error


@pytest.mark.browser
def test_an_admin_connects_gmail_in_the_console(desk, open_console, authority):
    page = open_console(desk.owner, "settings/mail/new/")
    page.get_by_label("Email address").fill(ADDRESS)
    page.get_by_label("Gmail").check()
    page.get_by_label("Client ID").fill("id")
    page.get_by_role("button", name="Add mailbox").click()
    expect(page.get_by_label("Client secret")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Client secret").fill("sample-secret")
    page.get_by_role("button", name="Add mailbox").click()
    page.get_by_role("button", name="Sign in to Gmail").click()

    expect(page.locator("#health")).to_contain_text("Working")
    page.get_by_role("button", name="Send me a test mail").click()
    expect(page.locator("#test-mail")).to_contain_text("It works")
