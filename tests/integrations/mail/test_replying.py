import base64
import json
import smtplib

import pytest
from aiohttp import web
from django.core.files.base import ContentFile
from django.core.mail import EmailMessage

from accounts import actors, mail
from integrations.mail import connections, transports
from integrations.mail.models import Delivery, Mailbox, Provider
from tests.integrations.mail.conftest import send_now
from tests.support.chat import http
from tests.support.loopback import LoopbackServer
from tests.support.mail import ANA, add_mailbox, answer, bounce, letter, post, text_of
from tests.support.mail_servers import ADDRESS
from tests.support.waiting import until
from tests.web.api.calls import ok, refused
from tickets import services
from tickets.attachments import uploads
from tickets.models import Ticket


def delivery_of(desk, ticket_id):
    return ok(desk.api("GET", f"tickets/{ticket_id}/messages/"))["results"][-1]["delivery"]


def failed_once(desk, ticket_id):
    desk.as_teammate(services.reply, ticket_id, "Hello.")
    return until(lambda: (found := delivery_of(desk, ticket_id))["error"] and found)


def test_a_reply_has_text_html_files_and_headers_that_thread(shop, smtp, reply):
    first = letter("Hola, la lámpara no funciona y quiero un cambio.", Subject="Lámpara")
    ticket = shop.ticket(post(shop, first, "created"))
    with shop.inside():
        by = actors.of_member(shop.teammate)
        file = uploads.store(ContentFile(b"a\nb\xff", "guía.txt"), conversation=ticket.conversation, by=by)
    shop.as_teammate(services.add_note, ticket.id, "Only for us.")
    sent = reply(ticket.id, "**Mañana** <script>", attachments=[file.id])

    assert (sent["From"], sent["To"], sent["Subject"]) == (f"Sample Shop <{ADDRESS}>", ANA, "Re: Lámpara")
    assert (sent["In-Reply-To"], sent["References"].strip()) == (first["Message-ID"],) * 2
    assert (sent["Auto-Submitted"], sent["Content-Language"]) == (None, "es")
    assert text_of(sent).startswith("**Mañana** <script>\n\n-- \nSample Teammate, Sample Shop\n")
    assert "<strong>Mañana</strong> &lt;script&gt;" in sent.get_body(["html"]).get_content()
    assert [(each.get_filename(), each.get_content()) for each in sent.iter_attachments()] == [
        ("guía.txt", b"a\nb\xff")
    ]
    assert (len(smtp.mails), smtp.signed_in) == (1, [ADDRESS])


def test_with_no_mailbox_the_installs_server_sends_and_the_answer_comes_back(shop, smtp, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", smtp.port
    ticket_id = post(shop, letter(), "created")
    shop.as_teammate(services.reply, ticket_id, "Hello.")

    assert (smtp.mail().envelope.mail_from, smtp.mail().envelope.rcpt_tos) == (settings.DEFAULT_FROM_EMAIL, [ANA])
    assert "help+" in smtp.mail()["Reply-To"]
    assert post(shop, answer(smtp.mail(), In_Reply_To="", References=""), "appended") == ticket_id

    smtp.refusals[ANA] = "550 No such user"
    assert failed_once(shop, post(shop, letter(Cc="bo@customer.example"), "created"))["state"] == "undelivered"


def test_a_reply_that_was_only_printed_is_not_called_sent(shop, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"

    assert failed_once(shop, post(shop, letter(), "created"))["state"] == "unsent"


def test_a_reply_waits_shows_as_unsent_and_is_retried_under_one_id(shop, smtp, reply, console_of):
    smtp.refusals["DATA"] = "451 Try later"
    ticket_id = post(shop, letter(), "created")
    assert failed_once(shop, ticket_id)["state"] == "waiting"
    page = console_of(shop.teammate, shop).get("tickets/1/").text
    assert "Unsent." in page
    assert "451 Try later" in page
    assert "451 Try later" in shop.rows(Mailbox)[0].send_error
    smtp.refusals.clear()

    assert [(each.state, each.error) for each in send_now(shop)] == [("sent", "")]
    send_now(shop)
    assert [each["Message-ID"] for each in smtp.attempts] == [smtp.mail()["Message-ID"]] * 2
    assert shop.rows(Mailbox)[0].send_error == ""


def test_a_refused_recipient_is_tried_again_only_when_a_member_asks(shop, smtp, reply, console_of):
    smtp.refusals[ANA] = "550 No such user"
    delivery = failed_once(shop, post(shop, letter(), "created"))
    smtp.refusals.clear()
    assert (delivery["state"], send_now(shop)[0].state) == ("unsent", "unsent")

    path = f"deliveries/{delivery['id']}/retry/"
    assert console_of(shop.add_member("viewer"), shop).post(path).status_code == 403
    assert console_of(shop.teammate, shop).post(path).status_code == 204
    smtp.mail()
    refused(shop.api("POST", f"mail/{path}"), 409, "conflict")


def test_a_bounce_marks_its_reply_undelivered_and_opens_and_answers_nothing(shop, smtp, reply):
    ticket_id = post(shop, letter(Cc="bo@customer.example"), "created")
    sent = reply(ticket_id)
    assert post(shop, bounce(letter()), "bounce") is None
    for harmless in (bounce(sent, action="delayed"), bounce(sent, "bo@customer.example")):
        post(shop, harmless, "bounce")
        assert delivery_of(shop, ticket_id)["state"] == "sent"

    assert post(shop, bounce(sent), "bounce") == ticket_id
    assert delivery_of(shop, ticket_id)["state"] == "undelivered"
    assert "No such user" in delivery_of(shop, ticket_id)["error"]
    assert (len(shop.rows(Ticket)), len(shop.rows(Delivery))) == (1, 1)


def test_our_own_mail_coming_back_opens_nothing(shop, smtp, reply):
    ticket_id = post(shop, letter(), "created")
    sent = reply(ticket_id)
    assert post(shop, sent.envelope.content, "duplicate") == ticket_id
    sent.replace_header("Message-ID", "<rewritten@list.example>")
    assert post(shop, sent, "duplicate") == ticket_id
    with shop.inside():
        mail.queue(ADDRESS, "A new ticket", "It is waiting.")

    assert smtp.mail(2).envelope.mail_from == ADDRESS
    post(shop, smtp.mail(2).envelope.content, "auto_reply")
    assert len(shop.rows(Ticket)) == 1


class Api(LoopbackServer):
    """It answers as each provider does for a mail that it takes."""

    status, body, headers = 200, b"", None
    TAKEN = {
        "brevo": {"messageId": "<their@id.example>"},
        "mailgun": {"id": "<their@id.example>", "message": "Queued. Thank you."},
        "postal": {"status": "success", "data": {"message_id": "their@id.example", "messages": {ANA: {"id": 1}}}},
        "postmark": {"ErrorCode": 0, "Message": "OK", "MessageID": "their-id", "To": ANA},
        "resend": {"id": "their-id"},
        "sparkpost": {"results": {"total_accepted_recipients": 1, "total_rejected_recipients": 0, "id": "their-id"}},
    }

    async def handle(self, request):
        self.body, self.headers = await request.read(), request.headers
        return web.Response(text=json.dumps(self.TAKEN[request.path.split("/")[1]]), status=self.status)


def event_of(provider, *, failed=True, to=ANA):
    """Its webhook about the mail that `Api` took: a bounce, or else a delay."""
    why, kind = "550 No such user", lambda bounce, delay: bounce if failed else delay
    return {
        "brevo": {
            "event": kind("hard_bounce", "deferred"),
            "email": to,
            "message-id": "<their@id.example>",
            "reason": why,
        },
        "mailgun": {
            "event-data": {"event": "failed", "severity": kind("permanent", "temporary"), "recipient": to}
            | {"message": {"headers": {"message-id": "their@id.example"}}, "delivery-status": {"message": why}}
        },
        "postal": {
            "payload": {"status": kind("HardFail", "SoftFail"), "output": why}
            | {"message": {"id": 1, "message_id": "their@id.example", "to": to}}
        },
        "postmark": {"RecordType": "Bounce", "Type": kind("HardBounce", "Transient"), "MessageID": "their-id"}
        | {"Email": to, "Details": why},
        "resend": {
            "type": kind("email.suppressed", "email.delivery_delayed"),
            "data": {"email_id": "their-id", "to": [to], "suppressed": {"message": why}},
        },
        "sparkpost": [
            {
                "msys": {
                    "message_event": {"type": kind("bounce", "delay"), "transmission_id": "their-id"}
                    | {"raw_rcpt_to": to, "raw_reason": why}
                }
            }
        ],
    }[provider]


def bounces_url(desk, mailbox):
    return f"{desk.site}/mail/bounces/{desk.workspace.id}/{mailbox['id']}/"


@pytest.mark.parametrize("provider", Provider.values)
def test_a_provider_is_given_the_reply_retried_after_an_outage_and_heard_about_its_bounce(shop, provider):
    with Api() as api:
        mailbox = add_mailbox(
            shop, sending="provider", provider=provider, provider_key="key", provider_url=f"{api.url}/{provider}/"
        )
        api.status = 503
        assert "503" in failed_once(shop, post(shop, letter(), "created"))["error"]
        api.status = 200
        (delivery,) = send_now(shop)

    assert (delivery.state, delivery.error) == ("sent", "")
    assert delivery.provider_id in ("their@id.example", f"{provider} their-id")
    assert b"Hello." in api.body
    assert b"In-Reply-To" in api.body
    assert any(value in ("key", "Bearer key", "Basic YXBpOmtleQ==") for value in api.headers.values())

    for failed, outcome in ((False, ("sent", "")), (True, ("undelivered", "550 No such user"))):
        assert http.post(bounces_url(shop, mailbox), json=event_of(provider, failed=failed)).status_code == 200
        assert [(each.state, each.error) for each in shop.rows(Delivery)] == [outcome]


@pytest.mark.parametrize(
    ("provider", "refusal", "state"),
    [
        ("postmark", {"ErrorCode": 405, "Message": "No."}, "waiting"),
        ("postmark", {"ErrorCode": 411, "Message": "No."}, "unsent"),
        ("sparkpost", {"errors": [{"code": "7001"}]}, "waiting"),
    ],
)
def test_a_reply_waits_while_a_provider_refuses_the_account(shop, monkeypatch, provider, refusal, state):
    monkeypatch.setitem(Api.TAKEN, provider, refusal)
    with Api() as api:
        url = f"{api.url}/{provider}/"
        add_mailbox(shop, sending="provider", provider=provider, provider_key="k", provider_url=url)
        api.status = 422
        assert failed_once(shop, post(shop, letter(), "created"))["state"] == state

    assert bool(shop.rows(Mailbox)[0].send_error) == (state == "waiting")


def test_a_providers_bounce_must_name_the_mailbox_and_the_mail_and_may_come_early(desk, shop, console_of):
    with Api() as api:
        fields = {"sending": "provider", "provider": "postmark", "provider_key": "key"}
        mailbox = add_mailbox(shop, **fields, provider_url=f"{api.url}/postmark/")
        shop.as_teammate(services.reply, post(shop, letter(Cc="bo@customer.example"), "created"), "Hello.")
        until(lambda: shop.rows(Delivery, state="sent"))
    url, event = bounces_url(shop, mailbox), event_of("postmark")
    assert (
        mailbox["id"]
        in console_of(shop.owner, shop).get(f"settings/mail/{mailbox['id']}/").text.partition("/mail/bounces/")[2]
    )

    assert http.post(bounces_url(desk, mailbox), json=event).status_code == 404
    assert {http.post(url, content=body).status_code for body in (b"", b"[]", b"\xff", b'{"FromFull": 1}')} == {400}
    assert http.post(url, json=event | {"MessageID": "another"}).status_code == 200
    assert http.post(url, json=event_of("postmark", to="bo@customer.example")).status_code == 200
    assert [(each.state, each.error[:14]) for each in shop.rows(Delivery)] == [("sent", "The copy to bo")]
    with shop.inside():
        Delivery.objects.update(state="waiting", provider_id="", error="")
    assert http.post(url, json=event).status_code == 429


def given_to(provider, files=()):
    message = EmailMessage("A {{ code }}", "It is <1234>.", ADDRESS, [ANA])
    for name, content in files:
        message.attach(name, content, "application/octet-stream")
    with Api() as api:
        fields = {"provider": provider, "provider_key": "key", "provider_url": f"{api.url}/{provider}/"}
        transports.send(message, Mailbox(workspace_id=None, sending="provider", **fields))
    return json.loads(api.body)


def test_brevo_is_given_html_for_a_notice_that_has_only_text(shop):
    assert given_to("brevo")["htmlContent"] == "<p>It is &lt;1234&gt;.</p>"


def test_sparkpost_is_told_that_a_text_is_no_template(shop):
    assert given_to("sparkpost")["options"] == {"perform_substitutions": False, "transactional": True}


def test_resend_is_given_each_file_unchanged_as_the_type_that_its_name_implies(shop):
    files = [("guía.txt", "año\r\n".encode()), ("a.csv", b"a\xf1o\n"), ("a.eml", b"To: a\n\n\xff"), ("a", b"\0\xff")]
    given = given_to("resend", files)["attachments"]

    assert [(each["filename"], base64.b64decode(each["content"])) for each in given] == files
    assert [each["content_type"].replace('"', "") for each in given] == [
        "text/plain; charset=utf-8",
        "text/csv; charset=iso-8859-1",
        "message/rfc822",
        "application/octet-stream",
    ]


@pytest.mark.parametrize(
    ("refusal", "is_final"),
    [
        (smtplib.SMTPDataError(550, b"5.4.5 Daily user sending limit exceeded."), False),
        (smtplib.SMTPDataError(554, b"5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException"), False),
        (smtplib.SMTPDataError(554, b"5.7.1 It looks like spam"), True),
        (smtplib.SMTPSenderRefused(552, b"5.3.4 Too large", ADDRESS), True),
        (smtplib.SMTPSenderRefused(530, b"5.7.0 Sign in first", ADDRESS), False),
    ],
)
def test_a_daily_limit_is_waited_out_and_a_mail_that_is_too_large_is_not(refusal, is_final):
    with pytest.raises(connections.Failure) as failed, connections.explained("smtp.shop.example"):
        raise refusal

    assert failed.value.final is is_final
